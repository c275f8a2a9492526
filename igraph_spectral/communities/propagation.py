"""Belief propagation whose memory does not grow with the number of clusters.

The model corrects for degree, and has one rate inside each cluster and one between them. Rates and
sizes are fitted again after each round (Decelle, Krzakala, Moore and Zdeborová 2011): those of hard
labels make the clusters look sharper than they are.

A message names only a few clusters, and what is left of it counts as spread over all others.
That loses a little evidence but invents none, so the beliefs stay calibrated.
"""

from functools import partial

import numpy as np

from ..linalg.csr import Csr, row_spans
from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.memory import require_memory
from ..runtime.run import Run
from .cavity import (
    LISTED,
    MESSAGE_ENTRY,
    MOST_EVIDENCE,
    Beliefs,
    Counted,
    Model,
    find_mirrors,
    new_scratch,
    send_labels,
    update_vertices,
)

_MOST_ROUNDS = 30  # Only graphs near the limit of detection need more than ten.
_STEADY = 2e-3  # The change in the mean belief at which further rounds are not worth their time.


def propagate_beliefs(matrix: Csr, labels: Indices, k: int, run: Run) -> Beliefs:
    """Start from `labels`, all below k, and return the beliefs in which the vertices settle."""
    n, entries = matrix.n, matrix.indices.size
    require_memory(
        entries * (LISTED * MESSAGE_ENTRY.itemsize + 8),
        f"belief propagation on {entries // 2:,} edges",
        "take a core of the graph",
    )
    graph = Counted(matrix, np.ones(n), np.zeros(n))
    beliefs = Beliefs(np.empty((n, LISTED), np.int32), np.empty((n, LISTED)))
    messages, mirrors = np.empty((entries, LISTED), MESSAGE_ENTRY), np.empty(entries, np.int64)
    find_mirrors(matrix, matrix.indptr[:-1].copy(), mirrors)
    spans = row_spans(matrix.indptr, max(2**16, 8 * k))  # Each task has arrays of length k.

    def start(span: slice) -> Floats:
        sums = np.zeros((k + 1, 3))
        send_labels(graph, labels, span.start, span.stop, messages, sums)
        return sums

    def update(model: Model, slots: Offsets, span: slice) -> Floats:
        sums, rows = np.zeros((k + 1, 3)), (span.start, span.stop)
        update_vertices(graph, labels, model, *rows, slots, messages, new_scratch(k), beliefs, sums)
        return sums

    sums, confidence = run.sum(start, spans), 1.0
    for step in range(_MOST_ROUNDS):
        # A vertex overwrites what it has read with its replies, so messages need only one array.
        # They wait in the receiver's row and in the sender's, by turns.
        sums = run.sum(partial(update, _fit(sums), mirrors if step % 2 else mirrors[:0]), spans)
        run.progress.step("weighing")
        before, confidence = confidence, beliefs.probabilities[:, 0].mean()
        if abs(confidence - before) < _STEADY:
            break
    return beliefs


def _fit(sums: Floats) -> Model:
    """Fit the model to each cluster's expected size, volume and edge ends inside it.

    The last row holds what the vertices believe of clusters that they did not weigh one by one.
    One more vertex and one more edge, seen and expected, keep every term finite.
    """
    sums, unlisted = sums[:-1], sums[-1]
    largest = np.argsort(-sums[:, 0], kind="stable")[:LISTED].astype(np.int32)
    share = sums[:, 0] + 1
    share[largest] = 0
    sizes, volumes, inside = (sums + np.outer(share / max(share.sum(), 1), unlisted)).T
    total = max(volumes.sum(), 1.0)
    expected = volumes * volumes / total
    between = (max(total - inside.sum(), 0) + 1) / (total - expected.sum() + 1)
    rates = (inside + 1) / (expected + (expected.sum() + 1) / (inside.sum() + 1))
    prior = (sizes + 1) / (sizes + 1).sum()
    log_ratio, field = np.log(rates / between), (rates - between) * volumes / total
    log_ratio = np.append(log_ratio, prior @ log_ratio).clip(-MOST_EVIDENCE, MOST_EVIDENCE)
    field = np.append(field, np.average(field, weights=share) if share.any() else 0.0)
    single = log_ratio.astype(np.float32)
    return Model(single, np.exp(single), field, np.log(prior), prior, largest)
