"""Signals reach a process whose workers are starting, busy or idle."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and process groups")

# `sum` stands in for leidenalg: it holds the GIL, and never looks at signals.
SCRIPT = """
import os, sys
import igraph as ig
import igraph_spectral as igs
from igraph_spectral.comparison import baselines, isolation

def endless(*_, **__):
    os.write(1, b"busy\\n")
    sum(range(10**15))

baselines.louvain, isolation._MOST_EDGES_IN_PROCESS = endless, 0
graph = ig.Graph.Famous("Zachary")
try:
    {call}
except KeyboardInterrupt:
    sys.exit(130)
"""
COMPARE = "igs.compare(graph, methods='louvain')"
SWEEP = "igs.sweep([graph], 2, methods=lambda graph: endless(), n_jobs=2)"


@contextmanager
def started(call):
    command = [sys.executable, "-c", SCRIPT.format(call=call)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def errors_once_all_have_ended(process):
    """Every descendant holds the pipes, so they close only when none is left."""
    return process.communicate(timeout=60)[1]


@pytest.mark.parametrize(("call", "number"), [(COMPARE, signal.SIGTERM), (SWEEP, signal.SIGKILL)])
def test_no_process_outlives_a_killed_parent(call, number):
    with started(call) as process:
        assert process.stdout.readline() == "busy\n"
        process.send_signal(number)
        errors_once_all_have_ended(process)
        assert process.returncode == -number


def test_ctrl_c_in_a_terminal_is_silent_even_while_workers_start():
    def is_importing(child):
        with suppress(psutil.Error):
            is_worker = "LokyProcess" in " ".join(child.cmdline())
            return is_worker and any("numpy" in part.path for part in child.memory_maps())

    with started(SWEEP) as process:
        while not any(map(is_importing, psutil.Process(process.pid).children())):
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
        assert errors_once_all_have_ended(process) == ""
        assert process.returncode == 130
