"""Read numbers as people write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Sequence

import numpy as np

NOT_AVAILABLE = {"", "NA", "NaN", "nan", "#N/A", "N/A", "n/a", "NULL", "null"}

_NUMBER = re.compile(r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_CODE = re.compile(r"0\d|\+|\d{16}")


def is_number(cell: str) -> bool:
    """Tell whether a cell looks like a number, under either decimal mark."""
    return _NUMBER.fullmatch(cell) is not None


def is_code(cell: str) -> bool:
    """Tell whether digits would lose something as a number, as the zip code 02134 would."""
    return _CODE.match(cell) is not None


def decimal_mark(cells: Sequence[str], separator: str) -> str | None:
    """Return the decimal mark of a column, or `None` if it could as well group thousands."""
    marked = [cell for cell in cells if ("," in cell or "." in cell) and is_number(cell)]
    for cell in marked:
        if not _EITHER_MARK.fullmatch(cell):
            last = cell[max(cell.rfind(","), cell.rfind("."))]
            return last if cell.count(last) == 1 else ",."[last == ","]
    # Semicolons come from the countries where 1.234 is over a thousand.
    doubtful = marked and (separator == ";" or any("," in cell for cell in marked))
    return None if doubtful else "."


def to_floats(cells: Sequence[str], decimal: str) -> np.ndarray:
    """Convert cells, giving NaN for those that are not numbers under this decimal mark."""
    group = ",."[decimal == ","]
    grouped = re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+(?:[{decimal}]\d*)?")

    def to_float(cell: str) -> float:
        if group in cell:
            cell = cell.replace(group, "") if grouped.fullmatch(cell) else ""
        try:
            return float(cell.replace(decimal, ".")) if is_number(cell) else np.nan
        except ValueError:
            return np.nan

    return np.fromiter(map(to_float, cells), np.float64, len(cells))
