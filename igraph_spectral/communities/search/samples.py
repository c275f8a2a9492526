"""The graph clustered again, with its vertices reweighted at random."""

import numpy as np

from ...linalg.rows import scale_by_ends
from ...model.block_model import BlockModel
from ...refinement.level import Level
from ...runtime.arrays import Indices
from .greedy import Greedy, level_of

_SAMPLES = 12  # With fewer, doubtful borders come and go with the seed.
# Of the gamma distribution of a vertex's weight. With a lower one, classes that touch do not come
# back; with a higher one, chance gaps between points do.
_SHAPE = 2


def cluster_samples(model: BlockModel, resolution: float, greedy: Greedy) -> list[Indices]:
    """Return the clusters of randomly reweighted copies of the model's graph."""
    level = level_of(model, greedy.level.is_signed).at(resolution)

    def reweighted(rng: np.random.Generator) -> Level:
        weights = rng.gamma(_SHAPE, 1 / _SHAPE, level.n)
        matrix = scale_by_ends(level.matrix, weights)
        factors = level.out_factor * weights, level.in_factor * weights
        strength = (matrix.absolute() if level.is_signed else matrix).row_sums()
        return Level(matrix, *factors, strength, level.size, is_signed=level.is_signed)

    return greedy.restarts(reweighted, _SAMPLES)
