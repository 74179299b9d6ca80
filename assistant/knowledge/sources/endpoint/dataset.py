"""The triples of an endpoint that are in scope, and complete answers about them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.endpoint.client import Client, RejectedQueryError
from assistant.knowledge.sources.endpoint.sparql_results import (
    EXACT_OBJECT,
    Row,
    quoted,
    read_rows,
    whole_number,
)

SPO = ("s", "p", "o")
Pattern = Callable[[Sequence[str]], str]
"""Writes a pattern that starts from some IRIs."""

_FEWEST_ANCHORS = 250
_ASKABLE = re.compile(r'<[A-Za-z][\w+.-]*:[^\x00-\x20<>"{}|^`\\]*>')


def is_askable(spelling: str) -> bool:
    """Whether a query can name the term. Blank nodes have no name, and servers rewrite literals."""
    return _ASKABLE.fullmatch(spelling) is not None


def values(variable: str, iris: Sequence[str]) -> str:
    """Starts a pattern from these IRIs."""
    if all(map(is_askable, iris)):
        return f"VALUES ?{variable} {{ {' '.join(iris)} }}"
    return among(variable, iris)


def among(variable: str, iris: Sequence[str], negated: bool = False) -> str:
    """Narrows a pattern that starts elsewhere. A second VALUES would mislead some planners."""
    operator = "NOT IN" if negated else "IN"
    if all(map(is_askable, iris)):
        return f"FILTER(?{variable} {operator} ({', '.join(iris)}))"
    texts = ", ".join(quoted(iri[1:-1]) for iri in iris)
    return f"FILTER(STR(?{variable}) {operator} ({texts}))"


@dataclass
class Dataset:
    client: Client
    clauses: str = ""
    """FROM and the like."""
    named_graphs_too: bool = False
    """The server's default graph may leave them out, so patterns must ask for them."""
    is_virtuoso: bool = False
    page_rows: int = 200_000
    """Lowered once the server is seen to cap its answers."""
    anchors_per_query: int = 4_000
    """Virtuoso takes at most 4,094. Lowered if the server refuses so many."""
    keeps_labels: bool | None = None
    """Whether a blank node has the same label in every answer; None until one is met."""
    _longest_answer: int = 0
    _answers: int = 0
    _with_blank_nodes: list[str] = field(default_factory=list)

    def triple(self, subject: str, predicate: str, value: str, start: str = "") -> str:
        """A pattern of three variables. `start` binds some, and stands where planners see it."""
        return self.in_any_graph(f"?{subject} ?{predicate} ?{value} .", predicate, start)

    def in_any_graph(self, pattern: str, name: str, start: str) -> str:
        if not self.named_graphs_too:
            return f"{start} {pattern}"
        named = f"GRAPH ?graph_{name} {{ {pattern} }}"
        if start.startswith("{"):  # a subquery, which would double at each step of a route
            return f"{start} {{ {pattern} }} UNION {{ {named} }}"
        return f"{{ {start} {pattern} }} UNION {{ {start} {named} }}"

    def peek(self, variables: Row, where: str, modifiers: str) -> list[Row]:
        """The rows of one answer, which may not be all."""
        columns = _columns(variables)
        if self.is_virtuoso and "o" in variables:
            columns += f" (STR(?o) AS ?{EXACT_OBJECT})"
        answer = self.client.ask(f"SELECT {columns} {self.clauses} WHERE {{ {where} }} {modifiers}")
        self._answers += 1
        scope = f"{self._answers}_" if self.keeps_labels is False else ""
        try:
            return read_rows(answer, variables, scope)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise self.client.error(
                "its answer is JSON, but not the results of my query"
            ) from error

    def select(self, variables: Row, where: str) -> list[Row]:
        """Every distinct row."""
        return self._select(variables, (), lambda _: where)

    def triples_from(self, anchors: Sequence[str], where_from: Pattern) -> list[Row]:
        """Every ?s ?p ?o of a pattern that starts from some IRIs, asked a batch at a time."""
        rows: list[Row] = []
        while batch := anchors[: self.anchors_per_query]:
            try:
                found = self._select(SPO, batch, where_from)
            except RejectedQueryError:
                if len(batch) <= _FEWEST_ANCHORS:
                    raise
                self.anchors_per_query = max(len(batch) // 4, _FEWEST_ANCHORS)
                continue
            if any("_" in (row[0][0], row[2][0]) for row in found):
                self._note_blank_nodes(where_from(batch))
            rows += found
            anchors = anchors[len(batch) :]
        return rows

    def with_sure_labels(self, rows: Iterable[Row]) -> list[Row]:
        """Labels hold within one answer at least, so all triples with one are fetched in one."""
        if self.keeps_labels is not False:
            return list(rows)
        where = " UNION ".join(f"{{ {each} }}" for each in self._with_blank_nodes)
        where += " FILTER(isBlank(?s) || isBlank(?o))"
        total = self._bounded_count(SPO, where)
        again = self._checked(self.peek(SPO, distinct_rows(SPO, where), ""), total)
        return [row for row in rows if "_" not in (row[0][0], row[2][0])] + again

    def count(self, where: str) -> int:
        rows = self.peek(("total",), f"{{ SELECT (COUNT(*) AS ?total) WHERE {where} }}", "")
        return self._number(rows[0][0] if rows else "")

    def tally(self, variable: str, where: str) -> dict[str, int]:
        """How many solutions there are for each value of the variable."""
        grouped = (
            f"{{ SELECT ?{variable} (COUNT(*) AS ?n) WHERE {{ {where} }} GROUP BY ?{variable} }}"
        )
        return {key: self._number(n) for key, n in self.select((variable, "n"), grouped)}

    def _select(self, variables: Row, anchors: Sequence[str], where_from: Pattern) -> list[Row]:
        """Servers cap their answers silently, so one that is the longest yet is counted too.

        Under a cap, asks about fewer anchors at a time: each page would cost a whole query.
        """
        where = where_from(anchors)
        rows = self._page(variables, distinct_rows(variables, where), 0)
        if len(rows) < self._longest_answer:
            return rows
        self._longest_answer = len(rows)
        total = self._bounded_count(variables, where)
        if not 0 < len(rows) < total:
            return self._checked(rows, total)
        self.page_rows = len(rows)
        if len(anchors) < 2:
            return self._checked(self._pages(variables, where, total), total)
        size = max(int(0.8 * len(anchors) * self.page_rows / total), 1)
        parts = (self._select(variables, part, where_from) for part in batches(anchors, size))
        return [row for part in parts for row in part]

    def _note_blank_nodes(self, where: str) -> None:
        """The standard does not promise that labels last, so it is tried."""
        self._with_blank_nodes.append(where)
        if self.keeps_labels is None:
            either = f"{{ {where} }} BIND(IF(isBlank(?s), ?s, ?o) AS ?b) FILTER(isBlank(?b))"
            blanks = distinct_rows(("b",), either)
            two = self.peek(("b",), blanks, "LIMIT 2")
            self.keeps_labels = len(two) == 2 and two[1:] == self.peek(
                ("b",), blanks, "LIMIT 1 OFFSET 1"
            )

    def _bounded_count(self, variables: Row, where: str) -> int:
        total = self.count(distinct_rows(variables, where))
        if total > limits.MAX_ROWS:
            raise self.client.error(
                f"I would have to fetch {total:,} rows at once, and the limit is "
                f"{limits.MAX_ROWS:,}. Name a graph, or lower ONTOCAUSE_SPARQL_UNITS"
            )
        return total

    def _pages(self, variables: Row, where: str, total: int) -> list[Row]:
        """The order stands inside, because Virtuoso limits the OFFSET of a sorted query."""
        ordered = distinct_rows(variables, where, f"ORDER BY {_columns(variables)}")
        rows: list[Row] = []
        while len(rows) < total and (page := self._page(variables, ordered, len(rows))):
            rows += page
        # Rows that came twice would hide those that did not come.
        return list(dict.fromkeys(rows))

    def _page(self, variables: Row, where: str, offset: int) -> list[Row]:
        return self.peek(variables, where, f"LIMIT {self.page_rows} OFFSET {offset}")

    def _checked(self, rows: list[Row], total: int) -> list[Row]:
        if len(rows) != total:
            raise self.client.error(
                f"the endpoint counted {total:,} rows but sent {len(rows):,}, so a table would "
                "be incomplete. It may cap its answers, or its data may be changing"
            )
        return rows

    def _number(self, spelling: str) -> int:
        try:
            return whole_number(spelling)
        except (IndexError, ValueError) as error:
            raise self.client.error("the endpoint did not answer a count with a number") from error


def batches(iris: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (iris[first : first + size] for first in range(0, len(iris), size))


def _columns(variables: Row) -> str:
    return " ".join(f"?{name}" for name in variables)


def distinct_rows(variables: Row, where: str, modifiers: str = "") -> str:
    return f"{{ SELECT DISTINCT {_columns(variables)} WHERE {{ {where} }} {modifiers} }}"
