"""Time and peak memory of `spectral_clustering` from 1 to 10 million edges, and at 100 million.

    python -m benchmarks.scaling [--huge]

Memory is the peak of the allocations during the call, so the input is not in it.
`--huge` adds a sparse matrix of 100 million edges, and needs about 14 GB.
"""

import argparse
import time
import tracemalloc
from functools import partial

import numpy as np
import scipy.sparse as sp
from sklearn.metrics import adjusted_rand_score

import igraph_spectral as igs

from .timing import print_machine, print_table, timed

MEAN_DEGREE, MIXING = 20, 0.4


def peak_gigabytes(call):
    tracemalloc.start()
    result = call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e9, result


def measure(n, k):
    graph = igs.planted_partition(n, k, mean_degree=MEAN_DEGREE, mixing=MIXING)
    call = partial(igs.spectral_clustering, graph, k, progress=False)
    gigabytes, partition = peak_gigabytes(call)
    agreement = adjusted_rand_score(graph.vs["block"], partition.labels)
    return {"seconds": timed(call, enough=15)[0], "GB": gigabytes, "ARI": agreement}


def planted_matrix(n, k):
    """Blocks of even degree, drawn without an igraph graph, which would take most of the memory."""
    rng = np.random.default_rng(0)
    sources, targets = rng.integers(n, size=(2, n * MEAN_DEGREE // 2), dtype=np.int32)
    inside = rng.random(sources.size, np.float32) >= MIXING
    targets += inside * (sources % k - targets % k)
    half = sp.csr_array((np.ones(sources.size, np.float32), (sources, targets)), shape=(n, n))
    return half + half.T, np.arange(n) % k


def measure_huge(n=10_000_000, k=20):
    """Weights other than 1 must be copied, and a matrix with loops is copied again without them."""
    matrix, blocks = planted_matrix(n, k)

    def measure_matrix():
        start = time.perf_counter()
        gigabytes, partition = peak_gigabytes(
            partial(igs.spectral_clustering, matrix, k, progress=False)
        )
        seconds = time.perf_counter() - start
        agreement = adjusted_rand_score(blocks, partition.labels)
        return {"seconds": seconds, "GB": gigabytes, "ARI": agreement}

    rows = {"as drawn": measure_matrix()}
    looped = np.flatnonzero(matrix.diagonal())
    matrix[looped, looped] = 0
    matrix.eliminate_zeros()
    rows["without loops"] = measure_matrix()
    matrix.data[:] = 1
    return rows | {"simple": measure_matrix()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--huge", action="store_true")
    options = parser.parse_args()
    igs.spectral_clustering(igs.planted_partition(2000, 4), 4)
    print_machine()
    for k in (20, 50):
        small, large = measure(100_000, k), measure(1_000_000, k)
        growth = {column: large[column] / small[column] for column in ("seconds", "GB")}
        print_table(f"k = {k}", {"1M edges": small, "10M edges": large, "growth": growth})
    if options.huge:
        print_table("k = 20, from a matrix of 100M edges", measure_huge())


if __name__ == "__main__":
    main()
