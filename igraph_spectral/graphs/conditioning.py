"""Take out of a graph what would hide its communities: loops, and the heaviest weights' excess."""

from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..linalg.passes import extremes
from ..linalg.rows import map_rows
from ..linalg.selection import without_diagonal
from ..runtime.arrays import Floats
from .loops import count_loops
from .network import EdgeNetwork, Network, symmetric_network

# Weights are heavy-tailed if, among each vertex's heaviest edge, the top outweigh the typical by
# this much. Lower values also damp harmless weights; kernels, which are bounded, stay near 1.
_HEAVY_TAILED = 2.0
# Damping starts at the median weight, or higher if a vertex would have more damped edges than this.
# More would flatten a dense matrix, whose light entries are what tells its groups apart.
_DAMPED_PER_VERTEX = 10
_SAMPLED_WEIGHTS = 2**20  # They place that start within a thousandth of the edges.
_LEAST_RATIO = 1e-87  # Lighter weights would underflow when squared.
_SMALL_RATIO = 1e-4  # Adding 1 to less would leave under twelve digits.


class Conditioned(NamedTuple):
    """An undirected network on the same vertices, and how it differs from the one given."""

    network: Network
    loops_dropped: bool
    weights_damped: bool

    @property
    def notes(self) -> list[str]:
        """The changes, in words."""
        return ["loops ignored"] * self.loops_dropped + ["weights damped"] * self.weights_damped


def tame(network: Network) -> Conditioned:
    """Drop the loops, and damp the weights if they are heavy-tailed."""
    plain = drop_loops(network)
    return damp_weights(plain) or plain


def drop_loops(network: Network) -> Conditioned:
    """Drop the loops, unless there is nothing else. They say nothing about who belongs together."""
    # A list of edges shows its loops in a tenth of the time that the rows would take.
    is_loopless = isinstance(network, EdgeNetwork) and not count_loops(network)
    matrix = network.signed if is_loopless else without_diagonal(network.signed)
    if 0 < matrix.data.size < network.signed.data.size:
        return Conditioned(symmetric_network(matrix), True, False)
    undirected = symmetric_network(network.signed) if network.directed else network
    return Conditioned(undirected, False, False)


def damp_weights(plain: Conditioned) -> Conditioned | None:
    """Take logarithms of heavy-tailed weights, lest a few edges decide. None for other weights."""
    matrix = plain.network.symmetric
    if matrix.is_pattern or not _is_heavy_tailed(matrix):
        return None
    connected = np.count_nonzero(plain.network.strength)
    share = max(0.5, 1 - _DAMPED_PER_VERTEX * connected / matrix.data.size)
    pivot, logarithms = _quantile(matrix.data, share), np.empty_like(matrix.data)

    def damp(first: int, stop: int) -> None:
        entries = slice(matrix.indptr[first], matrix.indptr[stop])
        with np.errstate(over="ignore", under="ignore"):
            ratios = matrix.data[entries] / pivot
        ratios.clip(_LEAST_RATIO, np.finfo(float).max, out=ratios)
        # `log1p` takes three times as long.
        np.log(np.add(ratios, 1, out=logarithms[entries]), out=logarithms[entries])
        np.log1p(ratios, out=logarithms[entries], where=ratios < _SMALL_RATIO)

    map_rows(damp, matrix)
    if plain.network.is_signed:
        np.copysign(logarithms, plain.network.signed.data, out=logarithms)
    damped = symmetric_network(matrix._replace(data=logarithms))
    return Conditioned(damped, plain.loops_dropped, True)


def self_weighted_mean(values: Floats) -> float:
    """Return Σx²/Σx."""
    return float((values / values.sum()) @ values)


def _is_heavy_tailed(matrix: Csr) -> bool:
    lightest, heaviest = extremes(matrix.data)
    if not heaviest > _HEAVY_TAILED * lightest:
        return False
    starts = matrix.indptr[:-1][np.diff(matrix.indptr) > 0]
    of_rows = np.maximum.reduceat(matrix.data, starts)
    return bool(self_weighted_mean(of_rows) > _HEAVY_TAILED * np.median(of_rows))


def _quantile(weights: Floats, share: float) -> float:
    if weights.size > _SAMPLED_WEIGHTS:
        weights = weights[np.random.default_rng(0).integers(weights.size, size=_SAMPLED_WEIGHTS)]
    # `np.quantile` selects four places at once, which takes several times as long as one.
    place, fraction = divmod(share * (weights.size - 1), 1)
    upper = np.partition(weights, int(place))[int(place) :]
    return float(upper[0] + fraction * (upper[1:].min() - upper[0]))
