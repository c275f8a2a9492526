import gzip
import subprocess
import sys

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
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
import resource, sys, psutil, rdata, pyarrow.parquet, python_calamine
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
def test_refusals_under_a_memory_cap(save, tmp_path):
    paths = [save(text.format(n=10**7), name) for name, text in CLAIMS.items()]
    tall = r_files.sparse_matrix(sp.csc_array([[1.0]]), shape=(10**7, 1))
    paths.append(save(r_files.rds(tall), "a.rds"))
    rows = gzip.compress(b"1 2\n" * 2**22)
    paths += [save(rows * 64, "a.txt.gz"), save(rows * 64, "packed.rds")]
    paths += [tmp_path / name for name in ("a.npz", "b.npz", "a.mat", "a.parquet", "a.xlsx")]
    zeros = np.zeros((9000, 9000), np.uint8)
    np.savez_compressed(tmp_path / "a.npz", zeros)
    sp.save_npz(tmp_path / "b.npz", sp.coo_array((10**7, 10**7)))
    scipy.io.savemat(tmp_path / "a.mat", {"A": zeros}, do_compression=True)
    pq.write_table(
        pa.table(dict.fromkeys("ab", zeros.ravel()[: 5 * 10**6])), tmp_path / "a.parquet"
    )
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ1000000"] = "stray"
    book.save(tmp_path / "a.xlsx")
    command = [sys.executable, "-c", UNDER_A_CAP, *paths]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert len(lines) == len(paths)
    assert all("GB available" in line for line in lines)
