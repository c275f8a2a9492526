"""Belief propagation whose memory does not grow with the number of clusters.

The model corrects for degree, and has one rate inside each cluster and one between them. Rates and
sizes are fitted again after each round (Decelle, Krzakala, Moore and Zdeborová 2011): those of hard
labels make the clusters look sharper than they are.

A message names only a few clusters, and what is left of it counts as spread over all others.
That loses a little evidence but invents none, so the beliefs stay calibrated.
"""

from collections.abc import Callable
from functools import partial
from operator import call
from typing import Any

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
    Model,
    find_mirrors,
    new_scratch,
    send_labels,
    update_vertices,
)
from .edge_counts import count_edges

_MOST_ROUNDS = 30  # Only graphs near the limit of detection need more than ten.
_STEADY = 2e-3  # The change in the mean belief at which further rounds are not worth their time.
# A hub whose neighbours' labels leave no doubt keeps its own, or on real graphs the clusters would
# drift into other ones. Lower bounds also fix vertices that chance has made sure.
_HUB, _BEYOND_DOUBT = 3, 0.999  # In mean degrees, and as a probability.


def propagate_beliefs(matrix: Csr, labels: Indices, k: int, run: Run) -> Beliefs:
    """Start from `labels`, all below k, and return the beliefs in which the vertices settle."""
    n, entries = matrix.n, matrix.indices.size
    require_memory(
        entries * (LISTED * MESSAGE_ENTRY.itemsize + 8),
        f"belief propagation on {entries // 2:,} edges",
        "take a core of the graph",
    )
    beliefs = Beliefs(np.empty((n, LISTED), np.int32), np.empty((n, LISTED)))
    messages, mirrors = np.empty((entries, LISTED), MESSAGE_ENTRY), np.empty(entries, np.int64)
    preparations: list[Callable[[], Any]] = [
        partial(count_edges, matrix, labels, k),
        partial(send_labels, matrix.indices, labels, messages),
        partial(find_mirrors, matrix, matrix.indptr[:-1].copy(), mirrors),
    ]
    graph = run.map(call, preparations)[0]
    anchored = np.zeros(n, bool)
    spans = row_spans(matrix.indptr, max(2**16, 8 * k))  # Each task has arrays of length k.

    def update(model: Model, slots: Offsets, span: slice) -> Floats:
        sums, rows, scratch = np.zeros((k + 1, 4)), (span.start, span.stop), new_scratch(k)
        update_vertices(
            graph, labels, anchored, model, *rows, slots, messages, scratch, beliefs, sums
        )
        return sums

    sums, confidence = graph.sums(labels, k + 1), 1.0
    for step in range(_MOST_ROUNDS):
        # A vertex overwrites what it has read with its replies, so messages need only one array.
        # They wait in the receiver's row and in the sender's, by turns.
        sums = run.sum(partial(update, _fit(sums), mirrors if step % 2 else mirrors[:0]), spans)
        run.progress.step("weighing")
        own = beliefs.probabilities[:, 0]
        if step == 0:
            anchored[:] = (own > _BEYOND_DOUBT) & (graph.degree > _HUB * graph.degree.mean())
        before, confidence = confidence, own.mean()
        if abs(confidence - before) < _STEADY:
            break
    return beliefs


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
    rates = (inside + 1) / (expected + (expected.sum() + 1) / (inside.sum() + 1))
    prior = (sizes + 1) / (sizes + 1).sum()
    log_ratio, field = np.log(rates / between), (rates - between) * volumes / total
    log_ratio = np.append(log_ratio, prior @ log_ratio).clip(-MOST_EVIDENCE, MOST_EVIDENCE)
    field = np.append(field, np.average(field, weights=share) if share.any() else 0.0)
    single = log_ratio.astype(np.float32)
    return Model(single, np.exp(single), field, np.log(prior), prior, largest)
