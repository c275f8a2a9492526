"""Time the inputs that are hardest for their size, each at one size and at ten times that.

python -m benchmarks.corners [eigensolver] [epsilon] [neighbours] [k]
"""

import argparse
from functools import partial

import igraph as ig
import numpy as np

import igraph_spectral as igs

from .families import mesh
from .timing import print_machine, print_table, timed

ENOUGH_SECONDS = 1


def fan(n):
    """A path, and a hub that is joined to all of it."""
    graph = ig.Graph.Ring(n - 1, circular=False) + 1
    graph.add_edges((vertex, n - 1) for vertex in range(n - 1))
    return graph


def with_wide_weights(graph, decades, seed=0):
    exponents = np.random.default_rng(seed).uniform(-decades / 2, decades / 2, graph.ecount())
    graph.es["weight"] = (10**exponents).tolist()
    return graph


def tree(n, decades=8):
    """Each vertex hangs from a random earlier one."""
    parents = np.random.default_rng(0).integers(np.arange(1, n))
    return with_wide_weights(ig.Graph(n, list(enumerate(parents.tolist(), 1))), decades)


def lattice(n, decades=8):
    return with_wide_weights(ig.Graph.Lattice([round(n**0.5)] * 2, circular=False), decades)


def clustering(k):
    return partial(igs.spectral_clustering, k=k, progress=False)


BISECT = partial(igs.bisect, progress=False)
TIGHT_SPECTRA = {
    "fan, k = 4": (fan, clustering(4), 10_000),
    "fan, bisect": (fan, BISECT, 10_000),
    "tree, 8 decades, bisect": (tree, BISECT, 10_000),
    "lattice, 8 decades, bisect": (lattice, BISECT, 10_000),
    "roads, k = 20": (partial(mesh, kept=0.45), clustering(20), 100_000),
}


def eigensolver():
    rows = {}
    for name, (build, call, n) in TIGHT_SPECTRA.items():
        (small, first), (large, second) = (
            timed(partial(call, build(size)), ENOUGH_SECONDS) for size in (n, 10 * n)
        )
        rows[name] = {"n": n, "seconds": small, "at 10 n": large, "growth": large / small}
        rows[name]["converged"] = first.embedding.converged and second.embedding.converged
    print_table("Leading eigenvalues that all but tie", rows)


PARTS = {"eigensolver": eigensolver}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    print_machine()
    igs.spectral_clustering(fan(5000), 4, progress=False)  # Load the kernels.
    for part in parser.parse_args().parts or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main()
