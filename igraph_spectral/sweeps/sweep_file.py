"""A sweep's output file: a CSV to which each run is appended as one line when it finishes."""

import csv
import io
import math
import os
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ..comparison.columns import run_columns
from ..runtime.files import check_destination, replacing
from ..runtime.spreadsheets import inert
from .fingerprint import KEY_LENGTH
from .locking import locked

Row = dict[str, Any]

FORMAT = "2"
_NUMBERS = run_columns(with_truth=True)
_COLUMNS = (
    *("format", "graph", "k", "k_estimated", "method", "seed"),
    *_NUMBERS,
    *("error", "resolution", "threads", "software", "key"),
)
_ADDED_IN_FORMAT_2 = ("k_estimated", "description_length")
_COLUMNS_BY_FORMAT = {
    "1": tuple(name for name in _COLUMNS if name not in _ADDED_IN_FORMAT_2),
    FORMAT: _COLUMNS,
}
_REMEDY = "choose another output, or move that file away"


class SweepFile:
    """The file that keeps the runs of one version of the software, beside any others."""

    def __init__(self, output: str | os.PathLike[str], software: str) -> None:
        if not isinstance(output, str | os.PathLike):
            raise TypeError(f"output must be a path, got {output!r}")
        self._path, self._software = check_destination(output), software

    def resume(self, keys: Collection[str]) -> dict[str, Row]:
        """Return the finished runs among these keys, and make the file ready for the rest.

        That removes their failed attempts and a last line that a kill cut short, and brings an
        earlier format up to date. A file that cannot be read in full is refused and left as it is.
        """
        with locked(self._path):
            content = self._path.read_bytes()
            header, saved = self._read(content)
            lines, finished = [header], {}
            for line, row in saved:
                if row["key"] in keys and row["software"] == self._software:
                    if row["error"]:
                        continue
                    finished[row["key"]] = row
                lines.append(line)
            if (mended := b"\n".join([*lines, b""])) != content:
                with replacing(self._path) as draft:
                    draft.write_bytes(mended)
        return finished

    def add(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Save rows, and return once they are on the disk."""
        stamp = {"format": FORMAT, "software": self._software}
        lines = [_join(_field({**row, **stamp}.get(name)) for name in _COLUMNS) for row in rows]
        with locked(self._path), self._path.open("ab") as file:
            file.write(b"\n".join([*lines, b""]))
            file.flush()
            os.fsync(file.fileno())

    def _read(self, content: bytes) -> tuple[bytes, list[tuple[bytes, Row]]]:
        """Return the header, and each whole line with its row, all in the current format."""
        if any(_join(columns).startswith(content) for columns in _COLUMNS_BY_FORMAT.values()):
            return _join(_COLUMNS), []
        header, *lines = content.split(b"\n")
        format_of = {columns: version for version, columns in _COLUMNS_BY_FORMAT.items()}
        if (version := format_of.get(tuple(_split(header)))) is None:
            raise ValueError(
                f"output={str(self._path)!r} exists, and is not a sweep's file of format "
                f"{' or '.join(_COLUMNS_BY_FORMAT)}; {_REMEDY}"
            )
        if lines and not _is_whole(_split(lines[-1]), version):
            lines.pop()
        saved = [self._parse(line, at, version) for at, line in enumerate(lines, 2) if line.strip()]
        return (header if version == FORMAT else _join(_COLUMNS)), saved

    def _parse(self, line: bytes, number: int, version: str) -> tuple[bytes, Row]:
        """Return a line in the current format, with any newer columns empty, and its row."""
        fields = _split(line)
        try:
            if not _is_whole(fields, version) or fields[0] != version:
                raise ValueError(f"it is not a whole row of format {version}")
            row: Row = dict.fromkeys(_COLUMNS, "")
            row |= dict(zip(_COLUMNS_BY_FORMAT[version], fields, strict=True), format=FORMAT)
            numbers = {name: float(row[name] or "nan") for name in _NUMBERS}
            return (line if version == FORMAT else _join(row.values())), row | numbers
        except ValueError as error:
            raise ValueError(
                f"cannot read line {number} of output={str(self._path)!r}: {error}; "
                f"delete the line, {_REMEDY}"
            ) from None


def _split(line: bytes) -> list[str]:
    """Return a line's fields. Bytes that are not UTF-8 survive a round trip through `_join`."""
    try:
        return next(csv.reader([line.decode("utf-8-sig", "surrogateescape").rstrip("\r")]), [])
    except csv.Error:
        return []


def _join(fields: Iterable[object]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(fields)
    return text.getvalue().encode(errors="surrogateescape")


def _is_whole(fields: list[str], version: str) -> bool:
    return len(fields) == len(_COLUMNS_BY_FORMAT[version]) and len(fields[-1]) == KEY_LENGTH


def _field(value: object) -> object:
    """Keep text to one line of valid UTF-8, which a spreadsheet will not take for a formula."""
    if isinstance(value, str):
        return inert(" ".join(value.split())).encode(errors="backslashreplace").decode()
    return "" if isinstance(value, float) and math.isnan(value) else value
