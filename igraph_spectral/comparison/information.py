"""The adjusted mutual information (Vinh, Epps and Bailey 2010), equal to scikit-learn's.

scikit-learn sums its expectation over every possible overlap of two clusters, which takes longer
than clustering a large graph. Nearly all of those overlaps are too unlikely to change a digit.
"""

import numpy as np
from scipy.special import entr, gammaln, xlogy

from ..runtime.arrays import Labels, Offsets

# Overlaps are summed within this many times (√mean + 3) of their mean. By Bernstein's inequality
# the rest have a chance below 1e-12; a wider window costs time in proportion.
_WINDOW = 8


def adjusted_mutual_information(first: Labels, second: Labels) -> float:
    """Return (MI − E[MI]) / (mean entropy − E[MI]): 1 for equal partitions, about 0 by chance."""
    first_sizes, second_sizes = _sizes(first), _sizes(second)
    pairs = first.astype(np.int64) * (second.max() + 1) + second
    overlaps = np.unique(pairs, return_counts=True)[1]
    if overlaps.size == first_sizes.size == second_sizes.size:
        return 1.0
    if 1 in (first_sizes.size, second_sizes.size):
        return 0.0
    entropies = _entropy(first_sizes) + _entropy(second_sizes)
    expected = _expected_information(first_sizes, second_sizes)
    return float((entropies - _entropy(overlaps) - expected) / (entropies / 2 - expected))


def _entropy(sizes: Offsets) -> float:
    return float(entr(sizes / sizes.sum()).sum())


def _sizes(labels: Labels) -> Offsets:
    counts = np.bincount(labels)
    return counts[counts > 0]


def _expected_information(first_sizes: Offsets, second_sizes: Offsets) -> float:
    """Average the mutual information over shuffled labels, whose overlaps are hypergeometric."""
    n = int(first_sizes.sum())
    log_factorial = gammaln(np.arange(1, n + 2))

    def log_choose(total: Offsets | int, chosen: Offsets) -> np.ndarray:
        return log_factorial[total] - log_factorial[chosen] - log_factorial[total - chosen]

    distinct, repeats = np.unique(second_sizes, return_counts=True)
    b, total = distinct[:, None], 0.0
    for a, a_repeats in zip(*np.unique(first_sizes, return_counts=True), strict=True):
        mean = a * b / n
        reach = _WINDOW * (np.sqrt(mean) + 3)
        low = np.maximum(np.maximum(a + b - n, 0), mean - reach).astype(np.int64)
        high = np.minimum(np.minimum(a, b), mean + reach).astype(np.int64)
        window = low + np.arange((high - low).max() + 1)
        overlap = np.minimum(window, high)
        chance = np.exp(log_choose(a, overlap) + log_choose(n - a, b - overlap) - log_choose(n, b))
        information = xlogy(overlap / n, overlap / mean)
        total += a_repeats * (repeats @ (chance * information).sum(axis=1, where=window <= high))
    return total
