"""When the eigensolver may stop."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats

_NEGLIGIBLE_GAP = 0.05  # Of the block's spread. Resolving smaller gaps costs more, for nothing.
_NEGLIGIBLE_VALUE = 0.01  # Likewise, for an eigenvalue near 0.


class Tolerance(NamedTuple):
    """The residuals that are small enough, given the block's values and the number wanted."""

    targets: Callable[[Floats, int], Floats | float]
    is_promised: bool = False  # To the user, so residuals must be measured and not estimated.


def relative_to_gap(share: float) -> Tolerance:
    """Ask for residuals that are small beside the drop from the wanted values to the next few.

    What is left of other eigenvectors is then either slight or of nearly the same eigenvalue.
    """

    def targets(values: Floats, count: int) -> float:
        drops = values[count // 2] - values
        nearby = drops[min(count + max(1, count // 2), values.size - 1)]
        gap = max(nearby, _NEGLIGIBLE_GAP * drops[-1])
        # Below a few hubs' values the drop is huge, and would excuse a last vector that is noise.
        return share * min(gap, max(abs(values[count - 1]), _NEGLIGIBLE_VALUE * drops[-1]))

    return Tolerance(targets)


def relative_to_values(share: float) -> Tolerance:
    """Ask for residuals that are small beside the largest wanted eigenvalue."""
    return Tolerance(lambda values, count: share * np.abs(values[:count]).max(), is_promised=True)
