"""From a spectrum to a label for every vertex, component by component."""

import heapq
import warnings
from typing import NamedTuple

import numpy as np

from ..embedding.embedding import Embedding
from ..embedding.methods import METHODS
from ..embedding.scaling import MAGNIFYING, SCALINGS, scale_rows
from ..embedding.spectrum import WHOLE, ComponentSpectrum, Spectrum, major_components
from ..graphs.labels import UNASSIGNED
from ..linalg.components import Components
from ..linalg.eigensolver import Eigenpairs
from ..partition import Partition
from ..runtime.arguments import check_choice, check_integer
from ..runtime.arrays import Floats, Labels, Mask, Offsets, Reals
from ..runtime.run import NUMBERS_PER_TASK, Run, spans, start_run
from .assignment import ASSIGNMENTS, assign_rows
from .periphery import label_periphery

_NOISE_PER_RESIDUAL = 10
_NEVER_CLEAR, _ALWAYS_CLEAR = 1e-12, 0.5  # As shares of the typical length of a row.


class Discretization(NamedTuple):
    """How eigenvectors are turned into clusters."""

    scaling: str
    extra: int = 0  # Vectors used beyond one per cluster.
    power: float = 0.0  # Each vector is multiplied by its eigenvalue to this power.
    assign: str = "kmeans"


def cluster_embedding(
    embedding: Embedding, k: int | None, scaling: str | None, assign: str
) -> Partition:
    """Do the work of `Embedding.cluster`."""
    k = embedding.k if k is None else check_integer("k", k, 1)
    if k > embedding.k:
        raise ValueError(f"k={k} is more than the {embedding.k} vectors at hand; embed with k={k}")
    scaling = embedding.scaling if scaling is None else check_choice("scaling", scaling, SCALINGS)
    check_choice("assign", assign, ASSIGNMENTS)
    with start_run(embedding.seed, embedding.threads) as run:
        labels = label_by_method(embedding, k, scaling, assign, run)
    warn_if_grouped(embedding.spectrum, k)
    network = embedding.spectrum.network
    return Partition(network, labels, method=embedding.method, embedding=embedding)


def label_by_method(embedding: Embedding, k: int, scaling: str, assign: str, run: Run) -> Labels:
    """Label the vertices as the embedding's method prescribes."""
    weighted = METHODS[embedding.method].weighs_by_eigenvalue
    discretization = Discretization(scaling, embedding.extra_vectors(k), float(weighted), assign)
    return label_vertices(embedding.spectrum, k, embedding.tau, discretization, run)


def label_vertices(
    spectrum: Spectrum,
    k: int,
    tau: float,
    discretization: Discretization,
    run: Run,
    among: Mask | None = None,
) -> Labels:
    """Split each component into as many clusters as it has vectors. Fragments get none.

    With `among`, only those vertices are clustered.
    """
    network, components = spectrum.network, spectrum.components
    majors = major_components(network, components, k)
    if majors.size >= k:
        labels = group_whole(components, majors, k)
        return labels if among is None else np.where(among, labels, UNASSIGNED)

    labels, used = np.full(network.n, UNASSIGNED), 0
    wider = spectrum.clustered_pieces(k, discretization.extra)
    for component, narrow in spectrum.clustered_pieces(k).items():
        piece = wider[component]
        if among is not None:
            piece = piece.rows(among[piece.vertices])
        count = min(narrow.pairs.values.size, piece.vertices.size)
        if count > 1:
            points = _points(
                piece, network.strength[piece.vertices] + tau, network.n, discretization, run
            )
            found = assign_rows(piece.pairs.vectors, points, count, discretization.assign, run)
        labels[piece.vertices] = used + found if count > 1 else used
        if count > 1 and discretization.scaling in MAGNIFYING and component != WHOLE:
            labels[piece.vertices[_faint_rows(piece.pairs, found)]] = UNASSIGNED
        used += count
    label_periphery(network.symmetric, labels)
    return labels if among is None else np.where(among, labels, UNASSIGNED)


def warn_if_grouped(spectrum: Spectrum, k: int, *, is_core: bool = False) -> None:
    """Tell the caller of a public function that its clusters are unions of components."""
    count = major_components(spectrum.network, spectrum.components, k).size
    if count > k > 1:
        subject = "core" if is_core else "graph"
        remedy = "lower min_core" if is_core else "take largest_component(graph) to look inside one"
        warnings.warn(
            f"the {subject} has {count} components that are not fragments, more than k={k}, so "
            f"whole components were grouped by size; {remedy}",
            stacklevel=3,
        )


def _faint_rows(pairs: Eigenpairs, labels: Labels) -> Mask:
    """Mark the rows that are too short to rise above the solver's error, but no whole cluster.

    Entries fall off exponentially along a dangling tree. Scaled up, they would point anywhere.
    """
    squares = np.einsum("ij,ij->i", pairs.vectors, pairs.vectors)
    error = np.sqrt(np.mean(pairs.residuals**2)) / max(np.abs(pairs.values).max(), 1e-300)
    noise = float(np.clip(_NOISE_PER_RESIDUAL * error, _NEVER_CLEAR, _ALWAYS_CLEAR))
    faint = squares < noise**2 * squares.mean()
    return faint & (np.bincount(labels, ~faint) > 0)[labels]


def _points(
    piece: ComponentSpectrum, mass: Floats, n: int, discretization: Discretization, run: Run
) -> Reals:
    """Return the scaled rows in single precision, on a scale that k-means can square."""
    values, vectors = piece.pairs[:2]
    points = np.empty((len(vectors), values.size - (discretization.scaling == "ratio")), np.float32)
    emphasis = (np.abs(values / (np.abs(values).max() or 1.0)) ** discretization.power).astype(
        vectors.dtype
    )
    mass = mass / mass.max()

    def fill(span: slice) -> None:
        rows = vectors[span] * emphasis if discretization.power else vectors[span]
        points[span] = scale_rows(rows, discretization.scaling, mass[span], n)

    run.map(fill, spans(len(points), NUMBERS_PER_TASK // values.size))
    return points


def group_whole(components: Components, majors: Offsets, k: int) -> Labels:
    """Put each major component, largest first, into the cluster that is smallest so far."""
    clusters = [(0, cluster) for cluster in range(k)]
    labels = np.full(components.sizes.size, UNASSIGNED)
    for component, size in zip(majors.tolist(), components.sizes[majors].tolist(), strict=True):
        filled, labels[component] = clusters[0]
        heapq.heapreplace(clusters, (filled + size, clusters[0][1]))
    return components.spread(labels)
