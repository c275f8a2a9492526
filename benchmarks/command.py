"""Time ``igraph-spectral cluster`` on the karate club, from the start of the process to its end.

Run as ``python -m benchmarks.command``.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph as ig

REPEATS = 5


def seconds(command, environment):
    start = time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    with TemporaryDirectory() as folder:
        # pip leaves a package with its bytecode, which a checkout may lack.
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        path = Path(folder, "karate.txt")
        ig.Graph.Famous("Zachary").write_edgelist(str(path))
        command = [sys.executable, "-m", "igraph_spectral", "cluster", path, "-k", "2"]
        seconds(command, environment)  # Fills the caches.
        runs = [seconds(command, environment) for _ in range(REPEATS)]
    print(f"cluster on karate: {statistics.median(runs):.2f}s, median of {REPEATS}")


if __name__ == "__main__":
    main()
