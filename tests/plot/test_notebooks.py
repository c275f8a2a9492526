"""The stored notebooks and their data. `python -m notebooks.run` executes them."""

import json
from pathlib import Path

import pytest

import igraph_spectral as igs
from notebooks import referrals

NOTEBOOKS = sorted(Path(referrals.__file__).parent.glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_small_and_run_from_the_top(path):
    cells = json.loads(path.read_bytes())["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    outputs = [output for cell in code for output in cell["outputs"]]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not any(output.get("name") == "stderr" or "traceback" in output for output in outputs)
    assert path.stat().st_size < 500_000


def test_the_synthetic_referrals_have_the_stated_size_hubs_and_fragments():
    found = igs.describe(referrals.synthetic_referrals())
    assert (found.vertices, found.edges) == (12_948, 338_564)
    assert (found.directed, found.weighted, found.loops, found.parallel_edges) == (True, True, 0, 0)
    assert found.degree["max"] > 50 * found.degree["median"]
    assert (found.component_sizes[1:] > 1).sum() > 20
