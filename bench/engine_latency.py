"""`SLUEngine` from text to result, on each backend that runs here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from runtime import BackendError, SLUEngine
from runtime.backends import BACKENDS

from .inputs import LENGTHS, WARM_UP_CALLS, of_length
from .timing import Call, Table, interleave

HYPOTHESES = 10
BATCH = 64


def engines(path: Path) -> tuple[dict[str, SLUEngine], list[str]]:
    """The engines that open, and why the others don't."""
    opened, notes = {}, []
    for backend in BACKENDS:
        try:
            opened[backend] = SLUEngine(path, backend)
        except BackendError as error:
            notes.append(f"Not timed. {error}")
    return opened, list(dict.fromkeys(notes))


def tables(path: Path, sentences: list[str], calls: int) -> list[Table]:
    opened, notes = engines(path)

    def each(method: Callable[[SLUEngine], Call]) -> dict[str, Call]:
        return {name: method(engine) for name, engine in opened.items()}

    parse = Table(f"parse(), µs. Real: {len(sentences):,} sentences, each seen for the first time", notes=notes)
    # First, while the engines remember no word of them.
    parse.add("real", interleave(each(lambda engine: engine.parse), sentences, ["warm up"] * WARM_UP_CALLS))
    for length in LENGTHS:
        texts = list(map(" ".join, of_length(sentences, length, calls)))
        parse.add(f"{length}w", interleave(each(lambda engine: engine.parse), texts, texts[:WARM_UP_CALLS]))
    if {"cpu", "onnxruntime"} <= opened.keys():
        ratio = parse.rows["onnxruntime"]["real p50"] / parse.rows["cpu"]["real p50"]
        parse.ratios["cpu against onnxruntime, real sentences"] = ratio

    other = Table(f"Other calls at 12 words, µs: a {HYPOTHESES}-best list, a batch of {BATCH}, a stream word by word")
    count = -(-calls // 10)
    texts = list(map(" ".join, of_length(sentences, 12, count * BATCH)))
    batches = [texts[start::count] for start in range(count)]
    lists = [[(text, -rank) for rank, text in enumerate(batch[:HYPOTHESES])] for batch in batches]
    other.add("n-best", interleave(each(lambda engine: engine.parse), lists, lists[:1]))
    other.add("batch", interleave(each(lambda engine: engine.parse_batch), batches, batches[:1]))
    other.add("stream", interleave(each(lambda engine: partial(follow, engine)), texts[:count], texts[:1]))
    return [parse, other]


def follow(engine: SLUEngine, text: str) -> None:
    stream = engine.stream()
    for word in text.split():
        stream.feed(f"{word} ")
    stream.finish()
