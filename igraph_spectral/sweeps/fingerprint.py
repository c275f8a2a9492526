"""Digests that tell whether a saved run belongs to this graph, method and settings."""

import hashlib
import inspect
import json
import pickle
from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import joblib
import numpy as np

from ..comparison.problem import Problem
from ..graphs.labels import as_clusters
from ..graphs.network import Network

KEY_LENGTH = 32


def digest(*parts: object) -> str:
    """Digest arrays and plain values, in the same way on every machine."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            data = np.ascontiguousarray(part, "<f8" if part.dtype.kind == "f" else "<i8").data
            total.update(hashlib.sha256(data).digest())
        else:
            total.update(hashlib.sha256(json.dumps(part).encode()).digest())
    return total.hexdigest()[:KEY_LENGTH]


def problem_digest(problem: Problem) -> str:
    """Digest the edges in order, their weights and direction, the resolution and the truth."""
    network, truth = problem.network, problem.truth or ()
    return digest(network.n, network.directed, *network.edges, problem.resolution, *truth)


def method_digest(network: Network, source: Any) -> str:
    """Digest a method's name, a finished partition, or a callable with all that it can see."""
    if isinstance(source, str):
        return source
    if not callable(source):
        return digest(*as_clusters(network, source)[:3])
    graph = network.graph
    attributes = [
        {name: holder[name] for name in holder.attributes()}
        for holder in (graph, graph.vs, graph.es)
    ]
    return digest(_describe(source, ()), _describe(attributes, ()))


def _describe(value: Any, enclosing: tuple[Any, ...]) -> Any:
    """Describe by content: two lambdas share a name, and a function can be edited under its own."""
    if any(value is outer for outer in enclosing):
        return "itself"
    enclosing = (*enclosing, value)
    if isinstance(value, FunctionType):
        return [_describe(part, enclosing) for part in _function_parts(value)]
    if isinstance(value, partial):
        keywords = [item for pair in sorted(value.keywords.items()) for item in pair]
        return [_describe(part, enclosing) for part in (value.func, *value.args, *keywords)]
    if inspect.ismethod(value):
        return [_describe(part, enclosing) for part in (value.__func__, value.__self__)]
    if isinstance(value, CodeType):
        constants = [_describe(constant, enclosing) for constant in value.co_consts]
        return [value.co_code.hex(), value.co_names, value.co_varnames, constants]
    if isinstance(value, ModuleType):
        return value.__name__
    return _describe_data(value, enclosing)


def _describe_data(value: Any, enclosing: tuple[Any, ...]) -> Any:
    if isinstance(value, frozenset):  # Its pickle varies with the process's hash seed.
        value = set(value)
    try:
        return joblib.hash(value)
    except (pickle.PicklingError, TypeError, AttributeError):  # It holds a lambda, a lock, ...
        if isinstance(value, dict):
            parts = [item for pair in value.items() for item in pair]
        elif isinstance(value, list | tuple):
            parts = list(value)
        else:
            parts = [item for pair in getattr(value, "__dict__", {}).items() for item in pair]
        return [type(value).__qualname__, *(_describe(part, enclosing) for part in parts)]


def _function_parts(function: FunctionType) -> Iterator[Any]:
    """Yield the code, the defaults, and the values that the function captures or names."""
    yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    for name in _names_in(function.__code__):
        value: Any = function.__globals__.get(name)
        imported = isinstance(value, FunctionType) and value.__module__ != function.__module__
        yield f"{value.__module__}.{value.__qualname__}" if imported else value


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
