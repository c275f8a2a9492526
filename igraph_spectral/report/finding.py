"""The sentences that open a report: how many communities, and whether they are more than chance."""

from typing import NamedTuple

from ..communities.rewiring import beats_rewirings
from ..embedding.count import count_clusters
from ..embedding.matrices import mean_excess_degree
from ..graphs.conditioning import condition
from ..graphs.labels import Clusters
from ..graphs.network import Network
from ..quality.totals import cluster_totals
from ..runtime.run import Run
from .overview import as_percent

_MOST_COUNTED = 100  # Each group that the spectrum is asked for costs an eigenvector.


class Finding(NamedTuple):
    """A verdict, and the numbers behind it."""

    headline: str
    evidence: str


def state_finding(
    network: Network, clusters: Clusters, nats: float, *, k_was_chosen: bool, run: Run
) -> Finding:
    """Judge clusters whose description length is `nats`, by the tests of `find_communities`.

    That length is the strictest: it also charges for labels that nobody could get right. Small
    graphs get a second chance against their rewirings, and faint blocks a third by the spectrum.
    """
    k = clusters.k
    if k == 1 and k_was_chosen:
        return Finding(
            "The graph shows no communities beyond chance.",
            "No division was found that a random graph of the same degrees would not allow.",
        )
    if k == 1:
        return Finding(
            "There is only one cluster.", "So there is no division to test against chance."
        )
    totals = cluster_totals(network, clusters)
    if not totals.cuts[:k].any():
        return Finding(
            f"The graph falls into {k:,} separate parts.", "No edge joins one to another."
        )
    inside = totals.modularity(0)
    shares = (
        f"They hold {as_percent(inside)} of the {'weight' if is_weighted(network) else 'edges'}, "
        f"where the degrees alone would give {as_percent(inside - totals.modularity(1))}"
    )
    subject = (
        f"The graph has {k:,} communities, and they" if k_was_chosen else f"These {k:,} communities"
    )
    if nats < 0:
        saving = f"they shorten the graph's description by {-nats:,.{int(nats > -10)}f} nats"
        return Finding(f"{subject} are more than chance.", f"{shares}, and {saving}.")
    plain = condition(network).network
    if beats_rewirings(plain, clusters, run):
        lead = "that lead is clearly more than random graphs of the same degrees allow"
        return Finding(f"{subject} are more than chance.", f"{shares}, and {lead}.")
    is_detectable = _clear_the_threshold(plain, clusters)
    groups = count_clusters(plain, run, max_k=min(k, _MOST_COUNTED)) if is_detectable else 1
    if groups == k:
        reason = "The graph's spectrum shows as many groups, where a random graph's shows one"
        return Finding(f"{subject} are more than chance.", f"{shares}. {reason}.")
    if groups > 1:
        reason = f"The graph's spectrum confirms only {groups} groups"
        return Finding(f"Some of these {k:,} clusters may be chance.", f"{shares}. {reason}.")
    return Finding(
        f"These {k:,} clusters are no more than chance.",
        f"{shares}, but a random graph of the same degrees divides about as well, or better.",
    )


def is_weighted(network: Network) -> bool:
    """Tell whether any edge has a weight other than 1."""
    return bool((network.edges.weights != 1).any())


def _clear_the_threshold(network: Network, clusters: Clusters) -> bool:
    """Tell whether blocks of this contrast could be detected at all (Decelle et al. 2011)."""
    totals = cluster_totals(network, clusters)
    modularity = totals.modularity(1)
    expected_across = 1 - totals.modularity(0) + modularity
    branching = mean_excess_degree(network.symmetric.pattern().row_sums())
    return modularity * branching**0.5 > expected_across
