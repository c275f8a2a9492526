"""Digests that tell whether a saved run belongs to this graph, method and settings."""

from typing import Any

import joblib

from ..comparison.problem import Problem
from ..graphs.labels import as_clusters
from ..graphs.network import Network
from .content import describe_content

KEY_LENGTH = 32  # Of joblib's digest, in hexadecimal digits.


def digest(*parts: object) -> str:
    """Digest plain values. Give arrays as bytes: their pickles vary with Python and NumPy."""
    return joblib.hash(parts)


def problem_digest(problem: Problem) -> str:
    """Digest the edges in order, their weights and direction, the resolution and the truth."""
    network = problem.network
    arrays: list[Any] = [*network.edges, *(problem.truth or ())]
    return digest(network.n, network.directed, problem.resolution, [a.tobytes() for a in arrays])


def method_digest(network: Network, source: Any) -> str:
    """Digest a method's name, a finished partition, or a callable with all that it can see."""
    if isinstance(source, str):
        return source
    if not callable(source):
        return digest(as_clusters(network, source).marked.tobytes())
    graph = network.graph
    attributes = [
        {name: holder[name] for name in holder.attributes()}
        for holder in (graph, graph.vs, graph.es)
    ]
    return digest(describe_content(source), describe_content(attributes))
