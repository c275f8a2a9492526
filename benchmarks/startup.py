"""Time new processes: the import, the command on the karate club, and the first compilation.

Run as ``python -m benchmarks.startup``.
"""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import igraph as ig

from .timing import print_table, timed

IMPORTS = "import igraph, scipy.sparse"
SETUP = (
    "import igraph, igraph_spectral as igs; karate = igraph.Graph.Famous('Zachary'); "
    "blocks = igs.planted_partition(5000, 4, mixing=0.5)"
)
# The last needs the most kernels: its clusters are faint, so eigenvectors propose too.
FIRST_CALLS = [
    "spectral_clustering(blocks, 4)",
    "find_communities(blocks, 4)",
    "find_communities(blocks)",
    "find_communities(karate)",
]


def run_python(*arguments, folder, cold=False):
    # pip leaves a package with its bytecode, which a checkout may lack.
    settings = {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
    settings["NUMBA_CACHE_DIR"] = mkdtemp(dir=folder) if cold else folder
    command = [sys.executable, *arguments]
    subprocess.run(command, env=os.environ | settings, check=True, capture_output=True)


def main():
    with TemporaryDirectory() as folder:
        python, karate = partial(run_python, folder=folder), Path(folder, "karate.txt")
        ig.Graph.Famous("Zachary").write_edgelist(str(karate))
        calls = {
            "import igraph and SciPy": partial(python, "-c", IMPORTS),
            "and igraph_spectral": partial(python, "-c", f"{IMPORTS}, igraph_spectral"),
            "cluster on karate": partial(
                python, "-m", "igraph_spectral", "cluster", karate, "-k", "2"
            ),
        }
        for call in calls.values():
            call()  # Fills the caches.
        for call in FIRST_CALLS:
            calls[f"first {call} ever"] = partial(python, "-c", f"{SETUP}; igs.{call}", cold=True)
        print_table(
            "new processes", {name: {"seconds": timed(call)[0]} for name, call in calls.items()}
        )


if __name__ == "__main__":
    main()
