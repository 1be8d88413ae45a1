"""A Numba type of 16 floats that are computed as one, and the few machine operations that Numba lacks.

LLVM maps the lanes onto whatever the processor has: AVX-512, AVX2, SSE or NEON. Its automatic
vectoriser gives up on loops as short as a rasteriser's. In arithmetic, a number stands for 16 copies.

Numba's cache watches only a kernel's own file: after a change to what kernels import, such as this
file, delete this folder's `__pycache__`.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from sage_nav.geometry import Array

LANES = 16
Lanes = Any  # exists only inside kernels

kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
# Without reference counts, whose atomic updates would make threads queue for the arrays that they share.
inlined = njit(fastmath=True, error_model="numpy", forceinline=True, _nrt=False)  # type: ignore[call-overload]
intrinsic: Any = extending.intrinsic  # Numba's annotations count the typing context as an argument

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FAST = ("contract", "nnan", "nsz")


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = _LanesType()


def aligned_empty(*shape: int) -> Array:
    """A float32 array in which each row of 16 is one cache line."""
    size = math.prod(shape)
    memory = np.empty(size + LANES, np.float32)
    start = -memory.ctypes.data // memory.itemsize % LANES
    return memory[start : start + size].reshape(shape)


def _as_vector(context: Any, builder: Any, value: Any, numba_type: Any) -> Any:
    if numba_type == _LANES:
        return value
    number = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _lanewise(emit: Callable[..., Any], result: Any = _LANES) -> Any:
    """A kernel function of two arguments, each lanes or a number, from `emit(builder, a, b)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

    return intrinsic(lambda _, a, b: (result(a, b), generate))


def _define_operator(function: Any, instruction: str) -> None:
    apply = _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=_FAST))
    overload(function)(lambda a, b: (lambda a, b: apply(a, b)) if _LANES in (a, b) else None)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")

maximum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b, flags=_FAST))
minimum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b, flags=_FAST))
# An integer whose bit i says whether a > b in lane i.
bits_above = _lanewise(
    lambda builder, a, b: builder.zext(
        builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(LANES)), ir.IntType(64)
    ),
    types.int64,
)


@intrinsic
def where_above(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then if a > b else otherwise`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = [_as_vector(context, builder, *pair) for pair in zip(values, signature.args, strict=True)]
        return builder.select(builder.fcmp_ordered(">", *vectors[:2]), *vectors[2:])

    return _LANES(a, b, then, otherwise), generate


def _llvm_function(name: str) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function_type = ir.FunctionType(_VECTOR, [_VECTOR])
        function = cgutils.get_or_insert_function(builder.module, function_type, f"llvm.{name}.v{LANES}f32")
        return builder.call(function, values)

    return intrinsic(lambda _, lanes: (_LANES(lanes), generate))


sqrt, floor = _llvm_function("sqrt"), _llvm_function("floor")


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums = values[0]
        for distance in (8, 4, 2, 1):
            partners = ir.VectorType(ir.IntType(32), LANES)([lane ^ distance for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(lanes), generate


def _row_pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


def _holds_rows(array: Any) -> bool:
    return array.dtype == types.float32 and array.layout == "C"


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """`array.reshape(-1, 16)[row]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, values), align=4)

    return (_LANES(array, row), generate) if _holds_rows(array) else None


@intrinsic
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """`array.reshape(-1, 16)[row] = lanes`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _as_vector(context, builder, values[2], signature.args[2])
        builder.store(vector, _row_pointer(context, builder, signature, values), align=4)

    return (types.void(array, row, lanes), generate) if _holds_rows(array) else None


@intrinsic
def gather(_: Any, array: Any, places: Any, offset: Any) -> Any:
    """`array.ravel()[places + offset]`, unchecked. The lanes `places` hold whole numbers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        start = builder.gep(data, [context.cast(builder, values[2], signature.args[2], types.intp)])
        indices = builder.fptosi(values[1], ir.VectorType(ir.IntType(32), LANES))
        vector = _VECTOR(None)
        for lane in map(ir.IntType(32), range(LANES)):
            value = builder.load(builder.gep(start, [builder.extract_element(indices, lane)]))
            vector = builder.insert_element(vector, value, lane)
        return vector

    return (_LANES(array, places, offset), generate) if _holds_rows(array) else None


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest set bit."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(values[0], cgutils.true_bit)


@intrinsic
def take_ticket(_: Any, counter: Any) -> Any:
    """Return `counter[0]` and add one to it, atomically, so that threads can share out work."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        return builder.atomic_rmw("add", data, ir.IntType(64)(1), "monotonic")

    return types.int64(types.int64[::1]), generate
