"""The table of spectral methods. Each is a matrix and a default scaling of the rows."""

from collections.abc import Callable
from typing import NamedTuple

from ..linalg.csr import Csr
from ..linalg.graph_matrix import GraphMatrix
from ..runtime.arrays import Floats
from .matrices import bethe_hessian, normalized, perturbed, plain
from .regularization import Tau, is_automatic, resolve_tau
from .shape import Shape


class Method(NamedTuple):
    """How a method builds its matrix and treats the eigenvectors."""

    matrix: Callable[[Csr, Floats, float], GraphMatrix]
    scaling: str
    fixed_tau: Callable[[Floats], float] | None = None  # From the strengths; None if τ is free.
    weighs_by_eigenvalue: bool = False  # And takes vector k + 1 when its eigenvalue is close.
    by_magnitude: bool = False  # Takes the eigenvalues of largest magnitude, negative ones too.


def _no_tau(strength: Floats) -> float:
    return 0.0


METHODS = {
    "regularized": Method(normalized, "unit"),
    "perturbed": Method(perturbed, "unit"),
    "symmetric": Method(normalized, "none", _no_tau),
    "random_walk": Method(normalized, "degree"),
    "adjacency": Method(plain, "none", _no_tau),
    "score": Method(plain, "ratio", _no_tau, by_magnitude=True),
    "score_plus": Method(
        normalized,
        "ratio",
        lambda strength: 0.1 * strength.max(),
        weighs_by_eigenvalue=True,
        by_magnitude=True,
    ),
    "bethe_hessian": Method(bethe_hessian, "unit", _no_tau),
}


def method_tau(shape: Shape, method: str, tau: Tau) -> float:
    """Check that the method takes the `tau` argument, and return the τ to use."""
    fixed = METHODS[method].fixed_tau
    if fixed is None:
        return resolve_tau(shape, tau)
    if not is_automatic(tau):
        free = [name for name, entry in METHODS.items() if entry.fixed_tau is None]
        raise ValueError(
            f"method={method!r} has no free tau, but got tau={tau!r}; leave it out or use {free}"
        )
    return float(fixed(shape.network.strength))
