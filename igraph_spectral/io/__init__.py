"""Make graphs of the files and tables that people have, and save results."""

from .reading import read_graph, to_graph
from .writing import write_partition

__all__ = ["read_graph", "to_graph", "write_partition"]
