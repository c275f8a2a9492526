"""Constraints on the command line."""

import io
from pathlib import Path

import pandas as pd
import pytest


def clusters(result):
    assert result.status == 0, result.err
    return pd.read_csv(io.StringIO(result.out)).set_index("name")["cluster"]


@pytest.mark.parametrize("route", ["", "--method symmetric", "--refine", "--any-k"])
def test_every_route_meets_the_constraints(run, route):
    Path("known.csv").write_text("name,side\nv0,a\nv33,a\nv1,b\nv2,\n")
    options = "--vertices known.csv --fixed side --min-size 10 --max-size 12 --connected"
    found = clusters(run(f"cluster karate.csv -k 3 {options} {route}"))
    assert found["v0"] == found["v33"] != found["v1"]
    assert found.value_counts().between(10, 12).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-k 3 --min-size 12", "k=3 clusters has --min-size 12: 34 vertices can fill only 2"),
        ("--min-size 9 --max-size 8", "--min-size 9 is more than --max-size 8"),
        ("--fixed side", "'side' is not a vertex attribute"),
        ("--levels --connected", "--levels takes none of"),
    ],
)
def test_impossible_requests_name_the_options(run, options, message):
    result = run(f"cluster karate.csv {options}")
    assert result.status != 0
    assert message in result.err
