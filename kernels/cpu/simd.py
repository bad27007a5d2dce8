"""Vector types and pointers for Numba, which has neither. LLVM splits each vector to fit the target's registers."""

import operator
import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from .layout import LANES, PANEL
from .targets import DOT, SETTING, TARGETS

TARGET = TARGETS[os.environ[SETTING]]

Vector = Any
Function = TypeVar("Function", bound=Callable[..., Any])
Emitter = tuple[Any, Callable[..., Any]]

_FLAGS = ["nnan", "ninf", "nsz", "contract"]
_I8, _I32, _F32 = ir.IntType(8), ir.IntType(32), ir.FloatType()
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Without Numba's runtime, so it can't allocate."""
    return cast(Function, njit(**_OPTIONS)(function))


def inline(function: Function) -> Function:
    return cast(Function, njit(**_OPTIONS, forceinline=True)(function))


class VectorType(types.Type):
    def __init__(self, element: ir.Type, lanes: int) -> None:
        self.llvm = ir.VectorType(element, lanes)
        super().__init__(f"{element}x{lanes}")


register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))
_FLOATS, _INTS = VectorType(_F32, LANES), VectorType(_I32, LANES)


def _read(builder: Any, pointer: Any, kind: ir.Type, offset: Any = _I32(0)) -> Any:  # noqa: B008
    return builder.load(builder.bitcast(builder.gep(pointer, [offset]), kind.as_pointer()), align=1)


def _write(builder: Any, pointer: Any, offset: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(builder.gep(pointer, [offset]), value.type.as_pointer()), align=1)


def _splat(builder: Any, value: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, lanes)(ir.Undefined), value, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, lanes)(None))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, lanes: int) -> Any:
    if isinstance(kind, VectorType):
        return value
    return _splat(builder, context.cast(builder, value, kind, types.float32), lanes)


def _call(builder: Any, name: str, result: ir.Type, *arguments: Any, **options: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments, **options)


@intrinsic
def at(_: Any, pointer: Any, offset: Any) -> Emitter:
    return pointer(pointer, types.intp), lambda context, builder, signature, values: builder.gep(values[0], values[1:])


@intrinsic
def prefetch(_: Any, pointer: Any, offset: Any) -> Emitter:
    """Start to bring a cache line nearer, for reading."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(builder.gep(values[0], values[1:]), _I8.as_pointer())
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(2), _I32(1))

    return types.void(pointer, types.intp), emit


def _loader(kind: VectorType) -> Any:
    @intrinsic
    def load(_: Any, pointer: Any, offset: Any) -> Emitter:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            if pointer.dtype == types.float32:
                return _read(builder, values[0], kind.llvm, values[1])
            return builder.sitofp(_read(builder, values[0], ir.VectorType(_I8, kind.llvm.count), values[1]), kind.llvm)

        return kind(pointer, types.intp), emit

    return load


def _filler(kind: VectorType) -> Any:
    @intrinsic
    def fill(_: Any, value: Any) -> Emitter:
        return kind(types.float32), lambda context, builder, signature, values: _splat(
            builder, values[0], kind.llvm.count
        )

    return fill


# Floats or signed bytes, as floats. A panel is four vectors, whose sums don't wait for each other.
load, load_panel = _loader(_FLOATS), _loader(VectorType(_F32, PANEL))
fill, fill_panel = _filler(_FLOATS), _filler(VectorType(_F32, PANEL))


@intrinsic
def store(_: Any, pointer: Any, offset: Any, vector: Any) -> Emitter:
    return types.void(pointer, types.intp, vector), lambda context, builder, signature, values: _write(builder, *values)


def _lanewise(operation: Callable[..., Any]) -> Any:
    """A float operation on two vectors, or on a vector and a number."""

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Emitter:
        kind = left if isinstance(left, VectorType) else right

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            sides = zip(values, signature.args, strict=True)
            return operation(builder, *(_as_vector(context, builder, *side, kind.llvm.count) for side in sides))

        return kind(left, right), emit

    return apply


def _define_operator(name: str, instruction: str) -> None:
    apply = _lanewise(lambda builder, left, right: getattr(builder, instruction)(left, right, flags=_FLAGS))

    def implementation(left: Any, right: Any) -> Any:
        if isinstance(left, VectorType) or isinstance(right, VectorType):
            return lambda left, right: apply(left, right)
        return None

    for function in (getattr(operator, name), getattr(operator, f"i{name}")):
        overload(function, strict=False, jit_options={"forceinline": True, "_nrt": False})(implementation)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(_name, _instruction)


def _selector(comparison: str) -> Any:
    return _lanewise(
        lambda builder, left, right: builder.select(
            builder.fcmp_ordered(comparison, left, right), left, right, flags=_FLAGS
        )
    )


maximum, minimum = _selector(">"), _selector("<")


def _reducer(operation: str, *start: Any) -> Any:
    @intrinsic
    def reduce(_: Any, vector: Any) -> Emitter:
        name = f"llvm.vector.reduce.{operation}.v{vector.llvm.count}f32"
        return types.float32(vector), lambda context, builder, signature, values: _call(
            builder, name, _F32, *start, *values, fastmath=("fast",)
        )

    return reduce


lane_sum, lane_maximum = _reducer("fadd", _F32(0)), _reducer("fmax")


@intrinsic
def lanes_reaching(_: Any, vector: Any, bound: Any) -> Emitter:
    """A bit for each lane that is at least `bound`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        reached = builder.fcmp_ordered(">=", values[0], _splat(builder, values[1], LANES))
        return builder.zext(builder.bitcast(reached, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(vector, types.float32), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Emitter:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.cttz(
        values[0], cgutils.false_bit
    )


# Adding this leaves a float's nearest whole number in its low bits, on any processor.
ROUNDER = float(3 << 22)


@intrinsic
def power_of_two(_: Any, rounded: Any) -> Emitter:
    """2 to the power n, given `n + ROUNDER`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        exponent = builder.add(builder.bitcast(values[0], _INTS.llvm), _INTS.llvm([127] * LANES))
        return builder.bitcast(builder.shl(exponent, _INTS.llvm([23] * LANES)), _FLOATS.llvm)

    return _FLOATS(_FLOATS), emit


@intrinsic
def store_low_bytes(_: Any, pointer: Any, offset: Any, rounded: Any) -> Emitter:
    """Store n as a byte, given `n + ROUNDER`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        _write(
            builder,
            values[0],
            values[1],
            builder.trunc(builder.bitcast(values[2], _INTS.llvm), ir.VectorType(_I8, LANES)),
        )

    return types.void(pointer, types.intp, _FLOATS), emit


def totals_loader(blocks: int) -> Any:
    """A function that reads `blocks` vectors of integers, as a tuple."""

    @intrinsic
    def load_totals(_: Any, pointer: Any) -> Emitter:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            vectors = [_read(builder, values[0], _INTS.llvm, _I32(LANES * block)) for block in range(blocks)]
            return cgutils.pack_array(builder, vectors)

        return types.UniTuple(_INTS, blocks)(pointer), emit

    return load_totals


@intrinsic
def accumulate(_: Any, totals: Any, inputs: Any, tile: Any) -> Emitter:
    """Add four inputs times their weights to every total. The target's dot product is linked in later."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        octets = ir.VectorType(_I8, 4 * LANES)
        repeated = builder.bitcast(_splat(builder, _read(builder, values[1], _I32), LANES), octets)
        sums = [
            _call(
                builder, DOT, _INTS.llvm, total, repeated, _read(builder, values[2], octets, _I32(octets.count * block))
            )
            for block, total in enumerate(cgutils.unpack_tuple(builder, values[0]))
        ]
        return cgutils.pack_array(builder, sums)

    return totals(totals, inputs, tile), emit


@intrinsic
def to_floats(_: Any, integers: Any) -> Emitter:
    return _FLOATS(_INTS), lambda context, builder, signature, values: builder.sitofp(values[0], _FLOATS.llvm)
