"""The search for each point's nearest centre."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import uncounted_inline, uncounted_kernel
from ..runtime.devices import beside, namespace
from ..runtime.run import NUMBERS_PER_TASK
from ..runtime.simd import LINE_BYTES, add_scaled, aligned_zeros, load, scale, store

_TILE = LINE_BYTES // 4  # Points that are scored at once, one in each lane.
_GROUP = 4  # Centres that are scored at once. Their sums fill the registers.
BATCH = 16 * _TILE  # Points that stay in cache while all centres pass by.


class Scoring(NamedTuple):
    """Points in main memory, laid out for the search, and room for its results."""

    points: Reals
    tiles: Reals  # For each tile in turn, a row per dimension.
    lengths: Reals  # Squared, as the distances are.
    scores: Reals  # Those of one group of centres.
    nearest: Indices
    distances: Reals

    @classmethod
    def of(cls, points: Reals) -> "Scoring":
        """Lay out points in single precision."""
        points = np.ascontiguousarray(points, np.float32)
        n, count = len(points), -(-len(points) // _TILE)
        tiles = aligned_zeros(count * points.shape[1], _TILE, np.float32)
        lengths, distances = np.empty((2, n), np.float32)
        _lay_out(points, tiles, lengths)
        scores = np.empty((_GROUP, count * _TILE), np.float32)
        return cls(points, tiles, lengths, scores, np.empty(n, np.int32), distances)


class Centres:
    """Centres c, ready to score points x by ‖c‖² − 2 x·c on the device of some block.

    Attributes
    ----------
    terms : ndarray
        −2c and ‖c‖² in each row. Further rows fill up the last group, and are never nearest.
    """

    def __init__(self, centres: Floats, block: Reals) -> None:
        k, dimensions = centres.shape
        terms = np.zeros((k + -k % _GROUP, dimensions + 1), np.float32)
        terms[k:, -1] = np.inf
        move_centres(np.column_stack([centres, np.ones(k)]), terms)
        self.terms = beside(block, terms)
        self.points_per_task = max(NUMBERS_PER_TASK // (2 * k), 4 * k)

    def nearest(self, points: Reals) -> Indices:
        """Return each point's nearest centre, on the points' device."""
        if namespace(points) is not np:
            scores = self.terms[:, :-1] @ points.T
            scores += self.terms[:, -1:]
            return scores.argmin(axis=0).astype(np.int32)
        scoring = Scoring.of(points)
        find_nearest(scoring, self.terms, 0, len(points))
        return scoring.nearest


@uncounted_kernel
def move_centres(sums: Floats, terms: Reals) -> float:
    """Put each centre at its cluster's mean, if it has one, and return the fall in inertia."""
    dimensions, fall = sums.shape[1] - 1, 0.0
    for centre in range(len(sums)):
        size, square, shift = sums[centre, dimensions], 0.0, 0.0
        if size:
            for dimension in range(dimensions):
                term = np.float32(-2 / size * sums[centre, dimension])
                step = term - terms[centre, dimension]
                square, shift = square + np.float64(term * term), shift + step * step
                terms[centre, dimension] = term
            terms[centre, dimensions], fall = square / 4, fall + size * shift / 4
    return fall


@uncounted_kernel
def find_nearest(scoring: Scoring, terms: Reals, start: int, stop: int) -> float:
    """Fill in the results for some points, from the start of a tile. Return their inertia."""
    _, tiles, lengths, scores, nearest, distances = scoring
    inertia = 0.0
    for first in range(start, stop, BATCH):
        batch = np.uint64(first), np.uint64(min(first + BATCH, stop))
        for point in range(batch[0], batch[1]):
            nearest[point], distances[point] = 0, np.inf
        for group in range(0, len(terms), _GROUP):
            for point in range(first, min(first + BATCH, stop), _TILE):
                _score_tile(tiles, point, terms, group, scores)
            for member in range(_GROUP):
                centre, square = np.int32(group + member), terms[group + member, terms.shape[1] - 1]
                for point in range(batch[0], batch[1]):
                    score, least = scores[member, point] + square, distances[point]
                    # Arithmetic in place of a choice, which would compile to slow masked stores.
                    nearest[point] = max(nearest[point], np.int32(centre * np.int32(score < least)))
                    distances[point] = min(least, score)
        for point in range(batch[0], batch[1]):
            distances[point] = max(distances[point] + lengths[point], np.float32(0))
            inertia += distances[point]
    return inertia


@uncounted_inline
def _score_tile(tiles: Reals, point: int, terms: Reals, group: int, scores: Reals) -> None:
    dimensions = terms.shape[1] - 1
    row = point // _TILE * dimensions
    first = second = third = fourth = scale(0.0, load(tiles, row, 0, 1))
    for dimension in range(np.uint64(dimensions)):
        coordinates = load(tiles, row + np.int64(dimension), 0, 1)
        first = add_scaled(first, terms[np.uint64(group), dimension], coordinates)
        second = add_scaled(second, terms[np.uint64(group + 1), dimension], coordinates)
        third = add_scaled(third, terms[np.uint64(group + 2), dimension], coordinates)
        fourth = add_scaled(fourth, terms[np.uint64(group + 3), dimension], coordinates)
    store(scores, 0, point, first)
    store(scores, 1, point, second)
    store(scores, 2, point, third)
    store(scores, 3, point, fourth)


@uncounted_kernel
def _lay_out(points: Reals, tiles: Reals, lengths: Reals) -> None:
    dimensions = points.shape[1]
    for point in range(len(points)):
        row, lane, length = point // _TILE * dimensions, np.uint64(point % _TILE), np.float32(0)
        for dimension in range(dimensions):
            tiles[np.uint64(row + dimension), lane] = coordinate = points[point, dimension]
            length += coordinate * coordinate
        lengths[point] = length
