"""The questions of a store, put to an endpoint. Terms come and go as N-Triples spells them."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property, partial

from assistant.knowledge.sources.endpoint.blank_nodes import ANYWHERE, Route, Routes, Step
from assistant.knowledge.sources.endpoint.dataset import Dataset, among, is_askable, values
from assistant.knowledge.sources.endpoint.sparql_results import Row
from assistant.knowledge.store.sampling import rank

_SPO = ("s", "p", "o")
_HASH_DIGITS = 8


class Remote:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._routes = Routes(dataset)
        self._triple = dataset.triple(*_SPO)

    @cached_property
    def predicate_counts(self) -> dict[str, int]:
        return {key: count for (key,), count in self.dataset.tally(("p",), self._triple)}

    def object_counts(self, predicate: str) -> Counter[str]:
        counts: Counter[str] = Counter()
        if predicate in self.predicate_counts:
            where = f"{values('p', [predicate])} {self._triple}"
            for (value,), count in self.dataset.tally(("o",), where):
                self._routes.note(value, ANYWHERE, Step(predicate, forwards=True))
                counts[value] += count
        return counts

    def subjects(self, predicate: str, value: str | None, limit: int | None) -> set[str]:
        """All that belong in a sample of `limit`, and perhaps more."""
        if predicate not in self.predicate_counts:
            return set()
        if value and not is_askable(value):
            return {subject for subject, _, _ in self.links("o", {value}, [predicate])}
        where = f"{values('p', [predicate])} {values('o', [value]) if value else ''} {self._triple}"
        found = self._sample(where, limit)
        for subject in found:
            self._routes.note(subject, Route(value, broad=True), Step(predicate, forwards=False))
        return found

    def links(
        self, end: str, nodes: Collection[str], predicates: Sequence[str] | None
    ) -> list[Row]:
        """The triples that have one of the nodes at one end, "s" or "o"."""
        held = self._held(predicates or ())
        if predicates is not None and not held:
            return []
        where = f"{self._triple} {among('p', held) if held else ''}"
        near, far = (0, 2) if end == "s" else (2, 0)
        rows: list[Row] = []
        for steps, anchors in self._routes.gather(nodes):
            where_from = partial(self._from_route, where, end, steps)
            found = self.dataset.select_from(_SPO, anchors, where_from)
            rows += (row for row in found if row[near] in nodes)
        for row in rows:
            origin = self._routes.to(row[near]) or ANYWHERE
            self._routes.note(row[far], origin, Step(row[1], forwards=end == "s"))
        return rows

    def incoming_counts(self, nodes: Collection[str]) -> Counter[str]:
        counts: Counter[str] = Counter()
        counted: set[Row] = set()
        for steps, anchors in self._routes.gather(nodes):
            where = self._from_route(self._triple, "o", steps, anchors)
            # Routes overlap, and also lead to other nodes, so those are counted one by one.
            for key, count in self.dataset.tally(("p", "o") if steps else ("p",), where):
                if not steps or (key[1] in nodes and key not in counted):
                    counts[key[0]] += count
                    counted.add(key)
        return counts

    def having(self, predicates: Sequence[str]) -> list[Row]:
        held = self._held(predicates)
        rows = self.dataset.select(_SPO, f"{values('p', held)} {self._triple}") if held else []
        for subject, predicate, value in rows:
            self._routes.note(subject, ANYWHERE, Step(predicate, forwards=False))
            self._routes.note(value, ANYWHERE, Step(predicate, forwards=True))
        return rows

    def _held(self, predicates: Sequence[str]) -> list[str]:
        return sorted(set(predicates) & self.predicate_counts.keys())

    def _from_route(
        self, where: str, end: str, steps: tuple[Step, ...], anchors: Sequence[str]
    ) -> str:
        return f"{self._routes.pattern(end, steps, anchors)} {where}"

    def _sample(self, where: str, limit: int | None) -> set[str]:
        """Hashes are spread evenly, so a bound on them picks a share without the server sorting."""
        total = self.dataset.count(("s",), where) if limit else 0
        share = (1.1 * limit + 50) / total if limit and total else 1
        while limit and share < 1:
            bound = f"{int(share * 16**_HASH_DIGITS):0{_HASH_DIGITS}x}"
            # A blank node has no text to hash, so those are all fetched.
            below = f'FILTER(IF(isBlank(?s), true, MD5(STR(?s)) < "{bound}"))'
            found = {subject for (subject,) in self.dataset.select(("s",), f"{where} {below}")}
            if sum(rank(subject) < bound for subject in found) >= limit:
                return found
            share *= 2
        return {subject for (subject,) in self.dataset.select(("s",), where)}
