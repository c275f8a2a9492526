"""Where blocks of vectors live: in NumPy on the CPU, or in CuPy on a GPU.

Code that handles a block asks for its `namespace`, and so is written once for both. Small results,
such as Gram matrices, centres and labels, come back `to_host`.
"""

from typing import Any

import numpy as np

from .arguments import check_choice, spelled
from .extras import import_extra
from .memory import refuse_beyond

DEVICES = ("cpu", "cuda")


def check_device(device: object) -> str:
    """Return the name of a device that is ready for use."""
    device = check_choice("device", device, DEVICES)
    if device == "cuda":
        runtime = load_cupy().cuda.runtime
        try:
            cause = None if runtime.getDeviceCount() else "none is visible"
        except RuntimeError as error:
            cause = str(error)
        if cause is not None:
            raise ValueError(
                f"{spelled('device', 'cuda')} needs an NVIDIA GPU and its driver, but CUDA found "
                f"none ({cause}); use {spelled('device', 'cpu')}"
            )
    return device


def load_cupy() -> Any:
    """Import CuPy, which only work on a GPU may do."""
    return import_extra("cupy", "gpu")


def namespace(array: Any) -> Any:
    """Return the module whose functions work on the array's device."""
    return np if isinstance(array, np.ndarray | np.generic) else load_cupy()


def to_host(array: Any) -> np.ndarray:
    """Return the array in main memory: itself, if it is there."""
    return array if namespace(array) is np else array.get()


def beside(block: Any, array: Any, dtype: Any = None) -> Any:
    """Return the array on the block's device: itself, if it is there and has the type."""
    return np.asarray(to_host(array), dtype) if namespace(block) is np else _to_gpu(array, dtype)


def _to_gpu(array: Any, dtype: Any) -> Any:
    return load_cupy().asarray(array, dtype)


def require_gpu_memory(needed: float, what: str, remedy: str) -> None:
    """Raise `TooLargeError` if `what`, which takes `needed` bytes, cannot fit on the GPU."""
    cupy = load_cupy()
    pool = cupy.get_default_memory_pool()
    available = cupy.cuda.runtime.memGetInfo()[0] + pool.free_bytes()
    if pool.get_limit():
        available = min(available, pool.get_limit() - pool.used_bytes())
    remedy = f"{remedy}, or use {spelled('device', 'cpu')}"
    refuse_beyond(available, "GPU memory", needed, what, remedy)
