import math
import re

import pandas as pd
import pytest

import igraph_spectral as igs
from igraph_spectral.comparison.verdict import verdict_lines

HALVES = [0] * 17 + [1] * 17


def modularity_line(**methods):
    """Each method is its seconds, followed by the modularity of each seed."""
    rows = [
        {"method": name, "modularity": value, "seconds": seconds, "error": ""}
        for name, (seconds, *values) in methods.items()
        for value in values
    ]
    return verdict_lines(pd.DataFrame(rows), len(rows) // len(methods))[0]


@pytest.mark.parametrize(
    ("methods", "expected"),
    [
        (
            {"b": (1, 0.40, 0.41, 0.42), "a": (3, 0.50, 0.51, 0.52), "c": (1, 0.1, 0.1, 0.1)},
            "a leads with 0.5100, ahead of b by 0.1000, which exceeds the spread between seeds; "
            "a takes 3 times as long as b.",
        ),
        (
            {"a": (1, 0.48, 0.51, 0.52), "b": (2.5, 0.49, 0.50, 0.50), "c": (1, 0.1, 0.1, 0.1)},
            "a leads with 0.5100, but b is within the spread between seeds; "
            "a is 2.5 times as fast as b.",
        ),
        (
            {"a": (1, 0.5, 0.5, 0.5), "b": (1, 0.0, 0.4, 0.4)},
            "a leads with 0.5000, ahead of b by 0.1000, which exceeds the spread between seeds; "
            "a takes about as long as b.",
        ),
        (
            {"a": (1, 0.5, 0.5, 0.5), "lucky": (1, 0.4, 0.4, 0.6)},
            "a leads with 0.5000, but lucky is within the spread between seeds; "
            "a takes about as long as lucky.",
        ),
        (
            {"a": (4, 0.5, 0.5), "b": (2, 0.50001, 0.50001), "c": (1, 0.3, 0.3)},
            "b and a tie for the lead with 0.5000, ahead of c by 0.2000, which exceeds the spread "
            "between seeds; b is 2 times as fast as a.",
        ),
        (
            {"a": (math.nan, 0.5), "b": (1, 0.4)},
            "a leads with 0.5000, ahead of b by 0.1000, but one seed cannot tell a lead from luck.",
        ),
        ({"a": (1, 0.5), "b": (2, 0.5)}, "all methods tie at 0.5000."),
    ],
    ids=["clear", "close", "bad runs", "a good run", "tie", "one seed", "all tie"],
)
def test_a_lead_is_weighed_against_the_seeds_and_the_time(methods, expected):
    assert modularity_line(**methods) == f"Modularity: {expected}"


def test_the_verdict_opens_the_text_and_names_each_criterions_leader(karate):
    methods = [{"halves": HALVES, "broken": lambda graph: 1 / 0}, "leiden"]
    comparison = igs.compare(karate, methods=methods, truth=HALVES)
    assert str(comparison).startswith(comparison.verdict)
    assert "AMI with the truth: halves leads with 1.000" in comparison.verdict
    assert "Modularity: leiden leads with 0.4198" in comparison.verdict
    assert "Description length: leiden leads" in comparison.verdict
    assert "broken" not in comparison.verdict


def test_one_method_has_no_verdict_and_no_marks(karate):
    comparison = igs.compare(karate, methods="louvain")
    assert comparison.verdict == ""
    assert "*" not in str(comparison)


def test_the_best_of_each_column_is_marked_in_text_and_in_a_notebook(karate):
    comparison = igs.compare(karate, 2, methods=["spectral", "leiden"], truth=HALVES)
    comparison.runs["seconds"] = [0.2] * 5 + [0.1] * 5
    header, *rows = (line.split() for line in str(comparison).splitlines()[-3:])
    starred = {
        heading: row[0]
        for row in rows
        for heading, cell in zip(header, row[1:], strict=True)
        if cell.endswith("*")
    }
    assert starred["modularity"] == starred["sbm_loglik"] == "leiden"
    assert starred["desc_length"] == comparison.table["description_length"].idxmin()
    assert starred["ncut"] == starred["ami"] == starred["balance"] == "spectral"
    assert starred["seconds"] == "leiden"
    assert not {"clusters", "unassigned"} & set(starred)
    bold = re.findall("<td><b>(.*?)</b>", comparison._repr_html_())
    assert bold == [cell[:-1] for row in rows for cell in row if cell.endswith("*")]
