"""`precompile` reaches every kernel, and each of those gives one result however it is run."""

import pkgutil
import subprocess
import sys
import threading
from collections import defaultdict
from importlib import import_module
from importlib.util import find_spec

import igraph as ig
import numba
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import igraph_spectral as igs
from igraph_spectral.cli import main
from igraph_spectral.cli.warm_up import all_jobs
from igraph_spectral.runtime import run
from igraph_spectral.runtime.kernels import KERNELS, Kernel, calls_handed_to
from tests.runtime.both_ways import TOO_LONG, both_ways

STEPS_PER_VERSION, STEPS_PER_CALL = 50_000, 3_000_000


def name_of(kernel):
    return f"{kernel.__module__}.{kernel.__name__}"


def is_jitted(value):
    return isinstance(value, Kernel) or numba.extending.is_jitted(value)


def type_of(value):
    """Tell apart what `numba.typeof` does, in a small part of its time."""
    if isinstance(value, tuple):
        return type(value), *map(type_of, value)
    if isinstance(value, np.ndarray):
        layout = "C" if value.flags.c_contiguous else "F" if value.flags.f_contiguous else "A"
        return value.dtype, value.ndim, layout, value.flags.writeable
    return {int: np.int64, float: np.float64, bool: np.bool_}.get(type(value), type(value))


def version_of(kernel, arguments):
    return name_of(kernel), type_of(arguments)


@pytest.fixture(scope="module")
def differences():
    """Run the warm-up, and give for each version of a kernel what its first calls differed in."""
    found, spent, turn = defaultdict(list), defaultdict(int), threading.Lock()

    def compare(kernel, arguments):
        version = version_of(kernel, arguments)
        if spent[version] > STEPS_PER_VERSION:
            return kernel.cache.dispatcher(*arguments)
        with turn:
            result, difference, steps = both_ways(kernel, arguments, STEPS_PER_CALL)
        found[version].append(difference)
        spent[version] += steps + 1000
        return result

    with pytest.MonkeyPatch.context() as patch, calls_handed_to(compare):
        patch.setattr(run, "_usable_cores", lambda: 1)
        for job in all_jobs():
            job()
    return dict(found)


@pytest.fixture(scope="module")
def names():
    for module in pkgutil.walk_packages(igs.__path__, "igraph_spectral."):
        if find_spec("matplotlib") or module.name.split(".")[1] not in ("plot", "report"):
            import_module(module.name)
    return {name for name in map(name_of, KERNELS) if name.startswith("igraph_spectral.")}


def test_the_warm_up_reaches_every_kernel(differences, names):
    """If this fails, add a call to `cli/warm_up.py`."""
    called = {name for name, _ in differences}
    waiting, seen = [kernel for kernel in KERNELS if name_of(kernel) in called], set()
    while waiting:  # A kernel that others call is compiled into them.
        function = waiting.pop().py_func
        named = map(function.__globals__.get, function.__code__.co_names)
        waiting += (new := {each for each in named if is_jitted(each)} - seen)
        seen |= new
    assert len(names) > 50
    assert names - called - set(map(name_of, seen)) == set()


def test_every_kernel_is_interpreted_to_the_bit(differences):
    """If this fails, `runtime/interpreter/` lacks a twin, or a variable mixes two types."""
    failures = {(name, each) for (name, _), found in differences.items() for each in found if each}
    assert {failure for failure in failures if failure[1] != TOO_LONG} == set()
    compared = {name for (name, _), found in differences.items() if None in found}
    assert compared == {name for name, _ in differences}


def frozen(array):
    array = np.array(array)
    array.flags.writeable = False
    return array


def test_other_inputs_need_no_other_versions(differences, karate):
    used = set()

    def note(kernel, arguments):
        used.add(version_of(kernel, arguments))
        return kernel.cache.dispatcher(*arguments)

    adjacency = igs.adjacency(karate)
    read_only = sp.csr_array(
        tuple(map(frozen, (adjacency.data, adjacency.indices, adjacency.indptr)))
    )
    graphs = [karate, read_only, adjacency.astype(np.int8), ig.Graph.Lattice([30, 30])]
    with calls_handed_to(note):
        for graph in graphs:
            found = igs.find_communities(graph)
            for labels in (frozen(found.labels), np.repeat(found.labels, 2)[::2].astype(np.uint8)):
                igs.refine(graph, labels, objective="ncut")
                igs.summarize(graph, labels)
            igs.spectral_clustering(graph, 3, assign="qr")
        igs.find_communities(karate, 3, weights=frozen(np.arange(1.0, 79)))
        table = np.random.default_rng(0).normal(igs.find_communities(karate).labels, 0.3, (80, 34))
        for features in (table.T, table[0], frozen(table.T > 2), pd.DataFrame(table[:3].T)):
            igs.markers(karate, igs.find_communities(karate, features=features), features)
        igs.find_communities(karate, weights=frozen(np.linspace(-1, 3, 78)))
        igs.track_communities([karate, karate, ig.Graph.Ring(34)])
    assert used - differences.keys() == set()


def test_no_process_compiles_after_the_command(differences, capsys):
    assert main(["precompile", "--threads", "1"]) == 0
    assert "all kernels are in" in capsys.readouterr().out
    script = """
import igraph_spectral as igs
from igraph_spectral.runtime.kernels import KERNELS
graph = igs.planted_partition(30_000, 9, mixing=0.5)
igs.refine(graph, igs.find_communities(graph, 9), objective="dcsbm")
print(sum(len(k.cache.dispatcher.stats.cache_misses) for k in KERNELS), len(KERNELS) > 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("0 True\n", "")


def test_workers_that_grow_as_the_compiler_does_run_each_job_once_without_a_warning(tmp_path):
    script = """
import os, sys, time
from functools import partial
from igraph_spectral.cli import main, warm_up

def job(number):
    if number > 1 and not hasattr(sys, "kept"):
        sys.kept = b"x" * 350_000_000
    time.sleep(1.1)  # joblib looks at a worker's memory once a second.
    with open(f"{number}.job", "x") as file:
        file.write(str(os.getpid()))

warm_up.all_jobs = lambda: [partial(job, number) for number in range(8)]
sys.exit(main(["precompile", "--threads", "2"]))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path
    )
    assert (done.returncode, "warning" in done.stderr) == (0, False)
    workers = [path.read_text() for path in tmp_path.glob("*.job")]
    assert len(workers) == 8
    assert len(set(workers)) <= 2
