"""The few distributions that tests need. Importing scipy.special takes longer than a verdict."""

import math
from functools import cache, lru_cache
from statistics import NormalDist

import numpy as np

from assistant.model.table import Floats

_NORMAL = NormalDist()
_TINY = 1e-300


def f_tail(statistic: float, top: float, bottom: float) -> float:
    """The chance that an F variable with these degrees of freedom exceeds `statistic`."""
    if statistic <= 0:
        return 1.0
    return _beta_share(bottom / 2, top / 2, bottom / (bottom + top * statistic))


@lru_cache(maxsize=1024)
def t_critical(freedom: int, alpha: float = 0.05) -> float:
    """What the absolute value of a t variable exceeds with chance `alpha`."""
    low, high = 0.0, 1000.0
    for _ in range(32):
        middle = (low + high) / 2
        low, high = (middle, high) if f_tail(middle**2, 1, freedom) > alpha else (low, middle)
    return high


def needed_signal(freedom: int, alpha: float, power: float) -> float:
    """The noncentrality at which a chi-square test has this power, to within a few percent."""
    z_alpha, z_power = _NORMAL.inv_cdf(1 - alpha / 2), _NORMAL.inv_cdf(power)
    if freedom == 1:
        return (z_alpha + z_power) ** 2
    spread = 2 / (9 * freedom)  # Wilson and Hilferty's cube root
    critical = freedom * (1 - spread + _NORMAL.inv_cdf(1 - alpha) * math.sqrt(spread)) ** 3
    return (math.sqrt(critical - (freedom - 1) / 2) + z_power) ** 2 - (freedom - 1) / 2


def normal_quantiles(shares: Floats) -> Floats:
    scores, below = _normal_table()
    return np.asarray(np.interp(shares, below, scores), dtype=np.float64)


@cache
def _normal_table() -> tuple[Floats, Floats]:
    scores = np.linspace(-5.0, 5.0, 1001, dtype=np.float64)
    return scores, np.array([_NORMAL.cdf(score) for score in scores.tolist()])


def _beta_share(a: float, b: float, x: float) -> float:
    """The regularised incomplete beta function, by Lentz's continued fraction."""
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - _beta_share(b, a, 1 - x)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    front = math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / a
    fraction, upper, lower = 1.0, 1.0, 0.0
    for step in range(1, 2000):
        m = step // 2
        if step % 2:
            term = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        else:
            term = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        lower = 1 / (1 + term * lower or _TINY)
        upper = 1 + term / upper or _TINY
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-10:
            break
    return front / fraction
