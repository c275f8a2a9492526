"""Names for the array types that kernels are compiled for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Reals = NDArray[np.floating[Any]]  # single or double precision
Indices = NDArray[np.int32]  # vertices, and labels that kernels index by
Labels = NDArray[np.integer[Any]]  # each vertex's cluster, or −1 for none
Offsets = NDArray[np.int64]  # positions among the edges, and counts
Mask = NDArray[np.bool_]
