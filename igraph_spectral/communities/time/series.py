"""The steps of a series as arrays, with each vertex's appearances linked through time."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from ...graphs.edges import Edges
from ...graphs.labels import UNASSIGNED
from ...graphs.network import EdgeNetwork, Network, symmetric_network
from ...linalg.csr import Csr
from ...runtime.arrays import Indices, Labels, Offsets


class Series:
    """Loop-free symmetric matrices, and the number that each row's vertex has in all of them.

    Attributes
    ----------
    vertices, steps : ndarray
        Of each appearance. Those of step t are the rows ``parts[t]``.
    """

    def __init__(self, matrices: Sequence[Csr], vertices: Sequence[np.ndarray]) -> None:
        self.matrices, self.vertices = matrices, np.concatenate(vertices)
        sizes = [matrix.n for matrix in matrices]
        self.steps: Indices = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        self.parts = [slice(*ends) for ends in pairwise(np.cumsum([0, *sizes]).tolist())]

    @cached_property
    def previous(self) -> Offsets:
        """The same vertex's appearance before each, or −1."""
        order, previous = np.argsort(self.vertices, kind="stable"), np.full(self.steps.size, -1)
        is_same = np.diff(self.vertices[order]) == 0
        previous[order[1:][is_same]] = order[:-1][is_same]
        return previous

    @cached_property
    def following(self) -> Offsets:
        """The same vertex's appearance after each, or −1."""
        following, later = np.full(self.steps.size, -1), np.flatnonzero(self.previous >= 0)
        following[self.previous[later]] = later
        return following

    def lives(self, labels: Labels) -> pd.DataFrame:
        """Return the first (`min`) and the last (`max`) step of each label."""
        lives = pd.Series(self.steps).groupby(labels).agg(["min", "max"])
        return lives.drop(UNASSIGNED, errors="ignore")

    def rows(self, span: slice) -> slice:
        """Return the appearances at some steps."""
        return slice(self.parts[span.start].start, self.parts[span.stop - 1].stop)

    def summed(
        self, span: slice, groups: np.ndarray | None = None, *, signed: bool = True
    ) -> tuple[Network, Offsets]:
        """Add up some steps by vertex, or by other `groups`. Also return each appearance's row."""
        rows = self.rows(span)
        ids, places = np.unique(
            (self.vertices if groups is None else groups)[rows], return_inverse=True
        )
        entries = []
        for matrix, part in zip(self.matrices[span], self.parts[span], strict=True):
            own = places[part.start - rows.start : part.stop - rows.start].astype(np.int32)
            is_upper = (sources := matrix.rows()) < matrix.indices
            ends = own[sources[is_upper]], own[matrix.indices[is_upper]]
            entries.append((*ends, matrix.data[is_upper]))
        sources, targets, weights = map(np.concatenate, zip(*entries, strict=True))
        edges = Edges(sources, targets, weights if signed else np.abs(weights))
        return symmetric_network(EdgeNetwork(ids.size, edges, False).signed), places
