"""A comparison in words and rounded numbers, the same in a terminal, a notebook and a report."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

_HEADINGS = {"modularity_spread": "spread", "sbm_log_likelihood": "sbm_loglik"}
_FORMATS = {
    "clusters": ",.10g",
    "unassigned": ",.10g",
    "modularity": "z.4f",
    "modularity_spread": ".4f",
    "sbm_log_likelihood": "z,.0f",
    "seconds": ".4f",
}


def headline(settings: Mapping[str, Any]) -> str:
    """Say in one line what was compared."""
    kind = [word for word in ("directed", "weighted") if settings[word]]
    graph = " ".join([f"{settings['vertices']:,} vertices, {settings['edges']:,}", *kind, "edges"])
    parts = [graph]
    if settings["k"] is not None:
        parts.append(f"k = {settings['k']}" + " (estimated)" * settings["k_estimated"])
    if settings["resolution"] != 1:
        parts.append(f"resolution {settings['resolution']:g}")
    if 0 < settings["labelled_vertices"] < settings["vertices"]:
        parts.append(f"truth known for {settings['labelled_vertices']:,}")
    seeds = len(settings["seeds"])
    return "; ".join([*parts, f"medians over {seeds} seeds" if seeds > 1 else "one seed"])


def rounded(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table's numbers as text, under short headings."""
    columns = {
        _HEADINGS.get(name, name): [_format(name, value) for value in table[name]]
        for name in table.columns.drop("error")
    }
    return pd.DataFrame(columns, index=table.index.rename(None))


def failures(table: pd.DataFrame) -> list[str]:
    """Return one line for each method that failed."""
    return [f"{name}: {error}" for name, error in table["error"].items() if error]


def _format(column: str, value: float) -> str:
    return "-" if math.isnan(value) else format(value, _FORMATS.get(column, "z.3f"))
