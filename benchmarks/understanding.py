"""Whether probabilities and stability tell the truth, and what understanding a result costs.

Run as ``python -m benchmarks.understanding [calibration] [real] [stability] [speed]``.
"""

import numpy as np
import pandas as pd

from igraph_spectral.communities.probabilities import membership_probabilities

BINS = 15


def judged(graph, partition, truth):
    """Return each labelled vertex's probability, and whether it is in its cluster's main class."""
    classes = pd.factorize(pd.Series(truth))[0]
    vertices = np.flatnonzero((classes >= 0) & (partition.labels < partition.k))
    labels, classes = partition.labels[vertices], classes[vertices]
    main_class = pd.crosstab(labels, classes).idxmax(axis=1)
    probabilities = membership_probabilities(graph, partition)
    return probabilities[vertices, labels], main_class[labels].to_numpy() == classes


def calibration_error(probability, is_right):
    """Return the mean gap between probability and accuracy, over bins of equal width."""
    bins = np.minimum(probability * BINS, BINS - 1).astype(int)
    return np.abs(np.bincount(bins, probability - is_right)).sum() / probability.size
