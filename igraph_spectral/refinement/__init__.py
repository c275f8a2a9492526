"""Greedy multilevel refinement, in the manner of Leiden: one engine, and the objectives it serves.

To follow a call, read `refine`, then `search` (which passes), `engine` (one pass) and `moves` (one
level), which asks `batches` whose turn it is and `choices` where a vertex goes. `direct` takes the
place of `moves` in the plainest case. `constraints` says what callers may demand, and `repair`
makes a start meet it.

The words that these modules share:

cluster
    A set of vertices with one label; Leiden's "community".
group
    Vertices of one cluster that move as one; Leiden's "subcommunity".
level
    The graph, or an aggregate graph with one vertex for each group of the level below.
pass
    One trip from the graph up through ever coarser levels and back, with local moving on each.
sweep
    One trip through a level's vertices, which visits those that wait.
batch
    The vertices of a sweep that choose their clusters at the same time, on all threads.
contact
    An edge between two vertices of one batch.
slack
    How much weight of a vertex's neighbours may move before the vertex waits for another visit.
piece
    A connected component of one cluster.
constraint
    What a caller demands of the clusters: fixed labels, limits on size, or connectedness.
fine
    A penalty for each vertex by which a cluster misses the limits on size; see `balancing`.
pinned
    Of a vertex or group that may not move, since it is or holds a vertex with a fixed label.
score
    An objective as users see it, such as a modularity or a log-likelihood.
quality
    A score rescaled so that higher is better and the unit of the weights does not matter.
gain
    The rise in quality that a move brings. Inside kernels it is times the total weight.
work
    A count of edges read, which stands in for time so that a seed reproduces a result.
"""
