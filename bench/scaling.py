"""Time each feature at a usual size and at ten times that, and `parse_batch` on two cores against one. Linux only."""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

sys.path.insert(0, str(Path(__file__).parent.parent))  # a script sees its own folder, not the package `bench`

from bench import peers
from bench.engine_latency import follow
from bench.inputs import of_length, own_sentences
from bench.timing import Table
from runtime import SLUEngine
from tests.tagger_models import random_tagger

Job = Callable[[], object]
SENTENCES = own_sentences()
ROUNDS, SECONDS = 25, 1  # whichever ends first


def milliseconds(*jobs: Job) -> list[float]:
    """Each job's median, taking turns."""
    taken: list[list[float]] = [[] for _ in jobs]
    while len(taken[0]) < ROUNDS and sum(map(sum, taken)) < SECONDS * len(jobs):
        for job, times in zip(jobs, taken, strict=True):
            began = time.perf_counter()
            job()
            times.append(time.perf_counter() - began)
    return [1000 * median(times) for times in taken]


def texts(words: int, count: int) -> list[str]:
    return list(map(" ".join, of_length(SENTENCES, words, count)))


def names(count: int) -> list[str]:
    rng = random.Random(count)
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    return [" ".join("".join(rng.choices(syllables, k=3)) for _ in range(2)) for _ in range(count)]


def each(call: Callable[[str], object], given: list[str]) -> Job:
    return lambda: list(map(call, given))


def runtime_jobs(scale: int, folder: Path) -> Iterator[tuple[str, Job]]:
    engine, listed, hundred = SLUEngine(), names(10_000 * scale), texts(12, 100)
    yield "100 parses of 12 words", each(engine.parse, texts(12 * scale, 100))
    yield "the same, values read", each(lambda text: engine.parse(text).to_dict(), texts(12 * scale, 100))
    yield "a parse of 120 words", each(engine.parse, texts(120 * scale, 1))
    yield "a stream of 12 words", each(partial(follow, engine), texts(12 * scale, 1))
    yield "a 10-best list", partial(engine.parse, [(text, -rank) for rank, text in enumerate(texts(12, 10 * scale))])
    yield "a batch of 1,000", partial(engine.parse_batch, texts(12, 1000 * scale))
    command, lines = [Path(sys.executable).with_name("slu"), "parse", "--json"], "\n".join(texts(12, 1000 * scale))
    yield "slu parse --json, 1,000 lines", partial(subprocess.check_output, command, input=lines.encode())
    taught = SLUEngine()
    yield "set_values of 10,000 names", partial(taught.set_values, "person", listed)
    yield "100 parses with them", each(taught.parse, hundred)
    taught.parse(f"send an email to {listed[0]}h").to_dict()  # builds the indexes
    for heard, spell in (("exact", str), ("misheard", lambda name: f"{name}h")):
        calls = [f"send an email to {spell(name)}" for name in listed[:100]]
        yield f"100 {heard} names resolved", each(lambda text: taught.parse(text).to_dict(), calls)
    # Random weights spread their probabilities, which is the decoders' worst case.
    random_tagger(256, 128, 128, 64, intents=60 * scale, tags=110 * scale).save(path := folder / f"{scale}.slu")
    yield "load, 60 intents and 110 tags", partial(SLUEngine, path)
    yield "100 parses with those", each(SLUEngine(path).parse, hundred)


def training_jobs(scale: int, folder: Path) -> Iterator[tuple[str, Job]]:
    from training.evaluate import evaluate
    from training.export import export
    from training.options import Options
    from training.train import train

    count, runs = 500 * scale, []
    rows = (
        f"{text} [{name}](person),i{len(text) % 20}" for text, name in zip(texts(8, count), names(count), strict=True)
    )
    (data := folder / f"{scale}.csv").write_text("\n".join(["text,intent", *rows]))
    model = folder / f"trained-{scale}.slu"
    yield (
        "train 2 epochs, 500 examples",
        lambda: runs.append(train([data], Options(epochs=2), Path(mkdtemp(dir=folder)))),
    )
    yield "export", lambda: export(runs[0], model)
    yield "eval with a report", partial(evaluate, model, data, folds=0, report=data.with_suffix(".html"))


def scaling(folder: Path) -> Table:
    table = Table("Milliseconds on one core, at a usual size and at ten times that")
    for jobs in (runtime_jobs, *([training_jobs] if peers.installed("torch") else [])):
        for (name, usual), (_, large) in zip(jobs(1, folder), jobs(10, folder), strict=True):
            with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
                first, second = milliseconds(usual, large)
            table.rows[name] = {"usual": first, "ten times": second, "ratio": second / first}
    return table


def two_cores(cores: list[int]) -> Table:
    engine, batch = SLUEngine(), SENTENCES * 100

    def on(chosen: list[int], part: list[str]) -> None:
        os.sched_setaffinity(0, chosen)
        engine.parse_batch(part)

    def in_two_processes() -> None:
        if not (child := os.fork()):
            on(cores[1:2], batch[1::2])
            os._exit(0)
        on(cores[:1], batch[::2])
        os.waitpid(child, 0)

    jobs = {"one core": partial(on, cores[:1], batch), "two cores": partial(on, cores[:2], batch)}
    times = dict(zip([*jobs, "two processes"], milliseconds(*jobs.values(), in_two_processes), strict=True))
    rows = {name: {"ms": taken} for name, taken in times.items()}
    ratios = {f"{name} against one core": times["one core"] / times[name] for name in list(times)[1:]}
    return Table(f"parse_batch of {len(batch):,}; two processes show what this machine's cores allow", rows, ratios)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) > 1:
        print(two_cores(cores), end="\n\n")
    os.sched_setaffinity(0, cores[:1])
    with TemporaryDirectory() as folder:
        print(scaling(Path(folder)))


if __name__ == "__main__":
    main()
