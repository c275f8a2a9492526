"""What NetworkX, igraph and pandas write by default comes back as the same graph."""

import json
import re
from collections import Counter
from itertools import chain

import igraph as ig
import networkx as nx
import pandas as pd
import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st

import igraph_spectral as igs

from .edges import edges_of, undirected

pytestmark = pytest.mark.filterwarnings("ignore")

# Padding is no part of an id in a table, so no name starts or ends with a space.
AWKWARD = ["007", "7", "7.0", "1e3", "-1", "NA", "nan", "None", "True", "weight", "Zoë", "東京"]
NAMES = st.sampled_from([*AWKWARD, "graph [", "&amp;", "&#35;", "directed 1", "1.E5", "=1+1"]) | (
    st.text("ab01 ,;|\"'#%&<>[]{}\\.-é", min_size=1, max_size=5).map(str.strip).filter(bool)
)
WORDS = st.sampled_from(AWKWARD) | st.text("ab01&<é", min_size=1, max_size=4)
WEIGHTS = st.integers(0, 10**6) | st.floats(1e-30, 1e8) | st.sampled_from([1e-5, 1.234, 1e20])
DOUBTS = "could (be a header|be a matrix|count the vertices|hold times)|cannot tell which"
quickly = settings(max_examples=settings().max_examples // 4)


@st.composite
def graphs(draw, names=NAMES, multigraph=True):
    """A NetworkX graph with loops, isolates and, for all edges or none, weights."""
    kinds = [nx.Graph, nx.DiGraph, *([nx.MultiGraph, nx.MultiDiGraph] * multigraph)]
    graph = draw(st.sampled_from(kinds))()
    graph.add_nodes_from(draw(st.lists(names, min_size=2, max_size=6, unique=True)))
    node = st.sampled_from(list(graph))
    data = draw(st.sampled_from([st.just({}), st.fixed_dictionaries({"weight": WEIGHTS})]))
    graph.add_edges_from(draw(st.lists(st.tuples(node, node, data), min_size=1, max_size=8)))
    return graph


def as_igraph(graph):
    converted = ig.Graph(len(graph), directed=graph.is_directed())
    converted.vs["name"] = list(graph)
    for source, target, data in graph.edges(data=True):
        converted.add_edge(source, target, **data)
    return converted


def assert_same(found, graph, *, isolates=True, digits=17):
    def rounded(rows):
        return Counter((a, b, float(f"{[*weight, 1][0]:.{digits}g}")) for a, b, *weight in rows)

    expected = list(graph.edges(data="weight", default=1))
    names = graph if isolates else set(chain.from_iterable(graph.edges()))
    assert (sorted(found.vs["name"]), found.is_directed()) == (sorted(names), graph.is_directed())
    assert rounded(edges_of(found)) == rounded(
        expected if graph.is_directed() else undirected(expected)
    )


def read_bare_list(path, graph):
    """A list without headings cannot state its direction, and may be refused as ambiguous."""
    try:
        return igs.read_graph(path, directed=graph.is_directed())
    except ValueError as error:
        assume(not re.search(DOUBTS, str(error)))
        raise


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@pytest.mark.parametrize("format", ["gml", "graphml", "gexf", "json"])
@given(graph=graphs())
@quickly
def test_networkx_graph_formats(folder, format, graph):
    path = folder / f"a.{format}"
    if format == "json":
        path.write_text(json.dumps(nx.node_link_data(graph)))
    else:
        getattr(nx, f"write_{format}")(graph, path)
    assert_same(igs.read_graph(path), graph)


@given(graph=graphs(WORDS | st.just("Mr Hi")))
@quickly
def test_networkx_pajek(folder, graph):
    nx.write_pajek(graph, folder / "a.net")
    assert_same(igs.read_graph(folder / "a.net"), graph)


@pytest.mark.parametrize("write", [nx.write_edgelist, nx.write_weighted_edgelist])
@given(graph=graphs(WORDS))
@quickly
def test_networkx_edge_lists(folder, write, graph):
    write(graph, folder / "a.edgelist")
    first = next(iter(graph.edges()))
    assume(write is nx.write_edgelist or any(graph.degree(end) > 1 for end in first))  # No header.
    assert_same(read_bare_list(folder / "a.edgelist", graph), graph, isolates=False)


@pytest.mark.parametrize("format", ["gml", "graphml", "graphmlz", "net"])
@given(graph=graphs())
@quickly
def test_igraph_graph_formats(folder, format, graph):
    as_igraph(graph).write(str(folder / f"a.{format}"))
    assert_same(igs.read_graph(folder / f"a.{format}"), graph, digits=15)


@pytest.mark.parametrize("format", ["ncol", "lgl"])
@given(graph=graphs(WORDS.filter(str.isascii)))
@quickly
def test_igraph_edge_lists(folder, format, graph):
    as_igraph(graph).write(str(folder / f"a.{format}"))
    found = igs.read_graph(folder / f"a.{format}", directed=graph.is_directed())
    assert_same(found, graph, isolates=format == "lgl", digits=15)


@given(graph=graphs())
@quickly
def test_igraph_numbered_edge_list(folder, graph):
    written = as_igraph(graph)
    written.write(str(folder / "a.edges"))
    written.vs["name"] = list(map(str, range(len(graph))))
    expected = sorted(edge[:2] for edge in edges_of(written))
    assert sorted(edges_of(read_bare_list(folder / "a.edges", graph))) == expected


@pytest.mark.parametrize(
    ("suffix", "write", "digits"),
    [
        ("csv", "to_csv", 17),
        ("csv.gz", "to_csv", 17),
        ("xlsx", "to_excel", 12),
        ("parquet", "to_parquet", 17),
    ],
)
@given(graph=graphs())
@quickly
def test_pandas_edge_tables(folder, suffix, write, digits, graph):
    assume(write != "to_excel" or not any(name.startswith("=") for name in graph))  # A formula.
    getattr(nx.to_pandas_edgelist(graph), write)(folder / f"a.{suffix}")
    found = igs.read_graph(folder / f"a.{suffix}", directed=graph.is_directed())
    assert_same(found, graph, isolates=False, digits=digits)


@pytest.mark.parametrize(("suffix", "write"), [("csv", "to_csv"), ("parquet", "to_parquet")])
@given(graph=graphs())
@quickly
def test_pandas_matrices(folder, suffix, write, graph):
    note(repr(list(graph.edges(data=True))) + repr(list(graph)))
    # These are refused: the headings of two unnamed columns, and rows that may be comments.
    assume(list(graph) != ["0", "1"] and not any(name[0] in "#%" for name in graph))
    frame = nx.to_pandas_adjacency(graph)
    getattr(frame, write)(folder / f"a.{suffix}")
    found = igs.read_graph(folder / f"a.{suffix}")
    names = found.vs["name"]
    pd.testing.assert_frame_equal(
        pd.DataFrame(igs.adjacency(found).toarray(), names, names), frame, check_exact=True
    )


@pytest.mark.parametrize("format", ["graphml", "gexf"])
@given(graph=graphs())
@quickly
def test_our_own_output(folder, format, graph):
    assume(graph.size("weight"))
    igs.write_partition(igs.spectral_clustering(graph, 1), folder / f"a.{format}")
    assert_same(igs.read_graph(folder / f"a.{format}"), graph)
