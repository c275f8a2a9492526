"""Comparisons on signed graphs and on layers."""

import pickle

import igraph as ig
import leidenalg
import numpy as np
import pytest

import igraph_spectral as igs
from igraph_spectral.comparison import isolation
from igraph_spectral.graphs.network import as_network
from tests.ties import CAMPS, camps, teams


def random_layer(edges, seed):
    rng = np.random.default_rng(seed)
    graph = ig.Graph(40, rng.integers(40, size=(edges, 2)).tolist()).simplify()
    graph.vs["id"] = range(40)
    return graph


def test_a_signed_comparison_leaves_out_what_has_no_meaning():
    comparison = igs.compare(camps(), 3, seeds=1, truth="camp")
    table = comparison.table
    assert not table["error"].any()
    assert {"find-communities", "leiden", "leiden-equal"} <= set(table.index)
    unsigned = {"igraph-leiden", "igraph-leiden-k", "louvain", "ncut", "sbm_log_likelihood"}
    assert set(comparison.left_out) == unsigned
    assert unsigned.isdisjoint([*table, *table.index])
    assert table.loc["leiden", "ami"] == 1
    assert table.loc["leiden", "frustration"] == pytest.approx(igs.frustration(camps(), CAMPS))
    for shown in (repr(comparison), comparison._repr_html_()):
        assert "signed edges" in shown
        assert "Left out: ncut, sbm_log_likelihood (no meaning for negative weights)" in shown


def test_a_comparison_of_nothing_that_takes_signs_is_refused():
    with pytest.raises(ValueError, match=r"louvain has no meaning.*'leiden'"):
        igs.compare(camps(), methods="louvain")


def test_no_single_move_raises_the_signed_modularity_of_leiden():
    graph = random_layer(150, 0)
    graph.es["weight"] = np.random.default_rng(0).normal(0.7, 1, graph.ecount()).tolist()
    found = igs.compare(graph, methods="leiden-stable", seeds=1).partitions["leiden-stable"]
    for vertex, other in graph.get_edgelist():
        moved = found.labels.copy()
        moved[vertex] = moved[other]
        assert igs.modularity(graph, moved) <= found.modularity + 1e-9


def test_equal_layers_are_those_of_leidenalg_itself():
    layers = [random_layer(60, 1), random_layer(300, 2)]
    labels = igs.compare(layers, methods="leiden-equal", seeds=1).partitions["leiden-equal"].labels
    own = [leidenalg.ModularityVertexPartition(layer, labels.tolist()) for layer in layers]
    theirs = leidenalg.find_partition_multiplex(layers, leidenalg.ModularityVertexPartition, seed=0)
    assert sum(part.quality() for part in own) == pytest.approx(
        sum(layer.modularity(theirs[0]) for layer in layers), abs=0.02
    )


def test_layers_are_compared_alike_however_they_come():
    methods = ["find-communities", "leiden", "louvain"]
    apart = igs.compare(teams(), methods=methods, seeds=1, truth="team")
    joined = igs.compare(igs.to_graph(teams()), layers="layer", methods=methods, seeds=1)
    assert apart.table["modularity"].tolist() == joined.table["modularity"].tolist()
    assert apart.table.loc["find-communities", "ami"] == 1
    assert "in 3 layers" in repr(joined)
    assert "multiplex" in joined.descriptions["leiden"]
    assert "added up" in joined.descriptions["louvain"]


def test_a_worker_gets_the_signs_and_the_layers():
    network = as_network({"a": camps(), "b": camps()}, signed=True)
    sent = pickle.loads(pickle.dumps(isolation._bare(network)))
    assert sent.signed_weights.tolist() == network.signed_weights.tolist()
    assert sent.layers.of_edges.tolist() == network.layers.of_edges.tolist()


@pytest.mark.parametrize(("graph", "kind"), [(camps(), "negative weights"), (teams(), "layers")])
def test_a_sweep_refuses_what_its_file_cannot_tell_apart(graph, kind):
    with pytest.raises(ValueError, match=f"cannot record {kind}; call compare"):
        igs.sweep({"graph": graph}, 2, n_jobs=1)


def test_only_the_methods_that_weigh_layers_report_weights():
    layers = teams()
    methods = {name: name for name in ("spectral", "spectral+refine-any-k", "louvain")}
    methods["before refine"] = igs.find_communities(layers)
    found = igs.compare(layers, 3, methods=methods, seeds=1).partitions
    noise = {name: partition.layers.loc["noise", "weight"] for name, partition in found.items()}
    assert noise == {"spectral": 0, "spectral+refine-any-k": 1, "louvain": 1, "before refine": 0}
