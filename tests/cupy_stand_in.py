"""A stand-in for CuPy, so that the code which both devices share is tested without a GPU.

Its arrays compute with NumPy, but are as strict as CuPy's: they never mix with NumPy's arrays, nor
turn into them unasked. It does not run product.cu; only a real GPU tests that.
"""

from types import ModuleType, SimpleNamespace

import numpy as np
import scipy.sparse as sp

# Each of these gives one result for one input on a GPU. Atomic sums and CuPy's scans do not.
FUNCTIONS = """abs add arange empty flatnonzero full hstack maximum ones searchsorted sqrt square
    subtract where zeros"""
METHODS = "argmax argmin astype clip copy max min reshape sum transpose"
OPERATORS = """abs neg add sub mul truediv matmul radd rsub rmul rtruediv iadd isub imul itruediv
    lt le gt ge eq ne"""


class DeviceArray:
    __array_ufunc__ = None
    downloaded = 0  # Bytes, over all arrays.

    def __init__(self, array):
        self.array = array

    def __array__(self, *_, **__):
        raise TypeError("implicit conversion to a NumPy array is not allowed")

    def __getattr__(self, name):
        if name in METHODS.split():
            return on_device(getattr(self.array, name))
        if name in ("shape", "dtype", "size", "strides", "T"):
            return wrapped(getattr(self.array, name))
        raise AttributeError(name)

    def __len__(self):
        return len(self.array)

    def __float__(self):
        return float(self.array)

    def __getitem__(self, index):
        return wrapped(self.array[unwrapped(index, may_be_on_host=True)])

    def __setitem__(self, index, value):
        self.array[unwrapped(index, may_be_on_host=True)] = unwrapped(value)

    def set(self, array):
        self.array[...] = array

    def get(self):
        DeviceArray.downloaded += self.array.nbytes
        return self.array.copy()


def wrapped(value):
    is_array = isinstance(value, np.ndarray | np.generic)
    return DeviceArray(np.asarray(value)) if is_array else value


def unwrapped(value, may_be_on_host=False):
    if isinstance(value, tuple):
        return tuple(unwrapped(item, may_be_on_host) for item in value)
    if isinstance(value, np.ndarray) and not may_be_on_host:
        raise TypeError("unsupported type numpy.ndarray")
    return value.array if isinstance(value, DeviceArray) else value


def on_device(function):
    def call(*arguments, **options):
        options = {name: unwrapped(value) for name, value in options.items()}
        return wrapped(function(*unwrapped(arguments), **options))

    return call


for name in OPERATORS.split():
    setattr(DeviceArray, f"__{name}__", on_device(getattr(np.ndarray, f"__{name}__")))


def asarray(array, dtype=None):
    if isinstance(array, DeviceArray):
        return DeviceArray(np.asarray(array.array, dtype))
    return DeviceArray(np.array(array, dtype))


@on_device
def multiply(indptr, n, indices, values, diagonal, block, sums, out, strips, alpha, shift, beta):
    assert block.flags.c_contiguous
    assert out.flags.c_contiguous
    assert block.dtype == out.dtype == values.dtype == diagonal.dtype == alpha.dtype
    matrix = sp.csr_array((values, indices, indptr), shape=(n, n))
    out[:] = alpha * (matrix @ block + (diagonal - shift)[:, None] * block) + beta * out


def kernel(name):
    return lambda grid, threads, arguments: multiply(*arguments) if name == "multiply" else None


def new_module(gpus=1, free_bytes=2**40):
    pool = SimpleNamespace(free_bytes=int, used_bytes=int, get_limit=int)
    cupy = ModuleType("cupy")
    vars(cupy).update(
        {name: on_device(getattr(np, name)) for name in FUNCTIONS.split()},
        asarray=asarray,
        get_default_memory_pool=lambda: pool,
        RawModule=lambda **_: SimpleNamespace(get_function=kernel),
        cuda=SimpleNamespace(
            alloc_pinned_memory=bytearray,
            get_current_stream=lambda: SimpleNamespace(synchronize=lambda: None),
            runtime=SimpleNamespace(
                getDeviceCount=lambda: gpus, memGetInfo=lambda: (free_bytes, free_bytes)
            ),
        ),
    )
    return cupy
