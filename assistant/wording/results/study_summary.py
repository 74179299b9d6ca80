"""A whole study for someone who has not seen the chat: the answer first."""

from collections.abc import Iterator

from assistant.model.replies.findings import Verdict
from assistant.model.replies.reply import Line, Tone
from assistant.model.replies.talk import Conclusion, Notice, Summary, Topic, UnitChosen
from assistant.wording.speech import phrase, sentence


@phrase.register
def _summary(reply: Summary) -> Iterator[Line]:
    study = reply.study
    yield from phrase(Conclusion(study))
    if study.findings_files:
        yield from phrase(Notice(Topic.RESTS_ON_FILES, study.findings_files))
    yield Line("")
    yield from phrase(UnitChosen(study.survey))
    if study.verdict is not Verdict.CANNOT_CHECK:
        asked = {name for pair in study.evidence.pairs for name in pair}
        for attribute in (each for each in study.attributes if each.name in asked):
            for remark in attribute.remarks:
                yield Line(f"{attribute.name}: {sentence(remark)}", Tone.WARNING)
