"""How many clusters a graph has."""

import warnings

import numpy as np

from ..graphs.matrices import to_scipy
from ..graphs.network import GraphLike, Network, as_network
from ..graphs.weights import Weights
from ..linalg.components import Components, find_components
from ..linalg.csr import Csr, from_entries
from ..linalg.eigensolver import leading_eigenpairs
from ..linalg.graph_matrix import SparseOperator
from ..runtime.arguments import check_choice, check_integer
from ..runtime.arrays import Floats
from ..runtime.run import Run, start_run
from .methods import mean_excess_degree, normalized
from .spectrum import major_components

DEFAULT_MAX_K = 500
_FIRST_COUNT = 12
_RESOLUTION = 0.002  # An eigenvalue this near the threshold, relatively, may fall on either side.


def estimate_k(
    graph: GraphLike,
    *,
    method: str = "bethe_hessian",
    max_k: int | None = None,
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> int:
    """Estimate the number of clusters, from the loop-free 0/1 pattern of the graph.

    It suits block-like networks. Geometric graphs have no gap in their spectrum, and get a
    count that grows with their size. Clusters far sparser than the densest can go uncounted.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
    method : {"bethe_hessian", "eigengap"}
        "bethe_hessian" counts the negative eigenvalues of (r² − 1)I − rA + D, with
        r² = Σd²/Σd − 1 (Saade, Krzakala and Zdeborová 2014). "eigengap" takes, among those,
        the count from 2 up after which the regularized spectrum drops most.
    max_k : int or None, default None
        The largest answer. None stops at 500, with a warning.
    weights, seed, threads, progress
        As in `spectral_clustering`. Weights matter only in that an edge of weight 0 is no edge.

    Returns
    -------
    int
        1 where there is no structure, and at least the number of components that have a cycle and
        are not fragments.

    Examples
    --------
    >>> from igraph_spectral import planted_partition
    >>> estimate_k(planted_partition(1000, 4))
    4
    """
    check_choice("method", method, ("bethe_hessian", "eigengap"))
    max_k = None if max_k is None else check_integer("max_k", max_k, 1)
    with start_run(seed, threads, progress) as run:
        return count_clusters(as_network(graph, weights), run, method, max_k)


def count_clusters(
    network: Network, run: Run, method: str = "bethe_hessian", max_k: int | None = None
) -> int:
    """Do the work of `estimate_k` within a run."""
    network.require_edges()
    pattern, limit = _loop_free_pattern(network.symmetric), max_k or DEFAULT_MAX_K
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


def _loop_free_pattern(matrix: Csr) -> Csr:
    if not to_scipy(matrix).diagonal().any():
        return matrix.pattern()
    rows = matrix.rows()
    upper = rows < matrix.indices
    return from_entries(matrix.n, rows[upper], matrix.indices[upper], np.empty(0), mirror=True)
