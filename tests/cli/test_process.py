"""What only a process of its own can show."""

import os
import subprocess
import sys
from pathlib import Path

import igraph_spectral as igs

COMMAND = [sys.executable, "-m", "igraph_spectral"]
LIST_IMPORTS = """
import sys
from igraph_spectral.cli import main
main(sys.argv[1:])
print(*sys.modules, file=sys.stderr)
"""


def test_version():
    done = subprocess.run([*COMMAND, "--version"], capture_output=True, text=True, check=True)
    assert done.stdout == f"igraph-spectral {igs.__version__}\n"


def test_cluster_writes_utf8_in_any_locale_and_imports_little(run):
    Path("a.csv").write_text("from,to\nZoë,b\n", encoding="utf-8")
    command = [sys.executable, "-c", LIST_IMPORTS, "cluster", "a.csv", "-k", "1"]
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, capture_output=True, env=ascii_only, check=True)
    assert done.stdout.decode().split() == ["index,name,cluster", "0,Zoë,0", "1,b,0"]
    assert not {"matplotlib", "sklearn", "leidenalg"} & set(done.stderr.decode().split())


def test_a_closed_pipe_ends_the_command_quietly_and_keeps_the_report(run):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        command = [*COMMAND, "compare", "karate.csv", "--method=louvain", "--report=r.html"]
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, b"Broken" in done.stderr, Path("r.html").exists()) == (
        141,
        False,
        True,
    )
