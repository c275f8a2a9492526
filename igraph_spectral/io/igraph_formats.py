"""Read GML, LGL and Pajek with igraph.

igraph forgets which end of an undirected edge was written first, so each file is handed to it as
a directed one, and the direction that the file states is kept beside the edges.
"""

import html
import re
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph as ig
import numpy as np

from ..graphs.capsule import endpoints
from ..runtime.interrupts import interrupts_held
from .contents import Contents, check_declared_size

# Strings and comments come first, so that the other patterns never match inside them.
_GML_TOKEN = re.compile(r'"[^"]*"|#.*|graph\s*\[(?<!\wgraph \[)|directed\b(?<!\wdirected)|\.[eE]')
_HARMLESS = ".*(Unterminated entity|unknown entit|Composite)"
_PAJEK_SECTION = re.compile(r"(?im)^(?=[ \t]*\*(?:arcs|edges|matrix))")
_PAJEK_STRAY_LINE = re.compile(r"(?m)^[ \t]*(?![*%]|[-+]?[0-9.][0-9.eE+-]*[ \t\n])[^ \t\n].*")


def read_gml(text: str) -> Contents:
    """Read GML. Gephi's says for each edge whether it is directed."""
    graphs = 0

    def adapt(token: re.Match[str]) -> str:
        nonlocal graphs
        if token[0][0] == '"':  # igraph leaves the numbered entities that NetworkX writes.
            return re.sub(r"&#\w+;", lambda code: _entity(html.unescape(code[0])), token[0])
        graphs += token[0][0] == "g"
        replacements = {"g": "graph [ directed 1 ", "d": "stateddirection", ".": ".0e"}
        return replacements.get(token[0][0], token[0])

    text = _GML_TOKEN.sub(adapt, text)
    if graphs != 1:
        raise ValueError(f"the file is not GML of one graph: it has 'graph [' {graphs} times")
    contents = _parse(ig.Graph.Read_GML, text)
    default = contents.whole.pop("stateddirection", 0)
    stated = np.array(contents.edges.pop("stateddirection", default), float)
    contents.directed = np.where(np.isnan(stated), default, stated) != 0
    return contents.name_vertices("name", "label", "id")


def read_lgl(text: str) -> Contents:
    """Read LGL, which has no direction. A missing weight is 1."""
    return _parse(partial(ig.Graph.Read_Lgl, names=True, weights="if_present", directed=True), text)


def read_pajek(text: str) -> Contents:
    """Read the network of a Pajek file or project. A missing weight is 1."""
    _, *blocks = re.split(r"(?im)^(?=[ \t]*\*vertices)", text)
    if any(map(_PAJEK_SECTION.search, blocks[1:])):
        raise ValueError("the file holds several networks; save the one to read by itself")
    text = re.sub(
        r"(?im)^[ \t]*\*(?:partition|vector)\b.*", "", text.removesuffix("".join(blocks[1:]))
    )
    if declared := re.search(r"(?im)^[ \t]*\*vertices\s+\+?(\d+)", text):
        check_declared_size(int(declared[1]))
    # igraph takes an empty line, or one that starts with a word, for the end of the file.
    if stray := _PAJEK_STRAY_LINE.search(text):
        number = text.count("\n", 0, stray.start()) + 1
        raise ValueError(
            f"line {number} ({stray[0][:80]!r}) does not start with a number; correct it, or "
            "put % before it"
        )
    head, *sections = _PAJEK_SECTION.split(re.sub(r"(?m)^[ \t]*\n", "%\n", text))
    directed = [not section.lstrip().lower().startswith("*edges") for section in sections]
    relations = [re.match(r'\s*\*\w+ *(?::(\d+ *"[^"\n]*"|\d+))?', text)[1] for text in sections]  # type: ignore[index]
    sections = [re.sub(r"(?i)\A\s*\*edges", "*Arcs", section) for section in sections]
    sections = [re.sub(r"\A(\s*\*\w+) *:.*", r"\1", section) for section in sections]
    contents = _parse(ig.Graph.Read_Pajek, head + "".join(sections))
    contents.directed = any(directed)
    if len(sections) > 1:
        sizes = [_parse(ig.Graph.Read_Pajek, head + section).sources.size for section in sections]
        contents.directed = np.repeat(directed, sizes)
        if any(relations):
            titles = [
                relation and re.sub(r'\d+ *"(.*)"', r"\1", relation) for relation in relations
            ]
            contents.edges["relation"] = np.repeat(np.array(titles, dtype=object), sizes)
    labels = contents.vertices["name"]
    contents.vertices["name"] = [
        label.replace("&#34;", '"') or f"{number}" for number, label in enumerate(labels, 1)
    ]
    if "weight" in contents.edges:
        contents.edges["weight"] = np.nan_to_num(contents.edges["weight"], nan=1, posinf=np.inf)
    return contents


def _entity(character: str) -> str:
    return character.replace("&", "&amp;").replace('"', "&quot;")


def _parse(reader: Callable[[str], ig.Graph], text: str) -> Contents:
    with TemporaryDirectory() as folder:  # igraph reads only from real files.
        path = Path(folder, "graph")
        path.write_text(text, encoding="utf-8")
        try:
            with warnings.catch_warnings(), interrupts_held():
                warnings.filterwarnings("ignore", _HARMLESS)
                graph = reader(str(path))
        except (ig.InternalError, NotImplementedError, OverflowError) as error:
            raise ValueError(re.sub(r"^Error at \S+ | -- .*$", "", str(error).strip())) from None
    vertices, edges = ({name: s[name] for name in s.attributes()} for s in (graph.vs, graph.es))
    vertices.setdefault("name", [""] * graph.vcount())
    whole = {name: graph[name] for name in graph.attributes()}
    return Contents(*endpoints(graph), vertices, edges, whole=whole)
