"""A sweep's output file: a CSV to which each run is appended as one line when it finishes."""

import csv
import io
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

from ..comparison.columns import run_columns
from ..runtime.files import check_destination
from ..runtime.spreadsheets import inert
from .fingerprint import KEY_LENGTH

FORMAT = "1"
_NUMBERS = run_columns(with_truth=True)
_COLUMNS = (
    *("format", "graph", "k", "method", "seed"),
    *_NUMBERS,
    *("error", "resolution", "threads", "software", "key"),
)
_HEADER = ",".join(_COLUMNS).encode() + b"\n"
_REMEDY = "choose another output, or move that file away"


class SweepFile:
    """The runs saved in a file, by key and software. Rows are added, and never changed."""

    def __init__(self, output: str | os.PathLike[str]) -> None:
        if not isinstance(output, str | os.PathLike):
            raise TypeError(f"output must be a path, got {output!r}")
        self._path = check_destination(output)
        self._saved = {(row["key"], row["software"]): row for row in self._recover()}

    def find(self, key: str, software: str) -> dict[str, Any] | None:
        """Return the numbers and the error of a saved run, if there is one."""
        return self._saved.get((key, software))

    def add(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Save rows, and return once they are on the disk."""
        text = io.StringIO()
        cells = ([_cell({**row, "format": FORMAT}.get(name)) for name in _COLUMNS] for row in rows)
        csv.writer(text, lineterminator="\n").writerows(cells)
        self._append(text.getvalue().encode(errors="backslashreplace"))

    def _append(self, data: bytes) -> None:
        with self._path.open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    def _recover(self) -> list[dict[str, Any]]:
        """Read the rows, and only then take away what a kill in mid-line has left."""
        content = self._path.read_bytes() if self._path.exists() else b""
        if _HEADER.startswith(content):
            self._append(_HEADER[len(content) :])
            return []
        header, *lines = content.split(b"\n")
        if _cells(header) != list(_COLUMNS):
            raise ValueError(
                f"output={str(self._path)!r} exists, and is not a sweep's file of format {FORMAT}; "
                f"{_REMEDY}"
            )
        torn = lines.pop() if lines and not _is_whole(_cells(lines[-1])) else b""
        rows = [self._parse(line, number) for number, line in enumerate(lines, 2) if line.strip()]
        if torn:
            os.truncate(self._path, len(content) - len(torn))
        elif not content.endswith(b"\n"):
            self._append(b"\n")
        return rows

    def _parse(self, line: bytes, number: int) -> dict[str, Any]:
        cells = _cells(line)
        try:
            if not _is_whole(cells) or cells[0] != FORMAT:
                raise ValueError(f"it is not a whole row of format {FORMAT}")
            row: dict[str, Any] = dict(zip(_COLUMNS, cells, strict=True))
            return row | {name: float(row[name] or "nan") for name in _NUMBERS}
        except ValueError as error:
            raise ValueError(
                f"cannot read line {number} of output={str(self._path)!r}: {error}; "
                f"delete the line, {_REMEDY}"
            ) from None


def _cells(line: bytes) -> list[str]:
    try:
        return next(csv.reader([line.decode("utf-8-sig", errors="replace").rstrip("\r")]), [])
    except csv.Error:
        return []


def _is_whole(cells: list[str]) -> bool:
    return len(cells) == len(_COLUMNS) and len(cells[-1]) == KEY_LENGTH


def _cell(value: object) -> object:
    """Keep text to one line, and keep a spreadsheet from taking it for a formula."""
    if isinstance(value, str):
        return inert(" ".join(value.split()))
    return "" if isinstance(value, float) and math.isnan(value) else value
