"""Joins each table to the sources before it, and adds it to the graph."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa

from assistant.knowledge.sources.interning import Batch
from assistant.knowledge.sources.memory_store import MemoryStore
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.tables import graph_keys
from assistant.knowledge.sources.tables.key_matching import (
    JoinSide,
    KeyColumn,
    KeyMatch,
    best_match,
    key_texts,
    may_be_key,
)
from assistant.knowledge.sources.tables.source_table import SourceTable
from assistant.knowledge.sources.tables.table_triples import (
    LABEL,
    TripleColumns,
    column_property,
    described,
    row_nodes,
)
from assistant.knowledge.store.arrow_columns import to_arrow
from assistant.knowledge.store.integer_sets import Index, distinct
from assistant.knowledge.store.interface import TYPING
from assistant.knowledge.store.rdf_terms import folded
from assistant.model.replies.reply import Reply
from assistant.model.source import FILE_PROPERTY, Joined, NotRead, Unlinked, Unread
from assistant.text.identifiers import words

_EXAMPLES = 3


@dataclass(eq=False)
class _PlacedTable:
    """A table, and the subjects that its rows describe."""

    table: SourceTable
    number: int
    nodes: pa.Array
    rows: Index
    """The row that describes each node."""
    kind: str
    """The class that the nodes get. Empty if they have one from another source."""
    names: dict[str, str]
    """What each column that becomes a property is called."""
    links: dict[str, tuple[Index, pa.Array]] = field(default_factory=dict)
    """By the name of a property: positions among the nodes, and the nodes that they point to."""

    @cached_property
    def side(self) -> JoinSide:
        keys = [
            KeyColumn.of(heading, column.take(self.rows).texts)
            for heading, column in self.table.columns.items()
            if may_be_key(column.texts)
        ]
        # In plants.csv, the column "id" is what other tables call "plant".
        keys = [
            KeyColumn(each.name, each.rows, each.texts, (self.table.title,))
            if each.is_unique and each.is_identifier
            else each
            for each in keys
            if len(each.rows)
        ]
        return JoinSide(self.table.name, self.nodes, keys)


class Joiner:
    """The cases stay those of the earlier source, and so do the names of its attributes."""

    def __init__(self, graph: MemoryStore, join_on: Mapping[str, str]) -> None:
        self._graph, self._join_on = graph, join_on
        self._placed: list[_PlacedTable] = []
        self._linked: list[list[_PlacedTable | None]] = [[None]] if len(graph.terms) else []
        """The sources that are joined to one another. None is the graph."""
        self._taken = set(map(folded, graph_keys.property_names(graph)))
        self._extra: list[Batch] = []
        self._remarks: list[Reply] = []

    def add(self, table: SourceTable, precedes_graph: bool, only_if_linked: bool) -> None:
        number = len(self._placed) + 1
        kind = f"<urn:ontocause:table:{number}>"
        names = {heading: heading for heading in table.columns}
        placed = _PlacedTable(
            table, number, row_nodes(table, number), np.arange(table.rows), kind, names
        )
        chosen = self._join_on.get(table.name)
        if chosen and chosen not in table.columns:
            raise SourceError(table.name, f"it has no column {chosen!r} to join on")
        linked: list[_PlacedTable | None] = []
        for group in [] if chosen == "" else list(self._linked):
            sides = [s for each in group for s in ([each.side] if each else self._graph_sides)]
            if match := best_match(placed.side, sides, chosen):
                self._join(placed, match, precedes_graph)
                self._linked.remove(group)
                linked += group
        if only_if_linked and not linked:
            self._remarks.append(NotRead((table.name,), Unread.UNLINKED))
            return
        self._name_columns(placed)
        self._placed.append(placed)
        self._linked.append([*linked, placed])

    def finish(self) -> tuple[list[Batch], list[Reply]]:
        first = min(self._linked, key=lambda group: min(e.number if e else 0 for e in group))
        apart = [e.table.name for group in self._linked if group is not first for e in group if e]
        batches = [batch for each in self._placed for batch in self._triples(each)]
        return batches + self._extra, self._remarks + ([Unlinked(tuple(apart))] if apart else [])

    @cached_property
    def _graph_sides(self) -> list[JoinSide]:
        return list(graph_keys.sides_of(self._graph))

    def _join(self, placed: _PlacedTable, match: KeyMatch, precedes_graph: bool) -> None:
        own, other = match.pairs
        earlier = next((each for each in self._placed if each.side is match.side), None)
        unmatched = np.setdiff1d(np.arange(len(placed.rows)), own)
        examples = placed.table.columns[match.headings[0]].take(placed.rows[unmatched[:_EXAMPLES]])
        matched, rows, repeated = len(placed.rows) - len(unmatched), len(placed.rows), 0
        merges = match.is_one_to_one and bool(placed.kind) and not placed.links
        keeps = precedes_graph and earlier is None
        if merges:
            repeated = len(other) - len(distinct(other))
            self._merge(placed, match, earlier, unmatched if keeps else unmatched[:0])
        elif match.other.is_unique:
            self._link(placed, match.own, own, match.side.nodes.take(to_arrow(other)), match.side)
        else:
            targets = placed.nodes.take(to_arrow(own))
            if earlier:
                self._link(earlier, match.other, other, targets, placed.side)
            else:
                triples = TripleColumns(match.side.nodes)
                name = self._free(placed.table.title, "table")
                triples.add(other, column_property(name), targets, np.arange(len(own)))
                self._extra += [*triples.batches(), *described({column_property(name): name})]
            placed.names = {h: name for h, name in placed.names.items() if h not in match.headings}
            self._label(placed, match.headings[0])
        if earlier and not merges and match.other.is_unique:
            self._label(earlier, match.other.name)
        shown = tuple(filter(None, examples.texts.to_pylist()))
        self._remarks.append(
            Joined(
                placed.table.name,
                match.side.source,
                match.headings,
                matched,
                rows,
                shown,
                merges and not keeps,
                repeated,
            )
        )

    def _merge(
        self, placed: _PlacedTable, match: KeyMatch, earlier: _PlacedTable | None, kept: Index
    ) -> None:
        """The rows say more about the other side's cases. Those `kept` are cases of their own."""
        own, other = match.pairs
        for heading in placed.table.columns:
            if heading in match.headings or _is_known(placed, heading, match, earlier):
                del placed.names[heading]
        alone = placed.nodes.take(to_arrow(kept))
        if len(kept) and match.side.kind:
            triples = TripleColumns(alone)
            triples.add_constant(np.arange(len(kept)), TYPING[0], match.side.kind)
            self._extra += triples.batches()
        placed.nodes = pa.concat_arrays([match.side.nodes.take(to_arrow(other)), alone])
        placed.rows, placed.kind = np.concatenate([own, kept], dtype=np.int64), ""
        del placed.side

    def _link(
        self, many: _PlacedTable, key: KeyColumn, at: Index, targets: pa.Array, one: JoinSide
    ) -> None:
        """Rows point to a thing that they share. A date stays a date, beside a link of its own."""
        if key.name in many.names and not key.are_dates:
            many.links[many.names[key.name]] = at, targets
        else:
            title = next((e.table.title for e in self._placed if e.side is one), key.name)
            many.links[self._free(f"{title} entry", "joined")] = at, targets

    def _label(self, placed: _PlacedTable, heading: str) -> None:
        if heading in placed.table.columns and placed.kind:
            triples = TripleColumns(placed.nodes)
            column = placed.table.columns[heading]
            triples.add_cells(np.arange(len(placed.rows)), LABEL, column, placed.rows)
            self._extra += triples.batches()

    def _name_columns(self, placed: _PlacedTable) -> None:
        """A heading that an earlier source uses gets the table's title before it."""
        for heading in placed.names:
            if folded(heading) in self._taken and placed.number + len(self._graph.terms) > 1:
                placed.names[heading] = self._free(heading, placed.table.title)
                if heading in placed.links:
                    placed.links[placed.names[heading]] = placed.links.pop(heading)
        self._taken.update(map(folded, placed.names.values()))

    def _free(self, name: str, prefix: str) -> str:
        while folded(name) in self._taken:
            name = f"{prefix} {name}"
        self._taken.add(folded(name))
        return name

    def _triples(self, placed: _PlacedTable) -> list[Batch]:
        triples, table = TripleColumns(placed.nodes), placed.table
        every = np.arange(len(placed.rows))
        for heading, name in placed.names.items():
            at = np.setdiff1d(every, placed.links[name][0]) if name in placed.links else every
            triples.add_cells(at, column_property(name), table.columns[heading], placed.rows[at])
        for name, (at, targets) in placed.links.items():
            triples.add(at, column_property(name), targets, np.arange(len(at)))
        names = {column_property(each): each for each in (*placed.names.values(), *placed.links)}
        before = sum(len(e.table.columns) + len(e.links) for e in self._placed[: placed.number - 1])
        labels = list(described(names, before + 1))
        if table.origins:
            triples.add_cells(every, FILE_PROPERTY, table.origins, placed.rows)
        if placed.kind:
            triples.add_constant(every, TYPING[0], placed.kind)
            labels += described({placed.kind: _row_name(placed)})
        return [*triples.batches(), *labels]


def _is_known(
    placed: _PlacedTable, heading: str, match: KeyMatch, earlier: _PlacedTable | None
) -> bool:
    """Whether the other side has a column of this name, with the same value for each case."""
    own, other = match.pairs
    texts = key_texts(placed.table.columns[heading].take(own).texts)
    if earlier:
        column = earlier.table.columns.get(heading)
        return bool(column and texts.equals(key_texts(column.take(earlier.rows[other]).texts)))
    for key in (each for each in match.side.keys if folded(each.name) == folded(heading)):
        at = np.searchsorted(key.rows, other).clip(max=len(key.rows) - 1)
        return bool(texts.equals(key.texts.take(to_arrow(at))))
    return False


def _row_name(placed: _PlacedTable) -> str:
    """After a first column such as "plant id"; else the first table's rows are plain cases."""
    *thing, last = words(next(iter(placed.table.columns))) or ("",)
    if thing and last.lower() == "id" and placed.nodes[0].as_py().rpartition("/")[2] != "row_1>":
        return " ".join(thing)
    return "case" if placed.number == 1 else f"{placed.table.title} record"
