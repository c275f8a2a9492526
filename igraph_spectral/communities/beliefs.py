"""Label each vertex by its most probable cluster, rather than by the most probable partition.

On noisy graphs many partitions are nearly as likely as the best, and their average is nearer the
truth. Belief propagation computes that average (Decelle et al. 2011): each vertex tells each
neighbour what it would believe without that neighbour.

A full message has k numbers. Here it names only the few clusters that the sender's edges favour,
and leaves the rest of its mass to the *background*, which is spread over all clusters by volume.
So neither time nor memory grows with k.
"""

import numpy as np

from ..graphs.labels import Clusters
from ..linalg.csr import Csr, row_spans
from ..linalg.quotient import new_tally
from ..quality.block_model import BlockModel, Fit
from ..runtime.arrays import Floats, Indices
from ..runtime.run import Run
from .messages import LARGEST_FACTOR, MOST_CLUSTERS, Rates, Scratch, State, certain, update_vertices

_NAMED = 4  # Clusters in a message. More cost time and memory in proportion, and gain little.
_MOST_SWEEPS = 4  # Later ones gain little, while the rates drift with the labels that they fit.
_MIN_CHANGED = 2e-3  # A sweep that relabels a smaller share of the vertices is the last.
_ENTRIES_PER_CALL = 2**22  # Python sees Ctrl-C between calls.


def most_probable_labels(model: BlockModel, start: Clusters, run: Run) -> Indices:
    """Return the label of highest belief for each vertex. Clusters may end empty."""
    matrix, k = model.matrix, start.size
    if not 1 < k <= MOST_CLUSTERS:
        return start.labels
    degrees, width = model.degrees, min(_NAMED, k)
    state = _first_state(matrix, start, degrees, width)
    scratch = Scratch(
        new_tally(k), np.zeros(k), np.empty(width + 1, np.int32), *np.empty((2, width + 1))
    )
    for sweep in range(_MOST_SWEEPS):
        fit = model.fit(start._replace(labels=state.labels))
        rates = _fit_rates(fit, 1 / model.unit, float(matrix.data[0]))
        state.cursor[:] = matrix.indptr[:-1]
        changed = sum(
            update_vertices(matrix, degrees, rates, state, scratch, span.start, span.stop)
            for span in row_spans(matrix.indptr, _ENTRIES_PER_CALL)
        )
        run.progress.step("averaging")
        if sweep and changed <= _MIN_CHANGED * matrix.n:
            break
    return state.labels


def _first_state(matrix: Csr, start: Clusters, degrees: Floats, width: int) -> State:
    """Let every vertex be certain of its label."""
    beliefs = np.zeros((matrix.n, width), np.uint32)
    beliefs[:, 0] = certain(start.labels)
    volumes = np.bincount(start.labels, degrees, start.size + 1).astype(np.float64)
    messages = beliefs.take(matrix.indices, axis=0)
    return State(messages, beliefs, volumes, start.labels.copy(), np.empty(matrix.n, np.int64))


def _fit_rates(fit: Fit, per_weight: float, usual_weight: float) -> Rates:
    between = fit.rate_between
    # One more edge, at the rate of all clusters together, steadies the rate of a tiny one.
    inside = np.maximum((fit.observed + 1) / (fit.expected + 1 / fit.rate_inside), between)
    log_ratio = per_weight * np.log(inside / between)
    bonus = np.expm1(np.minimum(usual_weight * log_ratio, np.log(LARGEST_FACTOR)))
    surplus = (inside - between) / (2 * fit.total * fit.pairs)
    n = fit.sizes.sum()
    mean_field = 2 * fit.total * (fit.sizes / n) @ (surplus * fit.shares)
    mean_bonus = (fit.sizes / n) @ (bonus * fit.shares)
    log_prior = np.log(np.maximum(fit.sizes / n, 1e-300))
    return Rates(
        log_ratio, bonus, surplus, log_prior, fit.shares, usual_weight, mean_field, mean_bonus
    )
