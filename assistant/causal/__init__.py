"""From a graph to verdicts, effects and the next best question."""

from assistant.causal.answers.enquiry_routing import answer
from assistant.causal.answers.pictures import edge_evidence
from assistant.causal.direction.established import establish
from assistant.causal.direction.fixed_attributes import fixed_candidates
from assistant.causal.edge_agenda import edges_to_ask
from assistant.causal.verdict.verdict_rule import assess

__all__ = ["answer", "assess", "edge_evidence", "edges_to_ask", "establish", "fixed_candidates"]
