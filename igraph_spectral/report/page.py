"""What all pages share: the templates, the embedded pictures and the writing."""

import base64
import io
import os
from collections.abc import Callable
from typing import Any

from ..plot.canvas import Panels, Size, add_panels
from ..runtime.extras import import_extra
from ..runtime.files import replacing

_DOTS_PER_INCH = 150  # Sharp on a dense screen, at a few hundred kilobytes a picture.


def write_page(path: str | os.PathLike[str], template: str, **values: object) -> None:
    """Fill one of this folder's templates, which escape all text, and replace the file."""
    jinja = import_extra("jinja2", "plot")
    environment = jinja.Environment(
        loader=jinja.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["in_words"] = _in_words
    page = environment.get_template(template).render(values)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="backslashreplace")


def picture_url(
    draw: Callable[[Panels], object], size: Size, columns: int = 1, *, crop: bool = False
) -> str:
    """Return a drawing as a data URL. It avoids pyplot, which would keep the figure alive."""
    # The usual layout clips the labels of axes whose aspect is fixed.
    figure = import_extra("matplotlib.figure", "plot").Figure(figsize=size, layout="compressed")
    draw(add_panels(figure, 1, columns))
    image = io.BytesIO()
    box = "tight" if crop else None
    figure.savefig(
        image, format="png", dpi=_DOTS_PER_INCH, bbox_inches=box, metadata={"Software": None}
    )
    return f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "none" if value is None else str(value)
