import pytest

import igraph_spectral as igs

from ..datasets import data_path
from .edges import edges_of

GML = """Creator "graph [ directed 1"
graph [ {}
  node [ id 1000000000000 label "Zo&#235; &amp; co" ] node [ id 7 label "{}" graphics [ x 1 ] ]
  edge [ source 7 target 1000000000000 value 2.5 ]
]"""
GRAPHML = """<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="w" for="edge" attr.name="Weight" attr.type="string"/><graph edgedefault="{}">
<node id="007"/><node id="7"/><node id="NA"/>
<edge source="7" target="007" {}><data key="w">2</data></edge>
<edge source="7" target="NA"><data key="w">0.5</data></edge></graph></graphml>"""
PAJEK = '*Vertices 3\n1 "Mr Hi"\n2 007\n\n*Arcs\n{}\n*Edges\n{}\n'


@pytest.mark.filterwarnings("error")
def test_gml(read):
    assert edges_of(read(GML.format("directed 1", "b"), "a.GML")) == [("b", "Zoë & co", 2.5)]
    assert not read(GML.format("", "b"), "a.gml").is_directed()
    forced = read(GML.format("directed 0", "b"), "a.gml", directed=True, weights=None)
    assert edges_of(forced) == [("b", "Zoë & co")]


def test_gml_ids_name_the_vertices_when_labels_do_not(read):
    assert read(GML.format("", ""), "a.gml").vs["name"] == ["1000000000000", "7"]


@pytest.mark.parametrize(
    ("default", "own", "edges"),
    [
        ("directed", "", [("7", "007", 2), ("7", "NA", 0.5)]),
        ("undirected", "", [("007", "7", 2), ("7", "NA", 0.5)]),
        ("undirected", 'directed="true"', [("7", "007", 2), ("7", "NA", 0.5), ("NA", "7", 0.5)]),
    ],
)
def test_graphml(read, default, own, edges):
    assert edges_of(read(GRAPHML.format(default, own), "a.graphml")) == edges


@pytest.mark.parametrize(
    ("arcs", "edges", "expected"),
    [
        ("2 1 5", "", [("007", "Mr Hi", 5)]),
        ("", "1 2\n\n2 3", [("007", "Mr Hi"), ("007", "3")]),
        ("2 1 5", "2 3", [("007", "Mr Hi", 5), ("007", "3", 1), ("3", "007", 1)]),
    ],
)
def test_pajek_keeps_each_sections_direction(read, arcs, edges, expected):
    graph = read(PAJEK.format(arcs, edges), "a.net")
    assert (edges_of(graph), graph.is_directed()) == (expected, bool(arcs))


@pytest.mark.filterwarnings("error")
def test_a_pajek_project_gives_its_network(read):
    text = f"*Network a\n{PAJEK.format('2 1', '')}*Partition b\n*Vertices 3\n1\n2\n1\n"
    assert edges_of(read(text, "a.paj")) == [("007", "Mr Hi")]


@pytest.mark.parametrize(
    "text", [GML.format("", "b"), GRAPHML.format("directed", ""), PAJEK.format("1 2", "")]
)
def test_content_names_the_format_when_the_suffix_does_not(read, text):
    assert read("\ufeff" + text.replace("\n", "\r\n"), "a.txt").vcount() in (2, 3)


@pytest.mark.parametrize(
    ("text", "name", "options", "cause"),
    [
        ("1 2\n", "a.gml", {}, "not GML"),
        (GML.format("", "b")[:-1], "a.gml", {}, "Parse error in GML"),
        (GML.format("", "b"), "a.gml", {"weights": "cost"}, r"the file has \['value'\]"),
        (GML.format("", "b"), "a.gml", {"header": True}, "for edge lists"),
        (GRAPHML.format("directed", "")[:-9], "a.graphml", {}, "Line 5"),
        ("<?xml version='1.0'?><gexf/>", "a.gexf", {}, "not GraphML"),
        (PAJEK.format("1 2\nand 2 3", ""), "a.net", {}, "line 7 .* does not start with a number"),
        (PAJEK.format("1 2", "") * 2, "a.net", {}, "several networks"),
        (PAJEK.format("1 9", ""), "a.net", {}, r"Invalid vertex ID \(9\)"),
    ],
)
def test_bad_files(read, text, name, options, cause):
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        read(text, name, **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "vertices", "edges", "directed", "weighted"),
    [
        ("polblogs.gml", 1490, 19090, True, False),
        ("karate.gml", 34, 78, False, False),
        ("celegansneural.gml", 297, 2359, True, True),
        ("football.gml", 115, 613, False, False),
        ("polbooks.gml", 105, 441, False, False),
        ("got-network.graphml", 107, 352, False, True),
        ("got-edges.csv", 107, 352, False, True),
        ("openflights_usa.graphml.gz", 546, 2781, False, False),
        ("ia-enron-only.edges", 143, 623, False, False),
        ("eco-everglades.edges", 69, 916, True, True),
        ("USAir97.net", 332, 2126, False, True),
        ("netscience.mtx", 1589, 2742, False, True),
        ("dolphins.mtx", 62, 159, False, False),
        ("wiki-Vote.txt", 7115, 103689, True, False),
        ("out.moreno_lesmis", 77, 254, False, True),
        ("out.ucidata-zachary", 34, 78, False, False),
        ("edges.ncol", 81, 144, False, False),
        ("journal-journal_graph.RData", 22688, 474841, True, True),
    ],
)
def test_published_files(name, vertices, edges, directed, weighted):
    graph = igs.read_graph(data_path("formats", name))
    assert (len(set(graph.vs["name"])), graph.ecount()) == (vertices, edges)
    assert (graph.is_directed(), graph.is_weighted()) == (directed, weighted)


def test_one_network_in_two_formats():
    table, markup = (
        data_path("formats", name) for name in ("got-edges.csv", "got-network.graphml")
    )
    assert sorted(edges_of(igs.read_graph(table))) == sorted(edges_of(igs.read_graph(markup)))


@pytest.mark.parametrize("suffix", ["lgl", "graphmlz"])
def test_what_igraph_saves_under_its_own_suffixes(karate, tmp_path, suffix):
    karate.vs["name"] = [f"p{vertex}" for vertex in range(34)]
    karate.es["weight"] = [1.0 + edge for edge in range(78)]
    karate.write(str(tmp_path / f"karate.{suffix}"))
    graph = igs.read_graph(tmp_path / f"karate.{suffix}")
    assert not graph.is_directed()
    assert graph.strength(karate.vs["name"], weights="weight") == karate.strength(weights="weight")


def test_a_missing_weight_in_lgl_is_one(read):
    assert read("# a\nb 2\nc\n", "graph.lgl").es["weight"] == [2, 1]
