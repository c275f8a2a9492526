"""Infer missing labels from known ones, by Poisson learning and then a vote of the neighbours.

Each known vertex is a source of its own label and a sink of the others (Calder, Cook, Thorpe and
Slepčev 2020). Holding the known vertices at fixed values instead, as label propagation does, lets
the commonest label swamp the graph when few are known.
"""

from functools import partial

import numpy as np
import scipy.sparse as sp

from ...algorithms.voting import flood, vote
from ...graphs.labels import UNASSIGNED, Clusters
from ...graphs.matrices import to_scipy
from ...linalg.csr import Csr, from_entries
from ...linalg.operator import PLAIN_PRODUCT
from ...linalg.product import SparseRows, multiply
from ...linalg.selection import within_labels
from ...runtime.arrays import Floats, Indices, Labels, Mask, Offsets
from ...runtime.compilation import kernel
from ...runtime.run import Run
from ...runtime.simd import aligned_zeros, padded_width

# Steps of diffusion, per square of the mean distance to a known vertex. Fewer leave each vertex to
# its nearest labels; more let distant ones drown those out.
_STEPS_PER_SQUARED_DEPTH = 7
# The most multiplications, and the most steps: a few seconds of either. More would help on long
# graphs with very few known labels, where vertices that are not reached take the nearest one.
_MAX_WORK = 10**10
_MAX_STEPS = 5000
# Labels that diffuse at once. More are a little faster, and take memory in proportion.
_BLOCK_WIDTH = 64
# Beyond this many labels, several share a column, so that the work does not grow with their number.
# It is prime, lest labels that are numbered along the rows of a grid share one with a neighbour.
_MOST_COLUMNS = 1021
# A label's sources are weakened by this power of their number. At 0, common labels take the
# borders of rare ones; at 1, a rare label spreads as far as a common one.
_BALANCE = 0.25
# A vertex's own estimate in the last vote, beside 1 for all its neighbours. More trusts the
# diffusion, which sees far; less trusts the neighbours, which are sharper at borders.
_OWN_VOTE = 0.2


def infer_labels(matrix: Csr, labels: Labels, run: Run) -> Indices:
    """Fill in the labels marked `UNASSIGNED`, wherever a path leads to a known one."""
    inferred, depths = flood(matrix, labels)
    # Where all the neighbours are known, their vote in the flood is final.
    part, vertices, doubtful = _around_doubtful(matrix, depths > 0)
    if not vertices.size:
        return inferred
    known = Clusters.from_labels(labels[vertices])
    steps = min(
        round(_STEPS_PER_SQUARED_DEPTH * depths[vertices[doubtful]].mean() ** 2),
        _MAX_WORK // (part.indices.size * padded_width(min(known.k, _MOST_COLUMNS), np.float32)),
        _MAX_STEPS,
    )
    strongest = _strongest_columns(part, known, steps, run)
    if known.k > _MOST_COLUMNS:
        strongest = _nearest_in_column(part, known, strongest)
    reached = doubtful & (strongest != UNASSIGNED)
    inferred[vertices[reached]] = np.asarray(known.names)[strongest[reached]]
    ballots = to_scipy(part) + sp.diags_array(_OWN_VOTE * part.row_sums())
    inferred[vertices[doubtful]] = vote(ballots, inferred[vertices])[doubtful]
    return inferred


def _around_doubtful(matrix: Csr, missing: Mask) -> tuple[Csr, Offsets, Mask]:
    """Keep the edges of the doubtful vertices: those that lack a label, as a neighbour does.

    Returns their matrix without loops, its vertices, and which of them are doubtful. When few
    labels are missing, that is a small part of the graph.
    """
    rows = np.flatnonzero(missing)
    entries = to_scipy(matrix)[rows].tocoo()
    ends, others = rows[entries.row], entries.col
    doubtful = np.zeros(matrix.n, bool)
    doubtful[ends[missing[others] & (ends != others)]] = True
    once = np.flatnonzero(doubtful[ends] & ((ends < others) | ~doubtful[others]))
    ends, others, kept = ends[once], others[once], doubtful.copy()
    kept[others] = True
    vertices, position = np.flatnonzero(kept), np.cumsum(kept, dtype=np.int32) - 1
    part = from_entries(
        vertices.size, position[ends], position[others], entries.data[once], mirror=True
    )
    return part, vertices, doubtful[vertices]


def _strongest_columns(matrix: Csr, known: Clusters, steps: int, run: Run) -> Indices:
    """Return the column of highest potential at each vertex, or `UNASSIGNED` if none is positive.

    The potentials u approach the solution of (D − A) u = sources, by Jacobi's iteration.
    """
    n, strength = matrix.n, matrix.row_sums()
    transitions = (matrix.data / strength[matrix.rows()]).astype(np.float32)
    walk = SparseRows(matrix.indptr, matrix.indices, transitions, np.zeros(n, np.float32))
    seeds = np.flatnonzero(known.labels < known.k)
    per_strength = np.maximum(strength[seeds].min() / strength[seeds], 1e-20)  # Fits in float32.
    shares, own = known.sizes / seeds.size, known.labels[seeds]
    gains = shares**-_BALANCE
    columns, sources = own % _MOST_COLUMNS, gains[own]
    sinks = np.bincount(np.arange(known.k) % _MOST_COLUMNS, gains * shares)
    strongest, highest = np.full(n, UNASSIGNED, np.int32), np.zeros(n, np.float32)
    for first in range(0, sinks.size if steps else 0, _BLOCK_WIDTH):
        block = sinks[first : first + _BLOCK_WIDTH]
        feed = partial(_feed, seeds, per_strength, columns - first, sources, block)
        potentials, spare = (aligned_zeros(n, block.size, np.float32) for _ in range(2))
        feed(potentials)
        for _ in range(steps):
            multiply(walk, potentials, spare, PLAIN_PRODUCT)
            potentials, spare = spare, potentials
            feed(potentials)
            run.progress.step("diffusing")
        best = potentials.argmax(axis=1)
        values = potentials[np.arange(n), best]
        wins = values > highest
        strongest[wins], highest[wins] = first + best[wins], values[wins]
    return strongest


@kernel
def _feed(
    seeds: Offsets,
    scales: Floats,
    columns: Indices,
    sources: Floats,
    sinks: np.ndarray,
    potentials: np.ndarray,
) -> None:
    """Add each known vertex's source to its own column, and take the sinks from all."""
    for index, seed in enumerate(seeds):
        for column, sink in enumerate(sinks):
            source = sources[index] * (column == columns[index])
            potentials[seed, column] += scales[index] * (source - sink)


def _nearest_in_column(matrix: Csr, known: Clusters, columns: Indices) -> Indices:
    """Of the labels that share a vertex's column, take the one that spread to it."""
    columns = np.where(known.labels < known.k, known.labels % _MOST_COLUMNS, columns)
    return flood(matrix, flood(within_labels(matrix, columns), known.marked)[0])[0]
