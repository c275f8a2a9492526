import gzip
import subprocess
import sys

import pytest
import scipy.sparse as sp

from . import r_files

CLAIMS = {
    "a.net": "*Vertices {n}\n*Edges\n1 2\n",
    "a.mtx": "%%MatrixMarket matrix coordinate pattern general\n{n} {n} 1\n1 2\n",
    "wide.mtx": "%%MatrixMarket matrix coordinate pattern general\n2 {n} 1\n1 2\n",
    "dense.mtx": "%%MatrixMarket matrix array real general\n{n} {n}\n1\n",
    "snap.txt": "# Nodes: {n} Edges: 1\n1 2\n",
    "out.konect": "% sym unweighted\n% 1 {n} {n}\n1 2\n",
}
UNDER_A_CAP = """
import resource, sys, psutil, rdata, scipy.io
from igraph_spectral import read_graph
cap = psutil.Process().memory_info().vms + 2**29
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in sys.argv[1:]:
    try:
        read_graph(path)
    except ValueError as error:
        print(error)
"""


@pytest.mark.parametrize("name", CLAIMS)
def test_a_header_that_claims_too_many_vertices_is_refused(read, name):
    with pytest.raises(ValueError, match=r"1,000,000,000,00\d vertices .* GB available"):
        read(CLAIMS[name].format(n=10**12), name)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_refusals_under_a_memory_cap(save):
    paths = [save(text.format(n=10**7), name) for name, text in CLAIMS.items()]
    tall = r_files.sparse_matrix(sp.csc_array([[1.0]]), shape=(10**7, 1))
    paths.append(save(r_files.rds(tall), "a.rds"))
    rows = gzip.compress(b"1 2\n" * 2**22)
    paths += [save(rows * 64, "a.txt.gz"), save(rows * 64, "packed.rds")]
    command = [sys.executable, "-c", UNDER_A_CAP, *paths]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert len(lines) == len(paths)
    assert all("GB available" in line for line in lines)
