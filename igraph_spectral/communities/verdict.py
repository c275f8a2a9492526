"""Whether clusters are more than chance: one test for the summary, the report and `stability`."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..algorithms.labels import labels_of_groups
from ..embedding.bethe_hessian import count_informative
from ..embedding.matrices import mean_excess_degree
from ..graphs.labels import Clusters, Membership
from ..graphs.network import Network
from ..model.block_model import Readings
from ..model.foes import FoeSums
from ..partition import Partition
from ..runtime.arrays import Mask
from ..runtime.run import Run, start_run
from .features.evidence import evidence_of, model_of
from .layers import weighed
from .search.blocks import MOST_VECTORS, solid_clusters, split
from .search.candidates import Candidate
from .search.greedy import Greedy
from .search.samples import cluster_samples
from .search.seams import seamless_groups
from .search.search import Search


class Verdict(NamedTuple):
    """What the data say of k clusters.

    Attributes
    ----------
    groups : int
        How many groups of them can be told apart.
    is_real : ndarray
        For each cluster, whether it can be told from every other.
    ground : str
        The test that decided: "search", "separate", "saving", "solid", "spectrum", "seams" or,
        where the edges alone leave doubt, "features".
    """

    groups: int
    is_real: Mask
    ground: str

    @property
    def sentence(self) -> str:
        """The verdict in words, without a full stop."""
        k = self.is_real.size
        if k <= 1:
            looked = self.ground == "search"
            return (
                "The graph shows no communities beyond chance"
                if looked
                else "There is only one cluster"
            )
        if self.ground == "separate":
            return f"The graph falls into {k:,} separate parts"
        if self.ground == "search":
            return f"The graph has {k:,} communities, and they are more than chance"
        if self.groups == k:
            return f"These {k:,} communities are more than chance"
        if self.groups > 1:
            return f"Some of these {k:,} clusters may be chance"
        return f"These {k:,} clusters are no more than chance"

    @property
    def notes(self) -> list[str]:
        """What a summary must say: nothing, unless some clusters are in doubt."""
        return [self.sentence.lower()] * (self.groups < self.is_real.size)


def judge(
    network: Network, clusters: Clusters, threads: int | None, membership: Membership | None = None
) -> Verdict:
    """Test the clusters as the search tests its own. If `membership` is its answer, they passed."""
    k, is_assigned = clusters.k, clusters.labels < clusters.k
    everyone, was_searched = np.ones(k, bool), _is_answer_without_k(membership, network)
    if k <= 1:
        return Verdict(k, everyone, "search" if was_searched else "saving")
    with start_run(0, threads) as run:
        given = Clusters(clusters.labels[is_assigned], k, k)
        readings = Readings.of(weighed(network), np.flatnonzero(is_assigned))
        found = Candidate("", given, readings.best_for(given))
        if not found.tree.dendrogram.rates.size:
            return Verdict(k, everyone, "separate")
        if was_searched:
            return Verdict(k, everyone, "search")
        verdict = _tested(found, readings, run)
        is_open = verdict.groups < k and verdict.ground != "seams"
        if not (is_open and (evidence := evidence_of(membership, clusters))):
            return verdict
        both = Candidate("", given, model_of(network, clusters, evidence.untempered))
        return max(verdict, _by_saving(both, both.pruned(), "features"), key=lambda v: v.groups)


def _tested(found: Candidate, readings: Readings, run: Run) -> Verdict:
    k, labels, greedy = found.k, found.clusters.labels, Greedy(found.model, run)
    damped = found.under(readings.damped(found.model))
    samples = partial(cluster_samples, damped.model, found.fit.edges.resolution, greedy)
    tops = seamless_groups(damped, samples, run)
    has_seams = np.unique(tops).size < k and Search(readings, run).may_have_clouds
    kept = (found.with_labels(tops[labels]) if has_seams else found).pruned()
    if has_seams:
        return _by_groups(found, kept, "seams")
    verdict = _by_saving(found, kept, "saving")
    if verdict.groups < k:
        if solid_clusters(found, split(found, greedy), greedy) is found:
            return Verdict(k, np.ones(k, bool), "solid")
        if found.is_faint and (count := _count_by_spectrum(found, readings.bare, run)) > kept.k:
            return Verdict(count, np.full(k, count == k), "spectrum")
    return verdict


def _by_saving(found: Candidate, kept: Candidate, ground: str) -> Verdict:
    return _by_groups(found, found if found.saving > max(kept.saving, 0) else kept, ground)


def _by_groups(found: Candidate, kept: Candidate, ground: str) -> Verdict:
    groups = labels_of_groups(kept.clusters.labels, found.clusters.labels, found.k)
    return Verdict(kept.k, np.bincount(groups)[groups] == 1, ground)


def _count_by_spectrum(found: Candidate, pattern: Network, run: Run) -> int:
    """Count the Bethe Hessian's groups, if these clusters have the contrast that it takes to show.

    That is the limit of detection (Decelle et al. 2011).
    """
    edges = found.fit.edges
    of_foes = (sums.rate_between - 1 for sums in found.fit.others if isinstance(sums, FoeSums))
    contrast = max([1 - edges.rate_between, *of_foes])
    if contrast * mean_excess_degree(pattern.strength) ** 0.5 <= 1:
        return 1
    return count_informative(pattern, min(found.k, MOST_VECTORS), run)


def _is_answer_without_k(membership: Membership | None, network: Network) -> bool:
    """Tell whether it came from an unconstrained search on these very edges."""
    if not (isinstance(membership, Partition) and membership.was_tested):
        return False
    ours, theirs = network.signed, membership.network.signed
    is_same = np.array_equal(ours.indices, theirs.indices) and np.array_equal(
        ours.data, theirs.data
    )
    return is_same and network.names == membership.network.names
