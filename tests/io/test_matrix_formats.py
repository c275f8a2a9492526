import sys

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp

import igraph_spectral as igs

from . import r_files
from .edges import edges_of

SYMMETRIC = np.array([[4.0, 1.5, 0], [1.5, 0, 2], [0, 2, 0]])
ASYMMETRIC = np.array([[4.0, 1.5, 0], [0, 0, 2], [0, 3, 0]])
NAMES = ["007", "7", "Zoë"]


def matrix_market(kind, body):
    return f"%%MatrixMarket matrix coordinate {kind}\n% a comment\n{body}"


@pytest.mark.parametrize("form", [sp.coo_array, np.asarray])
@pytest.mark.parametrize(
    ("matrix", "symmetry"),
    [(SYMMETRIC, "symmetric"), (SYMMETRIC, "general"), (ASYMMETRIC, "general")],
)
def test_matrix_market_gives_back_the_matrix(tmp_path, form, matrix, symmetry):
    scipy.io.mmwrite(tmp_path / "a.mtx", form(matrix), symmetry=symmetry)
    graph = igs.read_graph(tmp_path / "a.mtx")
    assert (graph.is_directed(), graph.vs["name"]) == (matrix is ASYMMETRIC, ["1", "2", "3"])
    assert np.array_equal(igs.adjacency(graph).toarray(), matrix)
    arcs = igs.read_graph(tmp_path / "a.mtx", directed=True)
    assert np.array_equal(igs.adjacency(arcs).toarray(), matrix)


def test_a_rectangular_matrix_is_bipartite(read):
    graph = read(matrix_market("pattern general", "2 3 2\n1 1\n2 3"), "a.txt")
    assert (graph.get_edgelist(), graph.is_weighted()) == ([(0, 2), (1, 4)], False)
    assert graph.vs["type"] == [False, False, True, True, True]


@pytest.mark.parametrize(
    ("kind", "body", "cause"),
    [
        ("real general", "2 2 1\n1 2 1,5\n", "line 4 has ','"),
        ("integer general", "2 2 1\n1 2 1.5\n", "line 4 has '.'"),
        ("complex general", "2 2 1\n1 2 1 1\n", "complex"),
        ("real general", "2 2 2\n1 2 1\n", "Truncated"),
        ("real general", "2 2 1\n1 3 1\n", "out of bounds"),
        ("real general", "2 2 1000000000000\n1 2 1\n", "more entries than the file holds"),
        ("real general", "two 2 1\n", "header"),
    ],
)
def test_bad_matrix_market_files(read, kind, body, cause):
    with pytest.raises(ValueError, match=cause):
        read(matrix_market(kind, body), "a.mtx")


@pytest.mark.parametrize("matrix", [SYMMETRIC, ASYMMETRIC])
def test_r_matrices(read, matrix):
    stored = r_files.sparse_matrix(sp.csc_array(matrix), NAMES, [f"to{name}" for name in NAMES])
    for graph in (read(r_files.rds(stored), "a.rds"), read(r_files.rdata(A=stored), "a.RData")):
        assert (graph.is_directed(), graph.vs["name"]) == (matrix is ASYMMETRIC, NAMES)
        assert np.array_equal(igs.adjacency(graph).toarray(), matrix)


def test_r_columns_are_matched_to_rows_by_name(read):
    stored = r_files.sparse_matrix(sp.csc_array([[5.0, 0], [0, 0]]), ["a", "b"], ["b", "a"])
    assert edges_of(read(r_files.rds(stored), "a.rds")) == [("a", "b", 5)]


def test_r_symmetric_storage(read):
    stored = r_files.sparse_matrix(sp.csc_array(np.triu(SYMMETRIC)), kind="dsCMatrix")
    assert np.array_equal(igs.adjacency(read(r_files.rds(stored), "a.rds")).toarray(), SYMMETRIC)


def test_bad_r_files(read):
    csc = sp.csc_array(ASYMMETRIC)
    stored = r_files.sparse_matrix(csc)
    for content, cause in [
        (r_files.rdata(A=stored, B=stored), r"holds 2 among \['A', 'B'\]"),
        (r_files.rds(r_files.sparse_matrix(csc, kind="lm")), "holds 0"),
        (r_files.rds(r_files.sparse_matrix(csc, shape=(2, 3))), "malformed"),
        (r_files.rds(r_files.sparse_matrix(csc, ["a"])), "1 names for 3"),
        (r_files.rds(stored[:50]), "damaged"),
        (b"1,2\n", "not an R data file"),
    ]:
        with pytest.raises(ValueError, match=cause):
            read(content, "a.rda")


def test_a_missing_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdata", None)
    with pytest.raises(ImportError, match=r"igraph_spectral\[r\]"):
        read(b"", "a.rds")
