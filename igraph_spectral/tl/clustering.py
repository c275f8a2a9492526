"""Cluster the cells of an AnnData, in place of ``scanpy.tl.leiden``."""

from collections.abc import Hashable, Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ..communities.finding import find_communities
from ..graphs.anndata_graphs import connectivities, is_anndata, matrix_of_cells
from ..graphs.cells import with_cells
from ..graphs.features import as_features
from ..graphs.network import Network, as_network
from ..runtime.arguments import check_flag, check_random_state, check_seed
from ..runtime.warning import warn
from .restriction import Restriction
from .storing import UNASSIGNED_CELLS, check_room, store

_USUAL_KEY = "communities"


def communities(
    adata: Any,
    k: int | None = None,
    *,
    features: Any = None,
    resolution: float | None = None,
    key_added: str = _USUAL_KEY,
    restrict_to: tuple[str, Iterable[Hashable]] | None = None,
    neighbors_key: str | None = None,
    obsp: str | None = None,
    adjacency: Any = None,
    use_weights: bool = True,
    copy: bool = False,
    seed: int | None = 0,
    random_state: int | np.random.RandomState | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
    flavor: str | None = None,
    n_iterations: int | None = None,
    directed: bool | None = None,
) -> Any:
    """Find the communities of cells by `find_communities`, and store them as scanpy's Leiden does.

    ``adata.obs[key_added]`` gets the text categories "0", "1" and so on, by falling size. Isolated
    cells and fragments get the category "unassigned", with a warning. ``adata.uns[key_added]`` gets
    the settings as "params" and, if k was chosen, "notes" on how. Colours and a dendrogram that
    scanpy kept for earlier clusters under this key are dropped, unless they still fit.

    Parameters
    ----------
    adata : AnnData
        After ``scanpy.pp.neighbors``. If the call fails, it is unchanged.
    k, resolution
        The number of clusters, or Leiden's resolution. With neither, the data decide.
    features : array, sparse matrix, DataFrame or list of str, optional
        What else is known of the cells, as in `find_communities`: say, their genes beside a graph
        of their places. Not with `resolution`.
    key_added : str, default "communities"
        With `restrict_to`, the default becomes "communities_R".
    restrict_to : (str, list of labels), optional
        A column of `obs`, and those of its clusters to divide, as by `subcluster`. Cluster "3"
        becomes "3,0", "3,1" and so on, and the other cells keep their labels.
    neighbors_key, obsp : str, optional
        Another graph: the `key_added` of ``scanpy.pp.neighbors``, or a key of ``adata.obsp``.
    adjacency : sparse matrix, optional
        Or the graph itself.
    use_weights : bool, default True
    copy : bool, default False
        Return a copy with the clusters, and leave `adata` alone.
    seed, threads, progress
        As in `spectral_clustering`.
    random_state : int, RandomState or None, default 0
        scanpy's name for `seed`.
    flavor, n_iterations, directed
        Ignored, so that a call of ``scanpy.tl.leiden`` needs no other change than its name.

    Returns
    -------
    AnnData or None
        The copy, if one was asked for.

    Examples
    --------
    >>> import scanpy as sc
    >>> adata = sc.datasets.pbmc68k_reduced()
    >>> communities(adata, 3)
    >>> communities(adata, 2, restrict_to=("communities", ["1"]))
    >>> adata.obs["communities_R"].cat.categories.tolist()
    ['0', '1,0', '1,1', '2']
    """
    if not is_anndata(adata):
        raise TypeError(
            f"adata must be an AnnData, got {type(adata).__name__}; for a graph or a matrix, "
            "call find_communities"
        )
    if isinstance(k, Real) and not isinstance(k, Integral):
        raise TypeError(f"the second argument is k, the number of clusters; pass resolution={k}")
    copy, use_weights = check_flag("copy", copy), check_flag("use_weights", use_weights)
    seed = _one_seed(seed, check_random_state(random_state))
    restriction = None if restrict_to is None else Restriction.of(adata.obs, restrict_to)
    key = f"{key_added}_R" if restriction and key_added == _USUAL_KEY else key_added
    check_room(adata, key, copy)
    network = _network(adata, neighbors_key, obsp, adjacency, use_weights)

    known = None if features is None else as_features(with_cells(network, adata), features)

    options = {"resolution": resolution, "seed": seed, "threads": threads, "progress": progress}
    if restriction is None:
        labels, notes = _clustered(network, k, features=known, **options)
    else:
        labels, notes = restriction.divided(network, k, features=known, **options), {}
    settings = {
        "k": k,
        "resolution": resolution,
        "random_state": seed,
        "use_weights": use_weights,
        "neighbors_key": neighbors_key,
        "obsp": obsp,
        "restrict_to": restriction and {"key": restriction.key, "categories": restriction.chosen},
    }
    # Older versions of anndata cannot write None.
    params = {name: value for name, value in settings.items() if value is not None}
    adata = adata.copy() if copy else adata
    store(adata, key, labels, {"params": params, **notes})
    return adata if copy else None


def _one_seed(seed: int | None, random_state: int | None) -> int:
    if seed != random_state and 0 not in (seed, random_state):
        raise ValueError("seed and random_state are one setting; give only one")
    return check_seed(random_state if seed == 0 else seed)


def _network(
    adata: Any, neighbors_key: str | None, obsp: str | None, adjacency: Any, use_weights: bool
) -> Network:
    if sum(choice is not None for choice in (neighbors_key, obsp, adjacency)) > 1:
        raise ValueError("neighbors_key, obsp and adjacency each choose the graph; give only one")
    if adjacency is None:
        matrix = connectivities(adata, neighbors_key, obsp)
    else:
        matrix = matrix_of_cells(adata, adjacency, "adjacency")
    return as_network(matrix, "auto" if use_weights else None, signed=True)


def _clustered(
    network: Network, k: int | None, **options: Any
) -> tuple[pd.Categorical, dict[str, str]]:
    found = find_communities(network, k, **options)
    names = [*map(str, range(found.k)), UNASSIGNED_CELLS][: len(found)]
    if found.unassigned.size:
        warn(
            f"{found.unassigned.size:,} of the {network.n:,} cells are cut off from the rest, and "
            f"are {UNASSIGNED_CELLS!r}; after taking a subset, run scanpy.pp.neighbors again"
        )
    is_chosen = k is None and options["resolution"] is None
    if is_chosen and found.k == 1:
        warn("the cells form one cluster, with no real border; to divide it, pass k or resolution")
    # Other notes would take a test of the clusters, and as long again.
    notes = {"notes": "; ".join(found.notes)} if is_chosen else {}
    return pd.Categorical.from_codes(found.labels, names), notes
