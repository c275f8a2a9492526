"""The kernels of `propagation`: what a vertex hears from its neighbours, believes and replies."""

from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..linalg.quotient import Index
from ..linalg.simd import prefetch
from ..runtime.arrays import Floats, Indices, Mask, Offsets, Reals
from ..runtime.compilation import inline, uncounted_kernel
from .edge_counts import Counted

LISTED = 4  # Clusters in a message. Fewer lose accuracy on noisy graphs; more cost memory.
MESSAGE_ENTRY = np.dtype([("cluster", np.int32), ("probability", np.float32)])
MOST_EVIDENCE = np.float32(20)  # Of one edge, in nats. More could not be taken out of a sum again.
_NEGLIGIBLE = 1e-3  # The change in a neighbour's odds that is not worth an entry of a message.
_FAINTEST = -80.0  # Lower log-odds would give subnormal numbers, which are slow.
_NO_RIVAL = 1e-9  # A cluster less probable than this is not worth sorting.
_EDGES_AHEAD = 12  # How far to prefetch: enough to hide a cache miss.
_Entry = int | np.uint64


class Beliefs(NamedTuple):
    """For each vertex, its given cluster and then its likeliest others.

    Both arrays have `LISTED` columns. A spare place repeats the given cluster, with probability 0.
    """

    clusters: Indices
    probabilities: Floats


class Model(NamedTuple):
    """The terms of a vertex's log-odds. The first three end with those of an unlisted cluster."""

    log_ratio: Reals  # Of the inside rate to the rate between clusters.
    ratio: Reals
    field: Floats  # What each edge of a vertex costs it, for the links that a member would have.
    log_prior: Floats
    prior: Floats
    largest: Indices  # These are weighed for every vertex, so that a small k is exact.


class Scratch(NamedTuple):
    """One vertex's candidate clusters, and sums by cluster that are zero for all others."""

    is_candidate: Mask
    clusters: Indices
    odds: Floats
    inside: Floats  # The edges that would lie inside the cluster, if the vertex were in it.
    cavity: Floats  # The listed beliefs, without one neighbour's message.


def new_scratch(k: int) -> Scratch:
    """Return the work space of one task."""
    listed = np.empty(k + 1, np.int32)
    return Scratch(np.zeros(k, bool), listed, np.zeros(k), np.zeros(k), np.empty(LISTED))


@uncounted_kernel
def find_mirrors(matrix: Csr, cursor: Offsets, mirrors: Offsets) -> None:
    """Find where entry (j, i) lies for each entry (i, j). Rows must be sorted."""
    for entry in range(mirrors.size):
        column = np.uint32(matrix.indices[entry])
        mirrors[entry] = cursor[column]
        cursor[column] += 1


@uncounted_kernel
def send_labels(senders: Indices, labels: Indices, messages: np.ndarray) -> None:
    """Fill each entry's message with the label of its column, as certain."""
    for entry in range(senders.size):
        _say_certain(messages, entry, labels[np.uint32(senders[entry])])


@inline
def _ratio(model: Model, cluster: Index, count: np.float32) -> np.float32:
    """Return how much likelier `count` edges are inside the cluster than between two."""
    if count == 1:
        return model.ratio[cluster]
    return np.exp(_evidence(model, cluster, count))


@inline
def _evidence(model: Model, cluster: Index, count: np.float32) -> np.float32:
    return max(min(count * model.log_ratio[cluster], MOST_EVIDENCE), -MOST_EVIDENCE)


@inline
def _unlisted(messages: np.ndarray, slot: _Entry, k: Index) -> tuple[int, np.float32]:
    """Return how many clusters a message lists, and its probability for each of the others."""
    if messages[slot, 0].probability == 1:
        return 1, np.float32(0)
    listed, rest = 0, np.float32(1)
    for item in range(LISTED):
        listed += messages[slot, item].probability > 0
        rest -= messages[slot, item].probability
    return listed, max(rest, np.float32(0)) / np.float32(max(k - listed, 1))


@inline
def _likelihood(probability: np.float32, ratio: np.float32) -> np.float32:
    """Return that of an edge, to a neighbour that is in the same cluster with this probability."""
    return (np.float32(1) - probability) + probability * ratio


@inline
def _say_certain(messages: np.ndarray, slot: _Entry, cluster: Index) -> None:
    for item in range(LISTED):
        messages[slot, item].cluster, messages[slot, item].probability = cluster, item == 0


@inline
def _enlist(scratch: Scratch, cluster: Index, candidates: int) -> int:
    """Make the cluster a candidate, if it is none yet, and return how many there are."""
    # Always written and only sometimes kept: a branch here would be unpredictable.
    scratch.clusters[np.uint32(candidates)] = cluster
    is_new = not scratch.is_candidate[cluster]
    scratch.is_candidate[cluster] = True
    return candidates + is_new


@uncounted_kernel
def update_vertices(
    graph: Counted,
    labels: Indices,
    anchored: Mask,
    model: Model,
    first: int,
    stop: int,
    slots: Offsets,
    messages: np.ndarray,
    scratch: Scratch,
    beliefs: Beliefs,
    sums: Floats,
) -> None:
    """Update a run of vertices, and add their beliefs to `sums`.

    A row's messages lie at its `slots`, or in the row itself if those are empty. An anchored
    vertex keeps its beliefs, and tells its neighbours that it is certain.
    """
    for vertex in range(np.uint32(first), np.uint32(stop)):
        candidates = _enlist(scratch, np.uint32(labels[vertex]), 0)
        for place in range(model.largest.size):
            candidates = _enlist(scratch, np.uint32(model.largest[place]), candidates)
        candidates, inside_any, strongest = _listen(
            graph, vertex, model, slots, messages, scratch, candidates
        )
        degree, rest, is_certain = graph.degree[vertex], 0.0, anchored[vertex]
        if is_certain:
            for place in range(candidates):
                scratch.odds[scratch.clusters[place]] = place == 0
        else:
            rest = _normalize(model, degree, scratch, candidates)
            _shortlist(scratch, candidates, beliefs, vertex)
            # No one message has made it so sure, and no neighbour would mind the doubt.
            is_certain = (1 - beliefs.probabilities[vertex, 0]) * np.exp(
                2 * strongest
            ) < _NEGLIGIBLE
        if is_certain:
            for entry in _entries(graph.matrix, vertex):
                _say_certain(messages, _slot(slots, entry), labels[vertex])
        else:
            _reply(graph, vertex, model, slots, messages, scratch, beliefs)
        for place in range(candidates):
            cluster = np.uint32(scratch.clusters[place])
            probability = scratch.odds[cluster]
            sums[cluster, 0] += probability
            sums[cluster, 1] += probability * degree
            sums[cluster, 2] += probability * (scratch.inside[cluster] + inside_any)
            sums[cluster, 3] += probability * graph.popularity[vertex]
            scratch.odds[cluster] = scratch.inside[cluster] = scratch.is_candidate[cluster] = 0
        sums[-1, 0] += rest
        sums[-1, 1] += rest * degree
        sums[-1, 2] += rest * inside_any
        sums[-1, 3] += rest * graph.popularity[vertex]


@inline
def _entries(matrix: Csr, vertex: Index) -> range:
    return range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1]))


@inline
def _slot(slots: Offsets, entry: _Entry) -> np.uint64:
    return np.uint64(slots[entry]) if slots.size else np.uint64(entry)


@inline
def _listen(
    graph: Counted,
    vertex: Index,
    model: Model,
    slots: Offsets,
    messages: np.ndarray,
    scratch: Scratch,
    candidates: int,
) -> tuple[int, np.float32, np.float32]:
    """Add up each listed cluster's log-odds and inside edges, over those of an unlisted one.

    Returns the number of candidates, the inside edges of an unlisted cluster, and the most
    evidence that an edge could give for the first cluster of its message.
    """
    matrix, k = graph.matrix, model.prior.size
    inside_any = strongest = np.float32(0)
    for entry in _entries(matrix, vertex):
        if matrix.indices[entry] == vertex:
            continue
        if slots.size:
            ahead = np.minimum(np.int64(entry) + _EDGES_AHEAD, slots.size - 1)
            prefetch(messages, slots[ahead], 0)
        slot, count = _slot(slots, entry), np.float32(matrix.data[entry] / graph.unit[vertex])
        cluster = np.uint32(messages[slot, 0].cluster)
        evidence = _evidence(model, cluster, count)
        strongest = max(strongest, abs(evidence))
        if messages[slot, 0].probability == 1:
            candidates = _enlist(scratch, cluster, candidates)
            scratch.odds[cluster] += evidence
            scratch.inside[cluster] += count
            continue
        listed, each = _unlisted(messages, slot, k)
        ratio = _ratio(model, k, count)
        usual = _likelihood(each, ratio)
        usual_inside = count * each * ratio / usual
        inside_any += usual_inside
        for item in range(listed):
            cluster = np.uint32(messages[slot, item].cluster)
            probability, ratio = messages[slot, item].probability, _ratio(model, cluster, count)
            likelihood = _likelihood(probability, ratio)
            candidates = _enlist(scratch, cluster, candidates)
            scratch.odds[cluster] += np.log(likelihood / usual)
            scratch.inside[cluster] += count * probability * ratio / likelihood - usual_inside
    return candidates, inside_any, strongest


@inline
def _normalize(model: Model, degree: float, scratch: Scratch, candidates: int) -> float:
    """Turn the candidates' log-odds into probabilities, and return that of all other clusters."""
    k, odds, prior_left, highest = model.prior.size, scratch.odds, 1.0, -np.inf
    for place in range(candidates):
        cluster = np.uint32(scratch.clusters[place])
        odds[cluster] += model.log_prior[cluster] - degree * model.field[cluster]
        prior_left -= model.prior[cluster]
        highest = max(highest, odds[cluster])
    field = -degree * model.field[k] if candidates < k else -np.inf
    highest = max(highest, field)
    total = rest = prior_left * np.exp(np.float32(field - highest))
    for place in range(candidates):
        cluster = np.uint32(scratch.clusters[place])
        odds[cluster] = np.exp(np.float32(max(odds[cluster] - highest, _FAINTEST)))
        total += odds[cluster]
    for place in range(candidates):
        odds[np.uint32(scratch.clusters[place])] *= 1 / total
    return rest / total


@inline
def _shortlist(scratch: Scratch, candidates: int, beliefs: Beliefs, vertex: Index) -> None:
    """Record the first candidate, which is the given cluster, and the likeliest of the others."""
    clusters, probabilities = beliefs
    own = scratch.clusters[0]
    for rank in range(LISTED):
        clusters[vertex, rank], probabilities[vertex, rank] = own, 0.0
    probabilities[vertex, 0] = scratch.odds[own]
    for place in range(1, candidates):
        cluster = np.uint32(scratch.clusters[place])
        probability, rank = scratch.odds[cluster], LISTED - 1
        if probability <= max(probabilities[vertex, rank], _NO_RIVAL):
            continue
        while rank > 1 and probability > probabilities[vertex, rank - 1]:
            clusters[vertex, rank] = clusters[vertex, rank - 1]
            probabilities[vertex, rank] = probabilities[vertex, rank - 1]
            rank -= 1
        clusters[vertex, rank], probabilities[vertex, rank] = cluster, probability


@inline
def _reply(
    graph: Counted,
    vertex: Index,
    model: Model,
    slots: Offsets,
    messages: np.ndarray,
    scratch: Scratch,
    beliefs: Beliefs,
) -> None:
    """Overwrite each neighbour's message with the belief that the vertex would hold without it."""
    matrix, k, cavity = graph.matrix, model.prior.size, scratch.cavity
    for entry in _entries(matrix, vertex):
        if matrix.indices[entry] == vertex:
            continue
        slot, count = _slot(slots, entry), np.float32(matrix.data[entry] / graph.unit[vertex])
        listed, each = _unlisted(messages, slot, k)
        usual = _likelihood(each, _ratio(model, k, count))
        for rank in range(LISTED):
            cavity[rank] = beliefs.probabilities[vertex, rank]
        total = 1.0
        for item in range(listed):
            cluster = np.uint32(messages[slot, item].cluster)
            ratio = _ratio(model, cluster, count)
            factor = np.float64(usual / _likelihood(messages[slot, item].probability, ratio))
            total += scratch.odds[cluster] * (factor - 1)
            for rank in range(LISTED):
                cavity[rank] *= factor if beliefs.clusters[vertex, rank] == cluster else 1.0
        listed, scale = 0, 1 / total
        for rank in range(LISTED):
            cluster, probability = np.uint32(beliefs.clusters[vertex, rank]), cavity[rank] * scale
            is_kept = probability * (1 + model.ratio[cluster]) > _NEGLIGIBLE
            probability = 1.0 if probability > 1 - _NEGLIGIBLE else probability  # Quicker to read.
            messages[slot, rank].probability = 0
            messages[slot, np.uint32(listed)].cluster = cluster
            messages[slot, np.uint32(listed)].probability = is_kept * probability
            listed += is_kept
