"""The result of a comparison."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..partition import Partition
from ..runtime.arrays import Offsets
from .agreement import pairwise_agreement
from .text import best_cells, failures, headline, omissions, rounded
from .verdict import verdict_lines

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(eq=False, repr=False)
class Comparison:
    """Several methods' results on one graph.

    It prints, and shows in Jupyter, as its verdict and its table, with each column's best marked.

    Attributes
    ----------
    verdict : str
        Which method leads on each criterion, whether the lead exceeds the spread between seeds,
        and its cost in time. Empty unless two methods gave a result.
    table : DataFrame
        One row per method: medians over the seeds, `modularity_spread` (highest less lowest),
        and `error`, which is empty unless a run failed.
    runs : DataFrame
        One row per method and seed.
    partitions : dict of Partition
        Each method's run of median modularity. A method whose runs all failed has none.
    agreement : DataFrame
        The adjusted mutual information between those partitions.
    fragments : ndarray
        The vertices that every row sets aside: isolates, and components too small for a cluster.
    settings : dict
        The size of the graph, k, the resolution, the seeds and the software's versions.
    descriptions : dict of str
        What each method is.
    left_out : dict of str
        The methods and columns that have no meaning for this graph, each with the reason.

    Examples
    --------
    >>> import igraph as ig
    >>> from igraph_spectral import compare
    >>> comparison = compare(ig.Graph.Full(4) * 2, 2, methods=["spectral", "louvain"], seeds=3)
    >>> len(comparison.runs), float(comparison.agreement.loc["spectral", "louvain"])
    (6, 1.0)
    """

    runs: pd.DataFrame
    partitions: dict[str, Partition]
    fragments: Offsets
    settings: dict[str, Any]
    descriptions: dict[str, str]
    left_out: dict[str, str] = field(default_factory=dict)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"left_out": {}} | state)  # Pickles of 0.2.0 have none.

    @property
    def k(self) -> int | None:
        """The number of clusters given or estimated; None if no method needed one."""
        return self.settings["k"]

    @property
    def verdict(self) -> str:
        """Who leads, in a line for each criterion."""
        return "\n".join(verdict_lines(self.runs, len(self.settings["seeds"])))

    @cached_property
    def table(self) -> pd.DataFrame:
        """The medians over the seeds, by method."""
        by_method = self.runs.drop(columns="seed").groupby("method", sort=False)
        table = by_method.median(numeric_only=True)
        spread = by_method["modularity"].max() - by_method["modularity"].min()
        table.insert(list(table).index("modularity") + 1, "modularity_spread", spread)
        return table.assign(error=by_method["error"].agg(_summarize_errors))

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """The adjusted mutual information between each two methods' partitions."""
        return pairwise_agreement(self.partitions, self.fragments)

    def plot(self, *, ax: Any = None) -> "Figure":
        """Draw every run's modularity, clusters, time, and AMI (without truth, normalized cut).

        A signed graph has frustration in place of that cut. `ax` is four axes, or one for
        modularity alone. Needs the ``plot`` extra.
        """
        from ..plot.comparisons import draw_runs

        return draw_runs(self.runs, ax)

    def to_html(self, path: str | os.PathLike[str], *, title: str = "Comparison") -> None:
        """Write one self-contained page with the verdict, table, pictures and settings.

        The file is replaced atomically. Needs the ``plot`` extra.
        """
        from ..report.comparison import write_comparison

        write_comparison(self, path, title)

    def __repr__(self) -> str:
        cells, best = rounded(self.table), best_cells(self.table)
        # A space in place of the star keeps a column's digits aligned.
        table = (cells + "*").where(best, cells + " ").rename(columns="{} ".format).to_string()
        legend = "; * marks a column's best" * bool(best.any(axis=None))
        lines = [*self.verdict.splitlines(), headline(self.settings) + legend, *table.splitlines()]
        return "\n".join(
            [*map(str.rstrip, lines), *failures(self.table), *omissions(self.left_out)]
        )

    def _repr_html_(self) -> str:
        cells = rounded(self.table).rename(index=escape)
        marked = cells.mask(best_cells(self.table).to_numpy(), "<b>" + cells + "</b>")
        return "".join(
            [
                *map(_paragraph, [*self.verdict.splitlines(), headline(self.settings)]),
                marked.to_html(escape=False, border=0),
                *map(_paragraph, [*failures(self.table), *omissions(self.left_out)]),
            ]
        )


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _summarize_errors(errors: pd.Series) -> str:
    failed = errors[errors != ""]
    if failed.empty:
        return ""
    return f"{len(failed)} of {len(errors)} runs failed: {failed.iloc[0]}"
