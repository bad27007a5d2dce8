"""Fuzz model files and texts, with every array of the CPU kernels against a page that faults.

`python -m tests.guard_pages ROUNDS` is a process of its own, since a stray access ends it.
"""

import ctypes
import mmap
import random
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from runtime import InputError, ModelError, SLUEngine
from runtime.backends.cpu import library, memory
from runtime.kernels.cpu.targets import SETTING
from runtime.weights import LARGEST_WEIGHT, SCALE

from .pointer_models import random_pointer
from .tagger_models import random_tagger

WORDS = [*"abcp7", "ab", "pabcdefghabcdefgh", "w0", "w1", "w29", "x0", "灯", "🎂", "\ud800", "\0", "don't", "-", "7:30"]
LENGTHS = (0, 1, 1, 2, 3, 4, 5, 15, 16, 17, 63, 64, 65, 254, 255, 700)
VALUES = (None, True, -1, 0, 1, 2, 3, 17, 4096, 10**30, 0.5, float("nan"), "", "O", [], ["O"], [[]], [["a", "b"]], {})
_protect = ctypes.CDLL(None).mprotect


class Guards:
    """Runs each kernel on copies of its arrays, which end at a barred page or start after one."""

    def __init__(self, at_end, shortfall=0):
        self.calls, self._at_end, self._shortfall, self._records = 0, at_end, shortfall, {}

    def patches(self):
        start, entry_point = memory.Record.__init__, library.entry_point

        def remember(record, fields):
            start(record, fields)
            self._records[record.address.value] = fields

        def guarded(*names):
            kernel = entry_point(*names)
            return lambda *arguments: self._call(kernel, arguments)

        return patch.object(memory.Record, "__init__", remember), patch.object(library, "entry_point", guarded)

    def _call(self, kernel, arguments):
        copies, addresses = [], []

        def moved(field):
            if isinstance(field, tuple):
                return tuple(map(moved, field))
            if isinstance(field, np.ndarray):
                copies.append((field, self._copy(field)))
                return copies[-1][1]
            return field

        for argument in arguments:
            if isinstance(argument, ctypes.c_void_p):
                argument = np.fromiter(memory.flatten(moved(self._records[argument.value])), np.uint64)
            elif isinstance(argument, bytes):
                argument = np.frombuffer(argument, np.uint8)
            is_array = isinstance(argument, np.ndarray)
            addresses.append(ctypes.c_void_p(moved(argument).ctypes.data) if is_array else argument)
        answer = kernel(*addresses)
        self.calls += 1
        for original, copy in copies:
            if original.flags.writeable:
                original[...] = copy
        return answer

    def _copy(self, array):
        page = mmap.PAGESIZE
        inside = memory.padded(array.nbytes, page)
        pages = np.frombuffer(mmap.mmap(-1, inside + 2 * page), np.uint8)
        start = page + (inside - array.nbytes + self._shortfall if self._at_end else 0)
        copy = pages[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
        copy[...] = array
        for barred in (0, page + inside):
            assert _protect(ctypes.c_void_p(pages.ctypes.data + barred), page, 0) == 0
        return copy


def random_file(rng):
    def sizes(*names):
        return {name: rng.choice((1, 2, 15, 16, 17, 37, 63, 64, 65, 130)) for name in names if rng.random() < 0.7}

    if rng.random() < 0.5:
        shape = sizes("embedding", "encoder", "attention", "decoder", "intents", "tags")
        return random_tagger(**shape, vote=rng.random() < 0.5, seed=rng.getrandbits(16))
    widths = ("act_embedding", "act_filters", "act_hidden", "embedding", "encoder", "decoder", "slot_filters")
    return random_pointer(**sizes(*widths, "generated", "acts", "slots", "steps"), seed=rng.getrandbits(16))


def damaged(file, rng):
    """One change to the description, or several to the tensors. Saving it makes the checksum match."""
    description, tensors = dict(file.description), dict(file.tensors)
    if rng.random() < 0.3:
        old = description[key := rng.choice(list(description))]
        near = [old[1:], old[:-1], old[::-1], old * 2] if isinstance(old, list) else VALUES
        description[key] = rng.choice(rng.choice((near, VALUES)))
    else:
        for name in rng.sample(list(tensors), rng.choice((0, 1, 3, len(tensors)))):
            tensors[name] = _extreme(name, tensors[name], rng)
        if rng.random() < 0.15:
            old = tensors[name := rng.choice(list(tensors))]
            tensors[name] = rng.choice((old[1:], old[:0], old.T, old[None], old.astype(np.float16), old * 0 + 127))
    return replace(file, description=description, tensors=tensors)


def _extreme(name, tensor, rng):
    """The largest and smallest weights that the loader lets through."""
    if tensor.dtype == np.uint8:
        return tensor
    largest = 127 if tensor.dtype == np.int8 else 0.99 * LARGEST_WEIGHT / (127 if name.endswith(SCALE) else 1)
    signs = rng.choice((np.sign(tensor), np.ones_like(tensor), -np.ones_like(tensor)))
    return (signs * rng.choice((0, 1e-40, largest, largest))).astype(tensor.dtype)


def exercise(engine, rng):
    texts = [" ".join(rng.choices(WORDS, k=rng.choice(LENGTHS))) for _ in range(4)]
    for slot in list(engine.slots)[:3]:
        engine.set_values(slot, ["a b", "w1", "c"])
    heard = [*texts, [(text, -rng.random()) for text in texts], [("a w0", 0.0)] * 100]
    results = [engine.parse(each, context=[("system1", None, "w1")]) for each in heard] + engine.parse_batch(texts)
    for result in results:
        assert 0 <= result.confidence <= 1.0001
        assert all(slot.text is None or result.text[slot.start : slot.end] == slot.text for slot in result.slots)
        result.to_dict()


def fuzz(rounds, shortfall=0):
    """Returns how many kernel calls were made."""
    calls = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(rounds):
            rng, guards = random.Random(seed), Guards(at_end=seed % 3 < 2, shortfall=shortfall)
            damaged(random_file(rng), rng).save(path := Path(folder, "model.slu"))
            print(f"round {seed}", file=sys.stderr)
            record, kernels = guards.patches()
            target = patch.dict("os.environ", {SETTING: rng.choice(library.supported_targets())})
            with record, kernels, target, suppress(ModelError, InputError):
                exercise(SLUEngine(path, "cpu"), rng)
            calls += guards.calls
    return calls


if __name__ == "__main__":
    print(fuzz(*map(int, sys.argv[1:])))
