"""Several kinds of tie give one partition, and the data decide how much each counts."""

import pickle

import igraph as ig
import networkx as nx
import numpy as np
import pytest

import igraph_spectral as igs
from benchmarks.ties import planted_layer, planted_signed
from tests.answers import ari
from tests.ties import CAMPS, camps, teams

BLOCKS = np.arange(1200) % 4


@pytest.fixture(scope="module")
def layers():
    return {"work": planted_layer(BLOCKS, 8, 0.3, 0), "lunch": planted_layer(BLOCKS, 6, 0.4, 1)}


def named(graph, names, **attributes):
    graph = graph.copy()
    for name, values in {"name": names, **attributes}.items():
        graph.vs[name] = list(values)
    return graph


def as_one(layers):
    edges = [(*edge.tuple, name) for name, graph in layers.items() for edge in graph.es]
    return ig.Graph(1200, [e[:2] for e in edges], edge_attrs={"relation": [e[2] for e in edges]})


def test_a_dict_a_list_and_an_attribute_agree(layers):
    found = igs.find_communities(layers)
    assert found.k == 4
    assert "in 2 layers" in str(found)
    assert ari(BLOCKS, found) > ari(BLOCKS, igs.find_communities(layers["work"]))
    mixed = [igs.adjacency(layers["work"]), layers["lunch"]]
    assert igs.find_communities(mixed).membership == found.membership
    assert igs.find_communities(as_one(layers), layers="relation").membership == found.membership


def test_the_table_says_what_each_layer_gives(layers):
    found = igs.find_communities(layers)
    for name, graph in layers.items():
        inside = 1 - np.mean(ig.VertexClustering(graph, found.membership).crossing())
        assert found.layers.loc[name, "edges"] == graph.ecount()
        assert found.layers.loc[name, "share_inside"] == pytest.approx(inside)
    assert found.layers.loc["work", "weight"] == 1 > found.layers.loc["lunch", "weight"] > 0.5
    assert pickle.loads(pickle.dumps(found)).layers.equals(found.layers)
    assert igs.refine(layers, found).layers["weight"].tolist() == [1, 1]
    assert igs.find_communities(layers["work"]).layers is None


def test_the_table_counts_friends_and_foes_apart():
    foes = camps().subgraph_edges(camps().es.select(weight=-1).indices, delete_vertices=False)
    found = igs.find_communities({"both": camps(), "foes": foes}, 3)
    assert found.membership == CAMPS
    shares = found.layers[["share_inside", "foes_inside"]]
    np.testing.assert_allclose(shares, [[44 / 47, 3 / 39], [np.nan, 0]], rtol=1e-6)
    assert "NaN" not in found._repr_html_()
    assert "foes_inside" not in igs.find_communities(teams()).layers


def test_the_weights_are_the_methods_whatever_its_name(layers):
    assert igs.bisect(layers).layers["weight"].tolist() == [1, 1]
    for found in (igs.spectral_clustering(layers, 4), igs.find_hierarchy(layers).cut(3)):
        found.method = "to refine"
        assert found.layers.loc["lunch", "weight"] < 1


@pytest.mark.parametrize("count", [1, 3])
def test_layers_of_noise_drop_out(layers, count):
    noise = [planted_layer(BLOCKS, 70 / count, 1, seed) for seed in range(2, 2 + count)]
    found = igs.find_communities([*layers.values(), *noise])
    assert found.layers["weight"].tolist()[2:] == [0] * count
    assert ari(igs.find_communities(layers).labels, found) > 0.99
    lengths = [
        igs.description_length(given, found) for given in (layers, [*layers.values(), *noise])
    ]
    assert lengths[1] == pytest.approx(lengths[0], rel=0.01)


def test_nothing_but_noise_is_one_cluster():
    assert igs.estimate_k([planted_layer(BLOCKS, 6, 1, seed) for seed in range(3)]) == 1


@pytest.mark.parametrize("factor", [1e-9, 3.7, 1e12])
def test_the_unit_of_a_layer_changes_nothing(layers, factor):
    weights = np.random.default_rng(0).lognormal(size=layers["lunch"].ecount())
    results = []
    for scale in (1, factor):
        lunch = layers["lunch"].copy()
        lunch.es["weight"] = (scale * weights).tolist()
        found = igs.find_communities([layers["work"], lunch])
        results.append((found.membership, found.modularity))
    assert results[0] == results[1]


def test_blocks_too_faint_for_any_layer_are_found():
    faint = [planted_layer(BLOCKS, 4, 0.6, seed) for seed in range(6)]
    assert max(ari(BLOCKS, igs.find_communities(layer, 4)) for layer in faint) < 0.15
    assert ari(BLOCKS, igs.find_communities(faint)) > 0.85


@pytest.mark.parametrize(("degree", "mixing"), [(14, 0.25), (50, 0.05)])
def test_layers_that_cut_across_each_other_give_their_cells(degree, mixing):
    age, town = (planted_layer(b, degree, mixing, s) for s, b in enumerate(np.divmod(BLOCKS, 2)))
    assert ari(BLOCKS, igs.find_communities([age, town])) > 0.95


@pytest.mark.parametrize("sign", [1, -1])
def test_a_hostile_layer_counts_against(sign):
    quarrels = planted_signed(4, 20, 0.02, n=1200)
    quarrels.delete_edges(quarrels.es.select(weight_gt=0))
    quarrels.es["weight"], blocks = sign, np.array(quarrels.vs["label"])
    found = igs.find_communities([planted_layer(blocks, 6, 0.5, 0), quarrels])
    assert ari(blocks, found) > 0.9
    assert found.layers["weight"][1] * sign < 0


def test_layers_that_each_keep_to_one_block_count():
    teams = [ig.Graph.Full(30) for _ in range(3)]
    teams = [named(team, range(30 * at, 30 * at + 30)) for at, team in enumerate(teams)]
    found = igs.find_communities([*teams, named(planted_layer(BLOCKS[:88], 4, 1, 0), range(88))])
    assert found.sizes() == [30, 30, 30]
    assert found.layers["weight"].round(1).tolist() == [1, 1, 1, 0]


def test_vertices_are_matched_by_name():
    cliques = ig.Graph.Full(4) * 2
    cliques.add_edge(0, 4)
    first = named(cliques, "abcdefgh", age=range(8))
    second = nx.complete_graph("zcba")
    found = igs.find_communities({"first": first, "second": second})
    assert found.to_dict() == dict(zip("abcdzefgh", [0] * 5 + [1] * 4, strict=True))
    assert found.graph.vs["age"] == [*range(8), None]
    assert found.graph.es["layer"] == ["first"] * 13 + ["second"] * 6


def test_the_other_functions_take_layers(layers):
    graph = as_one(layers | {"noise": planted_layer(BLOCKS, 40, 1, 2)})
    found = igs.find_communities(graph, layers="relation")
    # A partition remembers its attribute.
    assert (igs.membership_probabilities(graph, found).argmax(axis=1) == found.labels).all()
    assert igs.stability(graph, found, samples=1)["jaccard"].min() > 0.9
    assert igs.subcluster(graph, found.labels // 2, 0, layers="relation").nunique() == 3
    assert igs.find_hierarchy(graph, layers="relation").best.membership == found.membership
    assert ari(BLOCKS, igs.spectral_clustering(graph, 4, layers="relation")) > 0.9
    assert ari(BLOCKS, igs.find_communities(graph, resolution=1, layers="relation")) > 0.9
    assert max(igs.find_communities(layers, 5, max_size=250).sizes()) <= 250


RING = ig.Graph.Ring(4)


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        ({"a": named(RING, "abcd"), "b": named(RING, "efgh")}, {}, "'a' and 'b' share no vertex"),
        ([named(RING, "abcd"), named(RING, "abce"), RING], {}, "only some layers name"),
        ([named(RING, "abcd"), named(RING, "aabc")], {}, "layer 1 has several vertices named 'a'"),
        ([RING, RING], {"weights": "hours"}, "layer 0: weights='hours' is not an edge attribute"),
        ([RING, RING], {"weights": [1] * 8}, "weights must be 'auto'"),
        ([RING, RING], {"layers": "layer"}, "not both"),
        (RING, {"layers": "kind"}, "layers='kind' is not an edge attribute"),
        (
            ig.Graph([(0, 1), (1, 2)], edge_attrs={"kind": ["a", None]}),
            {"layers": "kind"},
            "edge 1 has no kind",
        ),
        ([ig.Graph(3), ig.Graph(3)], {}, "nothing to cluster"),
    ],
)
def test_bad_layers_are_refused_with_the_cause(graph, options, message):
    with pytest.raises(ValueError, match=message):
        igs.find_communities(graph, **options)


def test_a_layer_that_is_empty_or_loops_or_complete_does_no_harm():
    cliques = ig.Graph.Full(6) * 2 + [(0, 6)]
    found = igs.find_communities([cliques, ig.Graph(12), ig.Graph(12, [(0, 0)]), ig.Graph.Full(12)])
    assert found.sizes() == [6, 6]
    assert found.layers["weight"].tolist() == [1, 0, 0, 0]


def test_layers_that_cancel_leave_one_cluster():
    twice, against = ig.Graph([(0, 1), (0, 1)]), ig.Graph([(0, 1)], edge_attrs={"weight": [-1]})
    assert igs.find_communities([twice, against]).sizes() == [2]
