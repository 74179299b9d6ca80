"""The expert's questions about a study, all answered with the estimator behind the verdict.

In: an act and the evidence. Out: replies.
"""

from assistant.causal.answers.enquiry_routing import answer, methods
from assistant.causal.answers.suggestions import follow_ups

__all__ = ["answer", "follow_ups", "methods"]
