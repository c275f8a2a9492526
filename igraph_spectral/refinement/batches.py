"""Which vertices are visited next: sweeps over those that may gain, cut into batches and tasks.

A visit leaves a vertex with some *slack*, the lead of its cluster over the next best. Neighbours
that move use the slack up, and a vertex without any waits for another visit. So a hub is not read
again for each neighbour that moves. Slack is an integer, which threads can subtract from in any
order with one result.
"""

from typing import NamedTuple

import numpy as np

from ..linalg.branchless import as_index
from ..linalg.buckets import Order
from ..linalg.simd import prefetch_item
from ..linalg.tally import ZERO
from ..runtime.arrays import Indices, Offsets
from ..runtime.compilation import uncounted_inline
from ..runtime.team import team_size
from .level import Level

# Fewer, larger batches keep more threads busy. But more of their edges are contacts, which one
# thread reads, and more proposals are turned down.
_BATCHES_PER_SWEEP, _MIN_BATCHES_PER_SWEEP = 48, 16
# A batch's load is its entries and visits. The least outweighs the wait for the slowest thread, and
# the proposals of the largest still fit in the caches.
_MIN_BATCH_LOAD, _MAX_BATCH_LOAD = 2**14, 2**19
_VISIT_LOAD = 12  # What a visit costs beside its entries, in entries.
_SCANNED_PER_STEP = 16  # The vertices that a sweep skips in the time of reading one entry.
# Smaller tasks share out more evenly, and each has to be claimed. They change no result.
_TASKS_PER_THREAD = 12
_MIN_TASK_LOAD = 2**9
# The steps of slack in an entry of mean weight. More round less, and reach the largest sooner.
_STEPS_PER_ENTRY = 64
_MAX_SLACK = 2**20
# The share of a lead that counts as slack. The rest allows for the clusters' changing volumes.
# Higher values save visits, and miss more gains.
_TRUSTED_SHARE = 0.5

WAITING = -1  # Any negative slack means the same.
IN_BATCH = 2**31 - 1  # In place of the slack of a vertex whose turn it is.

_PROGRESS = np.dtype(
    [
        ("gain", np.float64),
        ("work", np.int64),
        ("read", np.int64),  # The part of the work that is not spent on gains.
        ("is_over", np.int64),
        ("sweep", np.int64),
        ("run", np.int64),  # The sweep goes on in this run of the order,
        ("offset", np.int64),  # at this vertex of it.
        ("tasks", np.int64),  # of the current batch
        ("sweep_gain", np.float64),
        ("sweep_visits", np.int64),
    ]
)
_TASK = np.dtype(
    [
        ("first", np.int64),  # Its first place in the batch. The next task's is its end.
        ("first_entry", np.int64),  # The entries of the batch's vertices before that place.
        ("proposals", np.int64),
        ("evaluated", np.int64),
        ("padding", np.int64, 4),  # Threads that write to one cache line slow each other down.
    ]
)


class Queue(NamedTuple):
    """The vertices that wait, and the batch whose turn it is."""

    order: Order
    slack: Indices
    steps_per_weight: float
    progress: np.ndarray  # one record
    batch: Indices
    tasks: np.ndarray
    batch_load: int
    task_load: int

    @classmethod
    def of_all(cls, level: Level, order: Order) -> "Queue":
        """Let every vertex wait. The first batch is one empty task."""
        n, entries = level.n, level.matrix.indices.size
        total = entries + _VISIT_LOAD * n
        load = min(max(total // _BATCHES_PER_SWEEP, _MIN_BATCH_LOAD), _MAX_BATCH_LOAD)
        load = min(load, total // _MIN_BATCHES_PER_SWEEP + 1)
        task_load = max(load // (_TASKS_PER_THREAD * team_size(level.cost)), _MIN_TASK_LOAD)
        return cls(
            order,
            np.full(n, WAITING, np.int32),
            _STEPS_PER_ENTRY * entries / max(float(level.strength.sum()), 1e-200),
            np.zeros(1, _PROGRESS),
            np.empty(load // _VISIT_LOAD + order.length + 1, np.int32),
            np.zeros(load // task_load + 2, _TASK),
            load,
            task_load,
        )


@uncounted_inline
def slack_of(queue: Queue, lead: float) -> int:
    """Return the slack of a vertex whose cluster has this lead."""
    return int(min(max(_TRUSTED_SHARE * lead * queue.steps_per_weight, 0.0), _MAX_SLACK))


@uncounted_inline
def slack_used(queue: Queue, weight: float, is_left_behind: bool) -> int:
    """Return the most that a vertex's lead falls when a neighbour moves, and not to its cluster."""
    return 1 + int(min(weight * queue.steps_per_weight, _MAX_SLACK)) * (1 + is_left_behind)


@uncounted_inline
def next_batch(queue: Queue, indptr: Offsets, min_sweep_gain: float) -> int:
    """Take the next vertices that wait, all from one sweep. Return the number of tasks."""
    progress, order = queue.progress[0], queue.order
    size, entries, tasks, task_end, sweep = ZERO, 0, 0, 0, progress.sweep
    while entries + _VISIT_LOAD * size < queue.batch_load:
        if progress.run == order.starts.size and (size or not _start_sweep(queue, min_sweep_gain)):
            break
        ahead = order.starts[min(progress.run + 2, order.starts.size - 1)]
        for vertex in range(ahead, min(ahead + order.length, queue.slack.size), 16):
            prefetch_item(queue.slack, vertex)
        start = order.starts[progress.run]
        stop = min(start + order.length, queue.slack.size)
        found = _append_waiting(queue, start + progress.offset, stop, size)
        while size < found and entries + _VISIT_LOAD * size < queue.batch_load:
            if entries + _VISIT_LOAD * size >= task_end:
                queue.tasks[tasks].first, queue.tasks[tasks].first_entry = size, entries
                tasks, task_end = tasks + 1, entries + _VISIT_LOAD * size + queue.task_load
            vertex = np.uint32(queue.batch[np.uint64(size)])
            queue.slack[vertex] = IN_BATCH
            size, entries = size + 1, entries + indptr[vertex + 1] - indptr[vertex]
        progress.offset = queue.batch[size] - start if size < found else 0
        progress.run += size == found
    queue.tasks[tasks].first = size
    read = size + entries + (progress.sweep - sweep) * (queue.slack.size // _SCANNED_PER_STEP)
    progress.read, progress.work = progress.read + read, progress.work + read
    progress.sweep_visits += size
    return tasks


@uncounted_inline
def _start_sweep(queue: Queue, min_sweep_gain: float) -> bool:
    """Go back to the start of the order, unless the sweep that has ended was the last."""
    progress = queue.progress[0]
    if not progress.sweep_visits or (progress.sweep and progress.sweep_gain < min_sweep_gain):
        progress.is_over = True
        return False
    progress.sweep, progress.run = progress.sweep + 1, 0
    progress.sweep_gain, progress.sweep_visits = 0.0, 0
    return True


@uncounted_inline
def _append_waiting(queue: Queue, start: int, stop: int, size: int) -> int:
    """Append to the batch those of the vertices `start:stop` that wait. Return its new size."""
    signs = np.int32(
        0
    )  # In late sweeps most runs have none, which vector instructions see at once.
    for vertex in range(np.uint64(start), np.uint64(stop)):
        signs = np.int32(signs | queue.slack[vertex])
    if signs < 0:
        for vertex in range(np.uint64(start), np.uint64(stop)):
            queue.batch[np.uint64(size)] = as_index(vertex)
            size += queue.slack[vertex] < 0
    return size
