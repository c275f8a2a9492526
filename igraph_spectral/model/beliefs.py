"""What each vertex believes of its cluster, by belief propagation (Decelle et al. 2011).

On noisy graphs many partitions are nearly as likely as the best, and their average is nearer the
truth. Each vertex tells each neighbour what it would believe without that neighbour. Rates and
sizes are fitted again after each round: those of hard labels make the clusters look sharper than
they are. The evidence is divided by a vertex's dispersion, but the echo of its own message is not.
So on a dense matrix this becomes mean field with Onsager's correction.

A message names only a few clusters, and what is left of it counts as spread over all others. That
loses a little evidence but invents none, and neither time nor memory grows with k.
"""

from itertools import starmap

import numpy as np

from ..graphs.labels import Clusters
from ..linalg.csr import Csr, row_spans
from ..runtime.arrays import Floats, Indices, Mask
from ..runtime.compilation import uncounted_kernel
from ..runtime.memory import require_memory
from ..runtime.run import Run
from .block_model import BlockModel
from .edges import TINY, EdgeSums
from .foes import FoeSums
from .messages import (
    LISTED,
    MOST_EVIDENCE,
    NEGLIGIBLE,
    Beliefs,
    Hints,
    Mail,
    Model,
    Ties,
    new_scratch,
    update_vertices,
)
from .terms import Hinting

_STEADY = 5e-3  # A change in the mean belief that makes a round the last.
MOST_ROUNDS = 100  # Only graphs at the limit of detection come near.
_MOST_BITS = 24  # Of a probability: all that single precision holds.
_HUB = 3  # In mean strengths. A lower bound would also anchor vertices that chance has made sure.


def likeliest_labels(
    model: BlockModel, start: Clusters, run: Run, rounds: int = MOST_ROUNDS
) -> Indices:
    """Give each vertex its likeliest label. Some may die out.

    Where friends are all the evidence, it takes only a label that one of its neighbours has.
    """
    labels = start.labels.copy()
    if start.size > 1:
        beliefs = propagate_beliefs(model, start, run, rounds)
        if model.others:
            return beliefs.likeliest()
        while _choose_labels(model.matrix, beliefs, labels):
            pass
    return labels


def propagate_beliefs(
    model: BlockModel, start: Clusters, run: Run, rounds: int = MOST_ROUNDS
) -> Beliefs:
    """Start from certainty in these clusters, and go on until the beliefs are steady."""
    propagation, confidence = Propagation(model, start, run), 1.0
    hinting = [term for term in model.others if isinstance(term, Hinting)]
    for step in range(rounds):
        hints = [term.hints(propagation.beliefs, start.size) for term in hinting]
        propagation.step(*hints, is_last=step == rounds - 1)
        own = propagation.beliefs.probabilities[:, 0]
        if step == 0 and not hinting:
            propagation.is_anchored = _anchors(own, start.labels, start.size, model.edges.strength)
        before, confidence = confidence, own.mean()
        if abs(confidence - before) < _STEADY:
            break
    return propagation.beliefs


class Propagation:
    """The messages on one graph, from round to round.

    Attributes
    ----------
    beliefs : Beliefs
        Updated in place. At first each vertex is certain of its given cluster.
    sums : ndarray of shape (k + 1, signs, 5)
        The expected size and `EdgeSums` of each cluster, to which the next round's rates are
        fitted. The last row is what vertices believe of clusters that they did not weigh singly.
    is_anchored : ndarray
        The vertices that keep their beliefs, and tell their neighbours that they are certain.
    """

    def __init__(self, model: BlockModel, start: Clusters, run: Run) -> None:
        terms = [model.edges] if model.foes is None else [model.edges, model.foes]
        labels, k, matrix = start.labels, start.size, model.counts
        n, entries = labels.size, matrix.indices.size
        what, remedy = f"belief propagation on {entries // 2:,} edges", "take a core of the graph"
        require_memory(4 * entries * (LISTED + 1) + 12 * n * LISTED, what, remedy)
        strength, propensity, residual = (
            np.column_stack(columns) for columns in zip(*(term[1:] for term in terms), strict=True)
        )
        dispersion = (residual.sum(axis=1) + TINY) / (strength.sum(axis=1) + TINY)
        self._ties, self._run = Ties(matrix, strength, propensity, dispersion), run
        self.beliefs = Beliefs(np.repeat(labels[:, None], LISTED, axis=1), np.zeros((n, LISTED)))
        self.beliefs.probabilities[:, 0] = 1
        sizes, self.is_anchored = np.bincount(labels, minlength=k + 1), np.zeros(n, bool)
        self.sums = np.stack([np.c_[sizes, *term.sums(labels, k + 1)[:4]] for term in terms], 1)
        self._mirrors = np.empty(entries, np.uint32 if entries < 2**32 else np.uint64)
        _find_mirrors(matrix, matrix.indptr[:-1].astype(self._mirrors.dtype), self._mirrors)
        self._words = np.empty((entries, LISTED), np.uint32)
        self._labels, self._heard, self._rounds = labels, labels, 0

    def step(self, *hints: Hints, rates: Model | None = None, is_last: bool = False) -> None:
        """Update every vertex once, by these `rates` or else by ``fit_rates(self.sums)``."""
        ties, labels, k = self._ties, self._labels, len(self.sums) - 1
        # A vertex overwrites what it has read with its replies, so messages need only one array.
        # They wait in the receiver's row and in the sender's, by turns.
        slots = self._mirrors if self._rounds % 2 else self._mirrors[:0]
        bits, told = min(32 - k.bit_length(), _MOST_BITS), np.empty_like(labels)
        mail = Mail(self._words, bits, slots, self._heard, told, self._rounds == 0, is_last)
        given = ties, labels, self.is_anchored, rates or fit_rates(self.sums), _joined(hints, ties)

        def update(span: slice) -> Floats:
            sums = np.zeros_like(self.sums)
            update_vertices(*given, span.start, span.stop, mail, new_scratch(k), self.beliefs, sums)
            return sums

        # Each task has arrays of length k.
        self.sums = self._run.sum(update, row_spans(ties.matrix.indptr, max(2**15, 8 * k)))
        self._heard, self._rounds = told, self._rounds + 1
        self._run.progress.step("averaging")


def _joined(hints: tuple[Hints, ...], ties: Ties) -> Hints:
    none = np.empty((ties.matrix.n, 0))
    clusters, log_odds = zip((none, none), *hints, strict=True)
    return Hints(
        np.ascontiguousarray(np.hstack(clusters, dtype=np.int32, casting="unsafe")),
        np.ascontiguousarray(np.hstack(log_odds, dtype=np.float32)),
    )


def led_by(labels: Indices, beliefs: Beliefs) -> Beliefs:
    """Put these labels first in the vertices' lists, in place, with the others by falling odds."""
    rows = np.flatnonzero(beliefs.clusters[:, 0] != labels)
    clusters, probabilities = beliefs.clusters[rows], beliefs.probabilities[rows]
    is_unlisted = (clusters != labels[rows, None]).all(axis=1)
    clusters[is_unlisted, -1], probabilities[is_unlisted, -1] = labels[rows[is_unlisted]], 0
    order = np.argsort(2 * (clusters != labels[rows, None]) - probabilities, kind="stable")
    beliefs.clusters[rows] = np.take_along_axis(clusters, order, 1)
    beliefs.probabilities[rows] = np.take_along_axis(probabilities, order, 1)
    return beliefs


def _anchors(own: Floats, labels: Indices, k: int, degree: Floats) -> Mask:
    """Mark each cluster's surest member, and the hubs that their neighbours leave in no doubt.

    They keep their labels. Otherwise the clusters of a small graph would blur into one another,
    since nothing says which is which, and those of real graphs would drift into other ones.
    """
    surest = np.full(k, 0.5)
    np.maximum.at(surest, labels, own)
    return (own == surest[labels]) | ((own > 1 - NEGLIGIBLE) & (degree > _HUB * degree.mean()))


def fit_rates(sums: Floats) -> Model:
    """Fit the rates to `Propagation.sums`."""
    sums, unlisted = sums[:-1], sums[-1] * [1, 1, 1, 1, 0]
    largest = np.argsort(-sums[:, 0, 0], kind="stable")[:LISTED].astype(np.int32)
    share = sums[:, 0, 0] + 1
    share[largest] = 0
    share /= max(share.sum(), 1)
    sizes, inside, strength, propensity, squares = (sums + share[:, None, None] * unlisted).T
    friends, *others = zip(inside, strength, propensity, squares, strength, strict=True)
    edges, prior, hostility = EdgeSums(*friends), sizes[0] + 1, 0.0
    rates, prior = edges.rates_inside, prior / prior.sum()
    surplus, log_ratio = [rates - edges.rate_between], np.log(rates / edges.rate_between)
    for foes in starmap(FoeSums, others):
        surplus.append(np.full(rates.size, foes.rate_inside - foes.rate_between))
        hostility = np.log(foes.rate_between / foes.rate_inside)
    log_ratio = np.append(log_ratio, prior @ log_ratio).clip(-MOST_EVIDENCE, MOST_EVIDENCE)
    single, field = log_ratio.astype(np.float32), (surplus * propensity).T
    by_sign = np.ascontiguousarray(np.vstack([field, share @ field])), np.column_stack(surplus)
    return Model(
        single, np.exp(single), *by_sign, np.log(prior), prior, largest, np.float32(hostility)
    )


@uncounted_kernel
def _find_mirrors(matrix: Csr, cursor: np.ndarray, mirrors: np.ndarray) -> None:
    """Find where entry (j, i) lies for each entry (i, j)."""
    for entry in range(mirrors.size):
        column = np.uint32(matrix.indices[entry])
        mirrors[entry] = cursor[column]
        cursor[column] += 1


@uncounted_kernel
def _choose_labels(matrix: Csr, beliefs: Beliefs, labels: Indices) -> bool:
    """Move each vertex to a likelier cluster that holds a neighbour, and tell whether any moved."""
    has_moved = False
    for vertex in range(labels.size):
        for rank in range(1, LISTED):
            rival = beliefs.clusters[vertex, rank]
            is_likelier = beliefs.probabilities[vertex, rank] > beliefs.probabilities[vertex, 0]
            if not is_likelier or labels[vertex] == rival:
                break
            for entry in range(matrix.indptr[vertex], matrix.indptr[vertex + 1]):
                if labels[matrix.indices[entry]] == rival:
                    labels[vertex], has_moved = rival, True
                    break
            if labels[vertex] == rival:
                break
    return has_moved
