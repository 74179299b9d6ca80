"""The expert's questions about a study, all answered with the estimator behind the verdict.

In: an act and the evidence. Out: replies. `enquiry_routing` sends each act to its module, and
`subject` gives an analysis the verdict's own fit to start from.
"""

from assistant.causal.answers.enquiry_routing import answer
from assistant.causal.answers.methods_account import methods, write_methods
from assistant.causal.answers.pictures import scatter
from assistant.causal.answers.suggestions import follow_ups

__all__ = ["answer", "follow_ups", "methods", "scatter", "write_methods"]
