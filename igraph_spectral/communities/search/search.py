"""One search, with k and without: find the blocks, choose the level, mend the seams, polish."""

from functools import cached_property

import numpy as np

from ...algorithms.labels import labels_of_groups
from ...embedding.bethe_hessian import count_informative
from ...embedding.count import DEFAULT_MAX_K
from ...linalg.csr import Csr
from ...model.block_model import BlockModel, Readings
from ...runtime.arrays import Indices, Offsets
from ...runtime.run import Run
from .blocks import (
    CLOSE,
    MOST_VECTORS,
    are_distinct,
    greedy_blocks,
    solid_clusters,
    spectral_clusters,
    split,
)
from .candidates import Candidate, shortest
from .consensus import choose_resolution, consensus
from .exact_k import Divisions, at_least, gathered, refined
from .greedy import Greedy, alone
from .polish import polished, without_loose
from .samples import cluster_samples
from .seams import has_seams, seamless_groups, stand_out

# Of another normalized cut. A higher share lets eigenvectors split the largest type among cells.
_NARROWER = 2 / 3


class Search:
    """The search on a loop-free symmetric matrix, with or without signs.

    Its clusters never span two components.
    """

    greedy: Greedy

    def __init__(self, graph: Csr | Readings, run: Run) -> None:
        self.run, self.readings = run, graph if isinstance(graph, Readings) else Readings(graph)
        self._adopt(self.readings.as_given)
        self.components, rough = self.model.components, self.greedy.rough_clusters()
        # These clusters flatter the weights that they came from, so those get no benefit of doubt.
        while (model := self.readings.best_for(rough, nearly=1)).power < self.model.power:
            self._adopt(model)
            rough = self.greedy.rough_clusters()
        self._rough = Candidate("greedy", rough, self.model)
        if self.model.foes is not None:
            # Where friends also quarrel, as among traders, moves that shun foes only scatter them.
            greedy = Greedy(self.model, run, heeds_foes=False)
            friendly = Candidate("greedy", greedy.rough_clusters(), self.model)
            if friendly.pruned().saving > self._rough.pruned().saving:
                self.greedy, self._rough = greedy, friendly
        self._parts = split(self._rough, self.greedy)
        self._solid = solid_clusters(self._rough, self._parts, self.greedy)

    @cached_property
    def blocks(self) -> Candidate:
        """The finest clusters that the data support: the components, if there is no structure."""
        return self._solid or without_loose(self.finest)

    @cached_property
    def finest(self) -> Candidate:
        """The blocks as they were found, with loose clusters. Their tree sets the scale."""
        if self._solid is not None:
            return self._solid
        found = greedy_blocks(self._rough, self._parts, self.greedy)
        if found.cuts[1].max() <= 0:
            found = self._by_spectrum(Candidate("components", self.components, self.model))
        elif found.is_faint and found.k < MOST_VECTORS and are_distinct(found):
            found = self._by_spectrum(found)  # Greedy moves miss some of the faint blocks.
        return found

    @cached_property
    def are_blocks_tiles(self) -> bool:
        """Whether seams part some of the blocks."""
        blocks, is_finer = self.blocks.under(self._damped), not self._are_blocks_distinct
        return has_seams(blocks, lambda: self._samples, self.run, is_finer=is_finer)

    @property
    def may_have_clouds(self) -> bool:
        """False if the graph is made of distinct blocks, so that no border cuts a continuum."""
        return not self._are_blocks_distinct or self.are_blocks_tiles

    def any_k(self, wanted: int | None = None) -> Candidate:
        """Return the best partition. Among clouds, it comes as near to `wanted` as it may."""
        best = self.blocks
        if not self._are_blocks_distinct:
            known = [self._rough.clusters.labels, self._parts.clusters.labels]
            agreed = consensus(self.greedy, self._resolution, known)
            best = Candidate("consensus", agreed, self.model).pruned()
        best = self._polished(self._without_seams(best, wanted))
        while (mended := self._paid_for(self._without_seams(best, wanted))).k < best.k:
            best = self._polished(mended)
        return self._with_islands(best)

    def exactly(self, k: int) -> Candidate:
        """Return the best partition into k clusters, which is more than there are components."""
        if k == self.model.matrix.n:
            return self._rough.with_labels(alone(k))
        best, spectral = self._best_proposal(k)
        groups = self._groups(best)
        in_cloud = (np.bincount(groups)[groups] > 1)[best.clusters.labels]
        if in_cloud.any() and self.may_have_clouds:
            # The model would rather cut a large cloud in three than keep a small one.
            best = self.any_k(k)
            if best.k < k:
                best = Divisions.of(best, k, self.greedy, in_cloud).cut(k)
            best = gathered(best, k, self.greedy)
        if spectral and _cut(spectral) < _NARROWER * _cut(best) and self.are_blocks_tiles:
            best = spectral  # It has found a gap between clouds.
        return self._polished(best, keeps_k=True)

    def count_blocks(self) -> int:
        """Return how many clusters the data support, with one for each cloud."""
        return self.any_k().k if self.are_blocks_tiles else self.blocks.k

    def count_splittable(self, k: int) -> int:
        """Return how many clusters, up to k, there are before only solid ones are left to split."""
        found = self.blocks
        while found.k < k and (parts := split(found, self.greedy)).k > found.k:
            found = parts
        return min(found.k, k)

    def _by_spectrum(self, rival: Candidate) -> Candidate:
        """Take k from the Bethe Hessian, which sees blocks down to the limit of detection."""
        pattern, has_rival = self.readings.bare, rival.k > self.components.k
        k = count_informative(pattern, MOST_VECTORS, self.run)
        if k <= self.components.k:
            return rival
        clusters = spectral_clusters(pattern.signed, k, self.run)
        if clusters.size > clusters.k:  # It made a fragment of a component that needs a cluster.
            return rival
        if not has_rival:  # Nothing has yet shown how to read the weights.
            self._adopt(self.readings.best_for(clusters))
        found = polished(Candidate("spectral", clusters, self.model), self.run)
        parts = split(found, self.greedy)
        if found.saving <= 0:  # The count may be far too low. Beliefs bring out the blocks inside.
            parts = polished(parts, self.run)
        finer = greedy_blocks(found, parts, self.greedy)
        others = [rival] * has_rival + [finer] * (finer.k >= found.k)
        return max([found, *others], key=lambda proposal: proposal.merit)

    def _best_proposal(self, k: int) -> tuple[Candidate, Candidate | None]:
        """Gather the blocks into k, and set the default spectral clustering against that.

        Returns the winner, and the spectral clusters if there are any.
        """
        if self.blocks.k == k and not self.blocks.is_faint and not self.may_have_clouds:
            return self.blocks, None  # The graph has just these clusters.
        # Among blocks that only eigenvectors see, greedy moves fit noise.
        is_hidden = self.blocks.merit < 0 and self._solid is None
        second = self.greedy.rng()

        def by_moves() -> list[Candidate]:
            found = gathered(at_least(self.blocks, k, self.greedy), k, self.greedy)
            return [found] if found is self.blocks else [found, refined(found, self.greedy)]

        def by_vectors() -> list[Candidate]:
            most = DEFAULT_MAX_K if self.blocks.name == "spectral" else MOST_VECTORS
            if k > most or (clusters := spectral_clusters(self.model.counts, k, self.run)).size > k:
                return []
            found = Candidate("spectral", clusters, self.model)
            return [found] if is_hidden else [found, refined(found, self.greedy, second)]

        if is_hidden:
            best = (by_vectors() or [shortest(*by_moves())])[0]
            return best, best if best.name == "spectral" else None
        moved = self.run.beside(by_moves)
        spectral, rivals = by_vectors(), moved()
        best = shortest(*rivals, *spectral[1:])
        # Of a map's many nearly equal divisions, only the spectral one is alike for every seed.
        if spectral and spectral[0].saving > best.saving - CLOSE * max(best.saving, best.fit.cost):
            best = spectral[0]
        return best, spectral[0] if spectral else None

    @cached_property
    def _are_blocks_distinct(self) -> bool:
        return self._solid is not None or are_distinct(self.finest)

    @cached_property
    def _resolution(self) -> float:
        if self._are_blocks_distinct:
            return self.blocks.fit.edges.resolution
        return choose_resolution(self.finest)

    @cached_property
    def _samples(self) -> list[Indices]:
        return cluster_samples(self._damped, self._resolution, self.greedy)

    @property
    def _damped(self) -> BlockModel:
        return self.readings.damped(self.model)

    def _groups(self, found: Candidate, wanted: int | None = None) -> Offsets:
        return seamless_groups(found.under(self._damped), lambda: self._samples, self.run, wanted)

    def _without_seams(self, found: Candidate, wanted: int | None) -> Candidate:
        groups = self._groups(found, wanted)
        is_whole = np.unique(groups).size == found.k
        return found if is_whole else found.with_labels(groups[found.clusters.labels]).pruned()

    def _with_islands(self, found: Candidate) -> Candidate:
        """Set apart the blocks that stand out among tiles, such as a rare type of cell."""
        blocks = self.blocks.clusters
        if found.k >= blocks.k:
            return found
        hosts = labels_of_groups(found.clusters.labels, blocks.labels, blocks.k)
        shares = blocks.sizes / found.clusters.sizes[hosts]
        is_island = stand_out(self.blocks.under(self.readings.as_given).fit.edges, shares)
        if not (is_island.any() and self.are_blocks_tiles):
            return found
        apart = np.where(is_island[blocks.labels], found.k + blocks.labels, found.clusters.labels)
        return self._polished(found.with_labels(apart))

    def _paid_for(self, found: Candidate) -> Candidate:
        """Merge the clusters that no longer pay, unless they never had to."""
        if self._solid is not None or found.merit <= 0:
            return found
        return max(found, found.pruned(), key=lambda each: each.saving)

    def _polished(self, found: Candidate, *, keeps_k: bool = False) -> Candidate:
        found = found.under(self.readings.best_for(found.clusters))
        return polished(found, self.run, keeps_k=keeps_k)

    def _adopt(self, model: BlockModel) -> None:
        self.model, self.greedy = model, Greedy(model, self.run)


def _cut(found: Candidate) -> float:
    """Return the normalized cut."""
    return float((found.fit.edges.leaving / found.fit.edges.strength).sum())
