"""What the methods of one comparison share: the exported graph, the settings and the truth."""

from dataclasses import dataclass, field, replace

from ..clustering.spectral import spectral_clustering
from ..embedding.count import estimate_k
from ..graphs.labels import Membership
from ..graphs.network import GraphLike, Network, as_network
from ..graphs.weights import Weights
from ..partition import Partition
from ..runtime.arguments import check_number
from ..runtime.run import thread_count
from .agreement import Truth, as_truth
from .timing import Timed, time_once, time_warm


@dataclass(frozen=True)
class Problem:
    """A checked task. Make one with `make_problem`, and give it a k with `with_k`.

    `setup_seconds` is the time of the export and of any estimate of k. This library's methods
    are charged for it, since the baselines start from the igraph graph and find their own k.
    """

    network: Network
    resolution: float
    threads: int
    truth: Truth | None
    setup_seconds: float
    k: int | None = None
    _last_start: dict[int, Timed[Partition]] = field(default_factory=dict, init=False)

    def with_k(self, k: int | None, seed: int) -> "Problem":
        """Return this problem for `k` clusters, or for an estimated number if `k` is None."""
        if k is not None:
            return replace(self, k=self.network.check_k(k))
        estimate = time_warm(
            lambda: estimate_k(self.network, seed=seed, threads=self.threads, progress=False)
        )
        return replace(self, k=estimate.result, setup_seconds=self.setup_seconds + estimate.seconds)

    def spectral(self, seed: int, method: str) -> Timed[Partition]:
        """Cluster by the named spectral method."""
        return time_warm(
            lambda: spectral_clustering(
                self.network, self.k, method=method, seed=seed, threads=self.threads, progress=False
            )
        ).plus(self.setup_seconds)

    def spectral_start(self, seed: int) -> Timed[Partition]:
        """Return the default spectral partition, which the refinements of one seed share."""
        if seed not in self._last_start:
            self._last_start.clear()
            self._last_start[seed] = self.spectral(seed, "regularized")
        return self._last_start[seed]


def make_problem(
    graph: GraphLike,
    weights: Weights,
    truth: Membership | None,
    resolution: float,
    threads: int | None,
) -> Problem:
    """Check the arguments and export the graph."""
    resolution, threads = check_number("resolution", resolution), thread_count(threads)
    network, seconds, _ = time_once(lambda: _export(graph, weights))
    known = None if truth is None else as_truth(network, truth)
    return Problem(network, resolution, threads, known, seconds)


def _export(graph: GraphLike, weights: Weights) -> Network:
    network = as_network(graph, weights)
    network.require_edges()
    _ = network.strength  # Built on first use, and no single run should pay for that.
    return network
