"""Local moving on all threads, for any objective and rules: vertices move until none gains.

The vertices take their turns in batches, whose size depends on the level alone.

1. All threads *propose*: each vertex of the batch finds its best cluster, while nothing moves.
2. One thread *commits* the proposals in order. Only a vertex's *contacts*, its edges to others in
   the batch, can have changed since. With those read again the gain is exact, and the vertex moves
   if it still holds.

So the result does not depend on the threads, and no move rests on a stale gain.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..linalg.buckets import Order
from ..linalg.tally import ZERO, Index, Tally, gather_row, new_tally, prefetch_entries, weight_of
from ..runtime.arrays import Indices, Offsets
from ..runtime.atomics import fetch_add
from ..runtime.branchless import as_index, choose
from ..runtime.compilation import uncounted_inline, uncounted_kernel
from ..runtime.simd import prefetch_item
from ..runtime.team import NO_TASK, await_task, finish_task, new_board, offer_tasks, work_as_team
from .batches import (
    MAX_MEAN_VISITS,
    WAITING,
    Queue,
    is_in_batch,
    list_waiting,
    next_batch,
    slack_of,
    slack_used,
)
from .choices import (
    NEW_CLUSTER,
    Assignment,
    Rules,
    best_cluster,
    clear_links,
    list_links,
    may_leave,
    relabel,
    visit_of,
)
from .cut_vertices import CutSearch, may_disconnect
from .level import Level
from .sums import TIE, ClusterSums, fetch, gain, steps, update

# The work of one call of the kernel. Python sees Ctrl-C only between calls, each of which costs.
_STEPS_PER_CALL = 2**24
# The sums of so many clusters stay in cache. With more, it pays to read each row once more, a visit
# ahead, just to fetch them.
_CACHED_CLUSTERS = 2**14
_MOVES_AHEAD = 8  # Fewer leave the commit waiting for memory; more are missed as a task starts.

_PROPOSAL = np.dtype(
    [
        ("vertex", np.uint32),
        ("source", np.uint32),
        ("target", np.uint32),
        ("contacts", np.uint32),
        ("to_source", np.float64),  # The weights leave the contacts out.
        ("to_target", np.float64),
        ("loop", np.float64),
    ]
)


class _Proposals(NamedTuple):
    """Each task fills the start of its own stretch of these."""

    moves: np.ndarray
    contacts: Offsets  # entries of the matrix, for one move after another


def move_vertices(
    level: Level,
    clusters: Assignment,
    sums: ClusterSums,
    rules: Rules,
    order: Order,
) -> Iterator[tuple[float, int]]:
    """Move vertices to their best cluster until none gains; `clusters` and `sums` follow.

    A vertex that moved at a loss is visited again after its neighbours, and so returns unless one
    of them follows. Yields the gain and the work of each short stretch.
    """
    level, queue = level.compact, Queue.of_all(level, order)
    proposals = _Proposals(
        np.empty(queue.most_vertices, _PROPOSAL), np.empty(queue.most_entries, np.int64)
    )

    def member() -> None:
        links = new_tally(clusters.sizes.size, level.n)
        search = CutSearch.new(level.n) if rules.connected else None
        waiting = np.empty(queue.most_vertices, np.int32)
        _drain(level, sums, rules, clusters, queue, proposals, board, waiting, links, search, until)

    gained = work = read = is_over = 0
    while not is_over and read < MAX_MEAN_VISITS * level.cost:
        # The thread that ends a batch takes the next, so each call starts with an empty one.
        board, until, before = new_board(1), work + _STEPS_PER_CALL, (gained, work)
        work_as_team(member, level.cost)
        gained, work, read, is_over = queue.progress.item()[:4]
        yield gained - before[0], work - before[1]


@uncounted_kernel
def _drain(
    level: Level,
    sums: ClusterSums,
    rules: Rules,
    clusters: Assignment,
    queue: Queue,
    proposals: _Proposals,
    board: Offsets,
    waiting: Indices,
    links: Tally,
    search: CutSearch | None,
    until: int,
) -> None:
    """Do tasks until so much work is done.

    Where `search` is None, numba compiles no test of connectedness.
    """
    progress = queue.progress[0]
    while True:
        task = await_task(board)
        if task == NO_TASK:
            return
        _propose(level, sums, rules, clusters, queue, proposals, task, waiting, links, search)
        if finish_task(board):
            _commit(level, sums, rules, clusters, queue, proposals, links, search)
            progress.tasks = queue.tasks[1].first = 0
            if progress.work < until:
                progress.tasks = next_batch(queue, rules.min_sweep_gain)
            offer_tasks(board, progress.tasks)


@uncounted_inline
def _propose(
    level: Level,
    sums: ClusterSums,
    rules: Rules,
    clusters: Assignment,
    queue: Queue,
    proposals: _Proposals,
    number: int,
    waiting: Indices,
    links: Tally,
    search: CutSearch | None,
) -> None:
    """Find the best cluster for each vertex of one task."""
    matrix, labels, task = level.matrix, clusters.labels, queue.tasks[number]
    tolerated_loss = 0.0 if queue.progress[0].sweep else rules.tolerated_loss
    contact, proposed, read, evaluated = task.first_contact, 0, 0, 0
    looks_ahead = clusters.sizes.size - clusters.vacant[-1] > _CACHED_CLUSTERS
    visits = list_waiting(queue, number, waiting)
    for place in range(visits):
        prefetch_entries(matrix, waiting, place, visits)
        if looks_ahead and place + 1 < visits:
            _fetch_surroundings(level, sums, labels, queue, np.uint32(waiting[place + 1]), links)
        vertex = np.uint32(waiting[place])
        queue.slack[vertex] = 0
        read += 1 + matrix.indptr[vertex + 1] - matrix.indptr[vertex]
        if not may_leave(level, vertex, rules, clusters):
            continue
        source = np.uint32(labels[vertex])
        gathered, to_source, loop = gather_row(matrix, vertex, labels, links, ZERO)
        # It stays if all its other weight could not gain as much.
        if rules.is_weight_less_cost and not level.is_signed:
            visit = visit_of(level, vertex, source, loop, links, ZERO)
            lead = gain(sums, visit, source, to_source, -np.inf) - (
                visit.strength - loop - to_source
            )
            if lead > tolerated_loss * to_source:
                queue.slack[vertex] = slack_of(queue, lead)
                continue
        visit = visit_of(
            level, vertex, source, loop, links, list_links(links, gathered, source, to_source)
        )
        to_beat = gain(sums, visit, source, to_source, -np.inf) - tolerated_loss * to_source
        target, lead = best_cluster(sums, visit, to_beat, rules, clusters)
        evaluated += (rules.open_clusters if rules.try_all else visit.linked) * steps(sums, visit)
        to_target = 0.0 if target == NEW_CLUSTER else links.sums[target]
        clear_links(links, visit.linked)
        if search is not None:  # noqa: SIM102, or numba would not drop the branch.
            if target != source:
                splits, searched = may_disconnect(matrix, labels, vertex, search)
                target, lead = (source, 0.0) if splits else (target, lead)
                evaluated += searched
        if rules.is_weight_less_cost:
            queue.slack[vertex] = slack_of(queue, lead)
        if target != source:
            move = proposals.moves[np.uint64(task.first_move + proposed)]
            move.vertex, move.source, move.target = vertex, source, target
            move.to_source, move.to_target, move.loop = to_source, to_target, loop
            _tell_neighbours(level, labels, queue, move, proposals.contacts, contact)
            proposed, contact = proposed + 1, contact + move.contacts
    task.visits, task.proposals, task.read, task.evaluated = visits, proposed, read, evaluated


@uncounted_inline
def _fetch_surroundings(
    level: Level, sums: ClusterSums, labels: Indices, queue: Queue, vertex: Index, links: Tally
) -> None:
    """Start fetching all that a visit will read, so that its cache misses overlap."""
    matrix = level.matrix
    prefetch_item(level.out_factor, vertex)
    prefetch_item(level.in_factor, vertex)
    prefetch_item(level.strength, vertex)
    fetch(sums, np.uint32(labels[vertex]))
    for entry in range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1])):
        other = as_index(matrix.indices[entry])
        prefetch_item(queue.slack, other)
        prefetch_item(links.sums, np.uint32(labels[other]))
        fetch(sums, np.uint32(labels[other]))


@uncounted_inline
def _tell_neighbours(
    level: Level, labels: Indices, queue: Queue, move: Any, contacts: Offsets, first: int
) -> None:
    """Use up the slack of the neighbours outside the batch, and list those in it as contacts.

    Other threads lower the same slack meanwhile. That changes only how far below 0 it ends.
    """
    matrix, slack = level.matrix, queue.slack
    vertex, source, target = move.vertex, move.source, move.target
    first_run, stop_run = queue.progress[0].first, queue.progress[0].stop
    spared = _spared_cluster(level, move)
    count, to_source, to_target = 0, move.to_source, move.to_target
    for entry in range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1])):
        other = np.uint32(matrix.indices[entry])
        label = np.uint32(labels[other])
        # Most wait already, or lose nothing by the move. One test for all is easier to predict.
        is_contact = is_in_batch(queue, other, first_run, stop_run)
        if not as_index(is_contact | ((slack[other] >= 0) & (label != spared))):
            continue
        weight = weight_of(matrix, entry)
        if not is_contact:
            fetch_add(slack, other, -slack_used(queue, weight, label == source))
        elif other != vertex:
            to_source -= choose(label == source, weight, 0.0)
            to_target -= choose(label == target, weight, 0.0)
            contacts[np.uint64(first + count)] = entry
            count += 1
    move.contacts, move.to_source, move.to_target = count, to_source, to_target


@uncounted_inline
def _spared_cluster(level: Level, move: Any) -> Index:
    """Return the cluster whose members lose nothing by the move. With foes, there is none."""
    return np.uint32(NEW_CLUSTER) if level.is_signed else move.target


@uncounted_inline
def _commit(
    level: Level,
    sums: ClusterSums,
    rules: Rules,
    clusters: Assignment,
    queue: Queue,
    proposals: _Proposals,
    links: Tally,
    search: CutSearch | None,
) -> None:
    """Make those of the batch's moves that still hold. The other vertices wait again."""
    matrix, labels, progress = level.matrix, clusters.labels, queue.progress[0]
    tolerated_loss = 0.0 if progress.sweep else rules.tolerated_loss
    gained, evaluated = 0.0, 0
    for number in range(progress.tasks):
        task = queue.tasks[number]
        progress.read += task.read
        progress.sweep_visits += task.visits
        progress.sweep_proposals += task.proposals
        evaluated += task.read + task.evaluated
        contact, stop = task.first_contact, task.first_move + task.proposals
        for place in range(task.first_move, stop):
            prefetch_item(proposals.moves, np.uint64(min(place + 3 * _MOVES_AHEAD, stop - 1)))
            ahead = proposals.moves[np.uint64(min(place + _MOVES_AHEAD, stop - 1))]
            _fetch_cluster(sums, clusters, ahead.source)
            _fetch_cluster(sums, clusters, ahead.target)
            move = proposals.moves[np.uint64(place)]
            vertex, source, target = (
                move.vertex,
                move.source,
                _open_target(level, move, rules, clusters),
            )
            to_source, to_target = _reread(level, labels, queue, move, proposals.contacts, contact)
            contact += move.contacts
            if target == source:
                queue.slack[vertex] = WAITING
                continue
            linked = ZERO
            if rules.reads_links:
                gathered, to_source, _ = gather_row(matrix, vertex, labels, links, linked)
                linked = list_links(links, gathered, source, to_source)
            visit = visit_of(level, vertex, source, move.loop, links, linked)
            advantage = gain(sums, visit, target, to_target, -np.inf)
            advantage -= gain(sums, visit, source, to_source, -np.inf)
            # Half a tie, or rounding could turn down a proposal that nothing has disturbed.
            holds = advantage > TIE / 2 * visit.strength - tolerated_loss * to_source
            if search is not None:  # noqa: SIM102, or numba would not drop the branch.
                if holds:
                    splits, searched = may_disconnect(matrix, labels, vertex, search)
                    holds, evaluated = not splits, evaluated + searched
            if holds:
                update(sums, visit, source, to_source, -1.0)
                update(sums, visit, target, to_target, 1.0)
                relabel(clusters, vertex, visit.size, source, target)
                gained += advantage
            clear_links(links, linked)
            queue.slack[vertex] = choose(holds & (advantage > 0), queue.slack[vertex], WAITING)
    progress.gain += gained
    progress.sweep_gain += gained
    progress.work += evaluated


@uncounted_inline
def _fetch_cluster(sums: ClusterSums, clusters: Assignment, cluster: Index) -> None:
    cluster = as_index(min(cluster, clusters.sizes.size - 1))
    prefetch_item(clusters.sizes, cluster)
    fetch(sums, cluster)


@uncounted_inline
def _open_target(level: Level, move: Any, rules: Rules, clusters: Assignment) -> Index:
    """Return the move's target if the sizes still allow it, and otherwise its source."""
    if not may_leave(level, move.vertex, rules, clusters):
        return move.source
    if move.target == NEW_CLUSTER:
        height = clusters.vacant[-1]
        return np.uint32(clusters.vacant[height - 1]) if height else move.source
    has_room = 0 < clusters.sizes[move.target] <= rules.max_size - level.size[move.vertex]
    return move.target if has_room else move.source


@uncounted_inline
def _reread(
    level: Level, labels: Indices, queue: Queue, move: Any, contacts: Offsets, first: int
) -> tuple[float, float]:
    """Return the present weights to source and target, and use up the contacts' slack."""
    to_source, to_target = move.to_source, move.to_target
    for place in range(np.uint64(first), np.uint64(first + move.contacts)):
        entry = np.uint64(contacts[place])
        other, weight = np.uint32(level.matrix.indices[entry]), weight_of(level.matrix, entry)
        label = np.uint32(labels[other])
        to_source += choose(label == move.source, weight, 0.0)
        to_target += choose(label == move.target, weight, 0.0)
        used = slack_used(queue, weight, label == move.source)
        used = choose(label != _spared_cluster(level, move), used, 0)
        queue.slack[other] = max(queue.slack[other] - used, WAITING)
    return to_source, to_target
