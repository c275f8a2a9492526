"""Spectral embeddings."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..graphs.conditioning import Conditioned, tame
from ..graphs.network import GraphLike, Network, as_network
from ..graphs.weights import Weights
from ..linalg.tolerance import Tolerance, relative_to_gap, relative_to_values
from ..partition import Partition
from ..runtime.arguments import check_choice, check_number
from ..runtime.arrays import Floats, Reals
from ..runtime.devices import to_host
from ..runtime.memory import require_memory
from ..runtime.run import Run, start_run
from .diagnostics import diagnose
from .methods import METHODS, method_tau
from .regularization import Tau, is_automatic
from .scaling import SCALINGS, scale_rows
from .shape import Shape
from .signed import balanced_network, lifted
from .spectrum import ComponentSpectrum, Spectrum, solve_leading, solve_spectrum
from .varimax import varimax

if TYPE_CHECKING:
    import pandas as pd

# The residual norm over the eigenvalue gap. A tighter one takes more products, and changes hardly
# a label. Ratios need it, because they magnify the error of small entries.
_TOLERANCE, _RATIO_TOLERANCE = 0.2, 0.005
_MANY_VECTORS = 8  # With fewer, the error of one decides more labels, so the tolerance shrinks.
_FINEST_TOL = 1e-12
_WEAK_GAP = 0.1  # A relative gap below which vector k + 1 matters too (Jin, Ke and Luo 2021).


class Settings(NamedTuple):
    """The arguments of `embed`, and what only this package's own callers set."""

    k: int
    method: str = "regularized"
    tau: Tau = "auto"
    scaling: str | None = None
    tolerance: Tolerance | None = None
    extra: int = 0  # Vectors to solve for beyond the k.
    ignores_components: bool = False  # Take the leading vectors, on whichever components they lie.
    is_bipartite: bool = False  # Known to be, which saves the solver a false start.

    @property
    def is_adaptive(self) -> bool:
        """Whether the defaults may adapt the matrix to the graph."""
        return is_automatic(self.tau) and METHODS[self.method].fixed_tau is None


@dataclass(eq=False, repr=False)
class Embedding:
    """The leading eigenvectors of a method's matrix. Make one with `embed`.

    Attributes
    ----------
    vectors : ndarray of shape (n, k)
        The scaled rows. Ratio scaling has one column fewer.
    eigenvectors : ndarray of shape (n, k)
        Unit columns, each with its entry of largest magnitude positive.
    eigenvalues : ndarray of shape (k,)
        Leading first. "score_plus" may hold one vector more than k.
    residuals : ndarray of shape (k,)
        The length of M v − λ v for each vector. On a large graph, all but tiny ones are estimates.
    converged : bool
        False if the solver reached its limit of work, which also raises a warning.
    strength : ndarray of shape (n,)
        The weighted degree of each vertex.
    k, method, tau, scaling
        What was used.
    notes : list of str
        What the defaults chose: τ, and any change to the loops, weights or scaling.
    """

    k: int
    method: str
    tau: float
    scaling: str
    network: Network
    conditioned: Conditioned
    spectrum: Spectrum
    settings: Settings
    seed: int
    threads: int

    @cached_property
    def eigenvalues(self) -> Floats:
        """The eigenvalues, leading first."""
        return self._gather("values")[self._order] * self.spectrum.unit

    @cached_property
    def residuals(self) -> Floats:
        """The length of M v − λ v for each vector."""
        return self._gather("residuals")[self._order] * self.spectrum.unit

    @property
    def converged(self) -> bool:
        """Whether every vector met the tolerance."""
        return all(part.pairs.converged for part in self._parts)

    @property
    def notes(self) -> list[str]:
        """What the defaults chose, in words."""
        if not self.settings.is_adaptive:
            return []
        rescaled = self.settings.scaling is None and self.scaling != METHODS[self.method].scaling
        return [
            f"tau {self.tau:.3g}",
            *self.conditioned.notes,
            *[f"{self.scaling} scaling"] * rescaled,
        ]

    @property
    def may_change_scaling(self) -> bool:
        """Whether clustering may prefer another scaling to the unit rows of the default."""
        return (
            self.settings.is_adaptive and self.settings.scaling is None and self.scaling == "unit"
        )

    @property
    def has_clear_gap(self) -> bool:
        """Whether the spectrum drops after k. Then k is the graph's own, and checks are idle."""
        last = self._gather("values").min()
        following = max(part.pairs.following for part in self._parts)
        return bool(last > 0 and following <= (1 - _WEAK_GAP) * last)

    @property
    def strength(self) -> Floats:
        """The weighted degree of each vertex."""
        return self.conditioned.network.strength.copy()

    @cached_property
    def eigenvectors(self) -> Floats:
        """The unit eigenvectors, in columns."""
        n, count = self.conditioned.network.n, self._order.size
        require_memory(8 * n * count, f"an array of {n:,} by {count:,}", "lower k")
        result = np.zeros((n, count))
        for (vertices, pairs), columns in zip(self._parts, self._columns, strict=True):
            vectors = to_host(pairs.vectors)
            signs = np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1.0, -1.0)
            factors = signs / np.sqrt(np.einsum("ij,ij->j", vectors, vectors, dtype=np.float64))
            result[vertices[:, None], columns] = vectors * factors
        return result

    @cached_property
    def vectors(self) -> Reals:
        """The scaled rows: the points that k-means clusters."""
        network, vectors = self.conditioned.network, self.eigenvectors
        if METHODS[self.method].weighs_by_eigenvalue:
            vectors = vectors * self.eigenvalues
        firsts = [columns[0] for columns in self._columns]
        return scale_rows(vectors, self.scaling, network.strength + self.tau, network.n, firsts)

    def diagnostics(self) -> "pd.DataFrame":
        """Return one row per eigenvector, to show where it has settled.

        The columns are `eigenvalue`, `gap` to the next one, `residual`, `kurtosis` (3 for normal
        entries, huge for a vector on few vertices), `ipr` (Σv⁴: about one over the number of
        vertices that hold it) and `degree_correlation` of v² with the strength (positive on
        hubs, negative on the periphery).
        """
        return diagnose(self.eigenvalues, self.eigenvectors, self.residuals, self.strength)

    def loadings(self) -> Floats:
        """Rotate the eigenvectors by varimax, so that each column stands for one community.

        The columns stay orthonormal, and each is signed to positive skew (Rohe and Zeng 2023).
        """
        return varimax(self.eigenvectors, self.threads)

    def cluster(
        self, k: int | None = None, *, scaling: str | None = None, assign: str = "kmeans"
    ) -> Partition:
        """Cluster the first k vectors, without solving again. See `spectral_clustering`."""
        from ..clustering.labelling import cluster_embedding

        return cluster_embedding(self, k, scaling, assign)

    def __repr__(self) -> str:
        return (
            f"Embedding of {self.conditioned.network.n} vertices by {self.method} "
            f"(tau {self.tau:.4g}): {self.eigenvalues.size} eigenvalues from "
            f"{self.eigenvalues[0]:.4g} to {self.eigenvalues[-1]:.4g}"
            f"{'' if self.converged else ', not converged'}"
        )

    def extra_vectors(self, k: int) -> int:
        """Apply the rule of SCORE+: take vector k + 1 too if its eigenvalue is close."""
        if not METHODS[self.method].weighs_by_eigenvalue:
            return 0
        values = np.concatenate([part.pairs.values for part in self.spectrum.select(k, 1).values()])
        values = values[np.argsort(-self.spectrum.rank(values), kind="stable")]
        return int(
            values.size > k and values[k - 1] != 0 and values[k] / values[k - 1] >= 1 - _WEAK_GAP
        )

    @cached_property
    def _parts(self) -> list[ComponentSpectrum]:
        return list(self.spectrum.select(self.k, self.extra_vectors(self.k)).values())

    @cached_property
    def _order(self) -> np.ndarray:
        return np.argsort(-self.spectrum.rank(self._gather("values")), kind="stable")

    @property
    def _columns(self) -> list[np.ndarray]:
        """For each component, where its vectors stand among all."""
        ends = np.cumsum([part.pairs.values.size for part in self._parts])
        return np.split(np.argsort(self._order), ends[:-1])

    def _gather(self, name: str) -> Floats:
        return np.concatenate([getattr(part.pairs, name) for part in self._parts])


def embed(
    graph: GraphLike,
    k: int,
    *,
    method: str = "regularized",
    tau: Tau = "auto",
    scaling: str | None = None,
    tol: float | None = None,
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
    device: str = "cpu",
) -> Embedding:
    """Embed the vertices by the k leading eigenvectors of a method's matrix.

    On a disconnected graph, each component that gets a cluster has its own first vector, and the
    leading vectors of the large ones fill the remaining places.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
        A directed graph is taken as A + Aᵀ.
    k : int
        The number of eigenvectors.
    method, tau, scaling, weights, seed, threads, progress, device
        As in `spectral_clustering`.
    tol : float or None, default None
        The largest residual, as a share of the largest eigenvalue; at least 1e-12. None stops
        once the residuals are small beside the eigenvalue gaps, which settles the clustering.

    Returns
    -------
    Embedding

    Examples
    --------
    >>> import igraph as ig
    >>> embed(ig.Graph.Ring(6), 3, method="symmetric").eigenvalues.round(6).tolist()
    [1.0, 0.5, 0.5]
    >>> embed(ig.Graph.Famous("Zachary"), 4).cluster(2).sizes()
    [18, 16]
    """
    if tol is not None and check_number("tol", tol) < _FINEST_TOL:
        raise ValueError(f"tol={tol} is finer than rounding allows; use {_FINEST_TOL} or more")
    with start_run(seed, threads, progress, device) as run:
        network = as_network(graph, weights, signed=True)
        tolerance = None if tol is None else relative_to_values(tol)
        return embed_network(
            network, Settings(network.check_k(k), method, tau, scaling, tolerance), run
        )


def embed_network(network: Network, settings: Settings, run: Run) -> Embedding:
    """Do the work of `embed` within a run."""
    check_choice("method", settings.method, METHODS)
    if settings.scaling is not None:
        check_choice("scaling", settings.scaling, SCALINGS)
    conditioned = tame(network) if settings.is_adaptive else Conditioned(network, False, False)
    if network.is_signed:
        conditioned = balanced_network(conditioned, settings.method)
        settings = settings._replace(scaling=settings.scaling or METHODS[settings.method].scaling)
    shape = Shape(conditioned.network)
    tau = method_tau(shape, settings.method, settings.tau)
    return solve_embedding(network, conditioned, shape, tau, settings, run)


def solve_embedding(
    network: Network,
    conditioned: Conditioned,
    shape: Shape,
    tau: float,
    settings: Settings,
    run: Run,
) -> Embedding:
    """Embed the conditioned network, whose shape is given, with this τ."""
    k, method = settings.k, METHODS[settings.method]
    scaling = settings.scaling or method.scaling
    tolerance = settings.tolerance or relative_to_gap(
        _RATIO_TOLERANCE if scaling == "ratio" else _TOLERANCE * min(k / _MANY_VECTORS, 1)
    )
    matrix = method.matrix(shape.network.symmetric, shape.network.strength, tau)
    if shape.network.is_signed:
        matrix = lifted(shape.network.signed, shape.network.strength + tau)
    if settings.is_bipartite:
        matrix = replace(matrix, is_two_ended=True)
    extra = max(settings.extra, method.weighs_by_eigenvalue)
    if settings.ignores_components:
        spectrum = solve_leading(
            shape, matrix, k + extra, tolerance, run, by_magnitude=method.by_magnitude
        )
    else:
        spectrum = solve_spectrum(
            shape, matrix, k, extra, tolerance, run, by_magnitude=method.by_magnitude
        )
    return Embedding(
        k,
        settings.method,
        tau,
        scaling,
        network,
        conditioned,
        spectrum,
        settings,
        run.seed,
        run.threads,
    )
