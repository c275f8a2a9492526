"""The API reference: one page for each folder of the package that has public names."""

from collections import defaultdict
from importlib import import_module
from types import ModuleType

import igraph_spectral


def reference_pages():
    """Return each page's Markdown by its path. mkdocstrings fills in the docstrings."""
    by_folder = defaultdict(list)
    for member in sorted(_public_members(igraph_spectral), key=lambda each: each.__name__.lower()):
        by_folder[member.__module__.split(".")[1]].append(member)
    return {
        f"reference/{folder}.md": _page(folder, by_folder[folder]) for folder in sorted(by_folder)
    }


def _public_members(module):
    for name in module.__all__:
        member = getattr(module, name)
        yield from _public_members(member) if isinstance(member, ModuleType) else [member]


def _page(folder, members):
    summary = import_module(f"igraph_spectral.{folder}").__doc__
    prefix = f"igraph_spectral.{folder}" if folder in igraph_spectral.__all__ else "igraph_spectral"
    entries = [f"::: {member.__module__}.{member.__name__}" for member in members]
    return "\n\n".join([f"# {folder}", summary, f"Import these from `{prefix}`.", *entries])
