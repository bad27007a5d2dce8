"""All that the kernels ask of the hardware. To run them in Numba's simulator, the tests replace this module."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import cuda
from numba.cuda import cgutils, libdevice, types
from numba.cuda.core.imputils import RefType, iternext_impl
from numba.cuda.extending import intrinsic, lower_builtin, models, register_model

from .layout import QUAD, Pointer

_CELL = ir.IntType(32)
_QUAD = ir.VectorType(_CELL, QUAD)
_ALIGNMENT = 4 * QUAD

device = cuda.jit(device=True, fastmath=True, forceinline=True)


@device
def thread() -> int:
    return cuda.threadIdx.x


@device
def block() -> int:
    return cuda.blockIdx.x


@device
def barrier() -> None:
    cuda.syncthreads()


@device
def exchange(value: Any, mask: int) -> Any:
    """The `value` of the lane whose number differs by `mask`. The whole warp must call it."""
    return cuda.shfl_xor_sync(0xFFFFFFFF, value, mask)


@device
def nearest(value: float) -> int:
    """`round` would go through float64."""
    return libdevice.float2int_rn(value)


@device
def opaque(value: int) -> int:
    """The same number, hidden from the optimisers: they can't know that the grid is flat."""
    return value + cuda.blockIdx.z


class _Strided(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("strided", types.int32)


@register_model(_Strided)
class _StridedModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        fields = [("next", types.EphemeralPointer(types.int32)), ("stop", types.int32), ("step", types.int32)]
        super().__init__(manager, kind, fields)


@intrinsic
def strided(_: Any, start: Any, stop: Any, step: Any) -> Any:
    """`range` as a plain 32-bit loop. Numba's own first counts the steps, in 64 bits, which costs registers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        loop = context.make_helper(builder, signature.return_type)
        first, loop.stop, loop.step = arguments
        loop.next = cgutils.alloca_once_value(builder, first)
        return loop._getvalue()

    return _Strided()(types.int32, types.int32, types.int32), emit


@lower_builtin("iternext", _Strided)
@iternext_impl(RefType.UNTRACKED)
def _next_stride(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    loop = context.make_helper(builder, signature.args[0], arguments[0])
    index = builder.load(loop.next)
    result.set_valid(builder.icmp_signed("<", index, loop.stop))
    result.yield_(index)
    builder.store(builder.add(index, loop.step, flags=["nsw"]), loop.next)


def _view(element: Any) -> Callable[[Pointer, int], Pointer]:
    result = types.CPointer(element)

    @intrinsic
    def view(_: Any, memory: Any, offset: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.bitcast(builder.gep(arguments[0], arguments[1:]), context.get_value_type(result))

        return result(memory, types.intp), emit

    return view


# Each takes a pointer and an offset in that pointer's elements.
floats, ints, signed_bytes, unsigned_bytes = map(_view, (types.float32, types.int32, types.int8, types.uint8))


@intrinsic
def _address(_: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.create_struct_proxy(array)(context, builder, arguments[0]).data

    return types.CPointer(array.dtype)(array), emit


def shared_memory(cells: int) -> Callable[[], Pointer]:
    @device
    def allocate() -> Pointer:
        return _address(cuda.shared.array(cells, types.int32, alignment=_ALIGNMENT))

    return allocate


def local_floats(count: int) -> Callable[[], Pointer]:
    """A thread's own array. Indexed by a short loop, it stays in registers."""

    @intrinsic
    def allocate(_: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return cgutils.alloca_once(builder, ir.FloatType(), count)

        return types.CPointer(types.float32)(), emit

    return allocate


def _load_quad(builder: Any, pointer: Any, offset: int) -> list[Any]:
    quad = builder.load(builder.bitcast(builder.gep(pointer, [_CELL(offset)]), _QUAD.as_pointer()), align=_ALIGNMENT)
    return [builder.extract_element(quad, _CELL(index)) for index in range(QUAD)]


def loader(quads: int, stride: int) -> Callable[[Pointer], Any]:
    """Loads quads that lie `stride` cells apart. They come as a tuple, which unlike an array is sure of registers."""
    result = types.UniTuple(types.int32, quads * QUAD)

    @intrinsic
    def load(_: Any, pointer: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            cells = [cell for quad in range(quads) for cell in _load_quad(builder, arguments[0], quad * stride)]
            return context.make_tuple(builder, result, cells)

        return result(pointer), emit

    return load


def _dot(kind: str) -> Callable[[Any, Pointer, int], int]:
    dp4a = ir.InlineAsm(ir.FunctionType(_CELL, [_CELL] * 3), f"dp4a.s32.{kind} $0, $1, $2, $3;", "=r,r,r,r")

    @intrinsic
    def dot(_: Any, weights: Any, vector: Any, total: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            held, pointer, result = arguments
            for first in range(0, weights.count, QUAD):
                for index, inputs in enumerate(_load_quad(builder, pointer, first), first):
                    result = builder.call(dp4a, [builder.extract_value(held, index), inputs, result])
            return result

        return types.int32(weights, vector, types.int32), emit

    return dot


# `total` plus the product of loaded weights and the bytes at `vector`.
dot_signed, dot_unsigned = _dot("s32"), _dot("u32")
