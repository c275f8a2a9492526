"""How many clusters the spectrum of the Bethe Hessian shows."""

import warnings

import numpy as np

from ..graphs.network import Network
from ..linalg.components import Components, find_components
from ..linalg.csr import Csr
from ..linalg.eigensolver import leading_eigenpairs
from ..linalg.graph_matrix import SparseOperator
from ..linalg.selection import without_diagonal
from ..runtime.arrays import Floats
from ..runtime.run import Run
from .methods import mean_excess_degree, normalized
from .spectrum import major_components

DEFAULT_MAX_K = 500
_FIRST_COUNT = 12
_RESOLUTION = 0.002  # An eigenvalue this near the threshold, relatively, may fall on either side.


def count_clusters(
    network: Network, run: Run, method: str = "bethe_hessian", max_k: int | None = None
) -> int:
    """Do the work of `estimate_k` for its two spectral methods."""
    network.require_edges()
    pattern, limit = without_diagonal(network.symmetric).pattern(), max_k or DEFAULT_MAX_K
    components = find_components(pattern)
    count = _count_by_spectrum(pattern, components, method == "eigengap", limit, run)
    # The spectrum overlooks a component that is much sparser than the others.
    majors = major_components(network, components, count)
    edges = components.reduce(np.add, np.diff(pattern.indptr)) // 2
    count = max(count, int(np.count_nonzero((edges >= components.sizes)[majors])))
    if max_k is None and count > limit:
        warnings.warn(
            f"the graph has more than {limit} clusters by this count; pass k, or a higher max_k",
            stacklevel=2,
        )
    return min(count, limit)


def _count_by_spectrum(
    pattern: Csr, components: Components, by_gap: bool, limit: int, run: Run
) -> int:
    """Count from 1 to `limit` + 1.

    The Bethe Hessian has as many negative eigenvalues as the regularized matrix with τ = r² − 1
    has above 1/r (Sylvester's law of inertia), and the latter is far better conditioned.
    """
    degree, order = pattern.row_sums(), components.order
    r_squared = mean_excess_degree(degree) if degree.any() else 0.0
    if r_squared <= 1 + 1e-9:  # Paths and cycles at most: nothing branches.
        return 1
    operator = SparseOperator(
        normalized(pattern, degree, r_squared - 1), order[degree[order] > 0], run
    )
    threshold = (1 + 1e-9) / np.sqrt(r_squared)
    values = _values_down_to(operator, threshold, limit + 1, by_gap, run)
    count = int((values > threshold).sum())
    if by_gap and min(count, limit) > 2:
        return 2 + int(np.argmax(-np.diff(values[1 : count + 1])))
    return max(count, 1)


def _values_down_to(
    operator: SparseOperator, threshold: float, limit: int, accurate: bool, run: Run
) -> Floats:
    """Return the leading eigenvalues up to the first below `threshold`, or `limit` of them."""

    def tolerance(values: Floats, count: int) -> Floats:
        # Ritz values only rise, so those above the threshold are settled. The next one has to
        # be sure of staying below.
        targets = np.full(count, 0.01 * threshold if accurate else np.inf)
        above = int((values[:count] > threshold).sum())
        if above < count:
            targets[above + 1 :] = np.inf
            targets[above] = max(0.2 * (threshold - values[above]), _RESOLUTION * threshold)
        return targets

    count, limit = _FIRST_COUNT, min(limit, operator.n)
    while True:
        values = leading_eigenpairs(operator, min(count, limit), tolerance, run).values
        if values[-1] <= threshold or count >= limit:
            return values
        count = 3 * count + 22
