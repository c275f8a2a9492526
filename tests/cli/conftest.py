from typing import NamedTuple

import igraph as ig
import pytest

from igraph_spectral.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command line in a folder that holds karate.csv, whose vertices are v0 to v33."""
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"v{a},v{b}\n" for a, b in ig.Graph.Famous("Zachary").get_edgelist())
    (tmp_path / "karate.csv").write_text(f"source,target\n{rows}")

    def run(line, *more):
        try:
            status = main([*line.split(), *map(str, more)])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run
