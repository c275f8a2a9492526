"""Take out of a graph what would hide its communities: loops, and the heaviest weights' excess."""

from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..linalg.selection import without_diagonal
from ..runtime.arrays import Floats
from .network import MatrixNetwork, Network

# Weights are heavy-tailed if, among each vertex's heaviest edge, the top outweigh the typical by
# this much. Lower values also damp harmless weights; kernels, which are bounded, stay near 1.
_HEAVY_TAILED = 2.0
# Damping starts at the median weight, or higher if a vertex would have more damped edges than this.
# More would flatten a dense matrix, whose light entries are what tells its groups apart.
_DAMPED_PER_VERTEX = 10


class Conditioned(NamedTuple):
    """An undirected network on the same vertices, and how it differs from the one given."""

    network: Network
    loops_dropped: bool
    weights_damped: bool

    @property
    def notes(self) -> list[str]:
        """The changes, in words."""
        return ["loops ignored"] * self.loops_dropped + ["weights damped"] * self.weights_damped


def condition(network: Network) -> Conditioned:
    """Return the network that the block model describes: `tame`, then `level_weights`."""
    tamed = tame(network)
    return tamed._replace(network=level_weights(tamed.network))


def tame(network: Network) -> Conditioned:
    """Drop the loops, and damp the weights if they are heavy-tailed."""
    plain = drop_loops(network)
    return damp_weights(plain) or plain


def level_weights(network: Network) -> Network:
    """Divide each weight by the geometric mean of the typical weights around its two ends.

    A degree-corrected model absorbs such factors, so the groups stay what they were. But a region
    whose edges are all light then counts for as much evidence as any other. The typical weight is
    a mean of Σw²/Σw over the neighbours, or lone light vertices would form a group of their own.
    """
    matrix = network.symmetric
    if not matrix.data.size or matrix.data.min() == matrix.data.max():
        return network
    degrees = np.diff(matrix.indptr)
    shares = matrix.data / np.repeat(network.strength, degrees)
    typical = matrix._replace(data=shares * matrix.data).row_sums()
    roots = np.sqrt(matrix._replace(data=shares * typical[matrix.indices]).row_sums())
    levelled = matrix.data / (np.repeat(roots, degrees) * roots[matrix.indices])
    return MatrixNetwork(matrix._replace(data=np.maximum(levelled, 1e-100)), directed=False)


def drop_loops(network: Network) -> Conditioned:
    """Drop the loops, unless there is nothing else. They say nothing about who belongs together."""
    matrix = without_diagonal(network.symmetric)
    if 0 < matrix.data.size < network.symmetric.data.size:
        return Conditioned(MatrixNetwork(matrix, directed=False), True, False)
    undirected = MatrixNetwork(network.symmetric, directed=False) if network.directed else network
    return Conditioned(undirected, False, False)


def damp_weights(plain: Conditioned) -> Conditioned | None:
    """Take logarithms of heavy-tailed weights, lest a few edges decide. None for other weights."""
    matrix = plain.network.symmetric
    if not _is_heavy_tailed(matrix):
        return None
    connected = np.count_nonzero(plain.network.strength)
    pivot = np.quantile(
        matrix.data, max(0.5, 1 - _DAMPED_PER_VERTEX * connected / matrix.data.size)
    )
    logarithms = np.logaddexp(0, np.maximum(np.log(matrix.data) - np.log(pivot), -200))
    damped = MatrixNetwork(matrix._replace(data=logarithms), directed=False)
    return Conditioned(damped, plain.loops_dropped, True)


def self_weighted_mean(values: Floats) -> float:
    """Return Σx²/Σx."""
    return float((values / values.sum()) @ values)


def _is_heavy_tailed(matrix: Csr) -> bool:
    if not matrix.data.size or matrix.data.max() <= _HEAVY_TAILED * matrix.data.min():
        return False
    starts = matrix.indptr[:-1][np.diff(matrix.indptr) > 0]
    heaviest = np.maximum.reduceat(matrix.data, starts)
    return bool(self_weighted_mean(heaviest) > _HEAVY_TAILED * np.median(heaviest))
