"""Where eigenvectors have tolerance: on communities, on hubs or on the periphery."""

from typing import TYPE_CHECKING

import numpy as np

from ..runtime.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd

_CONSTANT = 1e-12  # A variance this small beside the mean square is rounding.


def diagnose(
    values: Floats, vectors: Floats, residuals: Floats, strength: Floats
) -> "pd.DataFrame":
    """Return the table of `Embedding.diagnostics`. What a constant leaves undefined is NaN."""
    import pandas as pd

    degree = _standardized(strength / strength.max())
    rows = [
        (np.mean(_standardized(v) ** 4), np.sum(v**4), np.mean(_standardized(v**2) * degree))
        for v in map(np.ascontiguousarray, vectors.T)
    ]
    spectrum = {"eigenvalue": values, "gap": -np.diff(values, append=np.nan), "residual": residuals}
    shape = dict(zip(("kurtosis", "ipr", "degree_correlation"), np.transpose(rows), strict=True))
    return pd.DataFrame(spectrum | shape, pd.RangeIndex(1, values.size + 1, name="eigenvector"))


def _standardized(vector: Floats) -> Floats:
    variance = vector.var()
    varies = variance > _CONSTANT * np.mean(vector**2)
    return (vector - vector.mean()) / np.sqrt(variance if varies else np.nan)
