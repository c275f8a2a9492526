"""The ``igraph-spectral`` command."""

from .entry import main

__all__ = ["main"]
