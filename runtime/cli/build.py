"""Compile a model's CUDA kernels (no GPU needed) and, on a GPU, its TensorRT engine, ahead of the first load."""

import argparse
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from .. import family, model_file
from ..errors import BackendError

ORIN = "sm_87"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        nargs="?",
        type=Path,
        default=model_file.BUNDLED_MODEL,
        metavar="M.slu",
        help="default: the bundled one",
    )
    parser.add_argument(
        "--target",
        action="append",
        metavar="sm_NN",
        help=f"an architecture; may be repeated. Default: this machine's GPU, or {ORIN} (Orin) if it has none",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="default: the cache, which gets them anyway")
    parser.add_argument(
        "--assemble", action="store_true", help="also write .cubin files, and show what each kernel uses"
    )


def run(arguments: argparse.Namespace) -> None:
    build(arguments.model, arguments.target or (), arguments.output, arguments.assemble)


def build(
    path: Path,
    targets: Sequence[str] = (),
    output: Path | None = None,
    assemble: bool = False,
    need_engine: bool = False,
) -> None:
    from ..backends import open_network
    from ..backends.cuda import cache, ptx
    from ..backends.cuda.device import open_gpu
    from ..backends.tensorrt.library import tensorrt

    capabilities = list(dict.fromkeys(map(ptx.parse_target, targets)))
    model, folder = family.read(model_file.load(path), path), output or cache.folder()
    here, obstacle = None, None
    try:
        here = open_gpu().capability
        tensorrt()
    except BackendError as error:
        if need_engine:
            raise
        obstacle = str(error)
    if here and capabilities and here not in capabilities:
        obstacle = f"An engine is built on the GPU that will run it, and this one is {ptx.target_name(here)}."

    plans = import_module(f"..backends.cuda.{model.kind}", __package__).plans(model)
    for artifact in ptx.ptx_for(plans, *capabilities or [here or ptx.parse_target(ORIN)]):
        print(f"Wrote {(written := artifact.write(folder))}")
        if assemble:
            _assemble(written)
    if obstacle:
        print(f"No TensorRT engine was built. {obstacle}")
    else:
        print(f"Wrote {open_network('tensorrt', model)[1].encoder.artifact.write(folder)}")


def _assemble(ptx: Path) -> None:
    from ..backends.cuda.assembler import assemble

    registers, shared, local = assemble(ptx)
    print(f"Wrote {ptx.with_suffix('.cubin')} ({registers} registers, {shared:,} bytes shared, {local} bytes spilled)")
