"""The largest clusters in words, for a page, a notebook or a terminal."""

import html
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..communities.understanding.attributes import Profile, profile_attributes
from ..communities.understanding.members import Roster
from ..communities.understanding.summaries import structure_table
from ..communities.understanding.ties import counted_ties
from ..graphs.labels import Clusters, is_missing
from ..graphs.network import Network
from ..partition import Partition
from ..runtime.arrays import Offsets

_LONGEST_TEXT = 90  # Whole titles fit, and a page's size stays bounded.
_MOST_ATTRIBUTES = 3  # Unless the caller names them. More would not fit beside the members.
_NOTEBOOK_ROWS = 15


class Overview(NamedTuple):
    """The rows of `summarize` for the largest clusters.

    Attributes
    ----------
    shown : ndarray
        The number of each row's cluster.
    table : DataFrame
        The columns that the edges decide. Labels and names are text.
    profiles : dict
        For each attribute, its `Profile` over all clusters.
    nouns : tuple of str
        What the two sides are, if the table has columns for each.
    """

    shown: Offsets
    table: pd.DataFrame
    profiles: dict[str, Profile]
    nouns: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, table: pd.DataFrame, profiles: dict[str, Profile], rows: int, *, keeps_all: bool
    ) -> "Overview":
        """Keep the largest clusters and, unless the caller chose them, the best attributes."""
        shown = np.argsort(-table["size"].to_numpy(), kind="stable")[:rows]
        table = (
            table.iloc[shown].set_axis([*map(as_words, table.index[shown])]).rename_axis("cluster")
        )
        tops = {name: [list(map(as_words, top)) for top in table[name]] for name in _tops(table)}
        others = {
            name: list(map(as_words, table[name]))
            for name in ("nearest", "opposed")
            if name in table
        }
        table = table.assign(**others, **tops)
        if not keeps_all:
            names = sorted(profiles, key=lambda name: profiles[name].shares is None)
            profiles = {
                name: profiles[name] for name in names[:_MOST_ATTRIBUTES]
            }  # Categories first.
        return cls(shown, table, profiles, tuple(name[4:] for name in tops if name != "top"))

    def as_text(self) -> pd.DataFrame:
        """Return the table's cells as text. Each side's members stand in for those of both."""
        spellings: dict[str, Callable[[Any], str]] = {
            "volume": as_number,
            "conductance": "{:.2f}".format,
            "nearest": str,
            "opposed": str,
            "frustration": "{:.2f}".format,
            "top": _as_list,
        }
        table = self.table.drop(columns="top") if self.nouns else self.table
        return table.apply(lambda c: c.map(spellings.get(c.name.partition("_")[0], "{:,}".format)))

    def traits(self) -> pd.DataFrame:
        """Return a column of text for each attribute."""
        cells = [[_trait(p, cluster) for p in self.profiles.values()] for cluster in self.shown]
        return pd.DataFrame(cells, self.table.index, list(map(as_words, self.profiles)))


def overview(
    network: Network,
    clusters: Clusters,
    roster: Roster,
    *,
    rows: int,
    top: int,
    attributes: str | Iterable[str] | None = None,
    besides: Iterable[object] = (),
    membership: object = None,
) -> Overview:
    """Summarize the largest clusters. By default, take the best attributes `besides` some.

    Layers count as they did for the `membership`.
    """
    profiles = profile_attributes(network, clusters, attributes, roster)
    if attributes is None:
        profiles = {name: profile for name, profile in profiles.items() if name not in besides}
    table = structure_table(counted_ties(network, membership), clusters, roster, top)
    return Overview.of(table, profiles, rows, keeps_all=attributes is not None)


def partition_html(partition: Partition) -> str:
    """Return a partition's line of text, and its largest clusters as a table."""
    network, clusters = partition.network, partition.clusters
    roster, attributes = Roster.of(network), () if network.was_edited() else None
    largest = overview(
        network,
        clusters,
        roster,
        rows=_NOTEBOOK_ROWS,
        top=3,
        attributes=attributes,
        membership=partition,
    )
    cells = pd.concat([largest.as_text(), largest.traits()], axis=1)
    hidden = clusters.k - len(cells)
    return "".join(
        [
            f"<p>{html.escape(repr(partition))}</p>",
            _as_html(cells, "cluster"),
            f"<p>{hidden:,} more are in <code>summarize</code>.</p>" if hidden else "",
            "" if partition.layers is None else _layers_html(partition.layers),
        ]
    )


def _layers_html(layers: pd.DataFrame) -> str:
    return _as_html(layers.round(2).rename(index=as_words), "layer", max_rows=_NOTEBOOK_ROWS)


def _as_html(table: pd.DataFrame, corner: str, max_rows: int | None = None) -> str:
    # The two classes keep MathJax from reading names with dollar signs as formulas.
    return table.rename_axis(index=None, columns=corner).to_html(
        border=0, classes="tex2jax_ignore mathjax_ignore", max_rows=max_rows, na_rep=""
    )


def as_words(value: Any) -> str:
    """Return a user's name, label or value as one line of bounded length; empty if missing."""
    text = "" if is_missing(value) else " ".join(str(value).split())
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 1]}…"


def as_number(value: float) -> str:
    """Return a quantity to about four digits. A year gets no comma."""
    if np.isnan(value):
        return ""
    return f"{value:,.0f}" if 1e4 <= abs(value) + 0.5 < 1e12 else f"{value:.4g}"


def as_percent(share: float) -> str:
    """Return a share as a whole percentage, which is 0 or 100 only if the share is."""
    if 0 < share < 0.005 or 0.995 <= share < 1 - 1e-12:
        return "<1%" if share < 0.5 else ">99%"
    return "" if np.isnan(share) else f"{share:.0%}"


def _tops(table: pd.DataFrame) -> list[str]:
    return [name for name in table if name.partition("_")[0] == "top"]


def _as_list(names: list[str]) -> str:
    return ("; " if any("," in name for name in names) else ", ").join(names)


def _trait(profile: Profile, cluster: int) -> str:
    value = profile.values.iloc[cluster]
    if profile.shares is None:
        return as_number(value)
    return "" if is_missing(value) else f"{as_words(value)} ({as_percent(profile.shares[cluster])})"
