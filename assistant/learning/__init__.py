"""From a table and constraints to a graph.

In: a table and what is known of its attributes. Out: the essential graph, and how often each edge
is found again. The stages are prepare, search (on kernels), audit and orient; `discovery` runs
them in turn, and `learner` keeps their results between the expert's statements.
"""

from assistant.learning.agrum.probability_tables import Network, fit_network
from assistant.learning.kernels.machine_code import warm_up
from assistant.learning.learner import Learner
from assistant.stats.binning import Bins, bin_column

__all__ = ["Bins", "Learner", "Network", "bin_column", "fit_network", "warm_up"]
