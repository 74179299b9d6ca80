"""Fills in the names that a sentence leaves to the survey."""

from dataclasses import replace

from assistant.language.names.lexicon import Lexicon
from assistant.language.names.short_forms import telling_words
from assistant.model.acts import Act, Reading, Verb
from assistant.text.dates import read_date

YEARS = range(1500, 2200)
"""A whole number among these is taken for a year, if nothing says what else it is."""


def completed(reading: Reading, lexicon: Lexicon) -> Reading:
    def whole(acts: tuple[Act, ...]) -> tuple[Act, ...]:
        return tuple(_with_its_year(_with_all_else(act, lexicon), lexicon) for act in acts)

    options = tuple(dict.fromkeys(map(whole, reading.options)))
    return replace(reading, acts=whole(reading.acts), options=options)


def is_by_date(act: Act) -> bool:
    return all(int(each) in YEARS if each.isdecimal() else read_date(each) for each in act.values)


def _with_all_else(act: Act, lexicon: Lexicon) -> Act:
    """The other side of "age precedes everything else" and "nothing can cause age"."""
    if act.verb not in (Verb.ORDER, Verb.FORBID) or bool(act.causes) == bool(act.effects):
        return act
    named = (lexicon.entities[name] for name in act.mentioned if name in lexicon.entities)
    own = {each for entity in named for each in entity.attributes}
    others = tuple(
        name for name in (lexicon.survey.useful if lexicon.survey else ()) if name not in own
    )
    return replace(act, causes=act.causes or others, effects=act.effects or others)


def _with_its_year(act: Act, lexicon: Lexicon) -> Act:
    """ "After 1990", where the year is a column, which may hold it in two digits."""
    survey = lexicon.survey
    if (
        act.verb is not Verb.FILTER
        or not survey
        or not all(map(str.isdigit, act.values))
        or not is_by_date(act)
    ):
        return act
    years = [each for each in survey.attributes if "year" in telling_words(each.name)[-1:]]
    years = [each for each in years if (each.name,) == act.names or not act.names]
    if len(years) != 1 or not (act.names or survey.table.clock_name in ("", years[0].name)):
        return act
    short = years[0].mean is not None and 0 < years[0].mean < 100
    values = tuple(str(int(value) % 100) for value in act.values) if short else act.values
    return replace(act, names=(years[0].name,), values=values)
