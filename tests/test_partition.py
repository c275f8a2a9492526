import copy
import pickle

import igraph as ig
import numpy as np
import pytest

import igraph_spectral as igs


@pytest.fixture(params=["graph", "matrix"])
def partition(request, karate):
    graph = karate + 2
    graph.es["weight"] = np.linspace(1, 3, 78).tolist()
    return igs.spectral_clustering(graph if request.param == "graph" else igs.adjacency(graph), 3)


def test_inherited_methods_agree_with_igraph(partition):
    plain = ig.VertexClustering(
        partition.graph, partition.membership, modularity_params={"weights": "weight"}
    )
    assert isinstance(partition, ig.VertexClustering)
    assert (list(partition), partition.sizes(), partition.n) == (
        list(plain),
        plain.sizes(),
        plain.n,
    )
    assert partition.q == pytest.approx(plain.modularity)
    assert partition.crossing() == plain.crossing()
    assert partition.giant().vcount() == partition.subgraph(0).vcount() == max(plain.sizes())
    assert partition.cluster_graph().get_edgelist() == plain.cluster_graph().get_edgelist()
    assert list(partition.as_cover()) == list(plain.as_cover())
    assert partition.compare_to(plain, method="nmi") == pytest.approx(1)


def test_unassigned_vertices_are_stated(partition):
    assert (partition.k, len(partition), partition.unassigned.tolist()) == (3, 4, [34, 35])
    assert "2 unassigned" in partition.summary()
    assert partition.to_frame()["cluster"].isna().tolist() == [False] * 34 + [True] * 2


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_copies_are_whole(partition, clone):
    again = clone(partition)
    assert (again.membership, again.modularity) == (partition.membership, partition.modularity)
    assert again.embedding.cluster().membership == partition.membership


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("graphs.network", "_GraphNetwork"),
        ("graphs.network", "MatrixNetwork"),
        ("graphs.network", "Edges"),
        ("linalg.components", "Components"),
        ("communities.dendrogram", "Dendrogram"),
    ],
)
def test_the_class_paths_in_pickles_of_0_2_0_resolve(module, name):
    found = pickle.loads(f"cigraph_spectral.{module}\n{name}\n.".encode())
    assert found.__name__ == name.lstrip("_")


def test_modularity_is_that_of_the_graph_as_it_was_clustered(karate):
    partition = igs.spectral_clustering(karate, 2)
    expected = karate.modularity(partition.membership)
    karate.delete_vertices(range(10))
    assert partition.modularity == pytest.approx(expected)


def test_the_inherited_constructor_works(karate):
    karate.vs["side"] = ["a", "b"] * 17
    assert igs.Partition.FromAttribute(karate, "side").membership == [0, 1] * 17


def test_the_frame_keeps_its_names_when_the_graph_is_edited(karate):
    karate.vs["name"] = [f"v{vertex}" for vertex in range(34)]
    partition = igs.spectral_clustering(karate, 2)
    before = partition.to_frame()
    karate.delete_vertices(0)
    assert partition.to_frame().equals(before)


@pytest.mark.parametrize("named", [False, True])
def test_a_vertex_replaced_after_the_fit_gives_the_fits_names_or_an_error(karate, named):
    if named:
        karate.vs["name"] = [f"v{vertex}" for vertex in range(34)]
    partition = igs.spectral_clustering(karate, 2)
    before = partition.to_frame()
    karate.add_edge(0, 33)
    assert partition.subgraph(0).vcount() == partition.size(0)
    karate.delete_vertices(11)
    karate.add_vertex()
    assert partition.embedding.cluster().to_frame().equals(before)
    for use in (partition.giant, partition.subgraphs, partition.cluster_graph, partition.crossing):
        with pytest.raises(ValueError, match="edited after it was clustered"):
            use()


def test_the_giant_is_a_cluster_and_not_the_unassigned():
    assert igs.spectral_clustering(ig.Graph.Full(4) * 2 + 10, 2).giant().ecount() == 6
