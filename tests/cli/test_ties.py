"""The commands on signed files and on layers."""

from pathlib import Path

import pandas as pd
import pytest

import igraph_spectral as igs
from tests.ties import TEAMS, as_csv, camps, teams


@pytest.fixture(autouse=True)
def files(run):
    Path("camps.csv").write_text(as_csv(camps(), "weight"))
    Path("teams.csv").write_text(as_csv(igs.to_graph(teams()), "layer").replace("layer", "Kind"))
    for name, layer in teams().items():
        Path(f"{name}.csv").write_text(as_csv(layer))


def test_a_signed_file_needs_no_option(run):
    status, out, err = run("cluster camps.csv --objective frustration --details -o out.csv")
    assert status == 0
    assert "signed" in out
    assert "opposed" in err
    assert "37 negative" in run("describe camps.csv").out
    assert "frustration" in run("compare camps.csv --methods leiden --seeds 1").out


@pytest.mark.parametrize(
    "given", ["teams.csv --layers kind", "teams.csv --layers 2", "work.csv noise.csv fights.csv"]
)
def test_layers_come_from_a_column_or_from_files(run, given):
    status, out, err = run(f"cluster {given} -o out.csv")
    assert status == 0
    assert "in 3 layers" in out
    assert "share_inside" in err
    found = pd.read_csv("out.csv", index_col="name")["cluster"]
    assert len({(found[f"p{vertex}"], team) for vertex, team in enumerate(TEAMS)}) == 3
    assert found.nunique() == 3
    assert f"'work': {teams()['work'].ecount()}" in run(f"describe {given}").out
    assert "in 3 layers" in run(f"compare {given} --methods leiden --seeds 1").out


def test_refinement_says_that_it_took_the_plain_sum(run):
    lines = run("cluster teams.csv --layers kind --refine -o out.csv").err.splitlines()
    assert [line.split()[-1] for line in lines[-3:]] == ["1.00"] * 3


def test_refinement_and_filters_keep_the_layers(run):
    assert "in 3 layers" in run("cluster teams.csv --layers Kind --core 2 --refine -o o.gexf").out
    assert set(igs.read_graph("o.gexf").es["Kind"]) == set(teams())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cluster teams.csv --layers sort", "--layers sort is not a column"),
        ("cluster work.csv noise.csv --layers Kind", "not both"),
        ("track teams.csv --layers Kind", "leave out --layers"),
        ("cluster work.csv work.csv", "given twice"),
        ("cluster work.csv noise.csv -o noise.csv", "would overwrite the input"),
        ("cluster work.csv karate.csv", "share no vertex"),
        ("cluster camps.csv -k 2 --objective ncut", "--objective frustration"),
    ],
)
def test_errors_name_the_cause(run, line, cause):
    status, _, err = run(line)
    assert status == 1
    assert cause in err
