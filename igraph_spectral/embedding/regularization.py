"""The choice of τ."""

from ..runtime.arguments import check_number
from .shape import Shape

Tau = float | str

# A trace of τ lets a small, tight cloud of points compete with the halves of a large one. More
# would localize the vectors, and the more points there are, the less it takes.
_CLOUD_SHARE, _CLOUD_VERTICES = 1 / 50, 25


def is_automatic(tau: Tau) -> bool:
    """Tell whether the caller left τ to the defaults."""
    return isinstance(tau, str) and tau == "auto"


def resolve_tau(shape: Shape, tau: Tau) -> float:
    """Return the number that the `tau` argument stands for."""
    if not isinstance(tau, str):
        return check_number("tau", tau)
    if tau == "mean":
        return float(shape.network.strength.mean())
    if tau == "auto":
        return automatic_tau(shape)
    raise ValueError(f"tau must be a number, 'mean' or 'auto'; got {tau!r}")


def automatic_tau(shape: Shape) -> float:
    """Regularize a small world as far as it is irregular, and a long graph hardly at all.

    In a small world every cut is dear, so without τ the leading vectors localize on dangling trees.
    In a long graph the cuts between regions are cheaper than any tree's, and τ would localize the
    vectors on the densest spots.
    """
    share = 0.0 if shape.is_long else shape.irregularity / 2
    if shape.has_round_clouds:
        share = max(share, min(_CLOUD_SHARE, _CLOUD_VERTICES / shape.network.n))
    return share * shape.mean_strength
