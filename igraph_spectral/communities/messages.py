"""The kernel of belief propagation: how a vertex reads its neighbours' messages, and answers.

A message, like a belief, is a few 32-bit words, each a cluster and its mass. The mass that they
leave over is the background. See `beliefs` for the method.
"""

from math import exp, log, log1p
from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..linalg.quotient import Tally, tally_row
from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import uncounted_inline, uncounted_kernel

_MASS_BITS = 10  # Finer masses would leave fewer bits for the cluster.
_FULL_MASS = 2**_MASS_BITS - 1
MOST_CLUSTERS = 2 ** (32 - _MASS_BITS)
LARGEST_FACTOR = 1e30  # Of one edge, and of a product before it is folded into a logarithm.
# A cluster this far behind the best, in log-odds, is dismissed, and a vertex with no closer rival
# is not updated. A wider margin is more exact, but spends time on vertices that cannot change.
_DECISIVE = 8.0


class Rates(NamedTuple):
    """The block model in the form that the kernel reads. Arrays have one entry per cluster."""

    log_ratio: Floats  # Of the rate inside to the rate between, per unit of weight.
    bonus: Floats  # exp(usual_weight · log_ratio) − 1, which spares unweighted graphs the exp.
    surplus: Floats  # The rate inside less the rate between, over the graph's volume.
    log_prior: Floats
    share: Floats  # Of the volume.
    usual_weight: float
    mean_field: float  # Of surplus · volume, for the background.
    mean_bonus: float  # Of bonus · share, likewise.


class State(NamedTuple):
    """What a sweep changes."""

    messages: np.ndarray  # In the entries of row v, what each neighbour tells v.
    beliefs: np.ndarray
    volumes: Floats  # The believed volume of each cluster, and last that of the background.
    labels: Indices
    cursor: Offsets  # In each row, the entry of the next neighbour to be visited.


class Scratch(NamedTuple):
    """Room for the update of one vertex."""

    products: Tally  # For each cluster that a message names, the product of the edges' factors.
    odds: Floats  # Per cluster: the overflow of that product, then its log-odds, then its odds.
    named: Indices  # The clusters that the vertex will name, by falling `excess`.
    excess: Floats  # Their odds beyond the background's part in them.
    cavity: Floats  # The same without one neighbour.


def certain(labels: Indices) -> np.ndarray:
    """Return the words that put all mass on these labels."""
    return labels.astype(np.uint32) << _MASS_BITS | _FULL_MASS


@uncounted_kernel
def update_vertices(
    matrix: Csr,
    degrees: Floats,
    rates: Rates,
    state: State,
    scratch: Scratch,
    start: int,
    stop: int,
) -> int:
    """Update a range of vertices in order, and count those that change their label.

    Rows must be sorted: then a row's neighbours are visited in the order of its entries.
    """
    changed = 0
    for vertex in range(start, stop):
        degree, before = degrees[vertex], state.labels[vertex]
        if not _is_decided(matrix, vertex, degree, rates, state, scratch.products):
            _count_volume(state, vertex, -degree)
            listed, unsure, rest = _gather(matrix, vertex, rates, state, scratch)
            total, count = _believe(vertex, degree, listed, unsure, rest, rates, state, scratch)
            _count_volume(state, vertex, degree)
            _answer(matrix, vertex, total, count, rates, state, scratch)
            for index in range(listed):
                cluster = np.uint32(scratch.products.labels[index])
                scratch.products.sums[cluster] = scratch.odds[cluster] = 0.0
            changed += state.labels[vertex] != before
        for entry in range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1])):
            state.cursor[np.uint32(matrix.indices[entry])] += 1
    return changed


@uncounted_inline
def _is_decided(
    matrix: Csr, vertex: int, degree: float, rates: Rates, state: State, links: Tally
) -> bool:
    """Tell whether the neighbours' labels alone put the vertex's own beyond doubt."""
    listed, _ = tally_row(matrix, vertex, state.labels, links, 0)
    own, rival = -np.inf, -degree * rates.mean_field
    for index in range(listed):
        cluster = np.uint32(links.labels[index])
        pull = links.sums[cluster] * rates.log_ratio[cluster]
        value = pull + _log_odds_without_edges(cluster, degree, rates, state)
        links.sums[cluster] = 0.0
        if cluster == state.labels[vertex]:
            own = value
        else:
            rival = max(rival, value)
    return not listed or own > rival + _DECISIVE


@uncounted_inline
def _log_odds_without_edges(cluster: np.uint32, degree: float, rates: Rates, state: State) -> float:
    """Return the prior, less the cost of all the edges that the cluster would lead to expect."""
    volume = state.volumes[cluster] + state.volumes[-1] * rates.share[cluster]
    return rates.log_prior[cluster] - degree * rates.surplus[cluster] * volume


@uncounted_inline
def _gather(
    matrix: Csr, vertex: int, rates: Rates, state: State, scratch: Scratch
) -> tuple[int, float, float]:
    """Multiply the factors of all messages.

    Returns how many clusters they name, and their backgrounds as so many edges of such a mass.
    """
    products, listed, rests, squares = scratch.products, 0, 0.0, 0.0
    for entry in range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1])):
        rest, weight = _background(state.messages, entry), matrix.data[entry]
        rests += weight * rest
        squares += weight * rest * rest
        for slot in range(state.messages.shape[1]):
            word = state.messages[entry, slot]
            if not word & _FULL_MASS:
                break
            cluster = _cluster(word)
            before = products.sums[cluster]
            products.labels[np.uint64(listed)] = cluster
            listed += before == 0
            product = max(before, 1.0) * _factor(word, rest, weight, rates)
            if product > LARGEST_FACTOR:
                scratch.odds[cluster] += log(product)
                product = 1.0
            products.sums[cluster] = product
    if squares == 0:
        return listed, 0.0, 0.0
    return listed, rests / squares * (rests / rates.usual_weight), squares / rests


@uncounted_inline
def _believe(
    vertex: int,
    degree: float,
    listed: int,
    unsure: float,
    rest: float,
    rates: Rates,
    state: State,
    scratch: Scratch,
) -> tuple[float, int]:
    """Set the label and belief. Return the sum of all odds, and how many clusters are named."""
    products, odds, highest = scratch.products, scratch.odds, -np.inf
    for index in range(listed):
        cluster = np.uint32(products.labels[index])
        product, overflow = products.sums[cluster], odds[cluster]
        value = overflow + log(product) + _log_odds_without_edges(cluster, degree, rates, state)
        if unsure:
            value += unsure * log1p(rates.bonus[cluster] * rates.share[cluster] * rest)
        # From here on, the share of the odds that is owed to the edges.
        products.sums[cluster], odds[cluster] = 1.0 if overflow else 1 - 1 / product, value
        if value > highest:
            highest, state.labels[vertex] = value, cluster
    background = unsure * log1p(rates.mean_bonus * rest) - degree * rates.mean_field
    highest = max(highest, background)
    total, count, width = exp(background - highest), 0, state.beliefs.shape[1]
    for index in range(listed):
        cluster = np.uint32(products.labels[index])
        is_rival = odds[cluster] > highest - _DECISIVE
        odds[cluster] = exp(odds[cluster] - highest) if is_rival else 0.0
        if is_rival:
            excess, slot = odds[cluster] * products.sums[cluster], count
            while slot and scratch.excess[slot - 1] < excess:
                scratch.excess[slot] = scratch.excess[slot - 1]
                scratch.named[slot] = scratch.named[slot - 1]
                slot -= 1
            scratch.excess[slot], scratch.named[slot] = excess, cluster
            total, count = total + excess, min(count + 1, width)
    _write(state.beliefs, vertex, scratch.named, scratch.excess, count, total)
    return total, count


@uncounted_inline
def _answer(
    matrix: Csr, vertex: int, total: float, count: int, rates: Rates, state: State, scratch: Scratch
) -> None:
    """Tell each neighbour the belief without what that neighbour's own message added to it."""
    for entry in range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1])):
        rest, remaining = _background(state.messages, entry), total
        for slot in range(count):
            scratch.cavity[slot] = scratch.excess[slot]
        for slot in range(state.messages.shape[1]):
            word = state.messages[entry, slot]
            if not word & _FULL_MASS:
                break
            odds = scratch.odds[_cluster(word)]
            if odds > 0:
                owed = odds * (1 - 1 / _factor(word, rest, matrix.data[entry], rates))
                remaining -= owed
                for own in range(count):
                    is_own = scratch.named[own] == _cluster(word)
                    scratch.cavity[own] -= owed * is_own
        reverse = state.cursor[np.uint32(matrix.indices[entry])]
        divisor = max(remaining, 1e-12 * total)  # Below that, the subtraction left only noise.
        _write(state.messages, reverse, scratch.named, scratch.cavity, count, divisor)


@uncounted_inline
def _factor(word: np.uint32, rest: float, weight: float, rates: Rates) -> float:
    """Return by how much an edge raises the odds of the word's cluster, beyond the background."""
    cluster = _cluster(word)
    bonus = rates.bonus[cluster]
    if weight != rates.usual_weight:
        bonus = min(exp(weight * rates.log_ratio[cluster]), LARGEST_FACTOR) - 1
    return 1 + bonus * _mass(word) / (1 + bonus * rates.share[cluster] * rest)


@uncounted_inline
def _count_volume(state: State, vertex: int, degree: float) -> None:
    for slot in range(state.beliefs.shape[1]):
        word = state.beliefs[vertex, slot]
        state.volumes[_cluster(word)] += degree * _mass(word)
    state.volumes[-1] += degree * _background(state.beliefs, vertex)


@uncounted_inline
def _write(
    words: np.ndarray, row: int, clusters: Indices, odds: Floats, count: int, total: float
) -> None:
    """Store the masses odds / total, with those that round to nothing left out."""
    used, scale = 0, _FULL_MASS / total
    for slot in range(count):
        mass = int(min(max(odds[slot] * scale + 0.5, 0.0), _FULL_MASS))
        words[row, used] = clusters[slot] << _MASS_BITS | mass
        used += mass > 0
    for slot in range(used, words.shape[1]):
        words[row, slot] = 0


@uncounted_inline
def _background(words: np.ndarray, row: int) -> float:
    named = 0
    for slot in range(words.shape[1]):
        named += words[row, slot] & _FULL_MASS
    return max(_FULL_MASS - named, 0) * (1 / _FULL_MASS)


@uncounted_inline
def _cluster(word: np.uint32) -> np.uint32:
    return np.uint32(word >> _MASS_BITS)


@uncounted_inline
def _mass(word: np.uint32) -> float:
    return (word & _FULL_MASS) * (1 / _FULL_MASS)
