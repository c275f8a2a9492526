"""Graphs and expectations in one comparable form."""


def edges_of(graph):
    """The edges in order, as (name, name) or (name, name, weight); undirected ends are sorted."""
    names = graph.vs["name"]
    rows = [(names[source], names[target]) for source, target in graph.get_edgelist()]
    if graph.is_weighted():
        rows = [(*row, weight) for row, weight in zip(rows, graph.es["weight"], strict=True)]
    return rows if graph.is_directed() else undirected(rows)


def undirected(rows):
    return [(*sorted(row[:2]), *row[2:]) for row in rows]
