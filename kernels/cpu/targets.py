"""The instruction sets. They differ in one function: 4 INT8 inputs times 16 outputs, added to 16 totals."""

from collections.abc import Callable
from typing import NamedTuple

SETTING = "SLU_CPU_TARGET"
DOT = "slu_dot"


class Build(NamedTuple):
    features: str  # LLVM's
    dot: Callable[[], str]  # LLVM IR


class Target(NamedTuple):
    builds: dict[str, Build]  # by architecture
    zero: int  # the byte that stands for an activation of 0
    blocks: int  # of 16 outputs, for each of four rows: as many as stay in registers


def _mask(lanes: range | list[int]) -> str:
    return f"<{len(lanes)} x i32> <{', '.join(f'i32 {lane}' for lane in lanes)}>"


def _function(body: str, declarations: str = "") -> str:
    return f"""
        {declarations}
        define <16 x i32> @{DOT}(<16 x i32> %totals, <64 x i8> %x, <64 x i8> %w) alwaysinline {{
            {body}
            ret <16 x i32> %result
        }}"""


def _by_registers(lanes: int, body: str, declarations: str) -> str:
    """Apply `body`, which turns `%totals#`, `%x#` and `%w#` into `%sum#`, to each register of `lanes` totals."""
    lines, pieces = [], []
    for piece, start in enumerate(range(0, 16, lanes)):
        lines.append(f"%totals{piece} = shufflevector <16 x i32> %totals, <16 x i32> poison, ")
        lines[-1] += _mask(range(start, start + lanes))
        for name, first in (("x", 0), ("w", 4 * start)):  # every part of x is the same
            lines.append(f"%{name}{piece} = shufflevector <64 x i8> %{name}, <64 x i8> poison, ")
            lines[-1] += _mask(range(first, first + 4 * lanes))
        lines.append(body.replace("#", str(piece)))
        pieces.append(f"%sum{piece}")
    while len(pieces) > 1:
        left, right, *pieces = pieces
        width = lanes * (left.count("_") + 1)
        pieces.append(f"{left}_{right[1:]}" if pieces else "%result")
        lines.append(f"{pieces[-1]} = shufflevector <{width} x i32> {left}, <{width} x i32> {right}, ")
        lines[-1] += _mask(range(2 * width))
    return _function("\n".join(lines), declarations)


def _vnni() -> str:
    return _function(
        "%result = call <16 x i32> @llvm.x86.avx512.vpdpbusd.512(<16 x i32> %totals, <64 x i8> %x, <64 x i8> %w)",
        "declare <16 x i32> @llvm.x86.avx512.vpdpbusd.512(<16 x i32>, <64 x i8>, <64 x i8>)",
    )


def _avx2() -> str:
    """pmaddubsw wants one side unsigned. Moving x's sign onto w, unlike adding 128, can't saturate."""
    return _by_registers(
        8,
        """%size# = call <32 x i8> @llvm.abs.v32i8(<32 x i8> %x#, i1 false)
        %signed# = call <32 x i8> @llvm.x86.avx2.psign.b(<32 x i8> %w#, <32 x i8> %x#)
        %pairs# = call <16 x i16> @llvm.x86.avx2.pmadd.ub.sw(<32 x i8> %size#, <32 x i8> %signed#)
        %fours# = call <8 x i32> @llvm.x86.avx2.pmadd.wd(<16 x i16> %pairs#, <16 x i16> splat (i16 1))
        %sum# = add <8 x i32> %totals#, %fours#""",
        """declare <32 x i8> @llvm.abs.v32i8(<32 x i8>, i1)
        declare <32 x i8> @llvm.x86.avx2.psign.b(<32 x i8>, <32 x i8>)
        declare <16 x i16> @llvm.x86.avx2.pmadd.ub.sw(<32 x i8>, <32 x i8>)
        declare <8 x i32> @llvm.x86.avx2.pmadd.wd(<16 x i16>, <16 x i16>)""",
    )


def _arm_dot_product() -> str:
    return _by_registers(
        4,
        "%sum# = call <4 x i32> @llvm.aarch64.neon.sdot.v4i32.v16i8(<4 x i32> %totals#, <16 x i8> %w#, <16 x i8> %x#)",
        "declare <4 x i32> @llvm.aarch64.neon.sdot.v4i32.v16i8(<4 x i32>, <16 x i8>, <16 x i8>)",
    )


def _sse2() -> str:
    """pmaddwd multiplies 16-bit lanes, so the even bytes and the odd bytes are widened in turn."""
    widen = """%lanes_{0}# = bitcast <16 x i8> %{0}# to <8 x i16>
        %raised_{0}# = shl <8 x i16> %lanes_{0}#, splat (i16 8)
        %even_{0}# = ashr <8 x i16> %raised_{0}#, splat (i16 8)
        %odd_{0}# = ashr <8 x i16> %lanes_{0}#, splat (i16 8)"""
    return _by_registers(
        4,
        f"""{widen.format("x")}
        {widen.format("w")}
        %even# = call <4 x i32> @llvm.x86.sse2.pmadd.wd(<8 x i16> %even_x#, <8 x i16> %even_w#)
        %odd# = call <4 x i32> @llvm.x86.sse2.pmadd.wd(<8 x i16> %odd_x#, <8 x i16> %odd_w#)
        %fours# = add <4 x i32> %even#, %odd#
        %sum# = add <4 x i32> %totals#, %fours#""",
        "declare <4 x i32> @llvm.x86.sse2.pmadd.wd(<8 x i16>, <8 x i16>)",
    )


def _neon() -> str:
    """Two products of values within ±127 fit 16 bits, so pairs are added before widening."""
    return _by_registers(
        4,
        f"""%wide_x# = sext <16 x i8> %x# to <16 x i16>
        %wide_w# = sext <16 x i8> %w# to <16 x i16>
        %products# = mul <16 x i16> %wide_x#, %wide_w#
        %low# = shufflevector <16 x i16> %products#, <16 x i16> poison, {_mask(range(8))}
        %high# = shufflevector <16 x i16> %products#, <16 x i16> poison, {_mask(range(8, 16))}
        %pairs# = call <8 x i16> @llvm.aarch64.neon.addp.v8i16(<8 x i16> %low#, <8 x i16> %high#)
        %fours# = call <4 x i32> @llvm.aarch64.neon.saddlp.v4i32.v8i16(<8 x i16> %pairs#)
        %sum# = add <4 x i32> %totals#, %fours#""",
        """declare <8 x i16> @llvm.aarch64.neon.addp.v8i16(<8 x i16>, <8 x i16>)
        declare <4 x i32> @llvm.aarch64.neon.saddlp.v4i32.v8i16(<8 x i16>)""",
    )


_AVX2 = "+avx2,+fma,+bmi"
_AVX512 = f"{_AVX2},+avx512f,+avx512bw,+avx512dq,+avx512vl,+avx512vnni"
# Fastest first. detect.c tests for the same features.
TARGETS = {
    "avx512vnni": Target({"x86_64": Build(_AVX512, _vnni)}, 128, 4),
    "avx2": Target({"x86_64": Build(_AVX2, _avx2)}, 0, 1),
    "dotprod": Target({"aarch64": Build("+neon,+dotprod", _arm_dot_product)}, 0, 1),
    "portable": Target({"x86_64": Build("+sse2", _sse2), "aarch64": Build("+neon", _neon)}, 0, 1),
}
