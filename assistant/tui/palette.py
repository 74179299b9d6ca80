"""The command palette: things to say, found by typing a few of their letters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from textual.command import (
    CommandInput,
    CommandPalette,
    DiscoveryHit,
    Hit,
    Hits,
    Provider,
    SearchIcon,
)
from textual.content import Content

from assistant.language import spell
from assistant.model.acts import Act, Doubt, Panel, Verb
from assistant.model.view import View
from assistant.wording import printable, screen


@dataclass(frozen=True)
class Command:
    name: str
    run: Callable[[], object]


class Palette(CommandPalette):
    def __init__(self, commands: Sequence[Command]) -> None:
        # Textual makes its own providers, from classes.
        class Commands(Provider):
            async def discover(self) -> Hits:
                for each in commands:
                    yield DiscoveryHit(Content(each.name), each.run, each.name)

            async def search(self, query: str) -> Hits:
                words = query.casefold().split()
                for place, each in enumerate(commands):
                    if all(word in each.name.casefold() for word in words):
                        yield Hit(1 / (1 + place), Content(each.name), each.run, each.name)

        super().__init__([Commands], placeholder=screen.SEARCH_HINT)

    def on_mount(self) -> None:
        self.query_one(SearchIcon).icon = "›"
        self.query_one(CommandInput).cursor_blink = False


def sentences(view: View, send: Callable[[str], None]) -> Iterator[Command]:
    """Each is listed as it would be typed, so the palette also teaches what can be said."""
    for sentence in map(spell, _acts(view)):
        yield Command(printable(sentence), partial(send, sentence))


def _acts(view: View) -> Iterator[Act]:
    if view.question:
        yield from (Act(Verb.DEFAULTS), Act(Verb.ASK_LESS))
    if view.graph:
        yield from (
            Act(Verb.WHY),
            Act(Verb.WHY, doubt=Doubt.SURE),
            Act(Verb.EFFECT),
            Act(Verb.CURVE),
            Act(Verb.CHECKS),
            Act(Verb.MEDIATION),
            Act(Verb.METHODS),
            Act(Verb.METHODS, adjustment=True),
            Act(Verb.EXPERIMENT),
        )
        yield from (Act(Verb.EXPORT, file=file) for file in screen.EXPORT_FILES)
    yield from (Act(Verb.EXPLORE), Act(Verb.UNDO), Act(Verb.REDO), Act(Verb.HELP))
    yield from (Act(Verb.SHOW, panel=panel) for panel in Panel)
    yield Act(Verb.WHY, doubt=Doubt.ROWS)
    yield Act(Verb.QUIT)
    for name in view.survey.useful if view.survey else ():
        yield from (Act(Verb.SHOW, names=(name,)), Act(Verb.SET, names=(name,)))
    for name in view.graph.nodes if view.graph else ():
        yield from (Act(Verb.CAUSES_OF, names=(name,)), Act(Verb.EFFECTS_OF, names=(name,)))
