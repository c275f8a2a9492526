import gc
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import igraph_spectral as igs

CALLER = """
from ..linalg.helper import helper
from ..runtime.compilation import kernel

@kernel
def caller():
    return helper()
"""
HELPER = "from ..runtime.compilation import inline\nhelper = inline(lambda: {})\n"


def test_a_kernel_is_cached_until_a_helper_in_another_file_changes(tmp_path):
    package = tmp_path / "igraph_spectral"
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(igs.__file__).parent, package, ignore=ignored)
    (package / "quality" / "caller.py").write_text(CALLER)

    def result_and_whether_compiled(value):
        (package / "linalg" / "helper.py").write_text(HELPER.format(value))
        script = "from igraph_spectral.quality.caller import caller; print(caller())"
        done = subprocess.run(
            [sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True, text=True
        )
        return done.stdout.strip(), "is compiling" in done.stderr

    outcomes = [result_and_whether_compiled(value) for value in (1, 1, 2)]
    assert outcomes == [("1", True), ("1", False), ("2", True)]


@pytest.mark.parametrize("was_enabled", [True, False])
def test_a_compilation_that_fails_leaves_the_collector_as_it_was(was_enabled):
    def broken():
        return object()

    broken.__module__ = "igraph_spectral.linalg.csr"
    (gc.enable if was_enabled else gc.disable)()
    try:
        with pytest.raises(numba.TypingError):
            numba.njit(broken)()
        assert gc.isenabled() == was_enabled
    finally:
        gc.enable()
