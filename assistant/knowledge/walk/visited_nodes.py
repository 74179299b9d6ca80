"""Where a walk has been, so that it neither turns back nor crosses to another case."""

import numpy as np

from assistant.knowledge.rdf.property_paths import Reach
from assistant.knowledge.store.integer_sets import distinct, paired
from assistant.knowledge.store.interface import Codes


class VisitedNodes:
    def __init__(self, reaches: list[Reach]) -> None:
        """Adds to `reaches` each that it admits."""
        self._reaches = reaches
        self._first_reach = np.full(0, -1, dtype=np.int32)

    def admit(self, reach: Reach) -> bool:
        """Records a reach, unless it only repeats earlier ones."""
        earlier = self.holding(reach.members, 0.5)
        if earlier:
            known = np.concatenate([paired(each.rows, each.nodes) for each in earlier])
            repeated = np.isin(paired(reach.rows, reach.nodes), known).mean() >= 0.8
            if repeated or are_own(earlier):
                note_link(earlier, reach.parent)
                return False
        new = self.unvisited(reach.members)
        self._first_reach[new] = len(self._reaches)
        self._reaches.append(reach)
        return True

    def unvisited(self, nodes: Codes) -> Codes:
        return nodes[self._visits(nodes) < 0]

    def holding(self, nodes: Codes, share: float) -> list[Reach]:
        """The reaches that already hold these nodes, if they hold that share of them."""
        visits = self._visits(nodes)
        if (visits >= 0).mean() < share:
            return []
        return [self._reaches[each] for each in distinct(visits[visits >= 0])]

    def _visits(self, nodes: Codes) -> Codes:
        """For each node, the number of the first reach that held it, or -1."""
        missing = int(nodes.max(initial=0)) + 1 - len(self._first_reach)
        if missing > 0:
            self._first_reach = np.pad(self._first_reach, (0, missing), constant_values=-1)
        return self._first_reach[nodes]


def are_own(reaches: list[Reach]) -> bool:
    """A path into what belongs to the units leads back, or across to another unit."""
    return not any(each.pooled or each.is_shared for each in reaches)


def note_link(reaches: list[Reach], source: Reach | None) -> None:
    for reach in reaches:
        reach.also_from += [source] if source else []
