"""The triples of an endpoint that are in scope, and complete answers about them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.endpoint.answers import (
    EXACT_OBJECT,
    Row,
    quoted,
    read_rows,
    whole_number,
)
from assistant.knowledge.sources.endpoint.client import Client

PAGE_ROWS = 100_000
_ASKABLE = re.compile(r'<[A-Za-z][\w+.-]*:[^\x00-\x20<>"{}|^`\\]*>')


def is_askable(spelling: str) -> bool:
    """Whether a query can name the term. Blank nodes have no name, and servers rewrite literals."""
    return _ASKABLE.fullmatch(spelling) is not None


def among(variable: str, iris: Sequence[str]) -> str:
    if all(map(is_askable, iris)):
        return f"VALUES ?{variable} {{ {' '.join(iris)} }}"
    return f"FILTER(STR(?{variable}) IN ({', '.join(quoted(iri[1:-1]) for iri in iris)}))"


@dataclass(frozen=True)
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

    def select(self, variables: Row, where: str, paged: bool = True) -> list[Row]:
        """Every distinct row. Servers cap their answers silently, so the rows are counted too."""
        total = self.count(variables, where)
        if total > limits.MAX_ROWS:
            raise self.client.error(
                f"I would have to fetch {total:,} rows at once, and the limit is "
                f"{limits.MAX_ROWS:,}. Name a graph, or lower ONTOCAUSE_SPARQL_UNITS"
            )
        rows: list[Row] = []
        # Without an order, pages are cheap and nearly always fit together.
        for order in ("", f"ORDER BY {_columns(variables)}") if total else ():
            rows = self._pages(variables, distinct_rows(variables, where, order), total, paged)
            if len(rows) == total:
                break
        if len(rows) != total:
            raise self.client.error(
                f"the endpoint counted {total:,} rows but sent {len(rows):,}, so a table would "
                "be incomplete. It may cap its answers, or its data may be changing"
            )
        return rows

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

    def _pages(self, variables: Row, where: str, total: int, paged: bool) -> list[Row]:
        size = PAGE_ROWS if paged else total + 1
        rows = page = self.peek(variables, where, f"LIMIT {size}")
        if len(rows) >= total or not paged:
            return rows
        while page and len(rows) < total:
            page = self.peek(variables, where, f"LIMIT {size} OFFSET {len(rows)}")
            rows += page
        return list(dict.fromkeys(rows))

    def _number(self, spelling: str) -> int:
        try:
            return whole_number(spelling)
        except (IndexError, ValueError) as error:
            raise self.client.error("the endpoint did not answer a count with a number") from error


def _columns(variables: Row) -> str:
    return " ".join(f"?{name}" for name in variables)


def distinct_rows(variables: Row, where: str, modifiers: str = "") -> str:
    return f"{{ SELECT DISTINCT {_columns(variables)} WHERE {{ {where} }} {modifiers} }}"
