import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given

from igraph_spectral.algorithms.components import find_components
from igraph_spectral.graphs.network import as_network
from igraph_spectral.linalg.operator import Recurrence, in_turn
from igraph_spectral.linalg.product import SparseRows, multiply
from igraph_spectral.runtime.run import start_run
from igraph_spectral.runtime.simd import aligned_zeros, converts_half_precision
from tests.strategies import graphs


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize(("n", "width"), [(50, 16), (50, 48), (50, 112), (20_000, 32)])
def test_fused_product_equals_scipy(n, width, dtype):
    if dtype == np.float16 and not converts_half_precision():
        pytest.skip("needs a processor with instructions for float16")
    rng = np.random.default_rng(0)
    matrix = sp.csr_array((rng.random(4 * n), rng.integers(n, size=(2, 4 * n))), shape=(n, n))
    diagonal = rng.random(n)
    block, out = aligned_zeros(n, width, dtype), aligned_zeros(n, width, dtype)
    block[:], out[:] = rng.standard_normal((2, n, width))
    expected = 2 * (matrix @ block + (diagonal[:, None] - 0.5) * block) - out
    rows = SparseRows(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32),
        matrix.data.astype(dtype),
        diagonal.astype(np.promote_types(dtype, np.float32)),
    )
    with start_run(threads=2):
        multiply(rows, block, out, Recurrence(2.0, 0.5, -1.0))
    np.testing.assert_allclose(out, expected, atol=50 * np.finfo(dtype).eps)


@given(graphs())
def test_components_are_those_of_igraph(graph):
    components = find_components(as_network(graph, None).symmetric)
    found = [sorted(components.vertices(c)) for c in range(components.sizes.size)]
    assert found == list(graph.connected_components("weak"))


@pytest.mark.parametrize("width", [16, 112])
def test_a_team_takes_many_steps_as_one_thread_takes_each(width):
    rng, n = np.random.default_rng(0), 20_000
    ends = (rng.pareto(1, (2, 15 * n)) * 500).astype(int) % n  # Rows of very uneven length.
    matrix = sp.csr_array((rng.random(15 * n) / 500, ends), shape=(n, n), dtype=np.float32)
    rows = SparseRows(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32),
        matrix.data,
        np.zeros(n, np.float32),
    )
    steps = [Recurrence(1 + step / 10, 0.5, -1.0) for step in range(5)]
    found, expected = ([aligned_zeros(n, width, np.float32) for _ in range(2)] for _ in range(2))
    found[0][:] = expected[0][:] = rng.standard_normal((n, width))
    with start_run(threads=3):
        multiply(rows, *found, *steps)
    for block, out, step in in_turn(*expected, steps):
        multiply(rows, block, out, step)
    np.testing.assert_array_equal(found, expected)
