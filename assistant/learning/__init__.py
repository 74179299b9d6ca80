"""From a table and constraints to a graph."""

from assistant.learning.binning import Bins, bin_column
from assistant.learning.kernels.machine import warm_up
from assistant.learning.learner import Learner
from assistant.learning.network import Network, fit_network

__all__ = ["Bins", "Learner", "Network", "bin_column", "fit_network", "warm_up"]
