"""The result type."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import igraph as ig
import numpy as np

from .graphs.capsule import endpoints
from .graphs.igraph_graphs import vertex_identities
from .graphs.labels import UNASSIGNED, Clusters
from .graphs.loops import count_loops
from .graphs.network import Network
from .quality.signed import network_frustration, network_modularity
from .runtime.arguments import spelled
from .runtime.arrays import Indices, Labels, Offsets

if TYPE_CHECKING:
    import pandas as pd

    from .graphs.features import Features
    from .model.trust import Evidence

_SIZES_SHOWN = 10


class Partition(ig.VertexClustering):
    """A clustering of a graph's vertices: an ``igraph.VertexClustering`` that knows its origin.

    Clusters 0..k−1 are non-empty and ordered by falling size. Isolated vertices and fragments,
    if any, form one extra last cluster, which ``len()`` counts and ``k`` does not.

    Attributes
    ----------
    k : int
        The number of clusters.
    labels : ndarray of shape (n,)
        The membership as an array.
    unassigned : ndarray
        The vertices of the extra cluster.
    modularity : float
        With the weights and resolution of the fit.
    method : str
        What made the partition.
    embedding : Embedding or None
        The vectors that were clustered.
    layers : DataFrame or None
        What each layer contributes, if the graph came in layers.
    contributions : DataFrame or None
        What the edges and the features each contribute, if features were given.
    history : list of float
        After refinement, the objective at the start and after each pass.
    notes : list of str
        What the defaults chose, such as k. The summary prints them.

    Examples
    --------
    >>> from igraph_spectral import spectral_clustering
    >>> partition = spectral_clustering(ig.Graph.Full(4) * 2 + 1, 2)
    >>> partition.sizes(), partition.k, partition.unassigned.tolist()
    ([4, 4, 1], 2, [8])
    """

    def __init__(
        self,
        network: Network,
        labels: Labels,
        *,
        method: str,
        resolution: float = 1.0,
        embedding: Any = None,
        history: Sequence[float] = (),
        notes: Sequence[str] | Callable[[], list[str]] = (),
        weighs_layers: bool | None = None,
    ) -> None:
        # The base constructor is skipped: it would need the graph and a list of labels at once,
        # and the properties below supply both on first use.
        self._network = network
        self._clusters = _order_by_size(labels)
        self._len = self._clusters.size
        self._modularity: float | None = None
        self._modularity_dirty = True
        self.k = self._clusters.k
        self.method = method
        self.resolution = resolution
        self._embedding = embedding
        self.history = list(history)
        self._notes = notes
        # A network is weighed by the method that needs it. Whoever shares one among methods says.
        is_weighed = network.weighing is not None
        self.weighs_layers = is_weighed if weighs_layers is None else weighs_layers

    # igraph's own would call our constructor with its arguments.
    FromAttribute = ig.VertexClustering.FromAttribute

    weighs_layers = False  # If not, it took their plain sum. Pickles of 0.2.0 do not say.

    # What `find_communities` leaves for the functions that explain its result.
    was_tested = False  # Its clusters passed the tests of a search without k.
    unpolished: Indices | None = (
        None  # The labels from which belief propagation placed each vertex.
    )
    features: "Features | None" = None  # As given.
    used_features: "Features | None" = None  # The same, unless the method left them out.
    evidence: "Evidence | None" = None  # What they added to the model.

    @cached_property
    def embedding(self) -> Any:
        """The vectors that were clustered. Given as a function, they are solved on first use."""
        return self._embedding() if callable(self._embedding) else self._embedding

    @cached_property
    def notes(self) -> list[str]:
        """What the defaults chose. Given as a function, they too are worked out on first use."""
        return self._notes() if callable(self._notes) else list(self._notes)

    @cached_property
    def layers(self) -> "pd.DataFrame | None":
        """A row per layer: its `edges`, their `share_inside`, and their `weight` in the answer.

        With signs, `share_inside` is of the positive weight, and `foes_inside` of the negative.
        """
        from .communities.layers import layer_table

        return layer_table(self._network, self._clusters, is_weighed=self.weighs_layers)

    @cached_property
    def contributions(self) -> "pd.DataFrame | None":
        """The `nats` that the clusters explain of the edges and the features, and their `share`."""
        from .communities.features.evidence import contribution_table

        return contribution_table(self)

    @property
    def embedding_source(self) -> Any:
        """What gives another partition this one's `embedding`, without solving it."""
        return vars(self).get("embedding") or vars(self).get("_embedding")

    @property
    def network(self) -> Network:
        """The snapshot of the graph that was clustered, for this package's own use."""
        return self._network

    @property
    def clusters(self) -> Clusters:
        """The labels as kernels read them, for this package's own use."""
        return self._clusters

    @property
    def _graph(self) -> ig.Graph:
        return self._network.graph

    @cached_property
    def _membership(self) -> list[int]:
        return self._clusters.labels.tolist()

    @cached_property
    def labels(self) -> Labels:
        """The cluster of each vertex; unassigned vertices have label k."""
        return self._clusters.labels.astype(np.int64)

    @property
    def unassigned(self) -> Offsets:
        """The isolated vertices and fragments, which belong to no community."""
        return np.flatnonzero(self._clusters.labels == self.k)

    def recalculate_modularity(self) -> float:
        """Compute the modularity with the edges, weights and resolution of the fit."""
        modularity = network_modularity(self._network, self._clusters, self.resolution)
        self._modularity, self._modularity_dirty = modularity, False
        return modularity

    def subgraph(self, idx: int) -> ig.Graph:
        """Return the subgraph of one cluster."""
        self._require_unedited_vertices()
        return super().subgraph(idx)

    def subgraphs(self) -> list[ig.Graph]:
        """Return the subgraph of each cluster."""
        self._require_unedited_vertices()
        return super().subgraphs()

    def giant(self) -> ig.Graph:
        """Return the subgraph of the largest cluster, which is never the unassigned vertices."""
        return self.subgraph(0)

    def cluster_graph(self, *arguments: Any, **options: Any) -> ig.Graph:
        """Return the graph with each cluster contracted into one vertex, as igraph does."""
        self._require_unedited_vertices()
        return super().cluster_graph(*arguments, **options)

    def crossing(self) -> list[bool]:
        """Tell for each edge whether it runs between clusters."""
        self._require_unedited_vertices()
        return super().crossing()

    def _require_unedited_vertices(self) -> None:
        """Deleting a vertex renumbers the others, so the labels would go to the wrong ones."""
        if not _has_same_vertices(self._network.graph, self._network):
            raise ValueError(
                "the graph was edited after it was clustered, so its vertices may have other "
                "indices now; cluster it again, or take the fit's own names from to_frame()"
            )

    def to_frame(self) -> "pd.DataFrame":
        """Return one row per vertex: `name` and `original_index` if present, and `cluster`.

        The index is the vertex index at the fit, or an AnnData's `obs_names`. `cluster` is missing
        (NA) for unassigned vertices.
        """
        import pandas as pd

        columns: dict[str, Any] = dict(self._network.identities)
        labels = self._clusters.labels.astype(np.int64)
        columns["cluster"] = pd.arrays.IntegerArray(labels, labels == self.k)
        return pd.DataFrame(columns, index=self._network.table_index())

    def to_dict(self) -> dict[Any, int | None]:
        """Map each vertex's name, or else its index, to its cluster; None if it is unassigned."""
        names = self._network.names or range(self._network.n)
        clusters = (label if label < self.k else None for label in self._membership)
        by_name = dict(zip(names, clusters, strict=True))
        if len(by_name) < len(names):
            repeated = Counter(names).most_common(1)[0][0]
            raise ValueError(f"several vertices are named {repeated!r}; use to_frame() instead")
        return by_name

    def __repr__(self) -> str:
        unassigned = f", {self.unassigned.size} unassigned" if self.k < len(self) else ""
        loops = " with loops" if count_loops(self._network) else ""
        layers, kind = self._network.layers, ""
        if layers is not None:
            kind = f" in {len(layers.names)} layer{'s' * (len(layers.names) != 1)}"
        if self._network.is_signed:
            frustration = network_frustration(self._network, self._clusters)
            loops += f"; signed, with frustration {frustration:.4f}"
        return (
            f"Partition of {self._network.n} vertices{kind} by {self.method}: "
            f"{sizes_in_words(self._clusters)}{unassigned}, modularity {self.modularity:.4f}{loops}"
        ) + "".join(f"; {note}" for note in self.notes)

    __str__ = __repr__

    def _repr_html_(self) -> str:
        from .report.overview import partition_html

        return partition_html(self)

    def summary(self, verbosity: int = 0, width: int | None = None) -> str:
        """Return one line, followed by igraph's list of members if `verbosity` is above 0."""
        members = super().summary(verbosity, width).splitlines()[1:] if verbosity > 0 else []
        return "\n".join([repr(self), *members])


def sizes_in_words(clusters: Clusters) -> str:
    """Count the clusters, and give the first sizes."""
    shown = ", ".join(map(str, clusters.sizes[:_SIZES_SHOWN]))
    more = ", ..." if clusters.k > _SIZES_SHOWN else ""
    return f"{clusters.k} cluster{'s' * (clusters.k != 1)} (sizes {shown}{more})"


def chosen_k_note(k: int) -> str:
    """Say that the caller gave no k and, if the answer is one cluster, why and what to try."""
    if k > 1:
        return "k was estimated (chosen from the data)"
    return (
        "k was estimated: one cluster, because the graph shows no community structure beyond "
        f"chance. Try its core or other weights or, to split it anyway, {spelled('k', 2)}"
    )


def _has_same_vertices(graph: ig.Graph, fitted: Network) -> bool:
    if graph.vcount() != fitted.n:
        return False
    if fitted.names is not None:
        return vertex_identities(graph).get("name") == fitted.names
    # Without names, only the edges can tell. New ones come last, and renumber nothing.
    weights, then = fitted.graph_weights, np.stack(fitted.edges[:2])
    count = then.shape[1] if weights is None else weights.size
    now = np.stack(endpoints(graph))[:, :count]
    return now.shape[1] == count and np.array_equal(
        now if weights is None else now[:, weights != 0], then
    )


def _order_by_size(labels: Labels) -> Clusters:
    """Renumber by falling size, then by first vertex, and put `UNASSIGNED` last."""
    shifted = np.asarray(labels, dtype=np.intp) - UNASSIGNED
    sizes = np.bincount(shifted, minlength=1)
    first_vertex = np.full(sizes.size, shifted.size)
    np.minimum.at(first_vertex, shifted, np.arange(shifted.size))
    k = int(np.count_nonzero(sizes[1:]))
    number: Indices = np.full(sizes.size, k, np.int32)
    number[1 + np.lexsort((first_vertex[1:], -sizes[1:]))[:k]] = np.arange(k)
    return Clusters(number[shifted], k + bool(sizes[0]), k, range(k))
