import csv
import json
import os
from pathlib import Path

import igraph as ig
import pytest

from igraph_spectral.io import writing

NAMES = ["=1+1", "@a", "-1+2", "-5", '<b>"Zoë", &', "007", "p", "q"]


@pytest.fixture
def awkward(run):
    """Two triangles with awkward names, and a separate pair."""
    edges = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3), (2, 3), (6, 7)]
    with Path("a.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("from", "to"), *((NAMES[a], NAMES[b]) for a, b in edges)])
    return lambda output: run("cluster a.csv -k 2 -o", output)


def test_csv_holds_no_formula(awkward):
    assert "2 unassigned" in awkward("out.CSV").out
    with Path("out.CSV").open(encoding="utf-8", newline="") as stream:
        index, names, clusters = zip(*csv.reader(stream), strict=True)
    assert index == ("index", *"01234567")
    assert names == ("name", "'=1+1", "'@a", "'-1+2", *NAMES[3:])
    assert clusters == ("cluster", *"000111", "", "")


def test_json(awkward):
    awkward("out.json")
    clusters = [0, 0, 0, 1, 1, 1, None, None]
    assert json.loads(Path("out.json").read_bytes()) == [
        {"index": index, "name": NAMES[index], "cluster": clusters[index]} for index in range(8)
    ]


def test_graphml_holds_the_graph_and_can_be_read_again(awkward, run):
    awkward("out.graphml")
    graph = ig.Graph.Read_GraphML("out.graphml")
    assert (graph.vs["name"], graph.ecount()) == (NAMES, 8)
    assert list(map(str, graph.vs["cluster"])) == ["0.0"] * 3 + ["1.0"] * 3 + ["nan"] * 2
    assert "ARI 1.000" in run("cluster out.graphml -k 2 --truth cluster").err


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("given", ["karate.csv", "v.csv"])
def test_no_input_is_overwritten(run, given, link):
    Path("v.csv").write_text("name\nv0\n")
    before = Path(given).read_bytes()
    if link:
        link(given, "link.csv")
    status, _, err = run("cluster karate.csv --vertices v.csv -o", "link.csv" if link else given)
    assert (status, Path(given).read_bytes()) == (1, before)
    assert "would overwrite the input" in err


def test_an_interrupted_write_leaves_the_old_file_and_no_other(run, monkeypatch):
    def interrupted(partition, table, stream):
        stream.write("half")
        raise KeyboardInterrupt

    Path("out.csv").write_text("old")
    monkeypatch.setitem(writing.WRITERS, ".csv", interrupted)
    assert run("cluster karate.csv -k 2 -o out.csv").status == 130
    assert Path("out.csv").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["karate.csv", "out.csv"]


def test_replacing_follows_links_and_keeps_permissions(run):
    kept = Path("kept.csv")
    kept.touch(0o600)
    Path("out.csv").symlink_to(kept)
    run("cluster karate.csv -k 2 -o out.csv")
    assert (len(kept.read_text().splitlines()), kept.stat().st_mode & 0o777) == (35, 0o600)
