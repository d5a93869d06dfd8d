"""Short vectors of floats for numba, so that hot loops say what runs side by side.

numba vectorises simple loops by itself, but not ``exp``, a search for the largest
entry, or a matrix product held in registers. A ``Lanes`` value is an LLVM vector,
which the compiler maps onto whatever registers the processor has. Arithmetic works
lane by lane, and a plain number stands for itself in every lane. Lanes have the
precision of the array that they came from; where two precisions meet, the higher wins.

Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_model,
    type_callable,
)

_INT32 = ir.IntType(32)


class Lanes(types.Type):
    """The numba type of ``width`` numbers that are worked on at once."""

    def __init__(self, width: int, dtype: Any = types.float64) -> None:
        self.width, self.dtype = width, dtype
        super().__init__(name=f"Lanes({width}, {dtype})")


def _vector_type(lanes: Lanes) -> Any:
    single = lanes.dtype == types.float32
    return ir.VectorType(ir.FloatType() if single else ir.DoubleType(), lanes.width)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, _vector_type(lanes))


def _primitive(define: Callable[..., Any]) -> Any:
    """Turn a function from types to (signature, code generator) into an operation."""
    return intrinsic(prefer_literal=True)(define)


def _lanes_among(*kinds: Any) -> Lanes | None:
    lanes = [kind for kind in kinds if isinstance(kind, Lanes)]
    return max(lanes, key=lambda kind: kind.dtype.bitwidth, default=None)


def _converted(builder: Any, value: Any, kind: Lanes, wanted: Lanes) -> Any:
    if kind.dtype == wanted.dtype:
        return value
    convert = builder.fpext if kind.dtype == types.float32 else builder.fptrunc
    return convert(value, _vector_type(wanted))


def _vectors(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """Return the arguments as vectors, repeating each plain number across one."""
    wanted = signature.return_type
    blank = ir.Constant(_vector_type(wanted), ir.Undefined)
    first_lane = ir.Constant(ir.VectorType(_INT32, wanted.width), None)
    vectors = []
    for kind, value in zip(signature.args, values, strict=True):
        if isinstance(kind, Lanes):
            value = _converted(builder, value, kind, wanted)
        else:
            number = context.cast(builder, value, kind, wanted.dtype)
            single = builder.insert_element(blank, number, _INT32(0))
            value = builder.shuffle_vector(single, blank, first_lane)
        vectors.append(value)
    return vectors


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Return a pointer to ``array.flat[offset]``, the first two arguments."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    offset = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(data, [offset], inbounds=True)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, values)


def _define_arithmetic(operation: Any, in_place: Any, instruction: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = _vectors(context, builder, signature, values)
        return getattr(builder, instruction)(*operands)

    for form in (operation, in_place):
        type_callable(form)(lambda context: lambda a, b: _lanes_among(a, b))
        for kinds in ((Lanes, Lanes), (Lanes, types.Float), (types.Float, Lanes)):
            lower_builtin(form, *kinds)(generate)


_define_arithmetic(operator.add, operator.iadd, "fadd")
_define_arithmetic(operator.sub, operator.isub, "fsub")
_define_arithmetic(operator.mul, operator.imul, "fmul")
_define_arithmetic(operator.truediv, operator.itruediv, "fdiv")


@_primitive
def repeat(typing: Any, number: Any, width: Any) -> Any:
    """Return ``number`` in each of ``width`` lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _vectors(context, builder, signature, values)[0]

    return Lanes(width.literal_value)(number, width), generate


@_primitive
def zeros_like(typing: Any, array: Any, width: Any) -> Any:
    """Return ``width`` zeros in the precision of an array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return ir.Constant(_vector_type(signature.return_type), None)

    return Lanes(width.literal_value, array.dtype)(array, width), generate


@_primitive
def by_precision(typing: Any, lanes: Any, double: Any, single: Any) -> Any:
    """Return the one of two constants that goes with the precision of ``lanes``."""
    chosen = 1 if lanes.dtype == types.float64 else 2

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return values[chosen]

    kinds = lanes, double, single
    return kinds[chosen](*kinds), generate


@_primitive
def load(typing: Any, array: Any, offset: Any, width: Any) -> Any:
    """Return ``array.flat[offset : offset + width]`` of a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _vector_type(signature.return_type)
        address = _address(context, builder, signature, values)
        address = builder.bitcast(address, vector.as_pointer())
        return builder.load(address, align=array.dtype.bitwidth // 8)

    return Lanes(width.literal_value, array.dtype)(array, offset, width), generate


@_primitive
def store(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write ``lanes`` to a contiguous array, from ``array.flat[offset]`` on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        vector = _converted(builder, values[2], lanes, Lanes(lanes.width, array.dtype))
        address = builder.bitcast(address, vector.type.as_pointer())
        builder.store(vector, address, align=array.dtype.bitwidth // 8)

    return types.void(array, offset, lanes), generate


@_primitive
def entry(typing: Any, array: Any, offset: Any) -> Any:
    """Return ``array.flat[offset]``, without numba's test for a negative index."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values))

    return array.dtype(array, offset), generate


@_primitive
def prefetch(typing: Any, array: Any, offset: Any) -> Any:
    """Ask for the cache line of ``array.flat[offset]``, which will soon be written."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        address = builder.bitcast(address, cgutils.voidptr_t)
        read, second_level, data = _INT32(0), _INT32(2), _INT32(1)
        _call(
            builder,
            "llvm.prefetch.p0",
            ir.VoidType(),
            address,
            read,
            second_level,
            data,
        )

    return types.void(array, offset), generate


@_primitive
def lane(typing: Any, lanes: Any, index: Any) -> Any:
    """Return the number in one lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(*values)

    return lanes.dtype(lanes, types.intp), generate


@_primitive
def multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """Return ``a * b + c``, in one instruction where the processor has it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b, c = _vectors(context, builder, signature, values)
        name = f"llvm.fmuladd.v{a.type.count}f{signature.return_type.dtype.bitwidth}"
        return _call(builder, name, a.type, a, b, c)

    return cast(Lanes, _lanes_among(a, b, c))(a, b, c), generate


@_primitive
def if_greater(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """Return ``then`` where ``a > b``, and ``otherwise`` elsewhere, as at a NaN."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b, then, otherwise = _vectors(context, builder, signature, values)
        return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)

    kinds = (a, b, then, otherwise)
    return cast(Lanes, _lanes_among(*kinds))(*kinds), generate


@_primitive
def as_exponent(typing: Any, lanes: Any) -> Any:
    """Return the numbers whose exponent fields are the lowest bits of ``lanes``."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        integers = ir.VectorType(ir.IntType(lanes.dtype.bitwidth), lanes.width)
        shift = 52 if lanes.dtype == types.float64 else 23
        mantissa_bits = ir.Constant(integers, [shift] * lanes.width)
        moved = builder.shl(builder.bitcast(values[0], integers), mantissa_bits)
        return builder.bitcast(moved, values[0].type)

    return lanes(lanes), generate
