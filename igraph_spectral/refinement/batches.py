"""Which vertices are visited next: sweeps over those that may gain, cut into batches and tasks.

A visit leaves a vertex with some *slack*, the lead of its cluster over the next best. Neighbours
that move use the slack up, and a vertex without any waits for another visit. So a hub is not read
again for each neighbour that moves. Slack is an integer, which threads can subtract from in any
order with one result.

A batch is a stretch of the order's runs, and a task a stretch of a batch. Each task finds its own
vertices that wait, so the thread that cuts them does nothing per vertex.
"""

from typing import NamedTuple

import numpy as np

from ..linalg.buckets import Order
from ..linalg.tally import Index
from ..runtime.arrays import Indices, Offsets
from ..runtime.branchless import as_index
from ..runtime.compilation import uncounted_inline, uncounted_kernel
from ..runtime.team import team_size
from .level import Level

# Fewer, larger batches keep more threads busy. But more of their edges are contacts, which one
# thread reads, and more proposals are turned down.
_BATCHES_PER_SWEEP, _MIN_BATCHES_PER_SWEEP = 48, 16
# A batch's load is its entries and visits, if all its vertices wait. The least outweighs the wait
# for the slowest thread, and the proposals of the largest still fit in the caches.
_MIN_BATCH_LOAD, _MAX_BATCH_LOAD = 2**14, 2**19
_VISIT_LOAD = 12  # What a visit costs beside its entries, in entries.
# Batches grow up to so many times as few vertices wait. More save waits, and make more contacts.
_MAX_WIDENING = 8
SCANNED_PER_STEP = 16  # The vertices that a sweep skips in the time of reading one entry.
# Smaller tasks share out more evenly, and each has to be claimed. They change no result.
_TASKS_PER_THREAD = 12
_MIN_TASK_LOAD = 2**9
# The steps of slack in an entry of mean weight. More round less, and reach the largest sooner.
_STEPS_PER_ENTRY = 64
_MAX_SLACK = 2**20
# The share of a lead that counts as slack. The rest allows for the clusters' changing volumes.
# Higher values save visits, and miss more gains.
TRUSTED_SHARE = 0.5
# Moving stops once the level has been read this many times. Ordinary graphs need a few readings;
# a long chain of moves that keeps waking the same hub would take quadratic time.
MAX_MEAN_VISITS = 64

WAITING = -1  # Any negative slack means the same.

_PROGRESS = np.dtype(
    [
        ("gain", np.float64),
        ("work", np.int64),
        ("read", np.int64),  # The part of the work that is not spent on gains.
        ("is_over", np.int64),
        ("sweep", np.int64),
        ("widening", np.int64),
        ("first", np.int64),  # The batch has the runs `first:stop` of the order.
        ("stop", np.int64),
        ("tasks", np.int64),
        ("sweep_gain", np.float64),
        ("sweep_visits", np.int64),
        ("sweep_proposals", np.int64),
    ]
)
_TASK = np.dtype(
    [
        ("first", np.int64),  # Its first run. The next task's is its end.
        ("first_move", np.int64),  # Where its proposals start,
        ("first_contact", np.int64),  # and their contacts.
        ("visits", np.int64),
        ("proposals", np.int64),
        ("read", np.int64),
        ("evaluated", np.int64),
        ("padding", np.int64),  # Threads that write to one cache line slow each other down.
    ]
)


class Queue(NamedTuple):
    """The vertices that wait, and the batch whose turn it is."""

    order: Order  # whose runs have a power of two as their length,
    shift: int  # with this exponent
    ranks: Indices  # the place of each run in the order
    entries: Offsets  # of all runs before each place
    slack: Indices
    steps_per_weight: float
    progress: np.ndarray  # one record
    tasks: np.ndarray
    batch_load: int
    task_load: int
    most_vertices: int  # that a batch can have
    most_entries: int

    @classmethod
    def of_all(cls, level: Level, order: Order) -> "Queue":
        """Let every vertex wait. The first batch is one empty task."""
        n, entries, runs = level.n, level.matrix.indices.size, order.starts.size
        total = entries + _VISIT_LOAD * n
        load = min(max(total // _BATCHES_PER_SWEEP, _MIN_BATCH_LOAD), _MAX_BATCH_LOAD)
        load = min(load, total // _MIN_BATCHES_PER_SWEEP + 1)
        task_load = max(load // (_TASKS_PER_THREAD * team_size(level.cost)), _MIN_TASK_LOAD)
        ranks, before = np.empty(runs, np.int32), np.zeros(runs + 1, np.int64)
        longest = _index_runs(level.matrix.indptr, order, ranks, before)
        return cls(
            order,
            order.length.bit_length() - 1,
            ranks,
            before,
            np.full(n, WAITING, np.int32),
            _STEPS_PER_ENTRY * entries / max(float(level.strength.sum()), 1e-200),
            np.zeros(1, _PROGRESS),
            np.zeros(load // task_load + 2, _TASK),
            load,
            task_load,
            _MAX_WIDENING * load // _VISIT_LOAD + order.length + 1,
            _MAX_WIDENING * load + longest + 1,
        )


@uncounted_kernel
def _index_runs(indptr: Offsets, order: Order, ranks: Indices, entries: Offsets) -> int:
    """Fill in `Queue.ranks` and `Queue.entries`, and return the most entries that a run has."""
    longest = 0
    for rank in range(ranks.size):
        start = order.starts[rank]
        own = indptr[min(start + order.length, indptr.size - 1)] - indptr[start]
        ranks[start // order.length], entries[rank + 1] = rank, entries[rank] + own
        longest = max(longest, own)
    return longest


@uncounted_inline
def slack_of(queue: Queue, lead: float) -> int:
    """Return the slack of a vertex whose cluster has this lead."""
    return int(min(max(TRUSTED_SHARE * lead * queue.steps_per_weight, 0.0), _MAX_SLACK))


@uncounted_inline
def slack_used(queue: Queue, weight: float, is_left_behind: bool) -> int:
    """Return the most that a vertex's lead falls when a neighbour moves, and not to its cluster."""
    return 1 + int(min(abs(weight) * queue.steps_per_weight, _MAX_SLACK)) * (1 + is_left_behind)


@uncounted_inline
def is_in_batch(queue: Queue, vertex: Index, first: int, stop: int) -> np.bool_:
    """Tell whether the vertex lies in the runs `first:stop` of the order."""
    rank = queue.ranks[np.uint32(vertex >> np.uint32(queue.shift))]
    return np.uint32(rank - first) < np.uint32(stop - first)


@uncounted_inline
def list_waiting(queue: Queue, task: int, waiting: Indices) -> int:
    """List those of a task's vertices that wait, and count them."""
    count = 0
    for rank in range(queue.tasks[task].first, queue.tasks[task + 1].first):
        start = queue.order.starts[rank]
        run = range(np.uint64(start), np.uint64(min(start + queue.order.length, queue.slack.size)))
        signs = np.int32(0)  # In late sweeps most runs have none, which vector instructions see.
        for vertex in run:
            signs = np.int32(signs | queue.slack[vertex])
        if signs < 0:
            for vertex in run:
                waiting[np.uint64(count)] = as_index(vertex)
                count += queue.slack[vertex] < 0
    return count


@uncounted_inline
def next_batch(queue: Queue, min_sweep_gain: float) -> int:
    """Take the next runs, all from one sweep. Return the number of tasks, or 0 at the end."""
    progress, runs, n = queue.progress[0], queue.ranks.size, queue.slack.size
    if progress.stop == runs:
        if not progress.sweep_proposals or (
            progress.sweep and progress.sweep_gain < min_sweep_gain
        ):
            progress.is_over = True
            return 0
        progress.widening = min(n // progress.sweep_visits, _MAX_WIDENING)
        progress.sweep, progress.stop = progress.sweep + 1, 0
        progress.sweep_gain, progress.sweep_visits, progress.sweep_proposals = 0.0, 0, 0
        progress.read += n // SCANNED_PER_STEP
        progress.work += n // SCANNED_PER_STEP
    first = rank = progress.first = progress.stop
    widening, tasks, task_end = max(progress.widening, 1), 0, 0
    while rank < runs:
        vertices, entries = (
            (rank - first) << queue.shift,
            queue.entries[rank] - queue.entries[first],
        )
        load = entries + _VISIT_LOAD * vertices
        if load >= widening * queue.batch_load:
            break
        if load >= task_end:
            task = queue.tasks[tasks]
            task.first, task.first_move, task.first_contact = rank, vertices, entries
            tasks, task_end = tasks + 1, load + widening * queue.task_load
        rank += 1
    queue.tasks[tasks].first = progress.stop = rank
    return tasks
