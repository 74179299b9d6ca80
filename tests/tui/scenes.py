"""Fixed views and turns, and a conversation that plays them."""

import asyncio
import threading
from contextlib import asynccontextmanager
from dataclasses import replace

import numpy as np
from textual import events

from assistant.model.constraints import Basis
from assistant.model.errors import CancelledError
from assistant.model.graph import Edge, EssentialGraph
from assistant.model.questions import Asking, Question
from assistant.model.replies.findings import Verdict
from assistant.model.replies.reply import Line, Tone
from assistant.model.schema import Role, Schema, SchemaClass
from assistant.model.study import Hypothesis
from assistant.model.survey import Attribute, Entity, Survey, Unit
from assistant.model.table import Column, Kind, Table
from assistant.model.view import Stage, Turn, View
from assistant.tui.app import ChatApp

SCHEMA = Schema(
    (
        SchemaClass(Role.EXPLAINING, ("flour type", "baker", "yeast dose", "salt [g]"), "Mixing"),
        SchemaClass(Role.CONSEQUENCE, ("dough pH", "dough rise"), "Mixing"),
        SchemaClass(Role.EXPLAINING, ("oven temperature", "baking time"), "Baking"),
        SchemaClass(Role.CONSEQUENCE, ("loaf volume", "crust colour", "moisture"), "Baking"),
    )
)
NAMES = tuple(SCHEMA.position)
GRAPH = EssentialGraph(
    NAMES,
    (
        Edge("baker", "yeast dose", Basis.OPEN, 600),
        Edge("flour type", "dough pH", Basis.ASSUMED, 600),
        Edge("yeast dose", "dough rise", Basis.DATA, 588),
        Edge("salt [g]", "dough rise", Basis.DATA, 600),
        Edge("flour type", "loaf volume", Basis.TIME, 600),
        Edge("dough rise", "loaf volume", Basis.TIME, 600),
        Edge("oven temperature", "crust colour", Basis.DATA, 600),
        Edge("baking time", "crust colour", Basis.DATA, 600),
        Edge("baking time", "moisture", Basis.EXPERT, 600),
    ),
)


def _survey():
    levels = {"flour type": (("wheat", 380), ("rye", 220)), "baker": (("day", 410), ("night", 190))}
    attributes, columns = [], []
    for index, name in enumerate(NAMES):
        values = np.linspace(1, 3, 600) ** (index % 4 - 1.5) * 10 * index
        kind = Kind.CATEGORY if name in levels else Kind.NUMBER
        mean = None if name in levels else float(values.mean())
        path, count = f"Batch › step › {name}", 600 - 12 * (index % 3)
        attributes.append(Attribute(name, name, path, kind, count, (), mean, levels.get(name, ())))
        columns.append(Column(name, kind, values))
    entities = tuple(Entity(name, attributes=(name,)) for name in NAMES)
    return Survey(Unit("Batch", 600), tuple(attributes), entities, Table(tuple(columns), 600))


OPENING = View(survey=_survey())
ASKED = replace(
    OPENING,
    hypothesis=Hypothesis(("yeast dose",), ("loaf volume",)),
    pairs=(("yeast dose", "loaf volume"),),
    schema=SCHEMA,
)
PLACING = replace(
    ASKED,
    stage=Stage.ENRICH,
    question=Question(Asking.PLACE, ("flour type",)),
    listed=Question(Asking.PLACE, ("flour type",)),
    questions_left=9,
    pending=tuple(name for name in NAMES if name not in ASKED.pairs[0]),
)
JUDGING = replace(
    ASKED,
    stage=Stage.REVIEW,
    graph=GRAPH,
    question=Question(Asking.JUDGE, ("dough rise", "loaf volume")),
    questions_left=8,
    verdict=Verdict.SUPPORTED,
)
CONCLUDED = replace(JUDGING, stage=Stage.VERDICT, question=None, questions_left=0)

WELCOME = Turn(
    None,
    (
        Line("This graph holds 600 batches, each with 11 attributes. You could ask:"),
        Line("  Does yeast dose cause loaf volume?"),
        Line("  Does salt [g] cause moisture?"),
    ),
)
PLACE = Turn(
    "Does yeast dose cause loaf volume?",
    (
        Line("Hypothesis: yeast dose causes loaf volume.", Tone.ECHO),
        Line("I found 9 other attributes that could play a part."),
        Line("The steps are Mixing and Baking.", Tone.DETAIL),
        Line("Add flour type as explaining (a possible cause) in Mixing?", Tone.QUESTION),
    ),
)
JUDGE = Turn(
    "yes to all",
    (
        Line("Placed 9 attributes as suggested.", Tone.ECHO),
        Line("12 batches have no yeast dose, and count only where it plays no part.", Tone.WARNING),
        Line("Mean loaf volume, by dough rise, in 600 cases:"),
        Line("  low    ███████████        1,510 ml", Tone.FIGURE),
        Line("  middle ██████████████     1,840 ml", Tone.FIGURE),
        Line("  high   ██████████████████ 2,230 ml", Tone.FIGURE),
        Line("dough rise → loaf volume? The order of steps points it this way.", Tone.QUESTION),
    ),
)
CONCLUDE = Turn(
    "use the defaults",
    (
        Line("Supported: yeast dose causes loaf volume.", Tone.VERDICT),
        Line("  yeast dose → dough rise → loaf volume"),
        *(Line(f"Remark {number} on what the verdict rests on.") for number in range(1, 21)),
    ),
)


class Scripted:
    """Records what it is told. "wait" keeps it busy until it is released or cancelled."""

    transcript = None

    def __init__(self, view=OPENING, turns=(WELCOME,), script=()):
        self.view, self.turns, self.script = view, turns, list(script)
        self.heard = []
        self.release = threading.Event()
        self.closed = False

    def start(self, monitor):
        return self.turns

    def say(self, text, monitor):
        self.heard.append(text)
        try:
            if text == "wait":
                self.work(monitor)
        except CancelledError:
            return Turn(text, (Line("Stopped."),))
        if self.script:
            turn, self.view = self.script.pop(0)
            return turn
        return Turn(text, (Line(f"Heard {text}."),), finished=text == "quit")

    def work(self, monitor):
        while not self.release.wait(0.005):
            monitor("Learning the graph", 2, 5)

    def settle(self, monitor):
        pass

    def complete(self, text):
        lines = (f"show {name}" for name in NAMES)
        return tuple(line for line in lines if line.startswith(text) and line != text)

    def close(self):
        self.closed = True


def type_fast(pilot, text, *keys):
    """All at once, as a slow link delivers them; Pilot's own `press` waits after each key."""
    names = {"\r": "enter", "\n": "ctrl+j", "\b": "backspace", " ": "space"}
    for character in text:
        pilot.app.post_message(events.Key(names.get(character, character), character))
    for key in keys:
        pilot.app.post_message(events.Key(key, " " if key == "space" else None))


async def until(condition, seconds=120):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)


async def calm(pilot):
    """Waits until every key has been dealt with and every reply has been drawn."""
    await pilot.pause()
    await until(lambda: pilot.app.idle)
    await pilot.pause()


@asynccontextmanager
async def chatting(conversation, size=(80, 24), unicode=True):
    app = ChatApp(lambda: conversation, unicode)
    try:
        async with app.run_test(size=size) as pilot:
            await calm(pilot)
            yield pilot
    finally:
        app.worker.stop()


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())
