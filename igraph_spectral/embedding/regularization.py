"""The choice of τ."""

import numpy as np

from ..graphs.network import Network
from ..linalg.csr import row_spans
from ..runtime.arguments import check_number
from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import kernel
from ..runtime.run import Run

Tau = float | str

_FEW_NEIGHBOURS = 5
_EVEN_CONTRAST, _UNEVEN_CONTRAST = 0.1, 0.3


def resolve_tau(network: Network, tau: Tau, run: Run) -> float:
    """Return the number that the `tau` argument stands for."""
    if not isinstance(tau, str):
        return check_number("tau", tau)
    if tau == "mean":
        return float(network.strength.mean())
    if tau == "auto":
        return automatic_tau(network, run)
    raise ValueError(f"tau must be a number, 'mean' or 'auto'; got {tau!r}")


def automatic_tau(network: Network, run: Run) -> float:
    """Regularize as far as the graph has a thin periphery or uneven degrees.

    Social graphs need τ near half the mean strength, or dangling trees take the leading vectors.
    Geometric graphs need τ near 0, or the vectors settle on the densest region.
    """
    matrix, strength = network.symmetric, network.strength
    parts = run.map(
        lambda span: _survey(*matrix, strength, span.start, span.stop), row_spans(matrix.indptr)
    )
    thin, weighted_contrast = np.sum(parts, axis=0)
    total, connected = strength.sum(), np.count_nonzero(strength)
    unevenness = (weighted_contrast / total - _EVEN_CONTRAST) / (_UNEVEN_CONTRAST - _EVEN_CONTRAST)
    return float(total / connected / 2 * max(thin / connected, min(unevenness, 1.0)))


@kernel
def _survey(
    indptr: Offsets, indices: Indices, data: Floats, strength: Floats, start: int, stop: int
) -> tuple[float, float]:
    """Count the vertices with few neighbours, and sum w · |dᵤ − dᵥ| / (dᵤ + dᵥ) over entries."""
    thin = contrast = 0.0
    for vertex in range(start, stop):
        own, neighbours = strength[vertex], 0
        for entry in range(np.uint64(indptr[vertex]), np.uint64(indptr[vertex + 1])):
            other = strength[np.uint32(indices[entry])]
            contrast += data[entry] * (abs(own - other) / (own + other))
            neighbours += indices[entry] != vertex
        thin += own > 0 and neighbours < _FEW_NEIGHBOURS
    return thin, contrast
