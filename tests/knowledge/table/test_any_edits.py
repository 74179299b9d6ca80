"""Whatever the cells and the edits, there is a survey, and its queries give its values."""

import random

import pytest

from assistant.model.acts import Act, Comparison, GapRule, Treatment, Verb
from assistant.model.formula import Operation, Operator
from assistant.model.replies.remarks import Aggregate
from assistant.model.survey import Recipe
from assistant.model.table import Scale
from assistant.wording import sentence
from tests.knowledge.graphs import check_query, each, open_graph, oracle

# Like texts stand together, so that a run of them makes a likely column.
TEXTS = (
    "0", "1", "2", "3", "7", "12", "600", "-4", "-999", "1.100", "1,100", "2,5", "3.25", "1.234,5",
    "<2", ">9", "ND", "n/a", "", "5 kg", "70 g", "3 ML", "$2K", "(4)", "P6M", "08:30", "1 h 5 min",
    "2020", "2020-02-30", "2021-03-04", "2021-03-04T10:00:00+02:00", "3/4/20", "13/4/20",
    "May 2020", "low", "High", "m", "M", "yes", "no", "10-19", "1e400", "9:99", "P", ",", "1..2",
)  # fmt: skip
NAMES = ("a", "day", "c")


def random_edit(chance, texts):
    name, value = chance.choice((*NAMES, "d")), chance.choice(texts)
    formula = Operation(Operator(chance.choice("+-*/")), (chance.choice(NAMES), name))
    fields = chance.choice(
        [
            {"verb": Verb.DEFINE, "new_name": "d", "formula": formula},
            {"verb": Verb.FILTER, "comparison": chance.choice([*Comparison]), "values": (value,)},
            {"verb": Verb.MISSING, "gaps": chance.choice([None, *GapRule]), "values": (value,)},
            {"verb": Verb.MISSING, "gaps": GapRule.LEVEL},
            {"verb": Verb.RETYPE, "treat_as": chance.choice([*Treatment])},
            {"verb": Verb.RESCALE, "scale": chance.choice([*Scale])},
            {"verb": Verb.RESCALE, "measure": chance.choice(["g", "days", "%"])},
            {"verb": Verb.AGGREGATE, "aggregate": chance.choice([*Aggregate]), "values": (value,)},
            {"verb": Verb.GROUP},
        ]
    )
    return Act(names=(name,), **fields)


@pytest.mark.parametrize("seed", range(12))
def test_any_cells_and_edits(seed):
    chance = random.Random(seed)
    pools = {}
    for name in NAMES:
        start = chance.randrange(len(TEXTS))
        pools[name] = [*TEXTS[start : start + chance.randint(2, 9)] * 3, *chance.sample(TEXTS, 2)]
    columns = {name: chance.choices(pool, k=30) for name, pool in pools.items()}
    graph = each(
        ":s{n} a :Case ; :mass {mass} ; :a '{a}' ; :day '{day}' ; :c '{c}' .", 30, **columns
    )
    base, store = open_graph(graph), oracle(graph)
    texts = [text for pool in pools.values() for text in pool]
    edits = tuple(random_edit(chance, texts) for _ in range(12))

    survey = base.survey(Recipe(edits=edits))

    remarks = [remark for attribute in survey.attributes for remark in attribute.remarks]
    assert all(map(sentence, [*remarks, *survey.outcome, *(why for _, why in survey.refused)]))
    for name in survey.table.names:
        check_query(base, survey, name, store)
