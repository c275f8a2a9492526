import io
from pathlib import Path

import pandas as pd
import pytest

import igraph_spectral as igs


def test_the_largest_clusters_go_to_stderr_and_only_the_table_to_stdout(run):
    result = run("cluster karate.csv -k 12")
    _, heading, *rows, rest = result.err.splitlines()
    sizes = pd.read_csv(io.StringIO(result.out))["cluster"].value_counts()
    assert heading.split() == ["cluster", "size", "conductance", "nearest", "top"]
    assert [int(row.split()[1]) for row in rows] == sizes[:10].tolist()
    assert rest == "and 2 smaller clusters"


def test_a_name_cannot_steer_the_terminal_or_stretch_a_line(run):
    Path("odd.csv").write_text(f"source,target\na\x1b[2J,b\nb,{'c' * 500}\n")
    _, _, row = run("cluster odd.csv -k 1").err.splitlines()
    assert r"b, a\x1b[2J, ccc" in row
    assert len(row) < 110


def test_details_are_the_two_largest_probabilities(run):
    table = pd.read_csv(io.StringIO(run("cluster karate.csv -k 2 --details").out))
    expected = igs.membership_probabilities(igs.read_graph("karate.csv"), table["cluster"])
    assert table["probability"].to_numpy() == pytest.approx(
        expected[table.index, table["cluster"]], abs=1e-3
    )
    contested = table.dropna()
    assert contested.index.tolist() == table.index[table["probability"] < 0.99].tolist() != []
    assert set(contested["cluster"] + contested["second_cluster"]) == {1}
    assert contested["second_probability"].to_numpy() == pytest.approx(1 - contested["probability"])


def test_a_report_is_written_beside_the_output(run):
    assert run("cluster karate.csv -o out.csv --report page.html").status == 0
    assert "<h1>Communities of karate.csv</h1>" in Path("page.html").read_text("utf-8")
    assert len(pd.read_csv("out.csv")) == 34


@pytest.mark.parametrize(
    ("page", "message"), [("page.pdf", "must end in .html"), ("nowhere/page.html", "no folder")]
)
def test_a_report_that_cannot_be_written_is_refused_before_the_graph_is_read(run, page, message):
    result = run("cluster missing.csv --report", page)
    assert (result.status, message in result.err) == (1, True)
