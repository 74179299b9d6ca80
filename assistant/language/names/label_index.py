"""The labels of a survey's entities, cut into words and indexed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from assistant.language.lexing.words import label_words
from assistant.model.survey import Entity

GLUE = frozenset(["", "of", "the", "in", "per", "at", "for", "de", "a", "an", "/", "has", "is"])
"""Words that may be put in or left out when a name is typed."""


class Label(NamedTuple):
    name: str
    """The entity's."""
    words: tuple[str, ...]


class Labels:
    """Every list keeps the order of the entities, so give those that matter most first."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        self.spelt: dict[str, list[str]] = defaultdict(list)
        """The entities for each label, its words run together."""
        self.initials: dict[str, list[str]] = defaultdict(list)
        self.holding: dict[str, list[Label]] = defaultdict(list)
        """The labels that hold each word, in the singular."""
        for entity in entities:
            for words in dict.fromkeys(map(label_words, (entity.name, *entity.aliases))):
                self._add(Label(entity.name, words), entity)
        self.longest = max(map(len, self.spelt), default=0)
        self.starting: dict[str, list[str]] = defaultdict(list)
        """The words that may be misspelt, by their first letter."""
        for word in self.holding:
            if len(word) > 3 and word.isalpha():
                self.starting[word[0]].append(word)

    def _add(self, label: Label, entity: Entity) -> None:
        self.spelt[run_together(label.words)].append(label.name)
        for word in label.words:
            self.holding[singular(word)].append(label)
        if entity.attributes and len(label.words) > 2:
            self.initials["".join(word[0] for word in label.words if word)].append(label.name)


def singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word[-2] == "s":
        return word
    if word.endswith(("oaves", "eaves")):
        return word[:-3] + "f"
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]


def run_together(words: Iterable[str]) -> str:
    """Lets "step 1" meet "step1", but never "step 1 2" meet "step 12"."""
    joined = ""
    for word in words:
        joined += " " + word if word[:1].isdigit() and joined[-1:].isdigit() else word
    return singular(joined)
