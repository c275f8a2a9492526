import pandas as pd
import pytest

import igraph_spectral as igs

from ..datasets import data_path, raw_graph
from .edges import edges_of

EDGES = "source,target\n007,7\n7,NA\n"
NAMES, LABELS = ["NA", "alone", "7", "007"], [1, None, 2, 1]


@pytest.mark.parametrize(
    "table",
    [
        "name,label\nNA,1\nalone,\n7,2\n007,1\n",
        "People\n\nlabel;ID\n1;NA\n;alone\n2; 7\n1;007\n",
        ",person,label\n0,NA,1\n1,alone,\n2,7,2\n3,007,1\n",
        ",label\nNA,1\nalone,\n7,2\n007,1\n",
        "NA 1\nalone\n7 2\n007 1\n",
        pd.DataFrame({"label": LABELS, "name": NAMES}, index=[5, 6, 7, 8]),
        pd.DataFrame({"person": NAMES, "label": LABELS}),
        pd.DataFrame({"label": LABELS}, index=NAMES),
    ],
)
def test_the_table_orders_the_vertices_and_adds_isolates(read, save, table):
    vertices = save(table, "vertices.csv") if isinstance(table, str) else table
    graph = read(EDGES, vertices=vertices, directed=True)
    assert (graph.vs["name"], graph.vs["label"]) == (NAMES, LABELS)
    assert edges_of(graph) == [("007", "7"), ("7", "NA")]


def test_numbers_become_numbers_and_codes_stay_text(read, save):
    table = save("id;name;zip;lat\n1;Ann;02134;42,35\n2;Bob;10001;NA\n", "v.csv")
    assert [vertex.attributes() for vertex in read("1 2\n", vertices=table).vs] == [
        {"name": "1", "title": "Ann", "zip": "02134", "lat": 42.35},
        {"name": "2", "title": "Bob", "zip": "10001", "lat": None},
    ]


def test_a_single_column_of_names_with_spaces(read, save):
    table = save("name\nAl Wu\nBo Ng\nCy Li\n", "v.csv")
    assert read("from,to\nCy Li,Al Wu\n", vertices=table).vs["name"] == ["Al Wu", "Bo Ng", "Cy Li"]


def test_a_frame_of_numeric_ids_is_matched_and_left_unchanged(read):
    table = pd.DataFrame({"id": [2.0, 1.0], "label": ["x", "y"]})
    before = table.copy()
    gml = 'graph [ node [ id 1 label "a" ] node [ id 2 label "b" ] edge [ source 1 target 2 ] ]'
    assert read("1 2\n", vertices=table).vs["label"] == ["x", "y"]
    assert read(gml, "a.gml", vertices=table).vs["name"] == ["b", "a"]
    pd.testing.assert_frame_equal(table, before)


def test_vertices_that_the_table_lacks(read):
    with pytest.warns(UserWarning, match="lacks 2 .* such as '007'"):
        graph = read(EDGES, vertices=pd.DataFrame({"name": ["7"], "label": ["x"]}))
    assert (graph.vs["name"], graph.vs["label"]) == (["7", "007", "NA"], ["x", None, None])


@pytest.mark.parametrize(
    ("names", "cause"),
    [(["7", None], "row 2 of vertices has no id"), (["x"], "none of")],
)
def test_bad_tables(read, names, cause):
    with pytest.raises(ValueError, match=cause):
        read(EDGES, vertices=pd.DataFrame({"name": names}))


@pytest.mark.parametrize("name", ["polblogs", "openflights", "us_airports", "europe_grid"])
def test_published_tables_agree_with_igraph(name):
    edges, vertices = (
        data_path("graphs", name, f"{part}.csv.gz") for part in ("edges", "vertices")
    )
    graph, expected = igs.read_graph(edges, vertices=vertices, directed=True), raw_graph(name)
    assert graph.vs["name"] == expected.vs["name"]
    assert edges_of(graph) == edges_of(expected)


def test_only_identical_rows_collapse(read, save):
    graph = read("1 2\n", vertices=save("id,code\n1,1.1\n2,1.10\n1,1.1\n", "v.csv"))
    assert (graph.vs["name"], graph.vs["code"]) == (["1", "2"], ["1.1", "1.10"])
    with pytest.raises(ValueError, match="'1' twice"):
        read("1 2\n", vertices=save("id,code\n1,a\n2,b\n1,c\n", "v.csv"))


@pytest.mark.parametrize(("suffix", "write"), [("xlsx", "to_excel"), ("parquet", "to_parquet")])
def test_the_table_may_be_a_workbook_or_parquet(read, tmp_path, suffix, write):
    getattr(pd.DataFrame({"name": NAMES, "label": LABELS}), write)(tmp_path / f"v.{suffix}")
    graph = read(EDGES, vertices=tmp_path / f"v.{suffix}")
    assert (graph.vs["name"], graph.vs["label"]) == (NAMES, LABELS)
