"""A chat with nobody there to answer: `ask`."""

from collections.abc import Iterator, Sequence

from assistant.conversation.live import Conversation
from assistant.dialogue.machine import CLARIFYING
from assistant.language import spell
from assistant.model.acts import Act, Verb
from assistant.model.errors import InputError
from assistant.model.progress import Monitor
from assistant.model.replies.reply import Tone
from assistant.model.view import Turn
from assistant.wording import sentence as as_sentence


def run_script(
    conversation: Conversation, sentences: Sequence[str], monitor: Monitor
) -> Iterator[Turn]:
    """Says each sentence, then takes the defaults.

    Raises InputError for one that is unclear or not carried out: to go on without it would give
    the verdict of another study.
    """
    engine = conversation.engine
    if (join := engine.state.clarification) and join.is_about_the_last_line:
        acts = engine.read(sentences[0]).acts if sentences else ()
        if not acts or acts[0].verb not in (*CLARIFYING, Verb.READ):
            raise InputError(f"{as_sentence(join.prompt)} Answer with a first --say.")
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=False):
        turn = _said(conversation, sentence, monitor)
        if refused := [each.refused for each in turn.understood if each.refused]:
            raise InputError(f'"{sentence[:200]}": {" ".join(refused)}')
        doubt = None if engine.state.disputes else engine.state.clarification
        # A question that was carried out has its verdict, whatever else is offered beside it.
        asked = any(each.act.verb is Verb.HYPOTHESIS for each in turn.understood)
        if doubt and (engine.state.ambiguous or not (asked or doubt.otherwise)):
            next_acts = engine.read(following).acts
            if not next_acts or next_acts[0].verb not in CLARIFYING:
                if not doubt.default:
                    raise _unusable(sentence, turn)
                turn = _said(conversation, spell(Act(Verb.YES)), monitor)
        elif not turn.understood:
            raise _unusable(sentence, turn)
        yield turn
    if not conversation.engine.state.decisions.has_question:
        _take(conversation, Verb.EXPLORE, monitor)
    if conversation.view.question:
        _take(conversation, Verb.DEFAULTS, monitor)


def _take(conversation: Conversation, verb: Verb, monitor: Monitor) -> None:
    """A step that the user did not ask for in so many words, so a failure does not quote it."""
    turn = conversation.say(spell(Act(verb)), monitor)
    if turn.abandoned:
        raise InputError(" ".join(line.text for line in turn.lines))


def _said(conversation: Conversation, sentence: str, monitor: Monitor) -> Turn:
    turn = conversation.say(sentence, monitor)
    if turn.abandoned:
        raise _unusable(sentence, turn)
    return turn


def _unusable(sentence: str, turn: Turn) -> InputError:
    asked = len(turn.lines) > 1 and turn.lines[-1].tone is Tone.QUESTION
    reasons = turn.lines[:-1] if asked else turn.lines
    return InputError(f'"{sentence[:200]}": {" ".join(line.text for line in reasons)}')
