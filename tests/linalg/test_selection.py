import numpy as np
import pytest
import scipy.sparse as sp

from igraph_spectral.graphs.matrices import to_scipy
from igraph_spectral.graphs.network import as_network
from igraph_spectral.linalg.selection import submatrix, within_labels, without_diagonal
from igraph_spectral.runtime.run import start_run


@pytest.mark.parametrize("is_stored_once", [False, True])
def test_parts_of_a_matrix_of_several_spans_are_those_of_the_dense_one(is_stored_once):
    rng, n = np.random.default_rng(0), 1000
    dense = (rng.random((n, n)) < 0.3) * (1.0 if is_stored_once else rng.random((n, n)))
    matrix = as_network(sp.csr_array(dense)).adjacency
    if is_stored_once:
        matrix = matrix._replace(data=np.broadcast_to(1.0, matrix.data.size))
    labels, vertices = rng.integers(3, size=n, dtype=np.int32), np.arange(0, n, 3)
    with start_run(threads=2):
        pairs = [
            (without_diagonal(matrix), dense * (1 - np.eye(n))),
            (within_labels(matrix, labels), dense * np.equal.outer(labels, labels)),
            (submatrix(matrix, vertices), dense[np.ix_(vertices, vertices)]),
        ]
    for found, expected in pairs:
        np.testing.assert_array_equal(to_scipy(found).toarray(), expected)
