"""Find how a table is laid out: its separator, the lines above it, its header and comments."""

import csv
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, product
from statistics import mode
from typing import NamedTuple

from .numbers import is_number

SPACES = " "
SEPARATORS = ("\t", ";", ",", SPACES, "|")
LINES_SAMPLED = 200

_LINES_ABOVE_HEADER = 12
_COMMENT = re.compile(r"\s*(?:[#%]+(?:\s|$)|%%|##)")
_MARKED = re.compile(r"\s*[#%]")
_SPACED_WITH_DECIMAL_COMMA = re.compile(r"\s*(?:[^\s,]+\s+){2}-?\d+(?:,\d+)?\s*")


class Line(NamedTuple):
    """A line of the file, and the offset of its first character."""

    start: int
    text: str


@dataclass(frozen=True)
class Layout:
    """A table in a text. `rows` are the cells of its first `lines`, the header included."""

    text: str
    separator: str
    lines: list[Line]
    rows: list[list[str]]

    @property
    def preamble(self) -> list[str]:
        """The comments and titles above the table."""
        return [line for line in self.text[: self.lines[0].start].split("\n") if line.strip()]

    def column(self, position: int) -> list[str]:
        """Return the sampled cells of a column that are not empty, from the second row on."""
        return [row[position] for row in self.rows[1:] if position < len(row) and row[position]]

    def holds_numbers(self, position: int) -> bool:
        """Tell whether the sampled cells of a column, below the first row, are all numbers."""
        cells = self.column(position)
        return bool(cells) and all(map(is_number, cells))

    def recurs(self, cell: str) -> bool:
        """Tell whether a cell of the first row occurs again below it."""
        if not cell:
            return False
        edge = re.escape(self.separator) + r'\t\n"'
        padding = "" if self.separator == SPACES else " *"
        below = self.lines[0].start + len(self.lines[0].text)
        # The cell leads the pattern, so that a long text is searched at the speed of `str.find`.
        for found in re.compile(f"{re.escape(cell)}(?={padding}[{edge}])").finditer(
            self.text, below
        ):
            before = self.text[max(found.start() - 40, 0) : found.start()]
            if re.search(f"[{edge}]{padding}\\Z", before):
                return True
        return False

    def body(self, has_header: bool) -> str:
        """Return the text with all but the rows blanked, so that lines keep their numbers."""
        first = self.lines[0]
        start = first.start + len(first.text) * has_header
        body = "\n" * self.text.count("\n", 0, start) + self.text[start:]
        if "#" not in body and "%" not in body:
            return body
        numeric = self.holds_numbers(0) and self.holds_numbers(1)
        return re.sub(r"(?m)^[ \t]*[#%].*", lambda line: self._unless_comment(line, numeric), body)

    def _unless_comment(self, found: re.Match[str], numeric_ids: bool) -> str:
        """Blank a line that starts with # or %, unless that is the start of an id."""
        line, spaced = found[0], _COMMENT.match(found[0])
        cells = split(line, self.separator)
        fits = len(cells) == len(self.rows[-1]) > 1
        if not spaced and not numeric_ids:
            return line if len(cells) > 1 or len(self.rows[-1]) == 1 else ""
        if not fits or (spaced and (numeric_ids or self.separator == SPACES)):
            return ""
        if numeric_ids and not is_number(cells[1]):
            return ""
        number = found.string.count("\n", 0, found.start()) + 1
        raise ValueError(
            f"line {number} ({line!r}) could be a comment or a row; delete it, or put its first "
            "cell in double quotes"
        )


def split(line: str, separator: str) -> list[str]:
    """Return the cells of one line, without padding and without empty cells at its end."""
    if separator == SPACES:
        line = line.replace("\t", " ").strip()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"the file is not a table: {error}") from None
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_layout(
    text: str, separator: str | None, is_header: Callable[[Sequence[str]], bool]
) -> Layout:
    """Find the table in `text`. `is_header` knows the usual headings of this kind of table."""
    filled = (
        Line(found.start(), found[0])
        for found in re.finditer(r"[^\n]+", text)
        if found[0].strip(' \t,;"') and not _COMMENT.match(found[0])
    )
    lines = list(islice(filled, LINES_SAMPLED))
    if not lines:
        raise ValueError("the file holds comments but no rows")
    unmarked = [line.text for line in lines if not _MARKED.match(line.text)]
    sample = unmarked or [line.text for line in lines]
    separators = [separator] if separator else [s for s in SEPARATORS if _splits(sample, s)]

    for candidate, top in product(separators or [","], range(len(lines[:_LINES_ABOVE_HEADER]))):
        if is_header(cells := split(lines[top].text, candidate)):
            layout = _layout(text, candidate, lines[top:])
            # Mere words may look like a header: a title "Calls from A to B", an edge "from to".
            is_title = candidate == SPACES and len(cells) > max(
                map(len, layout.rows[1:] or [cells])
            )
            if not is_title and (top == 0 or not any(map(layout.recurs, cells))):
                return layout
    separator = separators[0] if separators else ","
    return _layout(text, separator, _below_titles(lines, sample, separator))


def _layout(text: str, separator: str, lines: list[Line]) -> Layout:
    below = [line for line in lines[1:] if not _MARKED.match(line.text)] or lines[1:]
    lines = [lines[0], *below]
    return Layout(text, separator, lines, [split(line.text, separator) for line in lines])


def _splits(sample: list[str], separator: str) -> bool:
    """Tell whether `separator` cuts the lines into cells, rather than occurring inside them."""
    lower = sample[len(sample) // 2 :]  # Titles are at the top.
    rows = [split(line, separator) for line in lower]
    cut = (
        len(row) > 1 or (separator in ",;" and line.rstrip().endswith(separator))
        for row, line in zip(rows, lower, strict=True)
    )
    if 2 * sum(cut) < len(lower):
        return (
            separator == "\t" and all("\t" in line for line in sample) and "\t" in sample[0].strip()
        )
    if separator == ",":
        return not all(map(_SPACED_WITH_DECIMAL_COMMA.fullmatch, lower))
    if separator == "\t":  # It may only pad another separator, or take turns with spaces.
        first = rows[-1][0] if rows[-1] else ""
        numbers = first.split()
        return not (
            first.endswith((",", ";")) or (len(numbers) > 1 and all(map(is_number, numbers)))
        )
    return True


def _below_titles(lines: list[Line], sample: list[str], separator: str) -> list[Line]:
    """Drop the first lines for as long as they cannot be rows of the table."""
    rows = [split(line, separator) for line in sample]
    width = mode(map(len, reversed(rows)))
    numeric_ids = all(is_number(cell) for row in rows[len(rows) // 2 :] for cell in row[:2])

    def is_title(line: Line) -> bool:
        cells = split(line.text, separator)
        if _MARKED.match(line.text):
            return len(cells) != width or (numeric_ids and not any(map(is_number, cells)))
        if len(cells) == 1 < width:
            return not is_number(cells[0])
        return (
            numeric_ids and separator == SPACES and len(cells) > width and not is_number(cells[0])
        )

    top = next((top for top, line in enumerate(lines) if not is_title(line)), 0)
    return lines[top:]
