"""The names that the expert can type, kept between turns because indexing them takes time."""

from functools import lru_cache

from assistant.language import Lexicon
from assistant.model.survey import Survey


@lru_cache(maxsize=2)
def lexicon_of(survey: Survey, threshold: float | None) -> Lexicon:
    return Lexicon(survey) if threshold is None else Lexicon(survey, threshold)
