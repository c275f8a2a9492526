"""Decide whether an edge list has a header, and which of its columns are an edge's ends."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..runtime.arguments import spelled
from .headings import Column, find_column, likely_ends, named_ends
from .layout import LINES_SAMPLED, SPACES, Layout, split
from .numbers import NOT_AVAILABLE, is_number

_ROWS_THAT_SET_A_PATTERN = 5


@dataclass(frozen=True)
class TableOptions:
    """What the user says about an edge list; see `read_graph`."""

    source: Column | None = None
    target: Column | None = None
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None

    def recognizes_header(self, cells: Sequence[str]) -> bool:
        """Tell whether a row holds usual headings, or the ones that the user named."""
        if self.header is False:
            return False
        given = {str(end).lower() for end in (self.source, self.target)}
        lower = {cell.lower() for cell in cells}
        if not any(map(is_number, given)) and given <= lower:
            return True
        heads_weights = len(cells) > 2 and "weight" in lower and not any(map(is_number, cells))
        return heads_weights or named_ends(cells) is not None


def starts_with_header(layout: Layout, options: TableOptions) -> bool:
    """Tell a header from a first edge, or refuse to guess."""
    if options.header is not None:
        return options.header
    verdict = options.recognizes_header(layout.rows[0]) or _is_unusual_header(layout)
    if verdict is None:
        raise ValueError(
            f"the first row ({layout.lines[0].text[:80]!r}) could be a header or an edge; pass "
            f"{spelled('header', True)} or {spelled('header', False)}, "
            "or delete it if it is a title"
        )
    return verdict


def find_headings(layout: Layout, has_header: bool, is_konect: bool) -> list[str]:
    """Take the headings from the header, KONECT's rules or a comment; else they are all empty."""
    if has_header:
        headings = [layout.rows[0][0].lstrip("#% "), *layout.rows[0][1:]]
        below = layout.lines[1:]
        numbered = all(line.text.startswith(f'"{row}"') for row, line in enumerate(below, 1))
        if below and numbered and len(layout.rows[1]) == len(headings) + 1:
            return ["", *headings]  # R's write.table gives its row numbers no heading.
        return headings + [""] * (2 - len(headings))
    width = max(2, *map(len, layout.rows))
    if is_konect and width <= 4:
        return ["source", "target", "weight", "timestamp"][:width]
    for comment in reversed(layout.preamble):
        for separator in (layout.separator, SPACES):
            cells = split(comment.lstrip("#% \t"), separator)
            if len(cells) == width and named_ends(cells):
                return cells
    return [""] * width


def find_ends(layout: Layout, headings: list[str], options: TableOptions) -> tuple[int, int]:
    """Return the positions of the source and target columns."""
    if options.source is not None and options.target is not None:
        source = find_column("source", options.source, headings)
        target = find_column("target", options.target, headings)
        if source == target:
            raise ValueError("source and target are the same column; name two different ones")
        return source, target
    if any(headings):
        holds_text = [not layout.holds_numbers(column) for column in range(len(headings))]
        ends = named_ends(headings) or likely_ends(headings, holds_text)
    else:
        is_plain = len(headings) == 2 or (len(headings) == 3 and _ends_in_weights(layout.rows))
        ends = (0, 1) if is_plain else None
    if not named_ends(headings) and _is_matrix(layout, bool(any(headings)), ends is None):
        raise ValueError(
            "the table looks like an adjacency matrix, not a list of edges; save it as Matrix "
            f"Market or as one row per edge, or pass {spelled('source')} and "
            f"{spelled('target')} if it does list edges"
        )
    if ends is None:
        shown = headings if any(headings) else max(layout.rows, key=len)
        raise ValueError(
            f"cannot tell which columns of {str(shown)[:200]} are an edge's ends; pass "
            f"{spelled('source')} and {spelled('target')} as headings or as positions from 0, "
            f"and {spelled('weights')} if there are any"
        )
    return ends


def _is_matrix(layout: Layout, has_header: bool, lacks_ends: bool) -> bool:
    """Tell whether the rows are a square of numbers. If they could be edges, it must lack loops."""
    rows = layout.rows[has_header:]
    width = max(map(len, rows), default=0)
    is_square = width - len(rows) in (0, 1) or width > len(layout.rows) == LINES_SAMPLED
    if not is_square or len(rows) < 3 or not all(map(layout.holds_numbers, range(1, width))):
        return False
    diagonal = (row[width - len(rows) + at :][:1] for at, row in enumerate(rows))
    return lacks_ends or all(cell in (["0"], ["0.0"]) for cell in diagonal)


def _is_unusual_header(layout: Layout) -> bool | None:
    """Judge the first row by the rows below it. `None` is no verdict."""
    first = layout.rows[0]
    if len(layout.rows) == 1 or len(first) < 2:
        return False
    if not first[0] and layout.column(0)[:1] in (["0"], ["1"]):  # Row numbers from pandas or R.
        return True
    above_numbers = [
        column
        for column, cell in enumerate(first)
        if cell and not is_number(cell) and layout.holds_numbers(column)
    ]
    if any(map(is_number, first)):
        # pandas heads unnamed columns 0, 1, 2; a year may head the weights.
        counts = first == list(map(str, range(len(first))))
        stands_out = counts and not any(map(is_number, layout.column(0) + layout.column(1)))
        is_worded = above_numbers[:2] == [0, 1] and not any(map(layout.recurs, first[:2]))
        return None if stands_out or is_worded or _may_be_title(layout) else False
    if any(map(layout.recurs, first[:2])):
        return False if max(above_numbers, default=0) < 2 else None
    return True if above_numbers else None


def _may_be_title(layout: Layout) -> bool:
    """Tell whether the first cell is a lone word above numeric ids, as in "Calls, 2024"."""
    first, below = layout.rows[0][0], layout.column(0)
    is_word = not is_number(first) and first not in NOT_AVAILABLE
    numeric = len(below) >= _ROWS_THAT_SET_A_PATTERN and all(map(is_number, below[1:]))
    return is_word and numeric and not layout.recurs(first)


def _ends_in_weights(rows: list[list[str]]) -> bool:
    """Tell two ends and a weight from, say, a row number and two ends."""
    thirds = [row[2] for row in rows if len(row) == 3]
    numbers = list(map(str, range(len(rows) + 2)))
    firsts, seconds = ([cell for row in rows for cell in row[at : at + 1]] for at in (0, 1))
    for start in (0, 1):
        is_counted = firsts == numbers[start : start + len(rows)]
        is_path = seconds[:-1] == firsts[1:]
        if is_counted and not is_path and len(rows) >= _ROWS_THAT_SET_A_PATTERN:
            return not all(cell.isdecimal() for cell in thirds) and any(map(is_number, thirds))
    return any(map(is_number, thirds))
