"""What an objective gives the engine: sums per cluster, with a gain and an update.

Each objective has a named tuple of arrays whose class has the methods of `ClusterSums`. Kernels
call those through the functions `gain`, `update` and `steps`, which numba resolves by the tuple's
type. So the engine is written once, and only the objectives in use are compiled. Passing the
methods as arguments would do that too, but numba could not cache the result.
"""

from typing import Any, NamedTuple, Protocol

from numba.extending import overload

from ..linalg.tally import Index, Tally
from ..runtime.compilation import Function

# Gains closer than this, per unit of a vertex's strength, are ties, so rounding decides nothing.
TIE = 1e-10


class Visit(NamedTuple):
    """A vertex, its cluster, and its edges to the clusters.

    The first four fields are the vertex's entries in its `Level`.
    """

    out_factor: float
    in_factor: float
    strength: float
    size: float
    source: Index  # its cluster
    loop: float  # its diagonal entry
    links: Tally  # its weight to each cluster, without the loop; see `Rules.reads_links`
    linked: int  # how many clusters `links` lists


class ClusterSums(Protocol):
    """The sums that one objective keeps."""

    def gain(self, visit: Visit, cluster: Index, weight: float, threshold: float) -> float:
        """Return what putting the vertex into `cluster` adds, up to a term the same for all.

        The vertex has this weight to the cluster. It counts as taken out of its source, though the
        sums still hold it: many threads ask at once, so nothing may be written.
        Where the gain is sure not to exceed `threshold`, that may be returned in its place.
        """

    def update(self, visit: Visit, cluster: Index, weight: float, sign: float) -> None:
        """Put the vertex into `cluster` (`sign` 1), or take it out (`sign` −1)."""

    def steps(self, visit: Visit) -> int:
        """Return the work of one `gain`, where reading an edge is 1."""


def _dispatched_by_type(function: Function) -> Function:
    """Let kernels call `function`, as the method of that name in its first argument's class."""
    options: Any = {"forceinline": True, "error_model": "numpy", "_nrt": False}

    @overload(function, jit_options=options, strict=False)
    def _choose(sums: Any, *_: Any) -> Any:
        return getattr(sums.instance_class, function.__name__, function)

    return function


@_dispatched_by_type
def gain(sums: ClusterSums, visit: Visit, cluster: Index, weight: float, threshold: float) -> float:
    """Call `ClusterSums.gain`."""
    return sums.gain(visit, cluster, weight, threshold)


@_dispatched_by_type
def update(sums: ClusterSums, visit: Visit, cluster: Index, weight: float, sign: float) -> None:
    """Call `ClusterSums.update`."""
    sums.update(visit, cluster, weight, sign)


@_dispatched_by_type
def fetch(sums: ClusterSums, cluster: Index) -> None:
    """Start fetching the cluster's sums into the cache, if their class has a method for that."""


@_dispatched_by_type
def steps(sums: ClusterSums, visit: Visit) -> int:
    """Call `ClusterSums.steps`."""
    return sums.steps(visit)
