"""The scikit-learn interface."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import (
    assert_all_finite,
    check_is_fitted,
    validate_data,
)

from .algorithms.components import find_components
from .algorithms.voting import vote
from .clustering.spectral import spectral_clustering
from .communities.finding import find_communities
from .communities.steering.extending import extend
from .embedding.regularization import Tau
from .graphs.distances import looks_like_distances
from .graphs.inputs import are_layers, is_graph
from .graphs.labels import number_labels
from .graphs.matrices import checked_rows
from .graphs.neighbours import PointCloud
from .graphs.network import Network, as_network, undirected_network
from .graphs.points import epsilon_edges, knn_edges, resolve_epsilon
from .partition import Partition
from .refinement.refine import refine
from .runtime.arguments import check_choice, check_integer, check_random_state
from .runtime.arrays import Floats, Offsets
from .runtime.devices import check_device
from .runtime.run import start_run

_AFFINITIES = ("nearest_neighbors", "epsilon", "precomputed")
_USUAL_SPECTRAL_OPTIONS = {
    "method": "regularized",
    "tau": "auto",
    "scaling": None,
    "assign": "kmeans",
}


class SpectralCommunities(ClusterMixin, BaseEstimator):
    """Regularized spectral clustering of points, an affinity matrix or an igraph graph.

    Parameters
    ----------
    n_clusters : int or None, default 8
        None chooses it, by `find_communities`. If you also set `method`, `tau`, `scaling` or
        `assign`, that many clusters are then found spectrally.
    affinity : {"nearest_neighbors", "epsilon", "precomputed"}, default "nearest_neighbors"
        How the rows of X become a graph. A graph or an AnnData is always taken as it is, and a
        precomputed matrix must hold similarities, not distances. Where repeated points break
        the neighbour graph apart, each distinct point is clustered once. A graph may be signed, or
        a dict or list of layers.
    n_neighbors, epsilon, metric, kernel
        As in `knn_graph` and `epsilon_graph`.
    method, tau, scaling, assign, threads, device
        As in `spectral_clustering`.
    refine : str or None, default None
        An objective of `refine` to polish the clusters by, keeping their number.
    random_state : int, RandomState or None, default 0

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Unassigned points are −1, as in DBSCAN.
    partition_ : Partition

    Examples
    --------
    >>> points = [[0], [1], [2], [10], [11], [12], [99]]
    >>> SpectralCommunities(2, affinity="epsilon", epsilon=3).fit_predict(points).tolist()
    [0, 0, 0, 1, 1, 1, -1]
    >>> from sklearn.datasets import make_blobs
    >>> SpectralCommunities(None).fit(make_blobs(400, 5, centers=4, random_state=0)[0]).partition_.k
    4
    """

    def __init__(
        self,
        n_clusters: int | None = 8,
        *,
        affinity: str = "nearest_neighbors",
        n_neighbors: int = 10,
        epsilon: float | None = None,
        metric: str = "euclidean",
        kernel: str | None = None,
        method: str = "regularized",
        tau: Tau = "auto",
        scaling: str | None = None,
        assign: str = "kmeans",
        refine: str | None = None,
        random_state: int | np.random.RandomState | None = 0,
        threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        self.n_clusters = n_clusters
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.epsilon = epsilon
        self.metric = metric
        self.kernel = kernel
        self.method = method
        self.tau = tau
        self.scaling = scaling
        self.assign = assign
        self.refine = refine
        self.random_state = random_state
        self.threads = threads
        self.device = device

    def fit(self, X: Any, y: Any = None) -> "SpectralCommunities":
        """Cluster X. `y` is ignored. An earlier fit is forgotten, even if this one fails."""
        for name in ("labels_", "partition_", "n_features_in_", "feature_names_in_", "_points"):
            self.__dict__.pop(name, None)
        k = None if self.n_clusters is None else check_integer("n_clusters", self.n_clusters, 1)
        check_device(self.device)
        seed = check_random_state(self.random_state)
        network, points = self._network(X)
        joins_nearest = self.affinity == "nearest_neighbors"
        distinct = _distinct_points(network, points, k or 1) if joins_nearest else None
        if distinct is None:
            partition = self._cluster(network, k, seed)
        else:
            found = self._cluster(self._join(distinct[0]), k, seed)
            labels = number_labels(found).marked[distinct[1]]
            partition = Partition(network, labels, method=found.method, notes=found.notes)
        self.partition_, self.labels_ = partition, number_labels(partition).marked.astype(np.int64)
        self._points = points
        return self

    def predict(self, X: Any) -> Offsets:
        """Label new points by a vote of the fitted points that they would be joined to.

        Each row is labelled on its own, and the fit does not change.

        Parameters
        ----------
        X : array, sparse matrix or igraph.Graph
            New points, whose `n_neighbors` nearest fitted points vote in inverse proportion to
            their distance. With "precomputed", each new point's affinity to each fitted one. After
            a fit to a graph, also the grown graph, which is matched by name, as in `extend`.

        Returns
        -------
        ndarray of shape (n,)
            −1 where no fitted point with a cluster has a vote, as beyond `epsilon`.

        Examples
        --------
        >>> model = SpectralCommunities(2, affinity="epsilon", epsilon=3)
        >>> model.fit([[0], [1], [2], [10], [11], [12]]).predict([[3], [9], [50]]).tolist()
        [0, 1, -1]
        """
        check_is_fitted(self)
        if is_graph(X) or are_layers(X):
            return extend(X, self.partition_, threads=self.threads).fillna(-1).to_numpy(np.int64)
        X = checked_rows(X, "X") if sp.issparse(X) else X
        rows = validate_data(self, X, accept_sparse=True, reset=False)
        if self._points is not None:
            return vote(self._votes_of_neighbours(rows), self.labels_).astype(np.int64)
        if rows.shape[1] != self.labels_.size:
            raise ValueError(
                f"the fit was to a graph of {self.labels_.size} vertices, so X must be a graph or "
                f"have a column of affinities for each of them; got shape {rows.shape}"
            )
        _refuse_signs(rows, "predict", "give find_communities the grown graph, and fixed= labels")
        return vote(sp.csr_array(rows), self.labels_).astype(np.int64)

    def _votes_of_neighbours(self, points: Any) -> sp.csr_array:
        with start_run(threads=self.threads) as run:
            cloud = PointCloud(self._points, self.metric, run)
            count = min(self.n_neighbors, cloud.n)
            found, distances = cloud.nearest_to(points, count)
        # A point that coincides with a fitted one has all of its votes from there.
        nearest = distances[:, :1]
        votes = np.divide(nearest, distances, out=np.ones(distances.shape), where=distances > 0)
        votes[distances >= self._reach] = 0
        indptr = np.arange(0, votes.size + 1, count)
        return sp.csr_array((votes.ravel(), found.ravel(), indptr), shape=(len(votes), cloud.n))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")  # A fit that fails may have set `n_features_in_`.

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.affinity == "precomputed"
        return tags

    def _cluster(self, network: Network, k: int | None, seed: int | None) -> Partition:
        run: dict[str, Any] = {"seed": seed, "threads": self.threads, "device": self.device}
        spectral = {name: getattr(self, name) for name in _USUAL_SPECTRAL_OPTIONS}
        if k is None and spectral == _USUAL_SPECTRAL_OPTIONS:
            partition = find_communities(network, **run)
        else:
            partition = spectral_clustering(network, k, **spectral, **run)
        if self.refine is None:
            return partition
        return refine(network, partition, objective=self.refine, seed=seed, threads=self.threads)

    def _network(self, X: Any) -> tuple[Network, Any]:
        """Return the graph of X, and its points if it has any."""
        check_choice("affinity", self.affinity, _AFFINITIES)
        if is_graph(X) or are_layers(X):
            return as_network(X, signed=True), None
        X = checked_rows(X, "X") if sp.issparse(X) else X
        # Our own checks name the row or edge that is not finite.
        rows = validate_data(
            self, X, accept_sparse=True, ensure_all_finite=False, ensure_min_samples=2
        )
        if self.affinity == "precomputed":
            return _affinity_network(rows), None
        return self._join(rows), rows

    def _join(self, points: Any) -> Network:
        with start_run(threads=self.threads) as run:
            cloud = PointCloud(points, self.metric, run)
            if self.affinity == "epsilon":
                self._reach = resolve_epsilon(cloud, self.epsilon)
                edges = epsilon_edges(cloud, self._reach, self.kernel)
            else:
                self._reach = np.inf
                count = min(check_integer("n_neighbors", self.n_neighbors, 1), cloud.n - 1)
                edges = knn_edges(cloud, count, False, self.kernel)
        return undirected_network(cloud.n, edges)


def _refuse_signs(affinities: Any, method: str, instead: str) -> None:
    """The first words are those that scikit-learn expects of its estimators."""
    if (sp.csr_array(affinities).data < 0).any():
        raise ValueError(
            f"Negative values in data passed to SpectralCommunities.{method} have no meaning as "
            f"precomputed affinities; {instead}"
        )


def _affinity_network(affinities: Any) -> Network:
    if affinities.shape[0] != affinities.shape[1]:
        assert_all_finite(affinities, input_name="X")
        raise ValueError(
            f"affinity='precomputed' needs a square matrix, but X has shape {affinities.shape}; "
            "for one row per point, use affinity='nearest_neighbors'"
        )
    affinities = sp.csr_array(affinities)
    _refuse_signs(affinities, "fit", "to take them as foes, pass to_graph(X)")
    network = as_network(affinities)
    if looks_like_distances(network):
        raise ValueError(
            "X looks like distances, but affinity='precomputed' needs similarities, which are "
            "large for points that belong together; pass np.exp(-(X / scale) ** 2), with scale the "
            "distance to a near neighbour. If X does hold similarities, pass it as an igraph.Graph"
        )
    return network


def _distinct_points(network: Network, points: Any, k: int) -> tuple[Floats, Offsets] | None:
    """Return the distinct points and each point's copy, if copies may have shattered the graph.

    The neighbours of a point that is repeated often enough are all its own copies.
    """
    if not isinstance(points, np.ndarray) or find_components(network.symmetric).sizes.size <= k:
        return None
    distinct, copies = np.unique(points, axis=0, return_inverse=True)
    return (distinct, copies.ravel()) if k < len(distinct) < len(points) else None
