"""Import optional dependencies, naming the extra that brings a missing one."""

from importlib import import_module
from types import ModuleType


def import_extra(module: str, extra: str) -> ModuleType:
    """Import `module`, or say which extra of this package installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(
            f"this needs {module.partition('.')[0]}, which comes with the '{extra}' extra: "
            f"pip install 'igraph_spectral[{extra}]'"
        ) from error
