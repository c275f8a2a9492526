"""Leading eigenpairs of a graph that may be disconnected, and which component gets which."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..graphs.network import Network
from ..linalg.components import Components, find_components
from ..linalg.eigensolver import Eigenpairs, Tolerance, leading_eigenpairs
from ..linalg.graph_matrix import GraphMatrix, SparseOperator
from ..runtime.arrays import Floats, Indices, Mask, Offsets
from ..runtime.run import Run

_FRAGMENT_SHARE = 0.1  # Of an average cluster.
_SMALLEST_COMMUNITY = 3
_TIE = 1e-9
_LAST = -1e300  # Below every eigenvalue, and safe in arithmetic.
WHOLE = -1


class ComponentSpectrum(NamedTuple):
    """Eigenpairs that live on some vertices, and are zero elsewhere."""

    vertices: Indices
    pairs: Eigenpairs

    def rows(self, kept: Mask) -> "ComponentSpectrum":
        """Keep the marked rows."""
        return ComponentSpectrum(
            self.vertices[kept], self.pairs._replace(vectors=self.pairs.vectors[kept])
        )


@dataclass(frozen=True)
class Spectrum:
    """The eigenpairs found on each component, which serve any k up to the one solved for.

    A matrix with a dense term couples the components, and has the one piece `WHOLE`.
    The true eigenvalues are `unit` times those of the pieces. With `fair`, each major component
    gets its first vector even if that is not among the leading ones.
    """

    network: Network
    components: Components
    solved: dict[int, ComponentSpectrum]
    unit: float
    fair: bool = True
    guarded: bool = False

    def ceilings(self, majors: list[int]) -> Floats:
        """Return, for each component, the highest value with which its vectors compete.

        Isolated vertices get a vector only when k leaves no other choice. A light τ, or heavy
        weights, would give one to any scrap. If `guarded`, a minor component no larger than the
        mean degree counts for what it could reach without weights, and with τ at half that mean.
        """
        degrees = np.diff(self.network.symmetric.indptr)
        highest, mean = self.components.reduce(np.maximum, degrees), degrees[degrees > 0].mean()
        scraps = self.guarded & (self.components.sizes <= max(mean, 2))
        ceilings = np.where(scraps, highest / (highest + mean / 2), np.inf)
        ceilings[highest == 0] = _LAST
        ceilings[majors] = np.inf
        return ceilings

    def pieces(self, k: int, extra: int = 0) -> dict[int, ComponentSpectrum]:
        """Choose k + `extra` vectors: the first of each major component, then the leading ones."""
        if len(self.solved) == 1:
            shares = dict.fromkeys(self.solved, k + extra)
        else:
            majors = _entitled(self.network, self.components, k, self.fair)
            shares, ceilings = dict.fromkeys(majors, 1), self.ceilings(majors)
            others = [
                (-min(value, ceilings[component]), -value, rank, component)
                for rank, (component, (_, pairs)) in enumerate(self.solved.items())
                for value in np.round(pairs.values[shares.get(component, 0) :], 12).tolist()
            ]
            for *_, component in heapq.nsmallest(k + extra - len(majors), others):
                shares[component] = shares.get(component, 0) + 1
        return {
            component: ComponentSpectrum(
                self.solved[component].vertices, self.solved[component].pairs.first(share)
            )
            for component, share in shares.items()
        }

    def clustered_pieces(self, k: int, extra: int = 0) -> dict[int, ComponentSpectrum]:
        """Return `pieces`, without the rows that a coupled matrix gives to fragments."""
        pieces = self.pieces(k, extra)
        if WHOLE not in pieces:
            return pieces
        vertices, pairs = pieces[WHOLE]
        energy = np.empty(vertices.size)
        energy[vertices] = (pairs.vectors[:, :k] ** 2).sum(axis=1)
        kept = self.components.reduce(np.add, energy) > 0.5  # It holds most of a vector.
        kept[major_components(self.network, self.components, k)] = True
        piece = pieces[WHOLE].rows(self.components.spread(kept)[vertices])
        return {WHOLE: piece} if piece.vertices.size >= k else pieces


def major_components(network: Network, components: Components, k: float) -> Offsets:
    """Return the components that are not small beside a cluster, largest first.

    The bar drops as far as is needed for them to hold at least half of the edges.
    """
    sizes, indptr = components.sizes, network.symmetric.indptr
    if sizes.size == 1:
        return np.zeros(1, np.int64)
    order = np.argsort(-sizes, kind="stable")
    entries = components.reduce(np.add, np.diff(indptr))[order]
    bar = max(_SMALLEST_COMMUNITY, _FRAGMENT_SHARE * np.count_nonzero(network.strength) / k)
    half = np.searchsorted(np.cumsum(entries), indptr[-1] / 2, side="right")
    return order[(sizes[order] >= min(bar, sizes[order[half]])) & (entries > 0)]


def solve_spectrum(
    network: Network,
    matrix: GraphMatrix,
    k: int,
    extra: int,
    tolerance: Tolerance,
    run: Run,
    *,
    fair: bool,
    guarded: bool,
) -> Spectrum:
    """Solve each component that may hold one of the k + `extra` chosen vectors.

    Components are solved apart, because their eigenvalues can tie and their vectors then mix.
    """
    components = find_components(network.symmetric)
    solved: dict[int, ComponentSpectrum] = {}
    spectrum = Spectrum(network, components, solved, matrix.unit, fair, guarded)

    def solve(vertices: Indices, count: int) -> ComponentSpectrum:
        operator, count = SparseOperator(matrix, vertices, run), min(count, vertices.size)
        return ComponentSpectrum(vertices, leading_eigenpairs(operator, count, tolerance, run))

    if matrix.rank_one is not None and components.sizes.size > 1:
        solved[WHOLE] = solve(components.order, k + extra)
        return spectrum

    majors = _entitled(network, components, k, fair)
    free = k + extra - len(majors)
    solved |= {major: solve(components.vertices(major), 1 + free) for major in majors}
    if free and len(majors) < components.sizes.size:
        leading = heapq.nlargest(
            free, (v for _, pairs in solved.values() for v in pairs.values[1:])
        )
        ceilings = spectrum.ceilings(majors)
        for minor, bound in _minor_components(components, matrix, ceilings, majors):
            if len(leading) == free and bound <= leading[-1] + _TIE * abs(leading[-1]):
                break
            solved[minor] = solve(components.vertices(minor), free)
            values = np.minimum(solved[minor].pairs.values, ceilings[minor])
            leading = heapq.nlargest(free, [*leading, *values])
    return spectrum


def _entitled(network: Network, components: Components, k: int, fair: bool) -> list[int]:
    return major_components(network, components, k)[:k].tolist() if fair else []


def _minor_components(
    components: Components, matrix: GraphMatrix, ceilings: Floats, majors: list[int]
) -> "zip[tuple[int, float]]":
    """List the other components by a falling bound on their eigenvalues."""
    uncapped = np.round(components.reduce(np.maximum, matrix.diagonal + matrix.radius), 12)
    bounds = np.minimum(uncapped, ceilings)
    order = np.lexsort((-components.sizes, -uncapped, -bounds))
    order = order[~np.isin(order, majors)]
    return zip(order.tolist(), bounds[order].tolist(), strict=True)
