"""The table of spectral methods. Each is a matrix and a default scaling of the rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..graphs.conditioning import self_weighted_mean
from ..graphs.matrices import to_scipy
from ..graphs.network import Network
from ..linalg.csr import Csr
from ..linalg.graph_matrix import GraphMatrix
from ..runtime.arguments import check_choice
from ..runtime.arrays import Floats
from ..runtime.run import Run
from .regularization import Tau, resolve_tau

_TINY = 1e-300
_POWER_STEPS = 3


def normalized(adjacency: Csr, strength: Floats, tau: float | Floats) -> GraphMatrix:
    """Return (D + τI)^-½ A (D + τI)^-½."""
    mass = strength + tau
    # Taken out before the root, the scale of the weights leaves no trace in the rounding.
    factor = 1 / max(float(mass.max()), _TINY)
    root = np.sqrt(np.maximum(mass * factor, _TINY * (mass > 0)))
    scale = _divide(np.ones(root.size), root)
    radius = strength * factor * scale * scale
    return GraphMatrix(adjacency, factor, scale, np.zeros(root.size), root, radius)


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


class Method(NamedTuple):
    """How a method builds its matrix and treats the eigenvectors."""

    matrix: Callable[[Csr, Floats, float], GraphMatrix]
    scaling: str
    fixed_tau: Callable[[Floats], float] | None = None  # From the strengths; None if τ is free.
    weighs_by_eigenvalue: bool = False  # And takes vector k + 1 when its eigenvalue is close.


def _no_tau(strength: Floats) -> float:
    return 0.0


METHODS = {
    "regularized": Method(normalized, "unit"),
    "perturbed": Method(perturbed, "unit"),
    "symmetric": Method(normalized, "none", _no_tau),
    "random_walk": Method(normalized, "degree"),
    "adjacency": Method(plain, "none", _no_tau),
    "score": Method(plain, "ratio", _no_tau),
    "score_plus": Method(normalized, "ratio", lambda strength: 0.1 * strength.max(), True),
    "bethe_hessian": Method(bethe_hessian, "unit", _no_tau),
}


def method_tau(network: Network, method: str, tau: Tau, run: Run) -> float:
    """Check the `method` and `tau` arguments together, and return the τ to use."""
    fixed = METHODS[check_choice("method", method, METHODS)].fixed_tau
    if fixed is None:
        return resolve_tau(network, tau, run)
    if not isinstance(tau, str) or tau != "auto":
        free = [name for name, entry in METHODS.items() if entry.fixed_tau is None]
        raise ValueError(
            f"method={method!r} has no free tau, but got tau={tau!r}; leave it out or use {free}"
        )
    return float(fixed(network.strength))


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
    return GraphMatrix(adjacency, factor, np.ones(adjacency.n), diagonal, guess, radius, unit=unit)


def _divide(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros(top.size), where=bottom > 0)
