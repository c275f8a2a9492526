"""Find the table in a text, below its titles and among its comments, and parse it with pandas."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import islice, product
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from .cells import is_number
from .options import Options
from .spellings import WORD
from .table import ROWS_SAMPLED, Table

_LINES_ABOVE_HEADER = 12
_LINE = re.compile(r"(?m)^[ \t]*[^ \t\n].*")
_COMMENT = re.compile(r"\s*(?:[#%]+(?:\s|$)|%%|##)")
_MARKED = re.compile(r"\s*[#%]")  # A comment, or an id such as #python.
_SPACED_WITH_DECIMAL_COMMA = re.compile(r"\s*(?:[^\s,]+\s+){2}-?\d+(?:,\d+)?\s*")
# Cells parse ten times faster as fixed-width bytes than as strings. That repays loading a kernel
# only in a long text, and wastes memory on long cells.
_SHORTEST_TEXT_FOR_BYTES, _WIDEST_BYTES = 2**18, 64
# Before 3.1, pandas gets the last digit of a float right only on request.
_IS_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)


class TextTable(Table):
    """Delimited text. `is_header` knows the usual headings of this kind of table."""

    def __init__(
        self, text: str, options: Options, is_header: Callable[[Sequence[str]], object]
    ) -> None:
        self._text, self.header, self.decimal = text, options.header, options.decimal
        lines = list(islice(self._filled_lines(0), ROWS_SAMPLED))
        if not lines:
            raise ValueError("the file holds comments but no rows")
        texts = [line[0] for line in lines]
        sample = [line for line in texts if not _MARKED.match(line)] or texts
        marks = options.separator or _separators(sample) or ","
        for self.separator, top in product(marks, range(len(lines[:_LINES_ABOVE_HEADER]))):
            if is_header(cells := split(texts[top], self.separator)):
                self._start_at(lines[top:])
                # Words may only look like a header: a title "Calls from A to B", an edge "from to".
                widest = max(map(len, self.rows[1:] or [cells]))
                is_title = self.separator == " " and len(cells) > widest
                if not is_title and (top == 0 or not any(map(self.recurs, cells))):
                    return
        self.separator = marks[0]
        self._start_at(lines[_count_titles(texts, sample, self.separator) :])

    def _filled_lines(self, start: int) -> Iterator[re.Match[str]]:
        lines = _LINE.finditer(self._text, start)
        return (line for line in lines if line[0].strip(' \t,;"') and not _COMMENT.match(line[0]))

    def _start_at(self, lines: list[re.Match[str]]) -> None:
        self._first, *below = lines
        self._lines = [self._first[0], *(line[0] for line in below if not _MARKED.match(line[0]))]
        self._lines += [line[0] for line in below] * (len(self._lines) == 1)
        self.rows = [split(line, self.separator) for line in self._lines]
        self.comments = self._text[: self._first.start()]
        if below and len(self.rows[1]) == len(self.rows[0]) + 1 and self._lines[1][0] == '"':
            names = self.sample(0)  # R's write.table gives its row names no heading.
            if names in (self.rows[0][: len(names)], [f"{n + 1}" for n in range(len(names))]):
                self.rows[0].insert(0, "")

    def height(self, limit: int) -> int:
        """Count the lines that are neither blank nor comments."""
        return sum(1 for _ in islice(self._filled_lines(self._first.start()), limit))

    def recurs(self, cell: str) -> bool:
        """Search the whole text. The cell leads the pattern, which makes that as fast as `find`."""
        edge, cell = f'[{self.separator}\t\n"]', re.escape(cell)
        pattern = re.compile(f"{cell}(?:(?<={edge}{cell})|(?<={edge} {cell}))(?= *{edge})")
        return bool(cell) and pattern.search(self._text, self._first.end()) is not None

    def locate(self, row: int | np.integer) -> str:
        """Give a row's line number and text."""
        filled = re.compile(_LINE.pattern.encode()).finditer(self._data, self._start)
        if (line := next(islice(filled, self._kept[row], None), None)) is None:
            return f"row {row + 1}"
        number = self._data.count(b"\n", 0, line.start()) + 1
        return f"line {number} ({line[0].decode()[:80]!r})"

    def load(self, has_header: bool, width: int, numeric: Collection[int] = ()) -> None:
        """Parse the rows. All but the `numeric` columns stay as they are typed."""
        text, start = self._text, self._first.end() if has_header else self._first.start()
        if text.find("#", start) >= 0 or text.find("%", start) >= 0:
            text = re.sub(r"(?m)^[ \t]*[#%].*", partial(self._unless_comment, start), text)
        self._data, self._start = text.encode(), len(text[:start].encode())
        # Room for the empty cells that end a spreadsheet's rows, so that pandas drops none unseen.
        lines = [*self._lines, *(line[0] for line in islice(_LINE.finditer(text, start), 1))]
        spare = max(len(split(line, self.separator, trim=False)) for line in lines)
        self.columns = self._parse(max(width, spare), numeric)
        self._kept: Any = range(len(self.columns[0]))
        if _is_blank(self.columns[0]).any():
            self._kept = np.flatnonzero(~np.all(list(map(_is_blank, self.columns)), axis=0))
            self.columns = [cells[self._kept] for cells in self.columns]
        width = max(width, has_header * len(split(self._first[0], self.separator, trim=False)))
        for cells in self.columns[width:]:
            if not (blank := _is_blank(cells)).all():
                raise ValueError(
                    f"{self.locate(blank.argmin())} has more than the table's {width} cells; put "
                    "cells that hold the separator in double quotes, or name every column"
                )
        self.columns = [pd.Series(c) if c.dtype == float else c for c in self.columns[:width]]

    def _unless_comment(self, start: int, found: re.Match[str]) -> str:
        """Blank a line that starts with # or %, unless that is the start of an id."""
        line, spaced, width = found[0], _COMMENT.match(found[0]), len(self.rows[-1])
        if found.start() < start:
            return line
        cells = split(line, self.separator)
        numeric_ids = self.holds_numbers(0) and self.holds_numbers(1)
        if cells[0] in self.rows[0][1:] or not (spaced or numeric_ids):
            return line if len(cells) > 1 or width == 1 else ""
        is_prose = spaced if self.separator == " " else spaced and numeric_ids
        if is_prose or not len(cells) == width > 1 or (numeric_ids and not is_number(cells[1])):
            return ""
        number = found.string.count("\n", 0, found.start()) + 1
        raise ValueError(
            f"line {number} ({line!r}) could be a comment or a row; delete it, or put its first "
            "cell in double quotes"
        )

    def _parse(self, width: int, numeric: Collection[int]) -> list[np.ndarray]:
        """Parse in the fast types that the first rows suggest, and again if later rows differ."""
        types: dict[int, Any] = dict.fromkeys(range(width), object)
        if len(self._data) >= _SHORTEST_TEXT_FOR_BYTES:
            longest = [max(map(len, map(str.encode, self.sample(c))), default=0) for c in types]
            types = {column: _bytes_for(length) for column, length in enumerate(longest)}
        floats = dict.fromkeys(
            numeric if self.separator != ";" and self.decimal != "," else (), float
        )
        while True:
            (stream := io.BytesIO(self._data)).seek(self._start)
            try:
                frame = pd.read_csv(
                    stream,
                    sep=r"\s+" if self.separator == " " else self.separator,
                    header=None,
                    index_col=False,
                    names=range(width),
                    dtype=types | floats,  # Not "category", under which 007 can turn into 7.
                    keep_default_na=False,
                    na_values={column: [""] for column in floats},
                    skipinitialspace=True,
                    **{"float_precision": "round_trip"} if _IS_OLD_PANDAS else {},
                )
            except pd.errors.ParserError as error:
                cause, above = str(error).rpartition("C error: ")[2], self.comments.count("\n")
                if line := re.search(r"line (\d+)", cause):  # pandas counts from where it starts.
                    cause = cause.replace(line[0], f"line {int(line[1]) + above}")
                raise ValueError(
                    f"the rows do not form a table ({cause.strip()}); give every row the same "
                    "columns, and put cells that hold the separator or a quote in double quotes"
                ) from None
            except ValueError:
                if not floats:
                    raise
                floats = {}
                continue
            columns = [np.ascontiguousarray(frame[c], kind) for c, kind in (types | floats).items()]
            cut = [column for column, cells in enumerate(columns) if _may_be_cut(cells)]
            if not cut:
                return columns
            types |= {column: _bytes_for(3 * columns[column].itemsize) for column in cut}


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


def _separators(sample: list[str]) -> list[str]:
    """List the marks that cut most lines into cells, the likeliest first."""
    lower, rank = sample[len(sample) // 2 :], {}  # Titles are at the top.
    for mark in "\t;, |":
        cut = sum(len(split(line, mark, trim=mark == " ")) > 1 for line in lower)
        if 2 * cut >= len(lower):
            is_weak = cut < len(lower) or mark in " |"  # These two also occur inside names.
            rank[mark] = (is_weak, not sample[0].startswith(mark))  # As above pandas' index.
    # A tab may only pad another mark or take turns with spaces, and a comma may be a decimal one.
    before_tab = lower[-1].strip().partition("\t")[0]
    if re.fullmatch(r".*[,;]|[\d.]+( +[\d.]+)+", before_tab) or "\t" not in "".join(
        map(str.strip, sample)
    ):
        rank.pop("\t", None)
    if all(map(_SPACED_WITH_DECIMAL_COMMA.fullmatch, lower)):
        rank.pop(",", None)
    return sorted(rank, key=rank.__getitem__)


def _count_titles(lines: list[str], sample: list[str], separator: str) -> int:
    """Count the first lines that cannot be rows of the table."""
    rows = [split(line, separator) for line in sample]
    width = mode(map(len, reversed(rows)))
    numeric_ids = all(is_number(cell) for row in rows[len(rows) // 2 :] for cell in row[:2])

    def is_title(line: str) -> bool:
        cells = split(line, separator)
        if _MARKED.match(line):
            return len(cells) != width or (numeric_ids and not any(map(is_number, cells)))
        is_prose = numeric_ids and separator == " " and len(cells) > width
        return (is_prose or len(cells) == 1 < width) and not is_number(cells[0])

    return next((count for count, line in enumerate(lines) if not is_title(line)), 0)


def _bytes_for(length: int) -> Any:
    """Return a type with at least one byte to spare, which shows that no cell was cut."""
    return f"S{WORD * (length // WORD + 1)}" if length < _WIDEST_BYTES else object


def _may_be_cut(cells: np.ndarray) -> bool:
    size = cells.itemsize
    return cells.dtype.kind == "S" and bool(cells.view(np.uint8)[size - 1 :: size].any())


def _is_blank(cells: np.ndarray) -> np.ndarray:
    if cells.dtype.kind == "S":
        return cells.view(np.uint8)[:: cells.itemsize] == 0
    return np.isnan(cells) if cells.dtype.kind == "f" else cells == ""
