"""Negative weights and layers, in and out."""

import igraph as ig
import numpy as np
import pandas as pd
import pytest

import igraph_spectral as igs
from tests.ties import camps


@pytest.fixture
def read(tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_text(text)
        return igs.read_graph(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "from;to;weight\na;b;-1,5\nb;c;2\n"),
        ("a.txt", "1 2 -1.5\n2 3 +2\n"),
        ("a.ncol", "a b -1.5\nb c 2\n"),
        ("a.lgl", "# a\nb -1.5\n# b\nc 2\n"),
        ("m.csv", ",a,b,c\na,0,-1.5,0\nb,-1.5,0,2\nc,0,2,0\n"),
        ("a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 -1.5\n3 2 2\n"),
        ("a.net", "*Vertices 3\n*Edges\n1 2 -1.5\n2 3 2\n"),
        ("m.net", "*Vertices 3\n*Matrix\n0 -1.5 0\n0 0 2\n0 0 0\n"),
        ("a.dl", "dl n=3\ndata:\n0 -1.5 0\n-1.5 0 2\n0 2 0\n"),
        ("e.dl", "dl n=3 format=edgelist1\ndata:\n1 2 -1.5\n2 3 2\n"),
        (
            "a.gml",
            "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ]\n"
            "edge [ source 1 target 2 value -1.5 ] edge [ source 2 target 3 value 2 ] ]",
        ),
        (
            "a.json",
            '{"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}], "links": [{"source": "a", '
            '"target": "b", "weight": -1.5}, {"source": "b", "target": "c", "weight": 2}]}',
        ),
    ],
)
def test_every_format_keeps_signs(read, name, text):
    assert read(name, text).es["weight"] == [-1.5, 2]


def test_correlations_are_undirected_in_spite_of_rounding():
    correlations = np.corrcoef(np.random.default_rng(0).normal(size=(12, 30)))
    assert (correlations != correlations.T).any()
    graph = igs.to_graph(correlations)
    assert not graph.is_directed()
    assert igs.adjacency(graph).toarray() == pytest.approx(correlations)
    correlations[0, 1] *= 1 + 1e-9
    assert igs.to_graph(correlations).is_directed()


def test_a_signed_total_is_no_edge(read):
    with pytest.raises(ValueError, match="footer"):
        read("a.csv", "source,target,weight\na,b,5\nb,c,-4\nTotal,all,1\n")


def test_unread_signs_are_pointed_out(read):
    with pytest.warns(UserWarning, match="'sign'.*negative rows count as friends"):
        read("a.csv", "u,v,length,sign\na,b,3,1\nb,c,4,-1\n", header=True)


@pytest.mark.parametrize(
    ("text", "layers", "attribute"),
    [
        ("layer,ego,alter\n1,a,b\n2,a,b\n", None, "layer"),
        ("layerID,ego,alter\n1,a,b\n2,a,b\n", None, "layerID"),
        ("head,relation,tail\na,1,b\na,2,b\n", None, "relation"),
        ("wave,ego,alter\n1,a,b\n2,a,b\n", "wave", "wave"),
        ("source,target,Count\na,b,1\na,b,2\n", "count", "count"),
        ("a b 1\na b 2\n", 2, "layer"),
        ("1 a b\n2 a b\n", 0, "layer"),
    ],
)
def test_a_layer_column_is_neither_an_end_nor_the_weights(read, text, layers, attribute):
    graph = read("a.txt", text, layers=layers)
    assert (graph.vs["name"], graph.es[attribute]) == (["a", "b"], [1, 2])
    assert igs.adjacency(graph)[0, 1] == 2


def test_weights_follow_the_ends_after_a_layer(read):
    graph = read("a.edges", "1 1 2 -0.5\n2 1 2 3\n2 2 3 1\n", layers=0)
    assert (graph.es["layer"], graph.es["weight"]) == ([1, 2, 2], [-0.5, 3, 1])


def test_an_attribute_of_a_graph_is_kept_from_the_weights():
    graph = igs.to_graph(ig.Graph([(0, 1)] * 2, edge_attrs={"value": [3, 4]}), layers="value")
    assert (graph.es["value"], igs.adjacency(graph)[0, 1]) == ([3, 4], 2)


@pytest.mark.parametrize(
    ("name", "text", "attribute"),
    [
        ("a.sif", "a\tx\tb\na\ty\tb\n", "interaction"),
        ("a.net", '*Vertices 2\n*Edges :1 "x"\n1 2\n*Edges :2 "y"\n1 2\n', "relation"),
    ],
)
def test_the_layers_of_a_format_stay_apart(read, name, text, attribute):
    assert read(name, text, layers=attribute).es[attribute] == ["x", "y"]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ({"from": [1, 2], "to": [2, 3], "kind": ["x", None]}, {}, "row 1 has no layer"),
        ({"from": [1], "to": [2], "kind": [1]}, {"weights": "kind"}, "also given as the weights"),
        ({"to": [2], "kind": [1]}, {"source": "kind", "target": "to"}, "one of an edge's ends"),
        (np.eye(4), {"format": "matrix"}, "this is a matrix"),
        (ig.Graph.Ring(3), {}, "must be an edge attribute"),
    ],
)
def test_bad_layers_are_refused(data, options, cause):
    with pytest.raises(ValueError, match=cause):
        igs.to_graph(data, layers="kind", **options)


def test_joined_layers_keep_their_weights():
    work = igs.to_graph(pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"], "weight": [10, -30]}))
    graph = igs.to_graph({"work": work, "lunch": ig.Graph.Formula("b-a, d")})
    assert graph.vs["name"] == ["a", "b", "c", "d"]
    assert graph.get_edgelist() == [(0, 1), (1, 2), (0, 1)]
    assert (graph.es["layer"], graph.es["weight"]) == (["work", "work", "lunch"], [10, -30, 1])


@pytest.mark.parametrize("kind", [ig.Graph.copy, ig.Graph.to_networkx, igs.adjacency])
def test_a_joined_layer_without_the_named_weights_is_unweighted(kind):
    work = ig.Graph([(0, 1), (1, 2)], edge_attrs={"hours": [10, -30]})
    lunch = kind(ig.Graph(3, [(0, 2)], edge_attrs={"weight": [7]}))
    assert igs.to_graph([work, lunch], weights="hours").es["weight"] == [10, -30, 1]
    assert set(igs.adjacency(igs.to_graph([work, lunch], weights=None)).data) == {1}
    with pytest.raises(ValueError, match="layer 0: weights='days' is not an edge attribute"):
        igs.to_graph([work, lunch], weights="days")


@pytest.mark.parametrize("suffix", [".graphml", ".gexf"])
def test_written_graphs_keep_signs_and_layers(tmp_path, suffix):
    layers, path = {"x": camps(), "y": camps()}, tmp_path / f"a{suffix}"
    graph = igs.to_graph(layers)
    igs.write_partition(igs.find_communities(graph, layers="layer"), path)
    again = igs.read_graph(path)
    assert (again.es["layer"], again.es["weight"]) == (graph.es["layer"], graph.es["weight"])
    igs.write_partition(igs.find_communities(layers), path)
    again = igs.read_graph(path)
    assert again.es["layer"] == graph.es["layer"]
    assert np.sign(again.es["weight"]).tolist() == np.sign(graph.es["weight"]).tolist()
