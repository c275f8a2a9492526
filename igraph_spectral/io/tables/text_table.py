"""The table in a text, below its titles and among its comments."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import islice, product

import numpy as np
import pandas as pd

from ..options import Options
from .cells import is_number
from .layout import COMMENT, LINE, MARKED, count_titles, filled_lines, likely_separators, split
from .parsing import is_blank, parse
from .table import ROWS_SAMPLED, Table

_LINES_ABOVE_HEADER = 12  # Further down, usual headings are likelier an edge than a header.


class TextTable(Table):
    """Delimited text. `is_header` knows the usual headings of this kind of table."""

    def __init__(
        self, text: str, options: Options, is_header: Callable[[Sequence[str]], object]
    ) -> None:
        self._text, self.header, self.decimal = text, options.header, options.decimal
        found = list(islice(filled_lines(text), ROWS_SAMPLED))
        if not (lines := [line[0] for line in found]):
            raise ValueError("the file holds comments but no rows")
        unmarked = _unmarked(lines)
        marks = options.separator or likely_separators(unmarked) or ","
        for mark, (top, line) in product(marks, enumerate(lines[:_LINES_ABOVE_HEADER])):
            if is_header(cells := split(line, mark)):
                self._start_at(found[top:], mark)
                # Words may only look like a header: a title "Calls from A to B", an edge "from to".
                is_title = mark == " " and len(cells) > max(map(len, self.rows[1:] or [cells]))
                if not is_title and (top == 0 or not any(map(self.recurs, cells))):
                    return
        self._start_at(found[count_titles(lines, unmarked, marks[0]) :], marks[0])

    def _start_at(self, found: list[re.Match[str]], separator: str) -> None:
        self._first, self.separator = found[0], separator
        self._lines = [found[0][0], *_unmarked([line[0] for line in found[1:]])]
        self.rows = [split(line, separator) for line in self._lines]
        self.comments = self._text[: self._first.start()]
        if found[1:] and len(self.rows[1]) == len(self.rows[0]) + 1 and self._lines[1][0] == '"':
            names = self.sample(0)  # R's write.table gives its row names no heading.
            if names in (self.rows[0][: len(names)], [f"{n + 1}" for n in range(len(names))]):
                self.rows[0].insert(0, "")

    def height(self, limit: int) -> int:
        """Count the lines that are neither blank nor comments."""
        return sum(1 for _ in islice(filled_lines(self._text, self._first.start()), limit))

    def recurs(self, cell: str) -> bool:
        """Search the whole text. The cell leads the pattern, which makes that as fast as `find`."""
        edge, cell = f'[{self.separator}\t\n"]', re.escape(cell)
        pattern = re.compile(f"{cell}(?:(?<={edge}{cell})|(?<={edge} {cell}))(?= *{edge})")
        return bool(cell) and pattern.search(self._text, self._first.end()) is not None

    def locate(self, row: int | np.integer) -> str:
        """Give a row's line number and text."""
        line = next(islice(LINE.finditer(self._text, self._start), self._kept[row], None), None)
        return f"row {row + 1}" if line is None else _name_line(line)

    def load(self, has_header: bool, width: int, numeric: Collection[int] = ()) -> None:
        """Parse the rows. All but the `numeric` columns stay as they are typed."""
        self._start = start = self._first.end() if has_header else self._first.start()
        if self._text.find("#", start) >= 0 or self._text.find("%", start) >= 0:
            numeric_ids = self.holds_numbers(0) and self.holds_numbers(1)
            self._text = MARKED.sub(
                lambda line: "" if self._is_comment(line, numeric_ids) else line[0], self._text
            )
        # Room for the empty cells that end a spreadsheet's rows, so that pandas drops none unseen.
        lines = [*self._lines, *(line[0] for line in islice(LINE.finditer(self._text, start), 1))]
        widths = [len(split(line, self.separator, trim=False)) for line in lines]
        samples = map(self.sample, range(max(width, *widths)))
        lengths = [max(map(len, map(str.encode, cells)), default=0) for cells in samples]
        numeric = () if self.separator == ";" or self.decimal == "," else numeric
        offset = len(self._text[:start].encode())
        columns = parse(self._text.encode(), offset, self.separator, lengths, numeric)

        self._kept: range | np.ndarray = range(len(columns[0]))
        if is_blank(columns[0]).any():
            self._kept = np.flatnonzero(~np.all(list(map(is_blank, columns)), axis=0))
            columns = [cells[self._kept] for cells in columns]
        width = max(width, widths[0]) if has_header else width
        for blank in map(is_blank, columns[width:]):
            if not blank.all():
                raise ValueError(
                    f"{self.locate(blank.argmin())} has more than the table's {width} cells; put "
                    "cells that hold the separator in double quotes, or name every column"
                )
        self.columns = [pd.Series(c) if c.dtype == float else c for c in columns[:width]]

    def _is_comment(self, line: re.Match[str], numeric_ids: bool) -> bool:
        """Judge a line among the rows that starts with # or %, as an id also may."""
        if line.start() < self._start:
            return False
        cells, width = split(line[0], self.separator), len(self.rows[-1])
        is_set_off = COMMENT.match(line[0]) is not None
        if cells[0] in self.rows[0][1:] or not (is_set_off or numeric_ids):
            return len(cells) == 1 < width
        is_prose = is_set_off and (numeric_ids or self.separator == " ")
        if is_prose or not len(cells) == width > 1 or (numeric_ids and not is_number(cells[1])):
            return True
        raise ValueError(
            f"{_name_line(line)} could be a comment or a row; delete it, or put its first cell in "
            "double quotes"
        )


def _unmarked(lines: list[str]) -> list[str]:
    return [line for line in lines if not MARKED.match(line)] or lines


def _name_line(line: re.Match[str]) -> str:
    number = line.string.count("\n", 0, line.start()) + 1
    return f"line {number} ({line[0][:80]!r})"
