"""The gains of modularity and of the normalized cut, which need two sums per cluster."""

from typing import NamedTuple

from ..linalg.quotient import Index, quotient
from ..runtime.arrays import Floats, Indices
from .level import Level, sum_by_label
from .sums import Visit

_ROUNDING = 1e-14  # A volume below this share of a vertex's strength is rounding error.


class ModularitySums(NamedTuple):
    """Gains are in modularity times the total weight."""

    out_factor: Floats
    in_factor: Floats

    @classmethod
    def of(cls, level: Level, labels: Indices, count: int) -> "ModularitySums":
        """Sum the level by cluster."""
        return cls(
            sum_by_label(labels, level.out_factor, count),
            sum_by_label(labels, level.in_factor, count),
        )

    def gain(self, visit: Visit, cluster: Index, threshold: float) -> float:
        """Return the weight to the cluster, less what the null model expects."""
        expected = (
            visit.out_factor * self.in_factor[cluster] + visit.in_factor * self.out_factor[cluster]
        )
        return visit.links.sums[cluster] - expected

    def update(self, visit: Visit, cluster: Index, sign: float) -> None:
        """Add or remove the vertex."""
        self.out_factor[cluster] += sign * visit.out_factor
        self.in_factor[cluster] += sign * visit.in_factor

    def steps(self, visit: Visit) -> int:
        """Return the work of one gain."""
        return 1


class NcutSums(NamedTuple):
    """Gains are the fall of the normalized cut, times the total weight."""

    cuts: Floats
    volumes: Floats
    total: float

    @classmethod
    def of(cls, level: Level, labels: Indices, count: int) -> "NcutSums":
        """Sum the level by cluster."""
        blocks = quotient(level.matrix, labels, count)
        cuts = blocks._replace(data=blocks.data * (blocks.rows() != blocks.indices)).row_sums()
        volumes = sum_by_label(labels, level.strength, count)
        return cls(cuts, volumes, volumes.sum() / 2)

    def gain(self, visit: Visit, cluster: Index, threshold: float) -> float:
        """Return cut / volume without the vertex, less that with it."""
        if visit.strength == 0:
            return 0.0
        added = visit.strength - visit.loop - 2 * visit.links.sums[cluster]
        volume = self.volumes[cluster]
        # A cluster of isolated vertices has volume 0, which subtractions leave only nearly 0.
        ratio = self.cuts[cluster] / volume if volume > _ROUNDING * visit.strength else 0.0
        return self.total * (ratio * visit.strength - added) / (volume + visit.strength)

    def update(self, visit: Visit, cluster: Index, sign: float) -> None:
        """Add or remove the vertex."""
        self.cuts[cluster] += sign * (visit.strength - visit.loop - 2 * visit.links.sums[cluster])
        self.volumes[cluster] += sign * visit.strength

    def steps(self, visit: Visit) -> int:
        """Return the work of one gain."""
        return 2
