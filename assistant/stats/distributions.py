"""The distributions that tests need, from SciPy, which is imported only when one is wanted."""

import numpy as np

from assistant.model.table import Floats, Integers


def f_tail(statistic: float, top: float, bottom: float) -> float:
    """The probability that an F variable with these degrees of freedom exceeds `statistic`."""
    from scipy.special import fdtrc

    return float(fdtrc(top, bottom, statistic)) if statistic > 0 else 1.0


def t_critical(freedom: float, alpha: float = 0.05) -> float:
    """What the absolute value of a t variable exceeds with probability `alpha`."""
    from scipy.special import stdtrit

    return -float(stdtrit(freedom, alpha / 2))


def chi_square_below(statistic: float, freedom: float) -> float:
    from scipy.special import chdtr

    return float(chdtr(freedom, statistic))


def needed_signal(freedom: int, alpha: float, power: float) -> float:
    """The noncentrality at which a chi-square test has this power."""
    from scipy.special import chdtri, chndtrinc

    return float(chndtrinc(chdtri(freedom, alpha), freedom, 1 - power))


def normal_quantiles(shares: Floats) -> Floats:
    from scipy.special import ndtri

    return np.asarray(ndtri(shares), dtype=np.float64)


def normal_below(scores: Floats) -> Floats:
    from scipy.special import ndtr

    return np.asarray(ndtr(scores), dtype=np.float64)


def chi_square_tails(statistics: Floats, freedoms: Integers) -> Floats:
    """The probability that a chi-square variable exceeds each statistic."""
    from scipy.special import chdtrc

    return np.asarray(chdtrc(freedoms, np.maximum(statistics, 0)), dtype=np.float64)
