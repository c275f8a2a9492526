"""A comparison as one HTML page that needs no other file."""

import base64
import io
import os
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

from ..comparison.result import Comparison
from ..comparison.text import failures, headline, rounded
from ..plot import comparisons as charts
from ..plot.canvas import Panels, Size, add_panels
from ..runtime.extras import import_extra
from ..runtime.files import replacing

_DOTS_PER_INCH = 150


def write_comparison(comparison: Comparison, path: str | os.PathLike[str], title: str) -> None:
    """Fill the template, which escapes all text, and replace the file."""
    jinja = import_extra("jinja2", "plot")
    template = files(__package__).joinpath("comparison.html.jinja").read_text(encoding="utf-8")
    environment = jinja.Environment(
        autoescape=True, undefined=jinja.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    with replacing(path) as draft:
        page = environment.from_string(template).render(
            title=title,
            headline=headline(comparison.settings),
            table=rounded(comparison.table),
            failures=failures(comparison.table),
            pictures=_pictures(comparison),
            settings={name: _in_words(value) for name, value in comparison.settings.items()},
            descriptions=comparison.descriptions,
        )
        draft.write_text(page, encoding="utf-8", errors="backslashreplace")


def _pictures(comparison: Comparison) -> dict[str, str]:
    if not comparison.partitions:
        return {}
    runs, agreement = comparison.runs, comparison.agreement
    return {
        "runs": _png(partial(charts.draw_runs, runs), charts.runs_size(runs), charts.RUN_PANELS),
        "agreement": _png(
            partial(charts.draw_agreement, agreement), charts.agreement_size(agreement)
        ),
        "sizes": _png(partial(charts.draw_sizes, comparison.partitions), charts.SIZES_SIZE),
    }


def _png(draw: Callable[[Panels], object], size: Size, columns: int = 1) -> str:
    """Draw without pyplot, which would open a window or keep the figure alive."""
    figure = import_extra("matplotlib.figure", "plot").Figure(figsize=size, layout="constrained")
    draw(add_panels(figure, 1, columns))
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=_DOTS_PER_INCH, metadata={"Software": None})
    return base64.b64encode(image.getvalue()).decode()


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "none" if value is None else str(value)
