"""Three-point estimates of tasks that overrun together."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Spread(NamedTuple):
    """The expected total of some tasks, and its standard deviation."""

    expected: float
    deviation: float

    def percentile(self, share: float) -> float:
        """The total that is not exceeded with some probability, if totals are normal."""
        return self.expected + NormalDist().inv_cdf(share) * self.deviation


def pert(
    optimistic: ArrayLike, likely: ArrayLike, pessimistic: ArrayLike, correlation: float
) -> Spread:
    """Add up tasks, every two of which have the same correlation. Textbook PERT assumes 0."""
    low, middle, high = (np.asarray(one, dtype=float) for one in (optimistic, likely, pessimistic))
    deviations = (high - low) / 6
    variance = (1 - correlation) * (deviations**2).sum() + correlation * deviations.sum() ** 2
    return Spread(float((low + 4 * middle + high).sum() / 6), math.sqrt(variance))
