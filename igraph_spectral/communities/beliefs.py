"""What each vertex believes of its cluster, by belief propagation (Decelle et al. 2011).

On noisy graphs many partitions are nearly as likely as the best, and their average is nearer the
truth. Each vertex tells each neighbour what it would believe without that neighbour. The model
corrects for degree, and has one rate inside each cluster and one between them. Rates and sizes are
fitted again after each round: those of hard labels make the clusters look sharper than they are.

A message names only a few clusters, and what is left of it counts as spread over all others. That
loses a little evidence but invents none, and neither time nor memory grows with k.
"""

from collections.abc import Callable
from functools import partial
from operator import call
from typing import Any, NamedTuple

import numpy as np

from ..graphs.labels import Clusters
from ..linalg.csr import Csr, row_spans
from ..quality.block_model import BlockModel
from ..runtime.arrays import Floats, Indices, Mask
from ..runtime.compilation import uncounted_kernel
from ..runtime.memory import require_memory
from ..runtime.run import Run
from .edge_counts import count_edges
from .messages import (
    ANCHORED,
    FREE,
    LISTED,
    MAY_SETTLE,
    MOST_EVIDENCE,
    Beliefs,
    Mail,
    Model,
    new_scratch,
    update_vertices,
)


class Schedule(NamedTuple):
    """How long to go on."""

    most_rounds: int
    steady: float  # The change in the mean belief that makes a round the last.
    state: int = FREE  # Of every vertex, at first.


# Only graphs near the limit of detection need over twenty rounds to calibrate their probabilities.
CALIBRATING = Schedule(100, 5e-4)
# Later rounds change few labels. They are worth their time once, but not in each call of a search.
FINAL, SEARCHING = Schedule(8, 4e-3), Schedule(5, 8e-3)
# Among clear clusters, a start's certainty is no accident, and holds for most edges.
BRIEF = Schedule(2, 8e-3, MAY_SETTLE)

# Lower bounds for an anchor would also fix vertices that chance has made sure.
_HUB, _BEYOND_DOUBT = 3, 0.999  # In mean degrees, and as a probability.
_SWEEPS = 3  # Of moves, so that a vertex can follow a neighbour that moved after its turn.
_MOST_BITS = 24  # Of a probability: all that single precision holds.


def most_probable_labels(
    model: BlockModel, start: Clusters, run: Run, schedule: Schedule = SEARCHING
) -> Indices:
    """Return each vertex's likeliest label among its own and its neighbours'.

    Clusters may end empty.
    """
    labels = start.labels.copy()
    if start.size > 1:
        beliefs = propagate_beliefs(model.matrix, start.labels, start.size, schedule, run)
        _choose_labels(model.matrix, beliefs, labels)
    return labels


def propagate_beliefs(
    matrix: Csr, labels: Indices, k: int, schedule: Schedule, run: Run
) -> Beliefs:
    """Start from `labels`, all below k, on a symmetric matrix with sorted rows and no loops."""
    n, entries = matrix.n, matrix.indices.size
    what = f"belief propagation on {entries // 2:,} edges"
    require_memory(4 * entries * (LISTED + 1) + 12 * n * LISTED, what, "take a core of the graph")
    beliefs = Beliefs(np.empty((n, LISTED), np.int32), np.empty((n, LISTED)))
    mirrors = np.empty(entries, np.uint32 if entries < 2**32 else np.uint64)
    preparations: list[Callable[[], Any]] = [
        partial(count_edges, matrix, labels),
        partial(_find_mirrors, matrix, matrix.indptr[:-1].astype(mirrors.dtype), mirrors),
    ]
    graph, states = run.map(call, preparations)[0], np.full(n, schedule.state, np.int8)
    spans = row_spans(matrix.indptr, max(2**15, 8 * k))  # Each task has arrays of length k.

    def update(model: Model, mail: Mail, span: slice) -> Floats:
        sums, rows, scratch = np.zeros((k + 1, 4)), (span.start, span.stop), new_scratch(k)
        update_vertices(graph, labels, states, model, *rows, mail, scratch, beliefs, sums)
        return sums

    words, bits = np.empty((entries, LISTED), np.uint32), min(32 - k.bit_length(), _MOST_BITS)
    sums, confidence, heard = graph.sums(labels, k + 1), 1.0, labels
    for step in range(schedule.most_rounds):
        # A vertex overwrites what it has read with its replies, so messages need only one array.
        # They wait in the receiver's row and in the sender's, by turns.
        slots, is_last = mirrors if step % 2 else mirrors[:0], step == schedule.most_rounds - 1
        mail = Mail(words, bits, slots, heard, np.empty_like(labels), is_last)
        sums, heard = run.sum(partial(update, _fit(sums), mail), spans), mail.told
        run.progress.step("averaging")
        own = beliefs.probabilities[:, 0]
        if step == 0:
            np.maximum(states, ANCHORED, out=states, where=_anchors(own, labels, k, graph.degree))
        before, confidence = confidence, own.mean()
        if abs(confidence - before) < schedule.steady:
            break
    return beliefs


def _anchors(own: Floats, labels: Indices, k: int, degree: Floats) -> Mask:
    """Mark each cluster's surest member, and the hubs that their neighbours leave in no doubt.

    They keep their labels. Otherwise the clusters of a small graph would blur into one another,
    since nothing says which is which, and those of real graphs would drift into other ones.
    """
    surest = np.full(k, 0.5)
    np.maximum.at(surest, labels, own)
    return (own == surest[labels]) | ((own > _BEYOND_DOUBT) & (degree > _HUB * degree.mean()))


def _fit(sums: Floats) -> Model:
    """Fit the model to each cluster's expected sums, as in `Counted.sums`.

    The last row holds what the vertices believe of clusters that they did not weigh one by one.
    One more vertex and one more edge, seen and expected, keep every term finite.
    """
    sums, unlisted = sums[:-1], sums[-1]
    largest = np.argsort(-sums[:, 0], kind="stable")[:LISTED].astype(np.int32)
    share = sums[:, 0] + 1
    share[largest] = 0
    sizes, degrees, inside, volumes = (sums + np.outer(share / max(share.sum(), 1), unlisted)).T
    total = max(volumes.sum(), 1.0)
    expected = degrees * volumes / total
    between = (max(total - inside.sum(), 0) + 1) / (total - expected.sum() + 1)
    # The share that stays inside is alike in small and large clusters, and their rates are not.
    stays = (inside + inside.sum() / total) / (degrees + 1)
    rates = np.maximum(stays * total / np.maximum(volumes, 1), 1 / total)
    prior = (sizes + 1) / (sizes + 1).sum()
    log_ratio, field = np.log(rates / between), (rates - between) * volumes / total
    log_ratio = np.append(log_ratio, prior @ log_ratio).clip(-MOST_EVIDENCE, MOST_EVIDENCE)
    field = np.append(field, np.average(field, weights=share) if share.any() else 0.0)
    single = log_ratio.astype(np.float32)
    return Model(single, np.exp(single), field, np.log(prior), prior, float(single.max()), largest)


@uncounted_kernel
def _find_mirrors(matrix: Csr, cursor: np.ndarray, mirrors: np.ndarray) -> None:
    """Find where entry (j, i) lies for each entry (i, j)."""
    for entry in range(mirrors.size):
        column = np.uint32(matrix.indices[entry])
        mirrors[entry] = cursor[column]
        cursor[column] += 1


@uncounted_kernel
def _choose_labels(matrix: Csr, beliefs: Beliefs, labels: Indices) -> None:
    """Move each vertex to the likeliest rival that beats its start and holds a neighbour."""
    for _ in range(_SWEEPS):
        for vertex in range(labels.size):
            for rank in range(LISTED - 1, 0, -1):
                if beliefs.probabilities[vertex, rank] > beliefs.probabilities[vertex, 0]:
                    rival = beliefs.clusters[vertex, rank]
                    for entry in range(matrix.indptr[vertex], matrix.indptr[vertex + 1]):
                        if labels[matrix.indices[entry]] == rival:
                            labels[vertex] = rival
                            break
