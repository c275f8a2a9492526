"""Pair the clusters of two partitions, one to one."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from ..runtime.arrays import Labels, Offsets
from .labels import UNASSIGNED


def match_clusters(first: Labels, second: Labels) -> Offsets:
    """Return for each label of `first` its partner in `second`, or −1 if it has none.

    The pairs share as many vertices as possible in all, and each shares at least one.
    """
    rows, columns = int(first.max()) + 1, int(second.max()) + 1
    both = (first != UNASSIGNED) & (second != UNASSIGNED)
    pairs = (first[both], second[both])
    overlaps = sp.csr_array((np.ones(pairs[0].size), pairs), shape=(rows, columns))
    # The solver must match every row, so each gets a spare column that stands for no partner.
    # Adding 1 to every entry keeps the spares, as it would take a 0 for no entry.
    overlaps.data += 1
    choices = sp.hstack([overlaps, sp.eye_array(rows)], format="csr")
    partners = min_weight_full_bipartite_matching(choices, maximize=True)[1].astype(np.int64)
    return np.where(partners < columns, partners, UNASSIGNED)
