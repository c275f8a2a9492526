"""Leading eigenpairs of a graph that may be disconnected.

Components are solved apart, because their eigenvalues can tie and their vectors would then mix.
"""

import heapq
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..algorithms.components import Components
from ..linalg.eigensolver import Eigenpairs, leading_eigenpairs
from ..linalg.graph_matrix import GraphMatrix, SparseOperator, in_quick_order
from ..linalg.magnitude import largest_eigenpairs
from ..linalg.tolerance import Tolerance
from ..runtime.arrays import Floats, Indices, Mask
from ..runtime.run import Run
from .allotment import Allotment, major_components
from .shape import Shape

COUPLED = -1
"""Stands for all components together, where a dense term in the matrix couples them."""

_DECIMALS = 12  # Eigenvalues that agree so far are ties, which rounding must not decide.


class ComponentSpectrum(NamedTuple):
    """Eigenpairs that live on some vertices, and are zero elsewhere."""

    vertices: Indices
    pairs: Eigenpairs

    def rows(self, kept: Mask) -> "ComponentSpectrum":
        """Keep the marked rows."""
        pairs = self.pairs._replace(vectors=self.pairs.vectors[kept])
        return ComponentSpectrum(self.vertices[kept], pairs)


@dataclass(frozen=True)
class Spectrum:
    """The eigenpairs found on each component, which serve any k up to the one solved for.

    Attributes
    ----------
    allotment : Allotment or None
        None lets all eigenvalues compete alike, whatever their component.
    unit : float
        The true eigenvalues are this many times those in `solved`.
    by_magnitude : bool
        Whether the largest in magnitude lead, and not the algebraically largest.
    """

    shape: Shape
    solved: dict[int, ComponentSpectrum]
    allotment: Allotment | None = None
    unit: float = 1.0
    by_magnitude: bool = False

    def rank(self, values: Floats) -> Floats:
        """Return the numbers by which eigenvalues lead."""
        return np.round(np.abs(values) if self.by_magnitude else values, _DECIMALS)

    def count_majors(self, k: int) -> int:
        """Return the number of components that are no fragments beside one of k clusters."""
        return major_components(self.shape.network, self.shape.components, k).size

    def select(self, k: int, extra: int = 0) -> dict[int, ComponentSpectrum]:
        """Return the k + `extra` vectors for k clusters, by component."""
        if len(self.solved) == 1:
            return {c: p._replace(pairs=p.pairs.first(k + extra)) for c, p in self.solved.items()}
        counts = Counter(component for *_, component in heapq.nsmallest(k + extra, self._queue(k)))
        return {
            component: part._replace(pairs=part.pairs.first(counts[component]))
            for component, part in self.solved.items()
            if component in counts
        }

    def _queue(self, k: int) -> list[tuple[int, float, int, int]]:
        """Return (turn, −eigenvalue, position, component) for each vector; the least go first.

        First comes one vector for each component that is allotted a cluster, then the further
        vectors that split a major component, then the rest, and last those of isolated vertices.
        """
        majors = [] if self.allotment is None else self.allotment.majors(k)
        allotted = set() if self.allotment is None else {*majors, *self.allotment.spared(k)}
        queue = []
        for position, (component, (vertices, pairs)) in enumerate(self.solved.items()):
            ranks = self.rank(pairs.values)
            turns = np.where((ranks > 0) & (component in majors), 1, 2)
            turns[0] = 0 if component in allotted else turns[0]
            turns += component != COUPLED and not self.shape.network.strength[vertices[0]]
            queue += [
                (*key, position, component)
                for key in zip(turns.tolist(), (-ranks).tolist(), strict=True)
            ]
        return queue


def solve_spectrum(
    shape: Shape,
    matrix: GraphMatrix,
    k: int,
    extra: int,
    tolerance: Tolerance,
    run: Run,
    *,
    by_magnitude: bool = False,
) -> Spectrum:
    """Solve the components that hold the k + `extra` vectors for k clusters."""
    components, allotment = shape.components, Allotment.of(shape, k, run)
    spectrum = Spectrum(shape, {}, allotment, matrix.unit, by_magnitude)
    solve = _solver(matrix, by_magnitude, tolerance, run)
    majors, spared = allotment.majors(k), allotment.spared(k)
    if matrix.rank_one is not None and components.sizes.size > 1:
        # A dense fragment would take a vector, so it is left out. Others keep the matrix exact.
        left_out = np.setdiff1d(allotment.dense, majors + spared)
        is_kept = ~np.isin(np.arange(components.sizes.size), left_out)
        vertices = components.order[np.repeat(is_kept, components.sizes)]
        return replace(spectrum, solved={COUPLED: solve(vertices, k + extra)})

    further = k + extra - len(majors) - len(spared)
    for component in majors + spared:
        spectrum.solved[component] = solve(components.vertices(component), 1 + further)
    splits = sum(
        np.count_nonzero(spectrum.rank(spectrum.solved[c].pairs.values[1:]) > 0) for c in majors
    )
    if splits < further:
        for component in allotment.reserves(k, further - int(splits)):
            spectrum.solved[component] = solve(components.vertices(component), further)
    return spectrum


def solve_leading(
    shape: Shape,
    matrix: GraphMatrix,
    count: int,
    tolerance: Tolerance,
    run: Run,
    *,
    by_magnitude: bool,
) -> Spectrum:
    """Solve for the leading vectors of the whole matrix, on whichever components they lie."""
    components, solve = shape.components, _solver(matrix, by_magnitude, tolerance, run)
    spectrum = Spectrum(shape, {}, None, matrix.unit, by_magnitude)
    if matrix.rank_one is not None:
        return replace(spectrum, solved={COUPLED: solve(components.order, count)})
    leading: list[float] = []
    for component, bound in _by_eigenvalue_bound(components, matrix):
        if len(leading) == count and bound <= leading[-1]:
            break
        part = spectrum.solved[component] = solve(components.vertices(component), count)
        leading = heapq.nlargest(count, [*leading, *spectrum.rank(part.pairs.values)])
    return spectrum


def _solver(
    matrix: GraphMatrix, by_magnitude: bool, tolerance: Tolerance, run: Run
) -> Callable[[Indices, int], ComponentSpectrum]:
    eigenpairs = largest_eigenpairs if by_magnitude else leading_eigenpairs

    def solve(vertices: Indices, count: int) -> ComponentSpectrum:
        vertices = in_quick_order(matrix.adjacency, vertices)
        operator = SparseOperator(matrix, vertices, run)
        return ComponentSpectrum(
            vertices, eigenpairs(operator, min(count, vertices.size), tolerance, run)
        )

    return solve


def _by_eigenvalue_bound(components: Components, matrix: GraphMatrix) -> "zip[tuple[int, float]]":
    bounds = np.round(components.reduce(np.maximum, matrix.diagonal + matrix.radius), _DECIMALS)
    order = np.lexsort((-components.sizes, -bounds))
    return zip(order.tolist(), bounds[order].tolist(), strict=True)
