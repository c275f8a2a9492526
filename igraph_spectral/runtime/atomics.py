"""Atomic operations on the items of integer arrays, for kernels that run side by side."""

import ctypes
import sys
from typing import Any

from llvmlite import binding, ir
from numba import extending, types
from numba.core import cgutils

intrinsic: Any = extending.intrinsic  # numba's annotations keep the context, which callers omit.

# Kernels call the system by a name, since an address would keep them out of the cache.
_YIELD = "igraph_spectral_yield"
if sys.platform == "win32":
    _system_yield = ctypes.windll.kernel32.SwitchToThread
else:
    _system_yield = ctypes.CDLL(None).sched_yield
binding.add_symbol(_YIELD, ctypes.cast(_system_yield, ctypes.c_void_p).value)


def _operands(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """Return the address of `array[index]`, and any further argument as an item of that array."""
    array_type, index_type, *value_types = signature.args
    array = context.make_array(array_type)(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], index_type, types.intp)
    address = cgutils.get_item_pointer(
        context, builder, array_type, array, [index], boundscheck=context.enable_boundscheck
    )
    values = zip(arguments[2:], value_types, strict=True)
    return [address, *(context.cast(builder, *value, array_type.dtype) for value in values)]


@intrinsic
def fetch_add(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Add to `array[index]`, and return what it held before."""

    def generate(context: Any, builder: Any, *call: Any) -> Any:
        return builder.atomic_rmw("add", *_operands(context, builder, *call), "acq_rel")

    return array.dtype(array, index, value), generate


@intrinsic
def publish(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Set `array[index]`. A thread that reads the value also sees all earlier writes."""

    def generate(context: Any, builder: Any, *call: Any) -> None:
        address, item = _operands(context, builder, *call)
        builder.store_atomic(item, address, "release", array.dtype.bitwidth // 8)

    return types.void(array, index, value), generate


@intrinsic
def observe(_: Any, array: Any, index: Any) -> Any:
    """Read `array[index]` anew, and with it all that its writer wrote before."""

    def generate(context: Any, builder: Any, *call: Any) -> Any:
        (address,) = _operands(context, builder, *call)
        return builder.load_atomic(address, "acquire", array.dtype.bitwidth // 8)

    return array.dtype(array, index), generate


@intrinsic
def yield_core(_: Any) -> Any:
    """Let the system run another thread on this core, if one is waiting."""

    def generate(context: Any, builder: Any, *_: Any) -> None:
        declared = ir.FunctionType(ir.IntType(32), [])
        builder.call(cgutils.get_or_insert_function(builder.module, declared, _YIELD), [])

    return types.void(), generate
