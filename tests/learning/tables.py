import numpy as np

from assistant.learning import Learner
from assistant.model.constraints import Constraints
from assistant.model.table import Column, Kind, Table


def table_of(**values):
    """Whole numbers make a category."""
    columns = (
        Column(name, Kind.NUMBER, each)
        if each.dtype.kind == "f"
        else Column(name, Kind.CATEGORY, 1.0 * each, tuple(map(str, range(int(each.max()) + 1))))
        for name, each in values.items()
    )
    return Table(tuple(columns), len(next(iter(values.values()))))


def links(table, constraints=None):
    graph = Learner(table).learn(constraints or Constraints())
    return {"-".join(sorted(edge.arc)) for edge in graph.edges}


def draws(count):
    return map(np.random.default_rng, range(count))
