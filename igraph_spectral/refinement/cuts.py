"""The ledgers of modularity and of the normalized cut, which need two sums per cluster."""

from typing import NamedTuple

from ..linalg.quotient import Index, quotient
from ..runtime.arrays import Floats, Indices
from .ledger import Visit
from .level import Level, sum_by_label

_ROUNDING = 1e-14


class ModularityLedger(NamedTuple):
    """Gains are in modularity times the total weight."""

    sent: Floats
    received: Floats

    @classmethod
    def open(cls, level: Level, labels: Indices, count: int) -> "ModularityLedger":
        """Sum the level by cluster."""
        return cls(
            sum_by_label(labels, level.sent, count), sum_by_label(labels, level.received, count)
        )

    def gain(self, visit: Visit, cluster: Index, bar: float) -> float:
        """Return the weight to the cluster, less what the null model expects."""
        expected = visit.sent * self.received[cluster] + visit.received * self.sent[cluster]
        return visit.links.sums[cluster] - expected

    def update(self, visit: Visit, cluster: Index, sign: float) -> None:
        """Add or remove the vertex."""
        self.sent[cluster] += sign * visit.sent
        self.received[cluster] += sign * visit.received

    def steps(self, visit: Visit) -> int:
        """Return the work of one gain."""
        return 1


class NcutLedger(NamedTuple):
    """Gains are the fall of the normalized cut, times the total weight."""

    cuts: Floats
    volumes: Floats
    total: float

    @classmethod
    def open(cls, level: Level, labels: Indices, count: int) -> "NcutLedger":
        """Sum the level by cluster."""
        blocks = quotient(level.matrix, labels, count)
        cuts = blocks._replace(data=blocks.data * (blocks.rows() != blocks.indices)).row_sums()
        volumes = sum_by_label(labels, level.strength, count)
        return cls(cuts, volumes, volumes.sum() / 2)

    def gain(self, visit: Visit, cluster: Index, bar: float) -> float:
        """Return cut / volume without the vertex, less that with it."""
        if visit.strength == 0:
            return 0.0
        added = visit.strength - visit.loop - 2 * visit.links.sums[cluster]
        volume = self.volumes[cluster]
        # A cluster of isolated vertices has no volume, but for what subtractions left behind.
        ratio = self.cuts[cluster] / volume if volume > _ROUNDING * visit.strength else 0.0
        return self.total * (ratio * visit.strength - added) / (volume + visit.strength)

    def update(self, visit: Visit, cluster: Index, sign: float) -> None:
        """Add or remove the vertex."""
        self.cuts[cluster] += sign * (visit.strength - visit.loop - 2 * visit.links.sums[cluster])
        self.volumes[cluster] += sign * visit.strength

    def steps(self, visit: Visit) -> int:
        """Return the work of one gain."""
        return 2
