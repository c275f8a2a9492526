"""Search beyond a local optimum, by restarts and recombination in a small population.

The vertices that several good partitions agree on form cores (Ovelgönne and Geyer-Schulz 2013).
The graph of the cores is small, and holds every mixture of those partitions.
"""

from collections.abc import Callable, Iterator
from functools import partial
from threading import Event
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Indices
from ..runtime.run import Run
from .engine import Engine
from .groups import connected_pieces
from .level import Level, labels_of_groups, renumber
from .objectives import Objective

_POPULATION = 12
_BROOD = 4  # Children per generation. A number that followed the threads would change the result.
_MAX_PARENTS = 4
_PASSES = 3
_STALE_GENERATIONS = 12  # A population that has not improved for so long is replaced.
_FRUITLESS_POPULATIONS = 3
_BASE_WORK = 400_000_000
_WORK_PER_ENTRY = 600
_SAME_MERIT = 1e-11


class _Member(NamedTuple):
    labels: Indices
    merit: float


def evolve(objective: Objective, k: int | None, labels: Indices, run: Run) -> Iterator[Indices]:
    """Yield ever better labels than these, until the work allowed is spent or nothing is found."""
    nursery = _Nursery(objective, k, run)
    best = _Member(labels, objective.merit(labels))
    founders, fruitless = [best], 0
    while fruitless < _FRUITLESS_POPULATIONS and not nursery.exhausted:
        founders += nursery.bear(partial(_restart, labels), _POPULATION - len(founders))
        fruitless += 1
        for leader in _leaders(nursery, founders):
            if leader.merit > best.merit + _SAME_MERIT:
                best, fruitless = leader, 0
                yield best.labels
        founders = []


class _Nursery:
    """Makes new members on the run's threads, each from a random stream of its own."""

    def __init__(self, objective: Objective, k: int | None, run: Run) -> None:
        self._objective, self._k, self._run = objective, k, run
        self._allowance = _BASE_WORK + _WORK_PER_ENTRY * objective.level.cost
        self._born = 0

    @property
    def exhausted(self) -> bool:
        return self._allowance <= 0

    def bear(self, make: Callable[[Engine], Indices], count: int) -> list[_Member]:
        cancelled = Event()
        engines = [
            Engine(self._objective, self._k, self._run.rng(1, self._born + child), cancelled)
            for child in range(count)
        ]

        def member(engine: Engine) -> _Member:
            labels = renumber(make(engine))[0]
            return _Member(labels, self._objective.merit(labels))

        try:
            members = self._run.map(member, engines)
        finally:
            cancelled.set()
        self._born += count
        self._allowance -= sum(engine.work for engine in engines)
        self._run.progress.step("recombining")
        return members


def _leaders(nursery: _Nursery, population: list[_Member]) -> Iterator[_Member]:
    """Yield the best member of each generation. A child that is new replaces the worst member."""
    population, stale = _fittest(population), 0
    yield population[0]
    while len(population) > 1 and stale < _STALE_GENERATIONS and not nursery.exhausted:
        record = population[0].merit
        population = _fittest(population + nursery.bear(partial(_breed, population), _BROOD))
        stale = 0 if population[0].merit > record + _SAME_MERIT else stale + 1
        yield population[0]


def _fittest(members: list[_Member]) -> list[_Member]:
    """Keep the best members, and of equally good ones the oldest: copies would end the search."""
    distinct: list[_Member] = []
    for member in members:
        if all(abs(member.merit - other.merit) > _SAME_MERIT for other in distinct):
            distinct.append(member)
    return sorted(distinct, key=lambda member: -member.merit)[:_POPULATION]


def _restart(labels: Indices, engine: Engine) -> Indices:
    level = engine.objective.level
    return engine.climb(level, _fresh_labels(engine, level, labels), _PASSES)


def _breed(population: list[_Member], engine: Engine) -> Indices:
    """Cluster the cores of a few parents, afresh or from the best parent, and polish that."""
    level, rng = engine.objective.level, engine.rng
    ranks = np.sort(rng.permutation(len(population))[: rng.integers(2, _MAX_PARENTS + 1)])
    parents = [population[rank].labels for rank in ranks]
    cores, count = connected_pieces(level.matrix, _overlay(parents))
    coarse = engine.merge(level, cores, count)
    labels = labels_of_groups(parents[0], cores, count)
    if rng.random() < 0.5:
        labels = _fresh_labels(engine, coarse, labels)
    return engine.climb(level, engine.climb(coarse, labels, _PASSES)[cores], 1)


def _overlay(partitions: list[Indices]) -> Indices:
    """Return labels that two vertices share exactly if they do in every partition."""
    shared = partitions[0]
    for labels in partitions[1:]:
        pairs = shared.astype(np.int64) * (int(labels.max()) + 1) + labels
        if pairs.max() > 2**20:  # Too sparse for `renumber`'s table.
            pairs = np.unique(pairs, return_inverse=True)[1]
        shared = renumber(pairs)[0]
    return shared


def _fresh_labels(engine: Engine, level: Level, labels: Indices) -> Indices:
    """Return a random start, which takes from `labels` only who is unassigned."""
    if engine.k is None:
        return engine.move_vertices(level, np.arange(level.n, dtype=np.int32))[0]
    assigned = labels < engine.k
    labels = np.where(assigned, np.int32(0), labels)
    if grouped := engine.group(level, labels):
        coarse, groups = grouped
        above = labels_of_groups(labels, groups, coarse.n)
        if np.count_nonzero(above == 0) >= 2 * engine.k:
            return _fresh_labels(engine, coarse, above)[groups]
    labels[assigned] = engine.rng.permutation(np.count_nonzero(assigned)) % engine.k
    return engine.move_vertices(level, labels)[0]
