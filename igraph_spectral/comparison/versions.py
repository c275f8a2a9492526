"""The software that a result depends on."""

import igraph as ig
import leidenalg

import igraph_spectral


def software_versions() -> str:
    """Name the libraries that cluster, with their versions."""
    ours = igraph_spectral.__version__
    return f"igraph_spectral {ours}; igraph {ig.__version__}; leidenalg {leidenalg.version}"
