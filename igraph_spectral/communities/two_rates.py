"""The degree-corrected block model with one rate inside clusters and one between them.

With two parameters it does not reward a partition for fitting noise, as the full table of rates
does. At fixed rates its likelihood is a modularity (Newman 2016).
"""

from math import log
from typing import NamedTuple

from scipy.special import xlogy

from ..quality.totals import Totals


class TwoRates(NamedTuple):
    """Edge weight inside and between clusters, over what the degrees alone would lead to expect.

    `evidence` is the log-likelihood ratio against no clusters, per unit of weight. It is
    negative for clusters that are sparser inside than between.
    """

    inside: float
    between: float
    evidence: float

    @classmethod
    def fit(cls, totals: Totals) -> "TwoRates":
        """Return the rates of greatest likelihood."""
        total = totals.volumes.sum()
        shares = totals.volumes / total
        within, across = 2 * totals.inside.sum() / total, totals.cuts.sum() / total
        inside = float(within / (shares @ shares))
        between = float(across / max(shares @ (1 - shares), across * 1e-100, 1e-300))
        evidence = float(xlogy(within, inside) + xlogy(across, between))
        return cls(inside, between, evidence if inside > between else -evidence)

    @property
    def is_assortative(self) -> bool:
        """Whether clusters touch, and are denser inside."""
        return self.inside > self.between * (1 + 1e-9) > 0

    @property
    def resolution(self) -> float:
        """The resolution at which modularity ranks partitions as this likelihood does."""
        return (self.inside - self.between) / (log(self.inside) - log(self.between))
