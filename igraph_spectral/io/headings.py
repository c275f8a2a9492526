"""What the headings of an edge list's columns mean."""

import re
from collections.abc import Sequence

from ..runtime.arguments import spelled

Column = str | int

_END_WORDS = (
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("source", "destination"),
    ("source", "dest"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("citing", "cited"),
)
_WEIGHT_HEADINGS = ("weight", "weights", "edge weight", "wt", "w", "value", "count")
_NEVER_AN_END = {"", "weight", "date", "time", "timestamp", "year"}
_RARELY_AN_END = {"id", "index", "unnamed 0", "type", "label", *_WEIGHT_HEADINGS}


def words(heading: str) -> list[str]:
    """Split a heading such as `FromNodeId` or `node_1` into lower-case words."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower())


def named_ends(headings: Sequence[str]) -> tuple[int, int] | None:
    """Find a pair such as `Source`, `Target` or `from_id`, `to_id`, if it is beyond doubt."""
    split = [words(heading) for heading in headings]
    for source, target in _END_WORDS:
        pairs = _twins(split, source, target)
        plain = [pair for pair in pairs if len(split[pair[0]]) == 1]
        if len(plain or pairs) == 1:
            return (plain or pairs)[0]
    return None


def likely_ends(headings: Sequence[str], holds_text: Sequence[bool]) -> tuple[int, int] | None:
    """Find the two ends under unusual headings, where no other columns could be them."""
    split = [words(heading) for heading in headings]
    plain = [" ".join(heading) for heading in split]
    possible = [column for column, heading in enumerate(plain) if heading not in _NEVER_AN_END]
    likely = [column for column in possible if plain[column] not in _RARELY_AN_END]
    textual = [column for column in likely[:3] if holds_text[column]]
    leading_text = textual if textual == likely[:2] else []
    if series := _only_series(split):
        # A long series may be a matrix, and one behind two other columns may be their scores.
        is_doubtful = len(series) > 3 or sum(column < series[0] for column in likely) >= 2
        return None if is_doubtful and series[:2] != leading_text else (series[0], series[1])
    if len(headings) == 2:
        return None if ["weight"] in split else (0, 1)
    for columns in (possible, likely, leading_text):
        if len(columns) == 2:
            return columns[0], columns[1]
    return None


def may_hold_weights(heading: str) -> bool:
    """Tell whether a column of numbers under this heading could be meant as weights."""
    return " ".join(words(heading)) not in _NEVER_AN_END | _RARELY_AN_END


def weight_heading(headings: Sequence[str]) -> str | None:
    """Return the heading or attribute that holds weights under a usual name."""
    if "weight" in headings:
        return "weight"
    without_units = {" ".join(words(re.sub(r"[(\[].*", "", text))): text for text in headings}
    return next((without_units[name] for name in _WEIGHT_HEADINGS if name in without_units), None)


def find_column(argument: str, column: Column, headings: Sequence[str]) -> int:
    """Return the position of a column that the user gave by heading or by position."""
    if isinstance(column, bool) or not isinstance(column, str | int):
        raise TypeError(f"{argument} must be a column's heading or position, got {column!r}")
    if column in headings:
        return headings.index(column)
    for position, heading in enumerate(headings):
        if str(column).lower() == heading.lower() and isinstance(column, str):
            return position
    if str(column).isdecimal() and int(column) < len(headings):
        return int(column)
    choices = f"one of {list(headings)} or " if any(headings) else ""
    raise ValueError(
        f"{spelled(argument, column)} is not a column; give {choices}a position from 0 to "
        f"{len(headings) - 1}"
    )


def _only_series(split: list[list[str]]) -> list[int]:
    """Return the columns of a run such as `V1`, `V2`, `V3`, if the headings hold exactly one."""
    for marks in ("0123", "1234", "abcd"):
        if len(pairs := _twins(split, marks[0], marks[1])) == 1:
            first = pairs[0][0]
            twins = (dict(_twins(split, marks[0], mark)) for mark in marks[1:])
            return [first, *(twin[first] for twin in twins if first in twin)]
    return []


def _twins(split: list[list[str]], first: str, second: str) -> list[tuple[int, int]]:
    """List the pairs of headings that differ only in having `first` or `second`."""
    return [
        (one, other)
        for one, heading in enumerate(split)
        if first in heading
        for other, twin in enumerate(split)
        if twin == [second if word == first else word for word in heading]
    ]
