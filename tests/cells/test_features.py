import numpy as np
import pytest

import igraph_spectral as igs


def test_cells_take_features_by_name(adata):
    for features in (["kind"], adata.obs[["kind"]][::-1], adata[::-1]):
        igs.tl.communities(adata, features=features)
        assert "of the evidence" in adata.uns["communities"]["notes"]
        assert adata.obs.groupby("kind", observed=True)["communities"].nunique().max() == 1


def test_features_divide_a_restricted_cluster(adata):
    adata.obs["batch"] = np.arange(adata.n_obs) % 2
    features = np.random.default_rng(0).normal(10.0 * adata.obs[["batch"] * 3])
    igs.tl.communities(adata, 2, features=features, restrict_to=("kind", ["T"]))
    inside = adata.obs[adata.obs["kind"] == "T"]
    assert inside.groupby("communities_R", observed=True)["batch"].nunique().tolist() == [1, 1]


def test_markers_are_scanpys_top_genes():
    sc = pytest.importorskip("scanpy")
    adata = sc.datasets.pbmc68k_reduced()
    sc.tl.rank_genes_groups(adata, "louvain", method="wilcoxon", n_genes=10)
    theirs = adata.uns["rank_genes_groups"]["names"]
    ours = igs.markers(adata, "louvain").groupby("cluster", observed=True)["feature"]
    assert min(np.isin(genes, theirs[cluster]).sum() for cluster, genes in ours) > 5
