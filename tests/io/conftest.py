import pytest

import igraph_spectral as igs


@pytest.fixture
def save(tmp_path):
    def save(content, name="graph.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    return lambda content, name="graph.csv", **options: igs.read_graph(
        save(content, name), **options
    )
