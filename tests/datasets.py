"""The public graphs under IGRAPH_SPECTRAL_DATA, for the tests that need real data."""

import pytest

from benchmarks import datasets


def data_path(*parts):
    if datasets.data_folder() is None:
        pytest.skip("IGRAPH_SPECTRAL_DATA is not set")
    return datasets.data_folder().joinpath(*parts)


def raw_graph(name):
    data_path()
    return datasets.raw_graph(name)


def simple_graph(name):
    data_path()
    return datasets.simple_graph(name)
