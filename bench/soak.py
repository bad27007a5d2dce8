"""Parse and load again and again, and fail if memory keeps growing. Linux only."""

import argparse
import mmap
import random
import sys
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))  # a script sees its own folder, not the package `bench`

from bench.inputs import own_sentences
from bench.timing import Table
from runtime import SLUEngine
from runtime.model_file import BUNDLED_MODEL

PARTS = 10
TOLERATED_MB = 5  # from the first half's peak to the second's
NEW_WORDS = 3  # in each sentence, so that the bounded memories of words fill and turn over


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def memory_while(step: Callable[[int], object], steps: int) -> dict[str, float]:
    """The most seen up to each part's end."""
    readings, peak = {}, 0.0
    for part in range(1, PARTS + 1):
        for count in range(steps * (part - 1) // PARTS, steps * part // PARTS):
            step(count)
            if count % (1 + steps // 1000) == 0:
                peak = max(peak, resident_megabytes())
        readings[f"{100 * part // PARTS}%"] = peak
    return readings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=BUNDLED_MODEL, help="default: the bundled model")
    parser.add_argument("--parses", type=int, default=1_000_000, help="default: %(default)s")
    parser.add_argument("--loads", type=int, default=1000, help="default: %(default)s")
    arguments = parser.parse_args()
    engine, sentences, rng = SLUEngine(arguments.model), own_sentences(), random.Random(0)

    def parse(count: int) -> None:
        new = [f"z{rng.getrandbits(24):x}" for _ in range(NEW_WORDS)]
        result = engine.parse(" ".join([rng.choice(sentences), *new]))
        if count % 20 == 0:
            result.to_dict()
        if count % 1000 == 0:
            engine.set_values(rng.choice(list(engine.slots)), new)

    table = Table("Peak resident MB, by the share done")
    table.rows[f"{arguments.parses:,} parses"] = memory_while(parse, arguments.parses)
    table.rows[f"{arguments.loads:,} loads"] = memory_while(
        lambda _: SLUEngine(arguments.model).parse(sentences[0]), arguments.loads
    )
    print(table)
    return any(row["100%"] - row["50%"] > TOLERATED_MB for row in table.rows.values())


if __name__ == "__main__":
    sys.exit(main())
