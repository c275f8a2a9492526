"""Single passes over long arrays, on the threads of the current run.

They wait for new pages or for cache misses, and so gain from every core.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from ..runtime.run import NUMBERS_PER_TASK, current_run, spans

Result = TypeVar("Result")

MOST_TASKS = 64  # Enough for any number of cores; each further task costs a handover.
_IN_ORDER, _AT_RANDOM = 2 * NUMBERS_PER_TASK, NUMBERS_PER_TASK // 4  # Items that repay a task.


def converted(array: np.ndarray, dtype: type, kind: type = np.ndarray) -> np.ndarray:
    """Return a copy of another type."""
    copy: np.ndarray = kind(array.size, dtype)
    _map(lambda span: np.copyto(copy[span], array[span], "unsafe"), array.size, _IN_ORDER)
    return copy


def extremes(array: np.ndarray) -> tuple[float, float]:
    """Return the least and the greatest value: NaN if one is, or if there are none."""
    if not array.size:
        return math.nan, math.nan
    stored = array if array.strides[0] else array[:1]
    parts = _map(lambda span: (stored[span].min(), stored[span].max()), stored.size, _IN_ORDER)
    bounds = np.array(parts)
    return float(bounds.min()), float(bounds.max())


def gather(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Return `values[places]`. No place may be out of range."""
    if not values.flags.c_contiguous:  # `take` would copy all of it for each task.
        return values[places]
    taken = np.empty(places.size, values.dtype)
    # In its default mode, `take` would write to a buffer first.
    _map(lambda s: values.take(places[s], out=taken[s], mode="clip"), places.size, _AT_RANDOM)
    return taken


def scatter(target: np.ndarray, places: np.ndarray, values: Any) -> None:
    """Set `target[places] = values`, for one value or one per place. No place may be repeated."""

    def put(span: slice) -> None:
        target[places[span]] = values[span] if np.ndim(values) else values

    _map(put, places.size, _AT_RANDOM)


def number(target: np.ndarray, places: np.ndarray) -> None:
    """Write to each of the places its position among them."""

    def put(span: slice) -> None:
        target[places[span]] = np.arange(span.start, span.stop, dtype=target.dtype)

    _map(put, places.size, _AT_RANDOM)


def _map(function: Callable[[slice], Result], size: int, per_task: int) -> list[Result]:
    if size <= per_task:
        return [function(slice(0, size))]
    return current_run().map(function, spans(size, max(per_task, size // MOST_TASKS)))
