"""The model as a sum of terms, and the description length that judges partitions by it."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr, gammaln

from ..algorithms.components import find_components
from ..algorithms.labels import sum_by_label
from ..graphs.labels import Clusters
from ..graphs.network import Network, symmetric_network
from ..linalg.csr import Csr
from ..linalg.selection import submatrix, without_diagonal
from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.run import current_run
from .edges import TINY, EdgeSums, EdgeTerm
from .foes import FoeTerm
from .readings import by_sign, distinct_powers, read_as_counts
from .terms import Sums, Term

# Of the best contrast. Weights that cost less are kept: they still settle a vertex's ties.
_NEARLY = 0.8


class Fit(NamedTuple):
    """A partition's sums under each term, and its clusters' sizes."""

    sizes: Floats
    edges: EdgeSums
    others: tuple[Sums, ...] = ()

    @property
    def terms(self) -> tuple[Sums, ...]:
        """The sums of every term."""
        return self.edges, *self.others

    @property
    def log_likelihood(self) -> float:
        """Relative to one cluster."""
        if np.count_nonzero(self.sizes) <= 1:  # Rounding must not make it look like a finding.
            return 0.0
        return sum(term.log_likelihood for term in self.terms)

    @property
    def cost(self) -> float:
        """The nats that name the sizes, then the labels, then the rates."""
        sizes = self.sizes[self.sizes > 0]
        n, k = sizes.sum(), sizes.size
        if k <= 1:
            return 0.0
        of_sizes = gammaln(max(n, k)) - gammaln(k) - gammaln(max(n - k, 0) + 1)
        of_labels = gammaln(n + 1) - gammaln(sizes + 1).sum()
        return float(of_sizes + of_labels + sum(term.cost for term in self.terms))

    @property
    def saving(self) -> float:
        """The nats by which the partition shortens the description."""
        return rounded(self.log_likelihood - self.cost)

    @property
    def entropy(self) -> float:
        """The logarithm of the number of equal clusters that would divide the edges as finely."""
        return float(entr(self.edges.strength / max(self.edges.strength.sum(), 1e-300)).sum())

    def only(self, clusters: Indices | Offsets) -> "Fit":
        """Return the fit of these clusters."""
        terms: Any = [type(term)(*(sums[clusters] for sums in term)) for term in self.terms]
        return Fit(self.sizes[clusters], terms[0], tuple(terms[1:]))


@dataclass(frozen=True, eq=False)
class BlockModel:
    """The model of one graph, with its weights read in one way. It fits any partition.

    Attributes
    ----------
    edges : EdgeTerm
        The friendly edges. Hostile ones are in it too, with next to no count, so that its paths
        are all of the graph's.
    others : tuple of Term
    power : float
        Of the weights.
    signed : Csr or None
        The counts with their signs, if some are negative.
    """

    edges: EdgeTerm
    others: tuple[Term, ...] = ()
    power: float = 1.0
    signed: Csr | None = None

    @classmethod
    def of(cls, matrix: Csr, power: float) -> "BlockModel":
        """Model a loop-free symmetric matrix, in which negative entries are foes."""
        return cls.of_counts(read_as_counts(matrix, power), power)

    @classmethod
    def of_counts(cls, counts: Csr, power: float = 1.0, dispersion: float = 0) -> "BlockModel":
        """Model a matrix in units of one edge. The dispersion is measured, unless it is given."""
        term = partial(EdgeTerm.of, dispersion=dispersion)
        if not counts.is_signed:
            return cls(term(counts), (), power)
        friends, foes = map(term, by_sign(counts))
        # Both signs are readings of one weight, so they share one dispersion.
        shared = (friends.residual + foes.residual + TINY) / (
            friends.strength + foes.strength + TINY
        )
        friends, foes = (own._replace(residual=shared * own.strength) for own in (friends, foes))
        return cls(friends, (FoeTerm(foes),), power, counts)

    @property
    def foes(self) -> EdgeTerm | None:
        """The hostile edges, if there are any."""
        return next((term.edges for term in self.others if isinstance(term, FoeTerm)), None)

    @property
    def matrix(self) -> Csr:
        """The counts of the friendly edges."""
        return self.edges.matrix

    @property
    def counts(self) -> Csr:
        """The counts of all edges, with their signs."""
        return self.signed or self.matrix

    @property
    def notes(self) -> list[str]:
        """How the weights were read, in words."""
        damping = "to 1, as they only hide the clusters" if self.power == 0 else "to their roots"
        return [f"weights damped {damping}"] * (self.power != 1)

    @cached_property
    def sizes(self) -> Floats:
        """What each vertex counts for. One with under an edge's evidence must cost no more."""
        evidence = self.edges.strength / self.edges.dispersion
        if self.foes is not None:
            evidence = evidence + self.foes.strength / self.foes.dispersion
        return np.minimum(evidence, 1)

    @cached_property
    def components(self) -> Clusters:
        """The partition that divides nothing."""
        components = find_components(self.matrix)
        return Clusters.from_labels(components.spread(np.arange(components.sizes.size)))

    @cached_property
    def undivided(self) -> tuple[float, float]:
        """The saving and the entropy of the components."""
        fit = self.fit(self.components) if self.components.k > 1 else None
        return (fit.saving, fit.entropy) if fit else (0.0, 0.0)

    def fit(self, clusters: Clusters) -> Fit:
        """Sum the graph by cluster; unassigned vertices count as one more."""
        return self.fit_given(clusters.labels, self.edges.sums(clusters.labels, clusters.size))

    def fit_given(self, labels: Indices, edges: EdgeSums) -> Fit:
        """Return `fit`, given the sums of the edges."""
        others = tuple(term.sums(labels, edges.inside.size) for term in self.others)
        return Fit(sum_by_label(labels, self.sizes, edges.inside.size), edges, others)


class Readings:
    """The models of a loop-free symmetric matrix, one for each power of it."""

    def __init__(self, matrix: Csr, *, is_in_counts: bool = False) -> None:
        self._is_in_counts = is_in_counts
        if is_in_counts:
            self.models = [BlockModel.of_counts(matrix)]
        else:
            self.models = current_run().map(partial(BlockModel.of, matrix), distinct_powers(matrix))

    @classmethod
    def of(cls, network: Network, vertices: Offsets | None = None) -> "Readings":
        """Read a network without its loops, or the part among some vertices in rising order."""
        is_whole = vertices is None or vertices.size == network.n
        matrix = network.signed if is_whole else submatrix(network.signed, np.asarray(vertices))
        return cls(without_diagonal(matrix), is_in_counts=network.is_in_counts)

    @property
    def as_given(self) -> BlockModel:
        """The model that takes the weights at their word."""
        return self.models[0]

    @cached_property
    def bare(self) -> Network:
        """The edges and their signs, without weights that nothing has yet shown to be evidence."""
        counts = self.as_given.counts
        network = symmetric_network(counts if self._is_in_counts else counts.signs())
        network.is_in_counts = self._is_in_counts
        return network

    def damped(self, model: BlockModel) -> BlockModel:
        """Return this model, or that of the roots if it takes the weights as given.

        In many dimensions, points' heaviest edges make stars, which come back in every sample.
        """
        return self.models[:2][-1] if model is self.as_given else model

    def best_for(self, clusters: Clusters, nearly: float = _NEARLY) -> BlockModel:
        """Return the least damped model in which these clusters stand out nearly the most.

        The dispersion is left out of that, or the bare edges of a dense graph would always win.
        """
        if len(self.models) == 1:
            return self.as_given
        fits = (model.fit(clusters) for model in self.models)
        contrasts = np.array([max(fit.log_likelihood, 0) * fit.edges.dispersion for fit in fits])
        return self.models[int(np.argmax(contrasts >= nearly * contrasts.max()))]


def rounded(nats: float) -> float:
    """Drop the last digits, so that rounding errors break no ties."""
    return float(f"{nats:.9g}")
