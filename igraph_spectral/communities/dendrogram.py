"""Where the pickles of release 0.2.0 look for `Dendrogram`."""

from ..algorithms.dendrogram import Dendrogram

__all__ = ["Dendrogram"]
