"""Where the pickles of release 0.2.0 look for `Components`."""

from ..algorithms.components import Components

__all__ = ["Components"]
