"""Suggests the attributes that were set, or fixed from the start, for the expert to confirm."""

import re
from collections.abc import Iterable
from enum import StrEnum

from assistant.causal.direction.design import design_factors
from assistant.model.survey import Attribute, Survey
from assistant.text.identifiers import words


class FixedBy(StrEnum):
    """Each value completes "NAME: ..."."""

    DESIGN = "balanced against other attributes, as in a design"
    ONTOLOGY = "the ontology marks it as a setting"
    BIRTH = "fixed from birth"
    AGE = "an age"
    PLACE = "a place"
    CALENDAR = "a date or time"
    WEATHER = "the weather"


_WORDS = {
    FixedBy.BIRTH: "sex gender species genus taxon breed strain variety cultivar "
    "genotype race ethnicity ethnic birthplace nationality "
    "sexe sexo espèce especie",
    FixedBy.AGE: "age âge edad",
    FixedBy.PLACE: "country region continent province county district city town village island "
    "site station location origin file latitude longitude altitude elevation pays país",
    FixedBy.CALENDAR: "year month weekday date season holiday hour timestamp année año",
    FixedBy.WEATHER: "weather rain rainfall precipitation snowfall wind windspeed sunshine solar "
    "cloud dew",
}
_KINDS = {word: kind for kind, listed in _WORDS.items() for word in listed.split()}
_TRAITS = frozenset(("male", "female", "hispanic", "black", "asian"))
"""Only as a whole name: "mortality male" is a measurement."""
_OUTDOORS = frozenset(("outside", "outdoor", "ambient", "air"))
_OF_THE_AIR = frozenset(("temperature", "temp", "humidity", "pressure"))
_QUALIFIERS = frozenset(("at", "per", "of", "in", "by", "since", "after", "to"))
"""After one of these, a word is a unit or a circumstance: "deaths per year"."""
_SETTING_TERMS = re.compile(
    r"^https?://(purl\.org/linked-data/sdmx/2009/dimension#"
    r"|purl\.obolibrary\.org/obo/OBI_0000750$"  # study design independent variable
    r"|www\.ebi\.ac\.uk/efo/EFO_0000001$"  # experimental factor
    r"|www\.w3\.org/ns/sosa/(Actuat|actsOnProperty))"
)


def fixed_candidates(survey: Survey, names: Iterable[str]) -> tuple[tuple[str, FixedBy], ...]:
    """Those of `names` that nothing in the study is likely to cause, each with the reason."""
    table = survey.table.select(name for name in names if name in survey.table)
    designed = design_factors(table)
    outdoors = any(named_kind(name, outdoors=False) is FixedBy.WEATHER for name in table.names)
    found = (
        (name, FixedBy.DESIGN if name in designed else _kind(survey.attribute[name], outdoors))
        for name in table.names
        if not table[name].inputs
    )
    return tuple((name, kind) for name, kind in found if kind)


def _kind(attribute: Attribute, outdoors: bool) -> FixedBy | None:
    if any(_SETTING_TERMS.match(iri) for iri in attribute.iris):
        return FixedBy.ONTOLOGY
    return named_kind(attribute.name, outdoors)


def named_kind(name: str, outdoors: bool) -> FixedBy | None:
    """By the head of the name: "mother age" is an age, while "country income" is no place."""
    parts = [part.lower() for part in words(name) if not part.isdigit()]
    if "age" in parts and "at" in parts:
        return None  # the age at an event is an outcome
    head = parts[: next((i for i, part in enumerate(parts) if part in _QUALIFIERS), len(parts))]
    if not head:
        return None
    if head[-1] in _TRAITS and head[:-1] in ([], ["is"]):
        return FixedBy.BIRTH
    if _OF_THE_AIR.intersection(head) and (
        _OUTDOORS.intersection(head) or (outdoors and head[0] in _OF_THE_AIR)
    ):
        return FixedBy.WEATHER
    if head[0] == "age" or _KINDS.get(head[0]) is FixedBy.WEATHER:
        return _KINDS[head[0]]
    return _KINDS.get(head[-1])
