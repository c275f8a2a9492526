import igraph as ig
import numpy as np
import pytest
from scipy.sparse.linalg import eigsh, splu

import igraph_spectral as igs
from benchmarks.corners import fan, lattice, tree, with_wide_weights
from igraph_spectral.embedding.matrices import perturbed
from igraph_spectral.graphs.network import as_network
from igraph_spectral.linalg import eigensolver, inversion_cost
from igraph_spectral.linalg.elimination import WITHOUT_PIVOTING, Elimination
from igraph_spectral.linalg.factorization import Factorization
from igraph_spectral.linalg.graph_matrix import SparseOperator
from igraph_spectral.linalg.operator import Recurrence
from igraph_spectral.runtime.run import start_run

SMALL = {"fan": fan(300), "tree": tree(300, 2), "lattice": lattice(300, 2)}
WIDE = {
    "tree": lambda: tree(20_000),
    "lattice": lambda: lattice(20_000),
    "solid": lambda: with_wide_weights(ig.Graph.Lattice([14] * 3, circular=False), 12),
}


@pytest.fixture
def run():
    with start_run() as run:
        yield run


@pytest.fixture
def few_products(monkeypatch):
    monkeypatch.setattr(eigensolver, "MAX_PRODUCTS", 5000)


def eliminate(graph, run, tau=0.0):
    network = as_network(graph)
    matrix = perturbed(network.symmetric, network.strength, tau)
    operator = SparseOperator(matrix, np.arange(network.n, dtype=np.int32), run)
    return operator, Elimination(operator, operator.pattern())


@pytest.mark.parametrize("tau", [0.0, 1.0])
@pytest.mark.parametrize("shift", [1.01, 0.95, 0.6543])
@pytest.mark.parametrize("graph", SMALL.values(), ids=SMALL)
def test_the_factorization_solves_and_counts_as_the_dense_matrix_does(graph, shift, tau, run):
    operator, elimination = eliminate(graph, run, tau)
    block, out = (operator.new_block(16, np.float64) for _ in range(2))
    block[:], out[:] = np.random.default_rng(0).standard_normal((2, *block.shape))
    solved = np.linalg.solve(shift * np.eye(operator.n) - operator.dense(), block)
    expected = 2 * (solved - 3 * block) - out
    factors = Factorization(elimination, shift, run)
    factors.multiply(block, out, Recurrence(2, 3, -1))
    np.testing.assert_allclose(out, expected, atol=1e-8 * np.abs(expected).max())
    assert factors.above == np.count_nonzero(np.linalg.eigvalsh(operator.dense()) > shift)


@pytest.mark.parametrize("graph", SMALL.values(), ids=SMALL)
def test_the_fill_is_known_beforehand(graph, run):
    _, elimination = eliminate(graph, run)
    shifted = -elimination.ordered.tolil()
    shifted.setdiag(1.01)
    factor = splu(shifted.tocsc(), permc_spec="NATURAL", **WITHOUT_PIVOTING).L
    assert elimination.size == (factor.nnz, np.square(np.diff(factor.indptr)).sum())


@pytest.mark.parametrize("n", [2, 11, 40])
def test_a_shift_that_makes_a_pivot_vanish_is_of_no_use(n, run):
    operator, elimination = eliminate(ig.Graph.Ring(n, circular=False), run)
    assert Factorization(elimination, 0.0, run).above == operator.n


def test_an_expander_is_refused_before_it_is_ordered(run):
    expander = igs.largest_component(igs.planted_partition(20_000, 2, mean_degree=6))
    assert eliminate(expander, run)[1].likely_work == np.inf
    behind_a_hub = ig.Graph.Star(50_000) + expander + (0, 50_000)
    assert eliminate(behind_a_hub, run)[1].likely_work == np.inf
    assert eliminate(ig.Graph.Tree(50_000, 3), run)[1].likely_work == 0


def test_a_fan_is_cut_in_the_middle_of_its_path(few_products):
    n = 20_000
    partition = igs.bisect(fan(n), split="sign")
    assert partition.embedding.converged
    changes = np.flatnonzero(np.diff(partition.labels[:-1]))
    assert changes.tolist() == [pytest.approx(n / 2, rel=0.01)]


@pytest.mark.parametrize(
    "method", ["regularized", "perturbed", "adjacency", "score", "bethe_hessian"]
)
def test_a_fan_converges_under_every_matrix(method, few_products):
    assert igs.embed(fan(10_000), 4, method=method).converged


@pytest.mark.parametrize("build", WIDE.values(), ids=WIDE)
def test_wide_weights_give_the_fiedler_value_that_arpack_finds(build, few_products, run):
    graph = build()
    embedding = igs.bisect(graph).embedding
    expected = eigsh(eliminate(graph, run)[0].sparse().tocsc(), 2, sigma=1 + 1e-10, tol=1e-6)[0]
    assert embedding.converged
    assert 1 - embedding.eigenvalues[1] == pytest.approx(1 - expected.min(), rel=0.01)


def test_the_threads_do_not_change_the_vectors():
    one, two = (igs.embed(fan(5000), 20, threads=threads).eigenvectors for threads in (1, 2))
    np.testing.assert_array_equal(one, two)


def test_without_memory_for_a_factor_the_filter_carries_on(monkeypatch):
    monkeypatch.setattr(inversion_cost, "available_memory", lambda: 0)
    monkeypatch.setattr(Factorization, "__init__", None)
    values = igs.embed(ig.Graph.Ring(4000, circular=False), 3, method="symmetric").eigenvalues
    np.testing.assert_allclose(1 - values[1:], 1 - np.cos(np.pi * np.arange(1, 3) / 3999), rtol=0.1)
