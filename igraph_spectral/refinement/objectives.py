"""The objectives: each is a public score, and a ledger that predicts its changes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..graphs.labels import Clusters
from ..graphs.network import Network
from ..quality.likelihood import dcsbm_likelihood, sbm_likelihood
from ..quality.totals import cluster_totals
from ..runtime.arrays import Indices
from ..runtime.memory import require_memory
from .blocks import DcsbmLedger, SbmLedger
from .cuts import ModularityLedger, NcutLedger
from .ledger import Ledger
from .level import Level

MAX_BLOCKS = 10_000


class _Definition(NamedTuple):
    open_ledger: Callable[[Level, Indices, int], Ledger]
    score: Callable[[Network, Clusters, float], float]
    sign: int = 1
    is_likelihood: bool = False


OBJECTIVES = {
    "modularity": _Definition(
        ModularityLedger.open,
        lambda network, clusters, gamma: cluster_totals(network, clusters).modularity(gamma),
    ),
    "ncut": _Definition(
        NcutLedger.open,
        lambda network, clusters, _: cluster_totals(network, clusters).normalized_cut(),
        sign=-1,
    ),
    "sbm": _Definition(
        SbmLedger.open,
        lambda network, clusters, _: sbm_likelihood(network, clusters),
        is_likelihood=True,
    ),
    "dcsbm": _Definition(
        DcsbmLedger.open,
        lambda network, clusters, _: dcsbm_likelihood(network, clusters),
        is_likelihood=True,
    ),
}


@dataclass(frozen=True)
class Objective:
    """One objective on one network. Make it with `bind_objective`."""

    level: Level
    total: float  # The level's total weight. A ledger's gain over this is a change in merit.
    open_ledger: Callable[[Level, Indices, int], Ledger]
    score: Callable[[Indices], float]
    unit: float  # A score over this is a merit: higher is better, and weights have no scale.
    is_likelihood: bool

    def merit(self, labels: Indices) -> float:
        """Return the score on a scale that all objectives and weights share."""
        return self.score(labels) / self.unit


def bind_objective(name: str, network: Network, resolution: float, clusters: int) -> Objective:
    """Prepare the finest level, and the score, for partitions of `clusters` clusters."""
    definition = OBJECTIVES[name]
    if definition.is_likelihood:
        _require_room_for_blocks(name, clusters)
    level, scale = _finest_level(name, network, resolution)
    total = float(level.strength.sum()) / 2

    def score(labels: Indices) -> float:
        count = int(labels.max()) + 1
        return definition.score(network, Clusters(labels, count, count), resolution)

    unit = total * scale if definition.is_likelihood else definition.sign
    return Objective(level, total, definition.open_ledger, score, unit, definition.is_likelihood)


def _finest_level(name: str, network: Network, resolution: float) -> tuple[Level, float]:
    """Return the network as a level whose largest weight is 1, and the weight that was 1."""
    matrix = network.symmetric.pattern() if name == "sbm" else network.symmetric
    scale = float(matrix.data.max())
    if scale != 1:
        # A weight must not underflow: a tally takes a sum of zero for a label that it has not seen.
        matrix = matrix._replace(data=np.maximum(matrix.data / scale, np.finfo(float).tiny))
    strength = network.strength if matrix is network.symmetric else matrix.row_sums()
    sent = received = strength / 2
    if name == "modularity":
        sent, received = network.out_strength / scale, network.in_strength / scale
        sent = sent * resolution
    return Level(matrix, sent / received.sum(), received, strength, np.ones(matrix.n)), scale


def _require_room_for_blocks(name: str, clusters: int) -> None:
    remedy = "start from fewer clusters, or use objective='modularity' or 'ncut'"
    if clusters > MAX_BLOCKS:
        raise ValueError(
            f"membership has {clusters:,} clusters, but objective={name!r} keeps a table of "
            f"all their pairs and its limit is {MAX_BLOCKS:,}; {remedy}"
        )
    require_memory(8 * clusters**2, f"objective={name!r} with {clusters:,} clusters", remedy)
