"""The probabilistic relational model in aGrUM's O3PRM language, which pyAgrum cannot write."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from assistant.export.network_formats import Family, families, model_notes
from assistant.export.safe_names import distinct, identifier, plain, respelt
from assistant.model.study import Study
from assistant.wording.short_labels import class_title

_KEYWORDS = (
    *("boolean", "class", "default", "dependson", "extends", "implements", "import", "int"),
    *("interface", "labels", "param", "real", "system", "type"),
)
_MINUS = re.compile(r"(?<!\w)-(?=\d)")
_SIGNS = str.maketrans({"<": " below ", "≤": " up to ", ">": " above ", "≥": " from "})


def model_o3prm(study: Study, system: str) -> str:
    """`system` should be the file's stem: pyAgrum then finds it without being told."""
    model = _PrmWriter(study, system)
    lines = [*map(_comment, model_notes(study)), "", *model.types()]
    for position in range(len(study.schema.classes)):
        lines += ["", *model.declare_class(position)]
    return "\n".join([*lines, "", *model.declare_system()]) + "\n"


class _PrmWriter:
    def __init__(self, study: Study, system: str) -> None:
        self.families = _without_constants(families(study))
        self.position = study.schema.position
        self.titles = [class_title(each) for each in study.schema.classes]
        self.attribute = respelt(self.position, lambda name: identifier(name, "x"), _KEYWORDS)
        self.slots = distinct(
            self.titles,
            lambda title: identifier(title, "step").lower(),
            (*_KEYWORDS, *self.attribute.values()),
        )
        self.classes = [slot.capitalize() for slot in self.slots]
        self.type = {name: f"t_{spelt}" for name, spelt in self.attribute.items()}
        taken = (*_KEYWORDS, *self.classes, *self.type.values())
        self.system = distinct([system], lambda stem: identifier(stem, "unit"), taken)[0]

    def types(self) -> Iterator[str]:
        for family in self.families:
            states = distinct(family.states, _state, _KEYWORDS)
            yield _comment(f"{family.name}: {' | '.join(family.states)}")
            yield f"type {self.type[family.name]} labels({', '.join(states)});"

    def _members(self, position: int) -> list[Family]:
        return [each for each in self.families if self.position[each.name] == position]

    def _referred_to(self, position: int) -> list[int]:
        parents = (parent for family in self._members(position) for parent in family.parents)
        return sorted({self.position[parent] for parent in parents} - {position})

    def declare_class(self, position: int) -> Iterator[str]:
        yield _comment(self.titles[position])
        yield f"class {self.classes[position]} {{"
        for other in self._referred_to(position):
            yield f"  {self.classes[other]} {self.slots[other]};"
        for family in self._members(position):
            # O3PRM lists one state at a time, with the last parent changing fastest.
            chains = ", ".join(self._chain(parent, position) for parent in family.parents)
            dependence = f" dependson {chains}" if chains else ""
            yield f"  {self.type[family.name]} {self.attribute[family.name]}{dependence} {{"
            yield "    [" + ",\n     ".join(map(_figures, family.table.T.tolist())) + "]"
            yield "  };"
        yield "}"

    def _chain(self, parent: str, position: int) -> str:
        home = self.position[parent]
        return ("" if home == position else f"{self.slots[home]}.") + self.attribute[parent]

    def declare_system(self) -> Iterator[str]:
        yield f"system {self.system} {{"
        for name, instance in zip(self.classes, self.slots, strict=True):
            yield f"  {name} {instance};"
        for position, instance in enumerate(self.slots):
            for other in self._referred_to(position):
                yield f"  {instance}.{self.slots[other]} = {self.slots[other]};"
        yield "}"


def _without_constants(fitted: list[Family]) -> list[Family]:
    """A type needs two labels, so a constant gets a second that never occurs, and no children."""
    constants = {family.name for family in fitted if len(family.states) == 1}
    legal = []
    for family in fitted:
        if family.name in constants:
            table = np.pad(family.table, ((0, 0), (0, 1)))
            family = replace(family, states=(*family.states, "never"), table=table)
        parents = tuple(parent for parent in family.parents if parent not in constants)
        legal.append(replace(family, parents=parents))
    return legal


def _state(text: str) -> str:
    return identifier(_MINUS.sub("minus ", text).translate(_SIGNS), "s")


def _figures(probabilities: Iterable[float]) -> str:
    """The language has no exponents."""
    return ", ".join(f"{each:.10f}" for each in probabilities)


def _comment(text: str) -> str:
    return f"// {plain(text)}"
