"""The matrices whose eigenvectors the spectral methods take."""

from dataclasses import replace

import numpy as np

from ..graphs.conditioning import self_weighted_mean
from ..graphs.matrices import to_scipy
from ..linalg.csr import Csr
from ..linalg.graph_matrix import GraphMatrix
from ..runtime.arrays import Floats

_TINY = 1e-300
_POWER_STEPS = 3  # Each costs a product; tighter bounds make the filter's degree count for more.


def normalized(adjacency: Csr, strength: Floats, tau: float | Floats) -> GraphMatrix:
    """Return (D + τI)^-½ A (D + τI)^-½."""
    mass = strength + tau
    # Taken out before the root, the scale of the weights leaves no trace in the rounding.
    factor = 1 / max(float(mass.max()), _TINY)
    mass *= factor
    np.maximum(mass, _TINY, out=mass)
    radius = strength * factor / mass
    scale = np.reciprocal(np.sqrt(mass, out=mass), out=mass)
    return GraphMatrix(adjacency, factor, scale, np.broadcast_to(0.0, scale.size), None, radius)


def perturbed(adjacency: Csr, strength: Floats, tau: float) -> GraphMatrix:
    """Return the normalization of A + (τ/n)·11ᵀ, with the dense part as one vector."""
    matrix = normalized(adjacency, strength, tau)
    if tau == 0:
        return matrix
    outer = matrix.scale * np.sqrt(tau * matrix.factor / adjacency.n)
    return replace(matrix, radius=np.ones(adjacency.n), rank_one=outer)


def plain(adjacency: Csr, strength: Floats, tau: float) -> GraphMatrix:
    """Return A."""
    unit = float(strength.max())
    return _uniformly_scaled(adjacency, strength, 1 / unit, np.zeros(adjacency.n), unit)


def bethe_hessian(adjacency: Csr, strength: Floats, tau: float) -> GraphMatrix:
    """Return −((r² − 1)I − rA + D), after dividing the weights by Σw²/Σw."""
    typical_weight = self_weighted_mean(adjacency.data)
    degree = strength / typical_weight
    r_squared = mean_excess_degree(degree)
    factor = np.sqrt(r_squared) / typical_weight
    return _uniformly_scaled(adjacency, strength, factor, 1 - r_squared - degree, 1.0)


def mean_excess_degree(degree: Floats) -> float:
    """Return r² = Σd²/Σd − 1, the mean number of further edges at the end of an edge."""
    return max(self_weighted_mean(degree) - 1, 0.0)


def _uniformly_scaled(
    adjacency: Csr, strength: Floats, factor: float, diagonal: Floats, unit: float
) -> GraphMatrix:
    """Return factor · A + diagonal, with a few power steps to tighten the spectral bounds."""
    matrix, largest = to_scipy(adjacency), strength.max()
    guess = np.sqrt(strength / largest)
    for _ in range(_POWER_STEPS):
        # The geometric mean of two iterates does not oscillate on bipartite graphs.
        guess = np.sqrt(guess) * np.sqrt(matrix @ guess / largest)
        guess = np.maximum(guess / guess.max(), 1e-100)
    radius = factor * (matrix @ guess) / guess
    scale = np.ones(adjacency.n)  # So each hub has an eigenvalue at either end.
    return GraphMatrix(adjacency, factor, scale, diagonal, guess, radius, None, unit, True)
