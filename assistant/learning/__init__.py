"""From a table and constraints to a graph."""

from assistant.learning.agrum.probability_tables import Network, fit_network
from assistant.learning.kernels.machine_code import warm_up
from assistant.learning.learner import Learner
from assistant.learning.prepare.binning import Bins, bin_column

__all__ = ["Bins", "Learner", "Network", "bin_column", "fit_network", "warm_up"]
