"""Parse a table with pandas, and give its columns as ids, weights or attributes."""

import io
import re
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..runtime.arguments import spelled
from .layout import SPACES, Layout
from .numbers import NOT_AVAILABLE, decimal_mark, is_code, is_number, to_floats
from .spellings import WORD, number_spellings

_LONGEST_SHORT_ID = 40
# Before 3.1, pandas gets the last digit of a float right only on request.
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT_FLOATS = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


class Table:
    """The rows of a layout. Columns go by position, and `id_columns` stay as they are typed."""

    def __init__(
        self,
        layout: Layout,
        has_header: bool,
        width: int,
        id_columns: Collection[int],
        decimal: str | None,
    ) -> None:
        self._layout, self._decimal, self._width = layout, decimal, width
        self._body = layout.body(has_header).encode()
        self._frame, self._ids = self._parse_keeping_ids(set(id_columns))
        for column in self._frame.columns[self._frame.columns >= width]:
            if (extra := self._frame[column].notna()).any():
                raise ValueError(
                    f"{self.line(extra.argmax())} has more than the table's {width} cells; put "
                    "cells that hold the separator in double quotes, or name every column"
                )

    def __len__(self) -> int:
        return len(self._frame)

    def line(self, row: int | np.integer) -> str:
        """Name the line of a row, for a message."""
        filled = re.finditer(rb"(?m)^[ \t]*[^ \t\n].*", self._body)
        found = next(islice(filled, self._frame.index[row], None), None)
        if found is None:
            return f"row {row + 1}"
        number = self._body.count(b"\n", 0, found.start()) + 1
        return f"line {number} ({found[0].decode()[:80]!r})"

    def is_empty(self, column: int) -> bool:
        """Tell whether a column has no cell at all."""
        return bool(self._frame[column].isna().all())

    def ids(self, columns: Sequence[int]) -> tuple[np.ndarray, list[str]]:
        """Number the ids in order of appearance: one row of numbers per row, and the names."""
        cells = np.column_stack([self._ids[column] for column in columns])
        numbers, names = number_spellings(cells.ravel())
        if numbers.min(initial=0) < 0:
            line = self.line(numbers.argmin() // len(columns))
            raise ValueError(f"{line} lacks a vertex; complete or delete it")
        self._check_quotes(names)
        return numbers.reshape(cells.shape), names.tolist()

    def text(self, column: int) -> list[str | None]:
        """Return one of the id columns as it is typed. Empty is `None`."""
        numbers, names = number_spellings(self._ids[column])
        return np.append(names, np.array([None]))[numbers].tolist()

    def weights(self, column: int, default: float | None = None) -> np.ndarray:
        """Return a column as numbers. Empty cells are refused unless there is a `default`."""
        cells = self._frame[column]
        numbers = self._floats(cells)
        if numbers is None:
            doubtful = cells.str.contains("[.,]", na=False).to_numpy(bool)
            raise ValueError(
                f"the weight on {self.line(doubtful.argmax())} could have a decimal mark or a "
                f"thousands separator; pass {spelled('decimal', ',')} or {spelled('decimal', '.')}"
            )
        if default is not None:
            numbers = np.where(cells.isna(), default, numbers)
        if (bad := ~np.isfinite(numbers)).any():
            cell = cells.iloc[bad.argmax()]
            fault = (
                "no weight" if pd.isna(cell) else f"the weight {str(cell)!r}, which is not a number"
            )
            raise ValueError(
                f"{self.line(bad.argmax())} has {fault}; correct it, or pass "
                f"{spelled('weights', None)} to ignore the weights"
            )
        return numbers

    def attribute(self, column: int) -> np.ndarray:
        """Return a column as numbers if it holds only numbers, else as text. Empty is `None`."""
        cells = self._frame[column]
        if isinstance(cells.dtype, pd.CategoricalDtype):
            present = [cell for cell in cells.cat.categories if cell not in NOT_AVAILABLE]
            if present and all(is_number(cell) and not is_code(cell) for cell in present):
                numbers = self._floats(cells)
                if numbers is not None and (np.isnan(numbers) != cells.isin(present)).all():
                    whole = all(cell.lstrip("-").isdecimal() for cell in present)
                    cells = pd.Series(numbers, dtype="Int64" if whole else float)
        if cells.dtype.kind == "f" and cells.hasnans and (cells.dropna() % 1 == 0).all():
            cells = cells.convert_dtypes()  # Gaps make floats of pandas' integers.
        if cells.dtype.kind in "if" and not cells.hasnans:
            return cells.to_numpy()
        return cells.astype(object).where(cells.notna(), None).to_numpy()

    def _floats(self, cells: pd.Series) -> np.ndarray | None:
        if cells.dtype.kind in "if":
            return cells.to_numpy(np.float64)
        spellings = cells.cat.categories.tolist()
        decimal = self._decimal or decimal_mark(spellings, self._layout.separator)
        if decimal is None:
            return None
        return np.append(to_floats(spellings, decimal), np.nan)[cells.cat.codes]

    def _parse_keeping_ids(self, ids: set[int]) -> tuple[pd.DataFrame, dict[int, np.ndarray]]:
        """Making text of each cell is the slow part, so plain numbers and short ids skip it.

        The first rows suggest which these are. If a later row disagrees, the table is parsed again.
        """
        numeric = set(filter(self._has_plain_numbers, set(range(self._width)) - ids))
        sampled = (cell.encode() for column in ids for cell in self._layout.column(column))
        longest = max(map(len, sampled), default=0)
        short = f"S{WORD * (longest // WORD + 2)}"
        types = dict.fromkeys(ids, short) if longest <= _LONGEST_SHORT_ID else {}
        frame = self._parse(numeric, types)
        confirmed = {column for column in numeric if frame[column].dtype.kind in "if"}
        if types and confirmed == numeric:
            cells = {column: np.ascontiguousarray(frame.pop(column), short) for column in ids}
            if all(map(_are_whole, cells.values())):
                return _with_categories(frame), cells
        if types or confirmed != numeric:
            frame = self._parse(confirmed, {})
        frame = _with_categories(frame).dropna(how="all")
        return frame, {column: frame[column].to_numpy(object) for column in ids}

    def _has_plain_numbers(self, column: int) -> bool:
        if self._layout.separator == ";" or self._decimal == ",":
            return False
        cells = self._layout.column(column) + self._layout.rows[0][column : column + 1]
        plain = not any("," in cell or is_code(cell) for cell in cells)
        return plain and self._layout.holds_numbers(column)

    def _parse(self, numeric: Collection[int], types: dict[int, str]) -> pd.DataFrame:
        separator = self._layout.separator
        # Room for the empty cells that end a spreadsheet's rows, so that pandas drops none unseen.
        first = re.search(rb"[^\s].*", self._body)
        sampled = [line.text for line in self._layout.lines]
        sampled.append(first[0].decode() if first else "")
        spare = max(
            len(line.split()) if separator == SPACES else line.count(separator) + 1
            for line in sampled
        )
        columns = range(max(self._width, spare))
        options: dict[str, Any] = {
            "sep": r"\s+" if separator == SPACES else separator,
            "names": columns,
            # Not "category", under which pandas 3.1 turns 007 into 7.
            "dtype": {column: object for column in columns if column not in numeric} | types,
            "keep_default_na": False,
            "na_values": [""],
            "skipinitialspace": True,
            **_EXACT_FLOATS,
            "low_memory": False,
        }
        try:
            return pd.read_csv(io.BytesIO(self._body), header=None, index_col=False, **options)
        except pd.errors.ParserError as error:
            cause = str(error).rpartition("C error: ")[2].strip()
            raise ValueError(
                f"the rows do not form a table ({cause}); give every row the same columns, and "
                "put cells that hold the separator or a quote in double quotes"
            ) from None

    def _check_quotes(self, names: np.ndarray) -> None:
        """Refuse a name that has swallowed rows, as one does after a stray quote."""
        if b'"' in self._body:
            for name in names:
                if "\n" in name and self._layout.separator in name:
                    raise ValueError(
                        f"the id {name[:40]!r} runs over several lines; close its double quote"
                    )


def _are_whole(cells: np.ndarray) -> bool:
    """Tell whether no cell is blank, and none so long that it may have been cut off."""
    characters = cells.view(np.uint8).reshape(-1, cells.itemsize)
    return bool((characters[:, 0] > ord(" ")).all() and not characters[:, -1].any())


def _with_categories(frame: pd.DataFrame) -> pd.DataFrame:
    """Make categories of the text, so that each spelling is judged only once."""
    for column in frame.columns[frame.dtypes == "object"]:
        numbers, spellings = number_spellings(frame[column].to_numpy())
        frame[column] = pd.Categorical.from_codes(numbers, pd.Index(spellings, dtype=object))
    return frame
