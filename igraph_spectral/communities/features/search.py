"""Propose by the features and by the edges, then judge and polish by the model of both."""

from typing import NamedTuple

import numpy as np

from ...graphs.labels import Clusters
from ...graphs.network import Network
from ...model.beliefs import MOST_ROUNDS, likeliest_labels
from ...model.block_model import Readings
from ...model.features import FeatureTerm
from ...model.profiles import Profiles
from ...model.trust import (
    Evidence,
    Pairs,
    affordable_temper,
    doubted,
    fit_redundancy,
    independence,
    shared_directions,
)
from ...runtime.arrays import Mask, Reals
from ...runtime.run import Run
from ..fragments import Answer, answer_with_k, answer_without_k
from ..search.candidates import Candidate
from ..search.greedy import Greedy
from ..search.polish import with_shrunken_restored
from .proposals import by_profiles, completed, crossing_steps, inside_parts, smoothed

# With less independence, neighbours share over half of what the clusters leave unexplained. The
# graph may then have been drawn from the features, and only its own search tells clouds from tiles.
_ECHO = 1 / 3
_BRIEF = 2  # Rounds of beliefs before proposals are judged: in the second, neighbours pass on news.
_SMOOTHED = "smoothed features"


class Informed(NamedTuple):
    """A partition, and the evidence that its model holds."""

    found: Candidate
    evidence: Evidence


class FeatureSearch:
    """The search on a graph and the profiles of its vertices.

    Where the features add nothing, it returns the `Answer` of the edges alone.
    """

    def __init__(self, network: Network, profiles: Profiles, run: Run) -> None:
        self._run, self._network, readings = run, network, Readings.of(network)
        rough = Greedy(readings.as_given, run).rough_clusters()
        self._edges = readings.best_for(rough)
        self._redundancy = fit_redundancy(self._edges.edges, rough)
        self._pairs = Pairs.of(self._edges.counts, run)
        self._profiles, self._agreement = shared_directions(profiles, self._pairs, run)
        self.shared = int(np.count_nonzero(self._agreement))

    def exactly(self, k: int) -> Informed | Answer:
        """Return the best partition into k clusters."""
        joint, is_echo = None, False
        # Smoothing so many shared axes finds the graph's own clusters, as eigenvectors would.
        if self.shared >= max(k - 1, 1):
            joint, is_echo = self._by_features(k, k - 1, is_told=True)
            if not is_echo and self._paid_for(joint) is joint:
                # News must cross a cluster, unless smoothing has already carried it.
                steps = crossing_steps(self._edges.counts, k) * (joint.found.name != _SMOOTHED)
                return self._polished(joint, max(steps, _BRIEF))
        alone = answer_with_k(self._network, k, self._run)
        if self.shared and joint is None:
            if alone.search.blocks.k == k and not alone.search.may_have_clouds:
                return self._only_placed(alone)
            joint, is_echo = self._by_features(k, k - 1, is_told=True)
        if alone.search.count_blocks() < k and not (joint and alone.search.are_blocks_tiles):
            return self._polished(self._filled(alone, k, joint))
        if joint is None:
            return alone
        own = self._by_edges(alone, joint.evidence)
        is_better = joint.found.saving > own.found.saving and not (
            is_echo and alone.search.are_blocks_tiles
        )
        return self._polished(joint if is_better else own)

    def any_k(self) -> Informed | Answer:
        """Return the best partition. Only features that the edges bear out can make clusters."""
        alone = answer_without_k(self._network, self._run)
        if not self.shared:
            return alone
        # k clusters differ along k − 1 axes, which stand out from the rest.
        k = 1 + int(np.count_nonzero(self._agreement >= self._agreement.mean()))
        if alone.found.k >= k and not alone.search.may_have_clouds:
            return self._only_placed(alone)
        joint, is_echo = self._by_features(k, k - 1)
        own = self._by_edges(alone, joint.evidence)
        if is_echo and alone.search.are_blocks_tiles:
            return self._polished(own)
        best = self._paid_for(joint)
        while alone.found.k <= k < self._network.n / 2:  # The edges propose nothing finer.
            finer = self._paid_for(self._by_features(2 * k, k)[0])
            if self._rank(finer) <= self._rank(best):
                break
            best, k = finer, 2 * k
        return self._polished(max(own, best, key=self._rank))

    def evidence_for(self, clusters: Clusters) -> Evidence:
        """Fit the tempers to clusters that another method made, by all the features."""
        return self._evidence(self._trusted_term(clusters))

    def _by_features(self, k: int, trusted: int, *, is_told: bool = False) -> tuple[Informed, bool]:
        """Cluster the profiles as they are and smoothed, and tell if they only echo the edges."""
        raw = by_profiles(self._profiles.points, k, self._run)
        smooth = by_profiles(self._smoothed(k), k, self._run)
        term = FeatureTerm.of(doubted(self._profiles, ~self._leading(trusted)), self._run)
        temper = independence(term, smooth, self._pairs)
        term = term._replace(
            temper=temper if is_told else min(temper, affordable_temper(term, raw))
        )
        # Clusters that restate a category explain it perfectly, and beliefs never leave them.
        rivals = {} if self._profiles.is_discrete else {"features": raw}
        return self._best(term, {_SMOOTHED: smooth} | rivals), temper < _ECHO

    def _by_edges(self, alone: Answer, evidence: Evidence) -> Informed:
        return self._best(evidence.term, {"edges": self._completed(alone)})

    def _only_placed(self, alone: Answer) -> Informed:
        """Distinct blocks leave the features nothing to propose, and only vertices to place."""
        clusters = self._completed(alone)
        term = FeatureTerm.of(doubted(self._profiles, ~self._leading(clusters.k - 1)), self._run)
        evidence = self._evidence(term._replace(temper=independence(term, clusters, self._pairs)))
        found = Candidate("edges", clusters, evidence.added_to(self._edges))
        return self._polished(Informed(found, evidence))

    def _completed(self, alone: Answer) -> Clusters:
        """Take the edges' own answer, and place its fragments by their features."""
        clusters = Clusters.from_labels(alone.labels)
        is_whole = clusters.size == clusters.k
        return clusters if is_whole else completed(alone.labels, self._smoothed(clusters.k))

    def _filled(self, alone: Answer, k: int, joint: Informed | None) -> Informed:
        """The edges show fewer than k clusters, so trust all the features to divide those."""
        labels, search = np.zeros(self._network.n, np.int32), alone.search
        if search.blocks.k > 1:
            labels[alone.vertices] = search.any_k().clusters.labels
        parts = Clusters.from_labels(labels if labels.max() < k else 0 * labels)
        filled = inside_parts(self._profiles.points, parts, k, self._run)
        pays = joint is not None and self._untempered(joint).saving > 0
        rivals = {joint.found.name: joint.found.clusters} if joint and pays else {}
        return self._best(self._trusted_term(filled), rivals | {"divided by features": filled})

    def _trusted_term(self, clusters: Clusters) -> FeatureTerm:
        term = FeatureTerm.of(self._profiles, self._run)
        return term._replace(temper=independence(term, clusters, self._pairs))

    def _evidence(self, term: FeatureTerm) -> Evidence:
        return Evidence(term, self._redundancy, self._edges.power)

    def _leading(self, count: int) -> Mask:
        """Mark up to so many axes, those on which neighbours agree most."""
        return np.argsort(np.argsort(-self._agreement)) < min(count, self.shared)

    def _smoothed(self, k: int) -> Reals:
        points = np.ascontiguousarray(self._profiles.points[:, self._leading(2 * k)])
        return smoothed(points, self._edges.counts, k, self._run)

    def _best(self, term: FeatureTerm, proposals: dict[str, Clusters]) -> Informed:
        """Judge the proposals once both terms have had a say in each."""
        evidence = self._evidence(term)
        model = evidence.added_to(self._edges)
        starts = (Informed(Candidate(*each, model), evidence) for each in proposals.items())
        rivals = [self._polished(start, _BRIEF) for start in starts]
        return max(rivals, key=lambda each: each.found.saving)

    def _untempered(self, informed: Informed) -> Candidate:
        return informed.found.under(informed.evidence.untempered.added_to(self._edges))

    def _paid_for(self, informed: Informed) -> Informed:
        """Merge the clusters that are no more than chance."""
        found = self._untempered(informed)
        if (pruned := found.pruned()).saving <= found.saving:
            return informed
        return informed._replace(found=informed.found.with_labels(pruned.clusters.labels))

    def _rank(self, informed: Informed) -> tuple[float, float]:
        """Order by merit. Tempered edges may leave none to any, and then count in full."""
        return max(informed.found.merit, 0), self._untempered(informed).merit

    def _polished(self, informed: Informed, rounds: int = MOST_ROUNDS) -> Informed:
        """Place the vertices by belief propagation, and keep every cluster."""
        (found, evidence), start = informed, informed.found.clusters
        model = evidence.added_to(self._edges, by_vertex=True)
        labels = likeliest_labels(model, start, self._run, rounds)
        result = found.with_labels(with_shrunken_restored(start, labels))
        result.unpolished = start.labels
        return Informed(result, evidence._replace(rounds=rounds))
