"""Batches padded to a few shapes, each with its own buffers and CUDA graph."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Protocol

from ...kernels.cuda.layout import Pointer
from ..cuda.device import Buffer, Cells, Device
from .building import Profile, Shape

SENTENCES = (1, 16, 64)
WORDS = (8, 16, 32, 64)
USUAL, RARE = range(2)  # an engine's profiles

Enqueue = Callable[[], None]


class Encoder(Protocol):
    """A graph that can be run on a device's stream."""

    def bind(self, profile: int, shape: Shape, pointers: Mapping[str, Pointer], memory: Buffer) -> Enqueue:
        """The input, of this `shape`, is the first of the `pointers`. `memory` is for the encoder's own use."""

    def replayer(self, enqueue: Enqueue) -> Enqueue:
        """A quicker way to repeat `enqueue`, with the same shapes and addresses."""


class Stage(Protocol):
    """The fused kernels that follow an encoder, with buffers for one shape. No buffer may move."""

    @property
    def inputs(self) -> Mapping[str, Pointer]:
        """Where the encoder writes each of its outputs."""

    def ask(self, requests: Sequence[Any]) -> None: ...

    def launch(self) -> None: ...

    def answers(self) -> Sequence[Any]: ...

    def free(self) -> None: ...


class Shapes:
    """The shapes of an encoder's input: (sentences, words, width). Past the usual ones, a sentence runs alone."""

    def __init__(self, usual_width: int, most_words: int, widest: int) -> None:
        self._width = usual_width
        smallest = (1, WORDS[0], usual_width)
        self.profiles = (
            Profile(smallest, (1, WORDS[1], usual_width), (SENTENCES[-1], WORDS[-1], usual_width)),
            Profile(smallest, (1, 2 * WORDS[-1], usual_width), (1, most_words, max(widest, usual_width))),
        )

    def group(self, tables: Sequence[Cells]) -> Iterator[tuple[int, Shape, list[int]]]:
        """A profile, a shape, and which of the (words, width) `tables` run in it. Like lengths run together."""
        usual = []
        for index, table in enumerate(tables):
            words, width = table.shape
            if words <= WORDS[-1] and width <= self._width:
                usual.append(index)
            else:
                yield RARE, (1, max(words, WORDS[0]), max(width, self._width)), [index]
        usual.sort(key=lambda index: len(tables[index]))
        for start in range(0, len(usual), SENTENCES[-1]):
            members = usual[start : start + SENTENCES[-1]]
            yield USUAL, (_fit(len(members), SENTENCES), _fit(len(tables[members[-1]]), WORDS), self._width), members


def _fit(count: int, sizes: Sequence[int]) -> int:
    return next(size for size in sizes if size >= count)


class Buckets:
    def __init__(self, device: Device, encoder: Encoder, shapes: Shapes, stage: Callable[[Shape], Stage]) -> None:
        self._device, self._encoder, self._shapes, self._stage = device, encoder, shapes, stage
        self._usual: dict[Shape, _Bucket] = {}

    def run(self, tables: Sequence[Cells], requests: Sequence[Any]) -> list[Any]:
        """The answer for each sentence, from its table for the encoder and its request for the stage."""
        answers: dict[int, Any] = {}
        for profile, shape, members in self._shapes.group(tables):
            with self._device, self._bucket(profile, shape) as bucket:
                bucket.stage.ask([requests[index] for index in members])
                bucket.enqueue([tables[index] for index in members])
                self._device.wait()
                answers.update(zip(members, bucket.stage.answers(), strict=True))
        return [answers[index] for index in range(len(tables))]

    @contextmanager
    def _bucket(self, profile: int, shape: Shape) -> Iterator["_Bucket"]:
        if shape in self._usual:
            yield self._usual[shape]
            return
        with ExitStack() as frees:
            stage, table, memory = self._stage(shape), Buffer(self._device, mapped=True), Buffer(self._device)
            for holder in (stage, table, memory):
                frees.callback(holder.free)
            table.reserve(cells := math.prod(shape))
            encode = self._encoder.bind(profile, shape, {"pieces": table.pointer, **stage.inputs}, memory)
            bucket = _Bucket(table.cells[:cells].reshape(shape), encode, stage, self._encoder)
            if profile == USUAL:
                self._usual[shape] = bucket
                frees.pop_all()
            yield bucket


class _Bucket:
    def __init__(self, table: Cells, encode: Enqueue, stage: Stage, encoder: Encoder) -> None:
        self._table, self._encode, self.stage, self._encoder = table, encode, stage, encoder
        self._replay: Enqueue | None = None
        self._has_run = False

    def enqueue(self, tables: Sequence[Cells]) -> None:
        self._table.fill(-1)
        for padded, table in zip(self._table, tables, strict=False):
            padded[: len(table), : table.shape[1]] = table
        if self._has_run and not self._replay:  # the first run sets TensorRT up, and can't be captured
            self._replay = self._encoder.replayer(partial(_enqueue, self._encode, self.stage))
        if self._replay:
            self._replay()
        else:
            _enqueue(self._encode, self.stage)
            self._has_run = True


def _enqueue(encode: Enqueue, stage: Stage) -> None:
    encode()
    stage.launch()
