"""Time `read_graph` beside `pandas.read_csv` plus building the Graph from integer pairs.

Run as ``python -m benchmarks.reading [--rows N] [CASE ...]``.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph as ig
import numpy as np
import pandas as pd

import igraph_spectral as igs

from .timing import timed

CASES = ("integers", "weights", "long-weights", "zip-codes", "text", "times")


def write_edge_list(path, case, rows):
    """Random pairs at a mean degree of 20."""
    rng = np.random.default_rng(0)
    ids = np.arange(max(rows // 10, 2))
    if case == "text":
        ids = np.array([f"user{number}" for number in ids], dtype=object)
    if case == "zip-codes":
        ids = np.array([f"{number:06}" for number in ids], dtype=object)
    table = pd.DataFrame({end: rng.choice(ids, rows) for end in ("source", "target")})
    if case == "weights":
        table["weight"] = rng.random(rows).round(4)
    if case == "long-weights":
        table["weight"] = rng.random(rows)
    if case == "times":
        table["time"] = rng.integers(10**9, 2 * 10**9, rows)
    table.to_csv(path, index=False)


def read_by_hand(path):
    """The fastest public route into igraph. Integer ids serve as indices, with no names."""
    table = pd.read_csv(path)
    ends = table["source"], table["target"]
    if table["source"].dtype.kind != "i":
        ends = np.split(pd.factorize(pd.concat(ends))[0], 2)
    graph = ig.Graph(edges=zip(ends[0].tolist(), ends[1].tolist(), strict=True))
    for heading in table.columns[2:]:
        graph.es[heading] = table[heading].tolist()
    return graph


def seconds(read, path, rows):
    elapsed, edges = timed(lambda: read(path).ecount(), enough=15)
    assert edges == rows
    return elapsed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--rows", type=int, default=10_000_000)
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"unknown cases: {sorted(unknown)}")
    readers = (igs.read_graph, read_by_hand)
    print(f"{options.rows:,} rows")
    print(f"{'case':14}{'read_graph':>12}{'by hand':>12}{'ratio':>8}")
    with TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        for case in options.cases or CASES:
            write_edge_list(path, case, options.rows)
            ours, theirs = (seconds(read, path, options.rows) for read in readers)
            print(f"{case:14}{ours:11.2f}s{theirs:11.2f}s{ours / theirs:8.2f}", flush=True)


if __name__ == "__main__":
    main()
