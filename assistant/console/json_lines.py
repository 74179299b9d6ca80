"""The chat for programs: a sentence a line in, an object a line out."""

import json
import sys

from assistant.console.output import Progress, plain_text
from assistant.conversation import Conversation
from assistant.export.summary import JsonObject, study_object
from assistant.model.act_json import details_of
from assistant.model.view import Turn, Understood


def run(conversation: Conversation) -> None:
    _report(conversation, conversation.start(Progress())[-1])
    for line in sys.stdin:
        turn = conversation.say(line, Progress())
        _report(conversation, turn)
        if turn.finished:
            return


def _report(conversation: Conversation, turn: Turn) -> None:
    study = conversation.settle(Progress())
    question = conversation.view.question
    report = {
        "understood": [_act(each) for each in turn.understood],
        "text": "\n".join(map(plain_text, turn.lines)),
        "question": question and {"kind": question.kind, "names": question.names},
        "study": study and study_object(study),
        "transcript": str(conversation.transcript),
    }
    print(json.dumps(report), flush=True)


def _act(understood: Understood) -> JsonObject:
    details = details_of(understood.act)
    named = {"class" if key == "role" else key: value for key, value in details.items()}
    refusal = {"refused": understood.refused} if understood.refused else {}
    return {"act": understood.act.verb} | named | refusal
