"""The chat for programs: a sentence a line in, an object a line out."""

import json
import sys

from assistant.console.output import Progress, plain_text
from assistant.conversation import Conversation
from assistant.export.summary import JsonObject, answer_object, study_object
from assistant.model.act_json import details_of
from assistant.model.acts import Act
from assistant.model.questions import Asking
from assistant.model.view import Turn, Understood, View


def run(conversation: Conversation) -> None:
    _report(conversation, conversation.start(Progress())[-1])
    for line in sys.stdin:
        turn = conversation.say(line, Progress())
        _report(conversation, turn)
        if turn.finished:
            return


def _report(conversation: Conversation, turn: Turn) -> None:
    study = conversation.settle(Progress(), with_confidence=True)
    report = {
        "understood": [_understood(each) for each in turn.understood],
        "text": "\n".join(map(plain_text, turn.lines)),
        "question": _question(conversation.view),
        "study": study and study_object(study),
        "answer": answer_object(turn.facts),
        "transcript": str(conversation.transcript),
    }
    print(json.dumps(report), flush=True)


def _question(view: View) -> JsonObject | None:
    question = view.question
    if question is None:
        return None
    if question.kind is Asking.FIXED:
        # It takes the answers that a placement takes, so programs can treat it as one.
        return {"kind": Asking.PLACE, "names": question.names, "about": question.kind}
    options = [[_act(act) for act in option] for option in view.options]
    return {"kind": question.kind, "names": question.names} | (
        {"options": options} if options else {}
    )


def _understood(understood: Understood) -> JsonObject:
    return _act(understood.act) | ({"refused": understood.refused} if understood.refused else {})


def _act(act: Act) -> JsonObject:
    details = details_of(act).items()
    return {"act": act.verb} | {"class" if key == "role" else key: each for key, each in details}
