"""`python answers.py SENTENCES MODEL...` prints what an install answers, as JSON. It needs no extras."""

import json
import sys
from datetime import datetime
from pathlib import Path

from runtime import SLUEngine
from runtime.backends.cpu.library import chosen_target


def answers(sentences, models):
    texts, now = Path(sentences).read_text(encoding="utf-8").splitlines(), datetime(2027, 1, 5, 17, 30)
    engines = [SLUEngine(model, "cpu", threshold=0) for model in (None, *models)]
    results = [engine.parse(text, now=now) for engine in engines for text in texts]
    results += engines[0].parse_batch(texts * 4, now=now)
    slots = [[[slot.name, slot.text, slot.to_dict()["value"]] for slot in result.slots] for result in results]
    return {
        "target": chosen_target(),
        "meanings": [[result.intent, found] for result, found in zip(results, slots, strict=True)],
        "probabilities": [[result.confidence, result.complete] for result in results],
    }


if __name__ == "__main__":
    print(json.dumps(answers(sys.argv[1], sys.argv[2:])))
