import pickle

import igraph as ig
import networkx as nx
import numpy as np
import pytest

import igraph_spectral as igs
from igraph_spectral.graphs.inputs import check_graph

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
NODES = [7, "7", (0, 1), 2.5, "alone"]


def awkward(kind):
    graph = kind()
    graph.add_nodes_from(NODES)
    graph.add_weighted_edges_from([((0, 1), 7, 2), (7, (0, 1), 3), (2.5, "7", 0.5), (2.5, "7", 4)])
    graph.add_edge("7", 7, colour="red")
    return graph


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("kept", [NODES, NODES[:3]])
def test_the_matrix_is_networkxs_own(kind, kept):
    graph = awkward(kind).subgraph(kept)
    assert np.array_equal(igs.adjacency(graph).toarray(), nx.to_numpy_array(graph))


@pytest.mark.parametrize("kind", KINDS)
def test_edges_keep_their_order_and_attributes(kind):
    graph = awkward(kind)
    graph.add_edge(7, 7)
    converted = check_graph(graph)
    edges = [(NODES[edge.source], NODES[edge.target], edge["colour"]) for edge in converted.es]
    assert edges == list(graph.edges(data="colour"))


def test_node_ids_come_back_out():
    graph = nx.relabel_nodes(nx.barbell_graph(4, 0), lambda node: ("v", 9 - node))
    expected = {("v", 9 - node): node // 4 for node in range(8)}
    assert igs.spectral_clustering(ig.Graph.from_networkx(graph), 2).to_dict() == expected
    nx.set_node_attributes(graph, "Ann", "name")
    assert igs.spectral_clustering(graph, 2).to_dict() == expected
    assert igs.find_communities(igs.k_core(graph, 3), 2).to_dict() == expected
    assert igs.largest_component(graph).vs["title"] == ["Ann"] * 8
    assert igs.describe(graph).edges == 13


def test_the_bipartite_attribute_gives_the_sides():
    graph = nx.davis_southern_women_graph()
    assert check_graph(graph).vs["type"] == [False] * 18 + [True] * 14


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "view",
    [
        lambda graph, edges: graph.edge_subgraph(edges[1:]),
        lambda graph, edges: nx.restricted_view(graph, [], edges[:3]),
        lambda graph, edges: nx.restricted_view(graph, [2.5], edges[-1:]),
        lambda graph, _: nx.subgraph_view(graph, filter_edge=lambda *edge: (0, 1) not in edge),
        lambda graph, _: graph.to_directed(as_view=True),
        lambda graph, _: graph.to_undirected(as_view=True),
    ],
)
def test_a_view_gives_the_matrix_that_networkx_does(kind, view):
    graph = awkward(kind)
    shown = view(graph, list(graph.edges))
    assert np.array_equal(igs.adjacency(shown).toarray(), nx.to_numpy_array(shown))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("edges", [[], [((0, 1), 7)], [(7, "7"), (2.5, 7, {"weight": 3})]])
def test_few_edges_and_late_attributes(kind, edges):
    graph = kind()
    graph.add_nodes_from(NODES)
    graph.add_edges_from(edges)
    assert np.array_equal(igs.adjacency(graph).toarray(), nx.to_numpy_array(graph))


@pytest.mark.parametrize("nodes", [[0, 1, 2, 3], [3, 1, 0, 2]])
def test_whole_numbers_are_places_only_where_they_come_in_order(nodes):
    graph = nx.empty_graph(nodes)
    graph.add_edges_from([(0, 1.0), (np.int64(3), 2), (True, 3)])
    assert (igs.adjacency(graph) != nx.to_scipy_sparse_array(graph)).nnz == 0


def test_the_igraph_graph_is_built_on_first_use_from_the_graph_as_it_was():
    graph = nx.karate_club_graph()
    expected, partition = check_graph(graph), igs.spectral_clustering(graph, 2)
    clubs = partition.network.vertex_values("club")
    partition = pickle.loads(pickle.dumps(partition))
    assert "_graph" not in vars(partition.network)
    graph.clear()
    assert partition.graph.get_edgelist() == expected.get_edgelist()
    assert partition.graph.es["weight"] == expected.es["weight"]
    assert partition.graph.vs["club"] == clubs == expected.vs["club"]
    assert not partition.network.was_edited()
    partition.graph.delete_vertices(0)
    assert partition.network.was_edited()


def test_a_bad_weight_is_named_by_its_nodes():
    with pytest.raises(ValueError, match=r"edge 1 \('b', 'c'\) has weight 'x'"):
        igs.spectral_clustering(nx.Graph([("a", "b"), ("b", "c", {"weight": "x"})]), 2)
