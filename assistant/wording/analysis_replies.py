"""Subgroups, mediation, the curve and robustness, in words and small plots."""

from collections.abc import Iterator

from assistant.model.analyses import FollowUps, Methods
from assistant.model.replies import Line, Tone
from assistant.wording.phrases import listing
from assistant.wording.speech import phrase


@phrase.register
def _follow_ups(reply: FollowUps) -> Iterator[Line]:
    if reply.acts:
        sentences = ('"is it robust?"', '"write the methods"')
        yield Line(f"Next you could say {listing(sentences, 'or')}.", Tone.DETAIL)


@phrase.register
def _methods(reply: Methods) -> Iterator[Line]:
    yield Line(f"The analysis was made with ontocause {reply.release}.")
