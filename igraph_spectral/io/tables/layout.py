"""Tell the rows of a text from its titles and comments, and find what separates their cells."""

import csv
import re
from collections.abc import Iterator
from statistics import mode

from .cells import is_number

LINE = re.compile(r"(?m)^[ \t]*[^ \t\n].*")
MARKED = re.compile(r"(?m)^[ \t]*[#%].*")
"""A comment, or a row that starts with an id such as #python."""
COMMENT = re.compile(r"\s*(?:[#%]+(?:\s|$)|%%|##)")

_BEFORE_A_LESSER_TAB = re.compile(r"(.*[,;]|[\d.]+( +[\d.]+)+)\t")
_SPACED_WITH_DECIMAL_COMMA = re.compile(r"\s*(?:[^\s,]+\s+){2}-?\d+(?:,\d+)?\s*")


def filled_lines(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Yield the lines that hold more than separators, and are not plainly comments."""
    lines = LINE.finditer(text, start)
    return (line for line in lines if line[0].strip(' \t,;"') and not COMMENT.match(line[0]))


def split(line: str, separator: str, *, trim: bool = True) -> list[str]:
    """Return a line's cells without padding and, if `trim`, without empty ones at its end."""
    if separator == " ":
        line = line.replace("\t", " ").strip()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"the file is not a table: {error}") from None
    cells = [cell.strip() for cell in cells]
    while trim and cells and not cells[-1]:
        cells.pop()
    return cells


def likely_separators(lines: list[str]) -> list[str]:
    """List the marks that cut most lines into cells, the likeliest first."""
    lower, doubts = lines[len(lines) // 2 :], {}  # Titles are at the top.
    for mark in "\t;, |":
        cut = sum(len(split(line, mark, trim=False)) > 1 for line in lower)
        if 2 * cut >= len(lower):
            # Spaces and bars also occur inside names. pandas' header starts with its separator.
            doubts[mark] = (cut < len(lower) or mark in " |", not lines[0].startswith(mark))
    # A tab may only pad the line or another mark, or take turns with spaces.
    if _BEFORE_A_LESSER_TAB.match(lower[-1]) or not any("\t" in line.strip() for line in lines):
        doubts.pop("\t", None)
    if all(map(_SPACED_WITH_DECIMAL_COMMA.fullmatch, lower)):
        doubts.pop(",", None)
    return sorted(doubts, key=doubts.__getitem__)


def count_titles(lines: list[str], unmarked: list[str], separator: str) -> int:
    """Count the first lines that cannot be rows of the table."""
    rows = [split(line, separator) for line in unmarked]
    width = mode(map(len, reversed(rows)))
    numeric_ids = all(is_number(cell) for row in rows[len(rows) // 2 :] for cell in row[:2])

    def is_title(line: str) -> bool:
        cells = split(line, separator)
        if MARKED.match(line):
            return len(cells) != width or (numeric_ids and not any(map(is_number, cells)))
        is_prose = numeric_ids and separator == " " and len(cells) > width
        return (is_prose or len(cells) == 1 < width) and not is_number(cells[0])

    return next((count for count, line in enumerate(lines) if not is_title(line)), 0)
