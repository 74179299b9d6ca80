"""The one-sentence replies."""

from collections.abc import Iterator
from pathlib import Path

from assistant.model.replies.findings import Verdict
from assistant.model.replies.reply import Line, Tone
from assistant.model.replies.talk import Inherited, Notice, Refusal, Topic, UnknownName
from assistant.wording.phrases import counted, listing
from assistant.wording.short_labels import VERDICT_NAMES
from assistant.wording.speech import phrase

_INFORMATION = {
    Topic.NOT_UNDERSTOOD: 'I did not find a request in that, so nothing changed. Try "help".',
    Topic.NO_HYPOTHESIS: 'There is no question yet. Ask "Does X cause Y?" about two attributes.',
    Topic.BROUGHT_BACK: "You had left out {names}; this question needs it, so it is back in.",
    Topic.BORROWED: "For this answer only, I added {names} to the study.",
    Topic.EXCLUDED: 'You left out {names}. Say "include {first}" to bring it back.',
    Topic.NEAR_NAMES: "Near names: {names}.",
    Topic.UNCONNECTED: "No {text} has values for both sides, so nothing connects {names}.",
    Topic.DATA_OVERRULED: "The data go against the assumed order of classes, and win: {names}.",
    Topic.WHY_MATCHED: "I picked {names} because your question names it, or something that has it.",
    Topic.WHY_PROPOSED: (
        "I propose {names} because it varies and enough cases have it. Leaving out a common "
        "cause would make a false link, so it is safest to keep."
    ),
    Topic.NARROWED: (
        "There are too many attributes to study at once, so I chose the {first} of {last} that go "
        'most closely with your question. "include X" adds another.'
    ),
    Topic.KEPT_FOR_THE_QUESTION: "I keep {names} too, for as long as the question is about it.",
    Topic.EXPORTED: "Wrote {text}.",
    Topic.SAVED: "This chat is now recorded in {text}.",
    Topic.RECORDED: '"ontocause resume" continues this chat. It is recorded in:',
    Topic.REPLAY_SAME: "{text}: as recorded",
    Topic.REPLAY_DIFFERS: "{text}: differs; --update accepts the new output",
    Topic.REPLAY_UPDATED: "{text}: updated",
    Topic.LEFT_AS_IT_WAS: "Nothing changed.",
    Topic.RESUMED: "Picking up where the chat stopped.",
    Topic.SOURCE_MOVED: "{first} has moved; I found the same content in {text}.",
    Topic.CANCELLED: "Cancelled. Nothing changed.",
    Topic.INTERRUPTED: "Stopped.",
}

_HINTS = {
    Topic.ASK_LESS_OFFER: 'In a hurry? Say "only ask what matters" or "use the defaults".',
    Topic.ANY_FIXED: (
        'Was any attribute set by you, or fixed from the start? Saying "we set X" helps most.'
    ),
    Topic.RESUMABLE: 'You have an unfinished chat on these data. Say "resume" to go on.',
}

_WARNINGS = {
    Topic.TOO_LONG: "That is longer than 4,000 characters. Please say it in shorter sentences.",
    Topic.NOTHING_ASKED: "No question is open just now.",
    Topic.NO_EDGE_IN_QUESTION: 'No link is in question just now. Name one: "reverse X and Y".',
    Topic.NO_SUCH_EDGE: "The graph has no link between {names}.",
    Topic.NO_SUCH_OPTION: "Please answer with one of the numbers on offer.",
    Topic.NO_SUCH_CLASS: 'There is no class or step "{text}". Say "show the classes" to see them.',
    Topic.NEEDS_NAMES: "Please name the attribute that you mean.",
    Topic.SAME_ON_BOTH_SIDES: "{names} cannot be on both sides.",
    Topic.OUT_OF_REACH: "{names} has no values that can be reached from a {text}.",
    Topic.NOTHING_TO_UNDO: "There is nothing to undo.",
    Topic.NOTHING_TO_REDO: "There is nothing to redo.",
    Topic.NOTHING_TO_FORGET: "You have stated nothing about {names}.",
    Topic.NOTHING_TO_RESUME: "There is no earlier chat on these data to go back to.",
    Topic.BAD_THRESHOLD: "The threshold is a number from 0 to 1.",
    Topic.AGAINST_TIME: (
        'The order of steps has {first} before {last}. I follow your word; "undo" takes it back.'
    ),
    Topic.AGAINST_DIRECTION: (
        'The data point from {first} to {last}. I follow your word; "undo" takes it back.'
    ),
    Topic.AGAINST_LINK: (
        "The data show a clear link between {names}, so something else must explain it. "
        'I follow your word; "undo" takes it back.'
    ),
    Topic.UNBACKED: "The data do not back {first} → {last}. It stays in on your word.",
    Topic.RESTS_ON_FILES: "This rests on what an earlier study stated, in {names}.",
    Topic.FAILED: "{text}",
    Topic.CRASHED: "Something went wrong inside ontocause ({text}). Nothing changed.",
    Topic.NOT_SAVED: (
        "This chat is not being recorded: {text}. "
        'Say "save the chat to FILE" to keep all of it elsewhere.'
    ),
    Topic.IN_USE: "{first} is open in another chat or is read-only, so this one goes on in {text}.",
    Topic.SOURCE_CHANGED: (
        "{first} has changed since this chat was recorded. The decisions that still fit apply."
    ),
}

_NEXT_STEPS: dict[str, str] = {
    Verdict.CANNOT_CHECK: 'Ask again with another name, or say "show the attributes".',
    "": 'Next: "what causes X?", "Does X cause Y?" or "export to report.html".',
}

_TEMPLATES = {
    topic: (template, tone)
    for table, tone in (
        (_INFORMATION, Tone.PLAIN),
        (_HINTS, Tone.DETAIL),
        (_WARNINGS, Tone.WARNING),
    )
    for topic, template in table.items()
}


@phrase.register
def _notice(reply: Notice) -> Iterator[Line]:
    if reply.topic is Topic.WHAT_NEXT:
        yield Line(_NEXT_STEPS[reply.text], Tone.DETAIL)
        return
    if reply.topic is Topic.VERDICT_STANDS:
        yield Line(f"The verdict stays: {VERDICT_NAMES[Verdict(reply.text)]}.")
        return
    template, tone = _TEMPLATES[reply.topic]
    ends = reply.names or ("",)
    yield Line(
        template.format(names=listing(reply.names), first=ends[0], last=ends[-1], text=reply.text),
        tone,
    )
    if reply.topic is Topic.RECORDED:
        yield Line(reply.text, Tone.CODE)  # never wrapped, so that it can be copied


@phrase.register
def _refusal(reply: Refusal) -> Iterator[Line]:
    first, *rest = phrase(reply.reason)
    yield Line(f"Not done. {first.text}", Tone.WARNING)
    yield from rest


@phrase.register
def _unknown_name(reply: UnknownName) -> Iterator[Line]:
    offer = (
        f"Near names: {listing(reply.near)}."
        if reply.near
        else 'Say "show the attributes" to see the names.'
    )
    yield Line(f'Nothing in the data is called "{reply.name}". {offer}', Tone.WARNING)


@phrase.register
def _inherited(reply: Inherited) -> Iterator[Line]:
    files = listing(Path(each).name for each in reply.files)
    yield Line(f"From {files} I take {counted(reply.statements, 'statement')} as firm knowledge.")
    if reply.unmatched:
        yield Line(f"{reply.unmatched} of them name attributes that these rows lack.", Tone.DETAIL)
