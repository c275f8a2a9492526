"""Check a default spectral clustering, and solve again with another τ or weights where it is poor.

No formula for τ suits every graph and k, but a poor result is easy to recognize.
"""

from collections.abc import Callable

import numpy as np

from ..embedding.embedding import Embedding, solve_embedding
from ..embedding.regularization import automatic_tau
from ..embedding.shape import Shape
from ..graphs.conditioning import Conditioned, drop_loops
from ..graphs.network import Network
from ..quality.scores import normalized_cut
from ..quality.totals import cluster_totals
from ..runtime.arrays import Floats
from ..runtime.run import Run
from .labelling import CLEAR_GAP, Attempt, label_by_method

_TAU_SHARES = (0, 1 / 64, 1 / 8, 1 / 2, 1)  # Of the mean strength.
# A result is poor below this share of the modularity that k clusters can have. A higher share
# mends a few more results, but solves again on most real networks.
_POOR = 0.65
_LOPSIDED = 0.15  # Modularity lost to unequal clusters. More means that some are specks.
_TOLERATED_STRAYS = 0.05  # Sparse graphs have about so many at any τ.
_NOISE = 0.005  # Seeds move the modularity by as much.
# The search goes on to the next τ if the last gained a great deal or, where entries × k is at most
# _SMALL_WORK and solving costs little, if it lost no more than a little.
_GREAT_GAIN, _LITTLE_LOSS, _SMALL_WORK = 0.05, 0.03, 5e6
# Of the mean strength: at this τ a small cloud's vector most often outranks the one that halves a
# large cloud.
_CLOUD_RETRY_SHARE = 0.1
_DISTINCT_TAU = 1.5  # A τ within this factor gives nearly the same vectors, and is not tried.
_EVEN_RESCALING = 0.02  # Nor is one that changes all vertices' d + τ by one factor, to this share.
# Undamped weights must keep this share of the damped modularity, or they only isolated heavy edges.
_KEPT_MODULARITY = 0.8
_FAR_LOWER_CUT = 0.6  # A small cloud halves the cut. A lesser gain is a chance narrowing.

Solve = Callable[[Conditioned, Shape, float], Attempt]


def adapt(first: Attempt, assign: str, run: Run) -> Attempt:
    """Return the best attempt, which is the first unless that is poor or had damped weights."""
    embedding = first.embedding
    shape, settings = embedding.spectrum.shape, embedding.settings
    if not 1 < settings.k < shape.network.n:
        return first
    conditioned = embedding.conditioned
    plain = drop_loops(embedding.network) if conditioned.weights_damped else conditioned
    undamped_and_damped = (plain.network, shape.network)

    def solve(version: Conditioned, on: Shape, tau: float) -> Attempt:
        again = solve_embedding(embedding.network, version, on, tau, settings, run)
        return label_by_method(again, settings.k, None, assign, run)

    if shape.is_neighbour_graph:
        return _try_tighter_clouds(first, solve) if shape.has_round_clouds else first
    best = _search_tau(first, undamped_and_damped, solve)
    if conditioned.weights_damped:
        undamped = Shape(plain.network)
        rival = _search_tau(
            solve(plain, undamped, automatic_tau(undamped)), undamped_and_damped, solve
        )
        kept, before = (_modularity(found, shape.network) for found in (rival, best))
        gain = _score(rival, undamped_and_damped) - _score(best, undamped_and_damped)
        if gain > _NOISE and kept >= _KEPT_MODULARITY * before:
            return rival
    return best


def _try_tighter_clouds(first: Attempt, solve: Solve) -> Attempt:
    """Judge by the normalized cut, since modularity would rather halve a large cloud."""
    embedding, shape = first.embedding, first.embedding.spectrum.shape
    tau, cut = _CLOUD_RETRY_SHARE * shape.mean_strength, normalized_cut(shape.network, first.labels)
    if not (
        _is_small(embedding)
        and cut > 0
        and embedding.relative_gap < CLEAR_GAP
        and tau > _DISTINCT_TAU * embedding.tau
    ):
        return first
    rival = solve(embedding.conditioned, shape, tau)
    return rival if normalized_cut(shape.network, rival.labels) < _FAR_LOWER_CUT * cut else first


def _search_tau(
    first: Attempt,
    undamped_and_damped: tuple[Network, Network],
    solve: Solve,
) -> Attempt:
    """Step τ away from the first attempt's, in the direction that its fault calls for."""
    embedding, shape = first.embedding, first.embedding.spectrum.shape
    if not (taus := _further_taus(first)):
        return first
    best, highest = first, _score(first, undamped_and_damped)
    for tau in taus:
        attempt = solve(embedding.conditioned, shape, tau)
        gain = _score(attempt, undamped_and_damped) - highest
        if gain > _NOISE:
            best, highest = attempt, highest + gain
        if gain < (-_LITTLE_LOSS if _is_small(embedding) else _GREAT_GAIN):
            break
    return best


def _is_small(embedding: Embedding) -> bool:
    return embedding.conditioned.network.symmetric.data.size * embedding.k <= _SMALL_WORK


def _further_taus(attempt: Attempt) -> list[float]:
    embedding = attempt.embedding
    if embedding.relative_gap >= CLEAR_GAP or attempt.totals.cut() == 0:
        return []
    shape, k, volumes = embedding.spectrum.shape, embedding.k, attempt.totals.volumes
    shares, taus = volumes / volumes.sum(), [share * shape.mean_strength for share in _TAU_SHARES]
    if shares @ shares - 1 / k > _LOPSIDED:
        taus = [tau for tau in taus if tau > _DISTINCT_TAU * embedding.tau]
    elif (
        attempt.totals.modularity(1.0) < _POOR * (1 - 1 / k)
        or attempt.stray_share > 2 * _TOLERATED_STRAYS
    ):
        taus = [tau for tau in reversed(taus) if tau < embedding.tau / _DISTINCT_TAU]
    else:
        return []
    return [tau for tau in taus if _rescales_unevenly(shape.network.strength, embedding.tau, tau)]


def _rescales_unevenly(strength: Floats, tau: float, other: float) -> bool:
    """Tell whether another τ does more than scale the matrix, as it would at equal degrees."""
    strength = strength[strength > 0]
    return bool(np.std(np.log(strength + tau) - np.log(strength + other)) > _EVEN_RESCALING)


def _score(attempt: Attempt, undamped_and_damped: tuple[Network, Network]) -> float:
    """Return a mean of the undamped and the damped modularity, less a penalty for strays.

    The damped weights get a third of the say, or a few heavy edges would decide.
    """
    undamped, damped = (_modularity(attempt, network) for network in undamped_and_damped)
    strays = max(attempt.stray_share - _TOLERATED_STRAYS, 0)
    return round((2 * undamped + damped) / 3 - strays / 2, 9)


def _modularity(attempt: Attempt, network: Network) -> float:
    is_own = network is attempt.embedding.conditioned.network
    return (attempt.totals if is_own else cluster_totals(network, attempt.clusters)).modularity(1.0)
