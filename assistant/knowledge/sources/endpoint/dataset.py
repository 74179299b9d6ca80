"""The triples of an endpoint that are in scope, and complete answers about them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.endpoint.client import Client
from assistant.knowledge.sources.endpoint.sparql_results import (
    EXACT_OBJECT,
    Row,
    quoted,
    read_rows,
    whole_number,
)

_ASKABLE = re.compile(r'<[A-Za-z][\w+.-]*:[^\x00-\x20<>"{}|^`\\]*>')


def is_askable(spelling: str) -> bool:
    """Whether a query can name the term. Blank nodes have no name, and servers rewrite literals."""
    return _ASKABLE.fullmatch(spelling) is not None


def values(variable: str, iris: Sequence[str]) -> str:
    """Starts a pattern from these IRIs."""
    if all(map(is_askable, iris)):
        return f"VALUES ?{variable} {{ {' '.join(iris)} }}"
    return among(variable, iris)


def among(variable: str, iris: Sequence[str]) -> str:
    """Narrows a pattern that starts elsewhere. A second VALUES would mislead some planners."""
    if all(map(is_askable, iris)):
        return f"FILTER(?{variable} IN ({', '.join(iris)}))"
    return f"FILTER(STR(?{variable}) IN ({', '.join(quoted(iri[1:-1]) for iri in iris)}))"


@dataclass
class Dataset:
    client: Client
    clauses: str = ""
    """FROM and the like."""
    named_graphs_too: bool = False
    """The server's default graph leaves them out, so patterns must ask for them."""
    has_repeats: bool = False
    """A triple may be in several graphs."""
    is_virtuoso: bool = False
    without_blank_nodes: bool = False
    page_rows: int = 100_000
    """Lowered once the server is seen to cap its answers."""

    def triple(self, subject: str, predicate: str, value: str) -> str:
        """A pattern of three variables."""
        pattern = f"?{subject} ?{predicate} ?{value} ."
        if self.named_graphs_too:
            pattern = f"{{ {pattern} }} UNION {{ GRAPH ?graph_{predicate} {{ {pattern} }} }}"
        if self.without_blank_nodes:
            pattern += f" FILTER(!isBlank(?{subject}) && !isBlank(?{value}))"
        return pattern

    def peek(self, variables: Row, where: str, modifiers: str) -> list[Row]:
        """The rows of one answer, which may not be all."""
        columns = _columns(variables)
        if self.is_virtuoso and "o" in variables:
            columns += f" (STR(?o) AS ?{EXACT_OBJECT})"
        answer = self.client.ask(f"SELECT {columns} {self.clauses} WHERE {{ {where} }} {modifiers}")
        try:
            return read_rows(answer, variables)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise self.client.error(
                "its answer is JSON, but not the results of my query"
            ) from error

    def select(self, variables: Row, where: str) -> list[Row]:
        """Every distinct row. Servers cap their answers silently, so the rows are counted too."""
        return self.select_from(variables, (), lambda _: where)

    def select_from(
        self, variables: Row, anchors: Sequence[str], where_from: Callable[[Sequence[str]], str]
    ) -> list[Row]:
        """Under a cap, asks about fewer anchors at a time: each page would cost a whole query."""
        where = where_from(anchors)
        total = self._bounded_count(variables, where)
        if total <= self.page_rows:
            rows = self._page(variables, distinct_rows(variables, where), 0) if total else []
            if not 0 < len(rows) < total:
                return self._checked(rows, total)
            self.page_rows = len(rows)
        if len(anchors) < 2:
            return self._checked(self._pages(variables, where, total), total)
        size = max(int(0.8 * len(anchors) * self.page_rows / total), 1)
        parts = (self.select_from(variables, part, where_from) for part in batches(anchors, size))
        return [row for part in parts for row in part]

    def select_at_once(self, variables: Row, where: str) -> list[Row]:
        total = self._bounded_count(variables, where)
        return self._checked(self.peek(variables, distinct_rows(variables, where), ""), total)

    def count(self, variables: Row, where: str) -> int:
        counting = f"{{ SELECT (COUNT(*) AS ?total) WHERE {distinct_rows(variables, where)} }}"
        rows = self.peek(("total",), counting, "")
        return self._number(rows[0][0] if rows else "")

    def tally(self, variables: Row, where: str) -> list[tuple[Row, int]]:
        """How many triples (?s ?p ?o) there are for each value of the variables."""
        if self.has_repeats:
            where = distinct_rows(("s", "p", "o"), where)
        keys = _columns(variables)
        grouped = f"{{ SELECT {keys} (COUNT(*) AS ?n) WHERE {{ {where} }} GROUP BY {keys} }}"
        return [
            (row[:-1], self._number(row[-1])) for row in self.select((*variables, "n"), grouped)
        ]

    def _bounded_count(self, variables: Row, where: str) -> int:
        total = self.count(variables, where)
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
