"""From a graph to verdicts, effects and the next best question."""

from assistant.causal.agenda import edges_to_ask
from assistant.causal.answers import answer
from assistant.causal.pictures import edge_evidence
from assistant.causal.verdicts import assess

__all__ = ["answer", "assess", "edge_evidence", "edges_to_ask"]
