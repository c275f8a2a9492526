"""The sparse product alone: threads, vector instructions and share of the memory bandwidth.

Run as ``python -m benchmarks.kernel``. This one benchmark reaches below the public API.
"""

import re
from collections import Counter
from functools import partial

import numba
import numpy as np

import igraph_spectral as igs
from igraph_spectral.algorithms.components import find_components
from igraph_spectral.embedding.matrices import normalized
from igraph_spectral.graphs.network import as_network
from igraph_spectral.linalg.graph_matrix import SparseOperator
from igraph_spectral.linalg.operator import PLAIN_PRODUCT
from igraph_spectral.linalg.product import multiply_rows
from igraph_spectral.runtime.run import spans, start_run
from igraph_spectral.runtime.simd import converts_half_precision

from .timing import print_machine, print_table, timed

PRECISIONS = [np.float32, np.float16] if converts_half_precision() else [np.float32]


def read_bandwidth(threads):
    """Gigabytes per second at which the threads read an array that no cache holds."""
    array = np.ones(2**28, np.int64)
    with start_run(threads=threads) as run:
        sweep = partial(run.map, lambda span: array[span].max(), spans(array.size, 2**24))
        return array.nbytes / timed(sweep)[0] / 1e9


def product_seconds(network, width, dtype, threads):
    matrix = normalized(network.symmetric, network.strength, 1.0)
    with start_run(threads=threads) as run:
        operator = SparseOperator(matrix, find_components(network.symmetric).order, run)
        block, out = (operator.new_block(width, dtype) for _ in range(2))
        block[:] = 1
        operator.multiply(block, out, PLAIN_PRODUCT)
        return timed(partial(operator.multiply, block, out, PLAIN_PRODUCT))[0]


def multiply_adds():
    """Count the fused multiply-adds in the machine code, by mnemonic and register."""
    fresh = numba.njit(multiply_rows.py_func)  # Code loaded from the cache cannot be inspected.
    fresh.compile(multiply_rows.signatures[0])
    code = fresh.inspect_asm(fresh.signatures[0])
    found = re.findall(r"(vfmadd|fmla)\d*(\w*).*?([xyz]mm|\.4s)", code)
    return Counter(f"{name}{suffix} {register}" for name, suffix, register in found)


def main():
    print_machine()
    bandwidth, rows = read_bandwidth(2), {}
    for n, width in ((100_000, 32), (1_000_000, 64)):
        network = as_network(igs.planted_partition(n, 20, mixing=0.4))
        for dtype in map(np.dtype, PRECISIONS):
            one, two = (product_seconds(network, width, dtype, threads) for threads in (1, 2))
            # An entry brings an index, a value and a row of the block; `out` is read and written.
            row, entries = dtype.itemsize * width, network.symmetric.indices.size
            traffic = (entries * (4 + dtype.itemsize + row) + 3 * n * row) / two / 1e9
            rows[f"{n:,} x {width}, {dtype}"] = {
                "1 thread s": one,
                "2 threads s": two,
                "speed-up": one / two,
                "GB/s": traffic,
                "of bandwidth": traffic / bandwidth,
            }
    print_table(f"one product; two threads read memory at {bandwidth:.1f} GB/s", rows)
    print(f"\nmultiply-adds in the kernel: {dict(multiply_adds())}")


if __name__ == "__main__":
    main()
