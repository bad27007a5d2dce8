"""The GPU backends and their peers: the network alone, from ids on the host to answers on the host."""

from importlib import import_module
from pathlib import Path

from runtime import BackendError, family, model_file
from runtime.backends.cuda.device import open_gpu

from .timing import Table


def tables(path: Path, sentences: list[str], calls: int) -> list[Table]:
    try:
        name = open_gpu().name
    except BackendError as error:
        return [Table("GPU", notes=[f"Not timed. {error}"])]
    model = family.read(model_file.load(path), path)
    timed: list[Table] = import_module(f".gpu_{model.file.family}", __package__).tables(model, sentences, calls)
    for table in timed:
        table.title = f"{name}: {table.title}"
    return timed
