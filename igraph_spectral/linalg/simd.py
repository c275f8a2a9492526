"""Vector registers for numba kernels.

LLVM will not keep a row of sums in registers across an irregular loop by itself. These few
intrinsics spell the vectors out; LLVM then maps them to whatever the processor has.
Sizes are counted in cache lines, so one kernel serves single and double precision.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

from ..runtime.arrays import Reals

LINE_BYTES = 64

intrinsic: Any = extending.intrinsic  # numba's annotations keep the context, which callers omit.


def padded_width(columns: int, dtype: Any) -> int:
    """Round a number of columns up to whole cache lines."""
    lanes = LINE_BYTES // np.dtype(dtype).itemsize
    return -(-columns // lanes) * lanes


def aligned_zeros(rows: int, columns: int, dtype: Any) -> Reals:
    """Return a block whose rows each fill whole cache lines."""
    width = padded_width(columns, dtype)
    size = rows * width * np.dtype(dtype).itemsize
    memory = np.zeros(size + LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % LINE_BYTES
    return memory[start : start + size].view(dtype).reshape(rows, width)


class Vector(types.Type):
    """The numba type of `lines` cache lines of one element type."""

    def __init__(self, dtype: Any, lines: int) -> None:
        self.dtype, self.lanes = dtype, lines * LINE_BYTES * 8 // dtype.bitwidth
        super().__init__(f"Vector({dtype} x {self.lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, pointee: Any) -> Any:
    """Point at the item that an intrinsic's first arguments name: an array, then its indices."""
    block_type = signature.args[0]
    block = context.make_array(block_type)(context, builder, arguments[0])
    places = range(1, 1 + block_type.ndim)
    index = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in places]
    element = cgutils.get_item_pointer(
        context, builder, block_type, block, index, boundscheck=context.enable_boundscheck
    )
    return builder.bitcast(element, pointee.as_pointer())


def _broadcast(context: Any, builder: Any, value: Any, value_type: Any, vector: Vector) -> Any:
    empty = ir.Constant(context.get_value_type(vector), None)
    scalar = context.cast(builder, value, value_type, vector.dtype)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), vector.lanes), None)
    return builder.shuffle_vector(first, empty, everywhere)


@intrinsic(prefer_literal=True)
def load(_: Any, block: Any, row: Any, column: Any, lines: Any) -> Any:
    """Read a constant number of cache lines from `block[row, column:]`."""
    vector = Vector(block.dtype, lines.literal_value)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, context.get_value_type(vector))
        return builder.load(address, align=block.dtype.bitwidth // 8)

    return vector(block, row, column, lines), generate


@intrinsic
def store(_: Any, block: Any, row: Any, column: Any, vector: Any) -> Any:
    """Write a vector to `block[row, column:]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, arguments[3].type)
        builder.store(arguments[3], address, align=block.dtype.bitwidth // 8)

    return types.void(block, row, column, vector), generate


def _generate_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    address = _address(context, builder, signature, arguments, ir.IntType(8))
    flag = ir.IntType(32)
    declared = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
    function = cgutils.get_or_insert_function(builder.module, declared, "llvm.prefetch.p0")
    builder.call(function, [address, flag(0), flag(3), flag(1)])  # read, keep, data


@intrinsic
def prefetch(_: Any, block: Any, row: Any, column: Any) -> Any:
    """Start fetching the cache line of `block[row, column]`."""
    return types.void(block, row, column), _generate_prefetch


@intrinsic
def prefetch_item(_: Any, array: Any, index: Any) -> Any:
    """Start fetching the cache line of `array[index]`."""
    return types.void(array, index), _generate_prefetch


@intrinsic
def scale(_: Any, factor: Any, vector: Any) -> Any:
    """Return `factor * vector`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fmul(
            _broadcast(context, builder, arguments[0], factor, vector), arguments[1]
        )

    return vector(factor, vector), generate


@intrinsic
def add_scaled(_: Any, total: Any, factor: Any, vector: Any) -> Any:
    """Return `total + factor * vector`, fused where the processor can."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        factors = _broadcast(context, builder, arguments[1], factor, vector)
        product = builder.fmul(factors, arguments[2], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return vector(total, factor, vector), generate
