"""Read graphs from the files that people have."""

from .reading import read_graph

__all__ = ["read_graph"]
