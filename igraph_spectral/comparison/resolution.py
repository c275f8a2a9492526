"""Search for the resolution at which a modularity method finds k clusters."""

import math
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

# The count jumps, and varies from run to run, so k may never be met. Searching on beyond these
# limits costs a run each time, and seldom comes closer.
_MOST_RUNS = 20
_NARROWEST_BRACKET = 1.01
_NARROWEST_BRACKET_ONCE_MET = 1.25

# Until k is bracketed, the resolution changes by the ratio of k to the count, within these bounds.
# Smaller steps take more runs to reach k, and larger ones more to come back.
_SMALLEST_STEP, _LARGEST_STEP = 1.5, 8.0


def search_resolution(
    cluster: Callable[[float], tuple[int, Result]], k: int, start: float
) -> Result:
    """Return the result whose count of clusters is nearest k, by bisection on a log scale.

    `cluster` takes a resolution, and returns a count that tends to rise with it, and a result.
    Of the resolutions below `start` that give k, a high one is sought: the low ones tend to give
    one giant cluster and some specks.
    """
    resolution, too_low, too_high = start, 0.0, math.inf
    least_miss = math.inf
    for _ in range(_MOST_RUNS):
        count, result = cluster(resolution)
        miss = max(count / k, k / count)
        if miss <= least_miss:
            least_miss, nearest = miss, result
        if count == k and resolution >= start:
            break
        too_low, too_high = (resolution, too_high) if count <= k else (too_low, resolution)
        narrowest = _NARROWEST_BRACKET_ONCE_MET if least_miss == 1 else _NARROWEST_BRACKET
        if too_high < too_low * narrowest:
            break
        if too_low > 0 and too_high < math.inf:
            resolution = math.sqrt(too_low * too_high)
        else:
            step = min(max(miss, _SMALLEST_STEP), _LARGEST_STEP)
            resolution *= step if count < k else 1 / step
    return nearest
