"""Pictures of eigenvalues, eigenvectors and the cuts that they make."""

from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..embedding.embedding import Embedding
from ..runtime.arguments import check_integer
from ..runtime.arrays import Floats
from .canvas import (
    BLUE,
    GREY,
    ORANGE,
    Panels,
    count_ticks,
    open_panels,
    plain_log_ticks,
)
from .dots import dot_area

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_CUT_SCORES = {
    "modularity": "modularity",
    "ncut": "normalized cut",
    "sbm_log_likelihood": "block-model log-likelihood",
}


def spectrum(embedding: Embedding, *, ax: Panels = None) -> "Figure":
    """Draw the eigenvalues, and mark the widest gap after the second.

    A wide gap after eigenvalue k suggests k clusters. The gap after the first is passed over,
    as it is wide in any well-connected graph.

    Examples
    --------
    >>> import igraph as ig, igraph_spectral as igs
    >>> figure = spectrum(igs.embed(ig.Graph.Famous("Zachary"), 8))
    """
    values = _checked(embedding).eigenvalues
    figure, (panel,) = open_panels(ax, (6.0, 3.4))
    panel.plot(np.arange(1, values.size + 1), values, "o-", color=BLUE, markersize=4, linewidth=1)
    if values.size > 2:
        gaps = -np.diff(values[1:])
        after = int(gaps.argmax()) + 2
        label = f"gap of {gaps.max():.3g} after eigenvalue {after}"
        panel.axhspan(*values[after - 1 : after + 1], color=ORANGE, alpha=0.2, lw=0, label=label)
        panel.legend(frameon=False, loc="upper right")
    panel.set(xlabel="eigenvector", ylabel=f"eigenvalue ({embedding.method})")
    count_ticks(panel.xaxis)
    return figure


def eigenvector(embedding: Embedding, number: int = 2, *, ax: Panels = None) -> "Figure":
    """Draw an eigenvector against degree, its histogram, and its normal QQ plot.

    A vector that has settled on hubs or on the periphery shows as a few far points at one end
    of the degrees, and as heavy tails. `number` counts from 1, and `ax` is three axes. Isolated
    vertices are left out.

    Examples
    --------
    >>> import igraph as ig, igraph_spectral as igs
    >>> len(eigenvector(igs.embed(ig.Graph.Famous("Zachary"), 3), 2).axes)
    3
    """
    linked = _checked(embedding).strength > 0
    entries = eigenvector_entries(embedding, number)[linked]
    figure, (by_degree, histogram, quantiles) = open_panels(ax, (10.5, 3.1), columns=3)
    name = f"entry of eigenvector {number}"
    _scatter(by_degree, embedding.strength[linked], entries)
    by_degree.set(xscale="log", xlabel="weighted degree", ylabel=name)
    plain_log_ticks(by_degree.xaxis)
    # Explicit edges: the entries of a constant vector differ by less than a bin could be wide.
    reach = np.abs(entries).max() or 1.0
    edges = np.linspace(min(entries.min(), 0) - reach / 50, max(entries.max(), 0) + reach / 50, 41)
    histogram.hist(entries, edges.tolist(), color=BLUE, log=True)
    histogram.set(xlabel=name, ylabel="vertices")
    histogram.locator_params("x", nbins=5)
    plain_log_ticks(histogram.yaxis)
    _draw_normal_quantiles(quantiles, entries)
    quantiles.set(xlabel="normal quantile", ylabel=name)
    return figure


def cuts(table: pd.DataFrame, *, ax: Panels = None) -> "Figure":
    """Draw the table of `eigenvector_cuts`: each score against balance, then against the others.

    Colour is the eigenvector's number, which is also written at each score's best cut. `ax` is
    six axes.

    Examples
    --------
    >>> import igraph as ig, igraph_spectral as igs
    >>> figure = cuts(igs.eigenvector_cuts(ig.Graph.Famous("Zachary"), 10))
    """
    if not isinstance(table, pd.DataFrame) or not {"eigenvector", *_CUT_SCORES} <= set(table):
        raise TypeError("table must be the DataFrame that eigenvector_cuts returns")
    figure, panels = open_panels(ax, (10.5, 5.6), rows=2, columns=3)
    names = {"balance": "balance", **_CUT_SCORES}
    scored = table.dropna(subset=list(names)).reset_index(drop=True)
    if scored.empty:
        raise ValueError("table has no cuts to draw; call eigenvector_cuts with a higher k")
    best = {scored["ncut"].idxmin(), *scored[["modularity", "sbm_log_likelihood"]].idxmax()}
    for panel, (x, y) in zip(panels, combinations(names, 2), strict=True):
        dots = panel.scatter(scored[x], scored[y], c=scored["eigenvector"], s=20, cmap="viridis")
        for row in scored.loc[sorted(best)].to_dict("records"):
            label = str(row["eigenvector"])
            panel.annotate(label, (row[x], row[y]), xytext=(4, 3), textcoords="offset points")
        panel.set(xlabel=names[x], ylabel=names[y])
        panel.locator_params(nbins=5)
        panel.margins(0.08)
    bar = figure.colorbar(dots, ax=panels, label="eigenvector", shrink=0.6, aspect=30, pad=0.02)
    bar.ax.locator_params("y", integer=True)
    return figure


def eigenvector_entries(embedding: Embedding, number: int) -> Floats:
    """Return the eigenvector with this number, counted from 1."""
    count = _checked(embedding).eigenvectors.shape[1]
    if check_integer("number", number, 1) > count:
        raise ValueError(f"number={number}, but the embedding has {count} vectors; embed more")
    return embedding.eigenvectors[:, number - 1].astype(np.float64)


def _checked(embedding: object) -> Embedding:
    if not isinstance(embedding, Embedding):
        raise TypeError(
            "embedding must be the result of embed, or a partition's .embedding; "
            f"got {type(embedding).__name__}"
        )
    return embedding


def _draw_normal_quantiles(panel: "Axes", entries: Floats) -> None:
    from scipy.special import ndtri

    expected = ndtri((np.arange(entries.size) + 0.5) / entries.size)
    ends = expected[[0, -1]]
    panel.plot(ends, entries.mean() + entries.std() * ends, color=GREY, linewidth=1, zorder=0)
    _scatter(panel, expected, np.sort(entries))


def _scatter(panel: "Axes", x: Floats, y: Floats) -> None:
    area = max(dot_area(panel, x.size), 6)  # The few outliers are the point, and have to show.
    panel.scatter(x, y, s=area, color=BLUE, alpha=0.6, linewidths=0, rasterized=True)
