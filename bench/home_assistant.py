"""Score a Home Assistant model beside hassil, on the intents project's English tests, as written and with noise."""

import argparse
import json
import random
import re
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent))  # a script sees its own folder, not the package `bench`

from hassil import Intents, RecognizeResult, SlotList, TextSlotList, recognize_best
from hassil.util import merge_dict

from bench.home_assistant_cases import FILLERS, NOISES, SPEAKERS_ROOM, Case, Home, read_cases
from bench.timing import Table
from runtime import DataError, SLUEngine
from runtime.cli.reporting import run_command
from runtime.documents import plain_node
from training.data.hassil_files import Checkout, checkout_documents

Answer = list[tuple[str, dict[str, Any]]]  # each command's intent and slots
Contender = Callable[[Home], Callable[[str], Answer]]


class Hassil:
    """Set up as the intents project's test runner does it."""

    def __init__(self, checkout: Path, more_skip_words: Iterable[str] = ()) -> None:
        merged: dict[str, Any] = {"skip_words": list(more_skip_words)}
        for document in checkout_documents(checkout):
            merge_dict(merged, plain_node(document.content))
        for block in (block for intent in merged["intents"].values() for block in intent["data"]):
            if domains := block.pop("name_domains"):
                block["requires_context"]["domain"] = domains
            if domain := block.pop("inferred_domain", None):
                block["slots"] = {"domain": domain}
        self._intents = Intents.from_dict(merged)

    def __call__(self, home: Home) -> Callable[[str], Answer]:
        def answer(text: str) -> Answer:
            result = self.match(text, home)
            return (
                [(result.intent.name, {name: slot.value for name, slot in result.entities.items()})] if result else []
            )

        return answer

    def match(self, text: str, home: Home) -> RecognizeResult | None:
        context = {"area": SPEAKERS_ROOM}
        return recognize_best(text, self._intents, _slot_lists(home), intent_context=context, best_slot_name="name")

    def slot_words(self, case: Case) -> set[str]:
        result = self.match(case.text, case.home)
        heard = [slot.text for slot in result.entities.values() if slot.text_span] if result else []
        return set(re.findall(r"\w+", " ".join(heard).lower()))


@cache
def _slot_lists(home: Home) -> dict[str, SlotList]:
    return {
        "name": TextSlotList.from_tuples(
            [(name, name, {"domain": domain}) for name, domain in home.entities], name="name"
        ),
        "area": TextSlotList.from_strings(home.areas, name="area"),
        "floor": TextSlotList.from_strings(home.floors, name="floor"),
    }


def ours(engine: SLUEngine) -> Contender:
    def answer(text: str) -> Answer:
        commands = engine.parse(text).commands
        return [(command.intent, {slot.name: slot.value for slot in command.slots}) for command in commands]

    def at(home: Home) -> Callable[[str], Answer]:
        domains = defaultdict(list)
        for name, domain in home.entities:
            domains[name].append(domain)
        engine.set_values("name", domains)
        engine.set_values("area", home.areas)
        engine.set_values("floor", home.floors)
        engine.set_values("satellite", {"default": SPEAKERS_ROOM})
        return answer

    return at


def verdict(answer: Answer, case: Case) -> str:
    """Right is the intent and every slot's value, with no other slot. Only case is ignored."""
    if not answer:
        return "refused"
    (intent, slots), *others = answer
    if others or intent != case.intent or slots.keys() != case.slots.keys():
        return "wrong"
    return "right" if all(_folded(slots[name]) in map(_folded, case.slots[name]) for name in slots) else "wrong"


def _folded(value: Any) -> Any:
    return value.strip().casefold() if isinstance(value, str) else value


def compare(title: str, contenders: dict[str, Contender], cases: Sequence[Case], show: bool) -> Table:
    table = Table(f"{title}: {len(cases):,} sentences")
    for name, contender in contenders.items():
        counts, times, home = Counter[str](), [], None
        for case in cases:
            if case.home != home:
                home, answer = case.home, contender(case.home)
            began = time.perf_counter()
            answered = answer(case.text)
            times.append(time.perf_counter() - began)
            counts[outcome := verdict(answered, case)] += 1
            if show and outcome != "right":
                table.notes.append(
                    f"{name}, {outcome}: {case.text!r} -> {answered}; expected {case.intent} {case.slots}"
                )
        table.rows[name] = {
            "right %": 100 * counts["right"] / len(cases),
            "wrong": counts["wrong"],
            "refused": counts["refused"],
            "p50 µs": 1e6 * statistics.median(times),
        }
    return table


def noisy_sets(cases: Sequence[Case], hassil: Hassil, seed: int) -> dict[str, list[Case]]:
    rng, slot_words = random.Random(seed), list(map(hassil.slot_words, cases))
    return {
        title: [
            case._replace(text=text)
            for case, words in zip(cases, slot_words, strict=True)
            if (text := noise(case, words, rng))
        ]
        for title, noise in NOISES.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, metavar="M.slu")
    parser.add_argument("checkout", type=Path, metavar="INTENTS", help="a checkout of Home Assistant's intents project")
    parser.add_argument("--seed", type=int, default=0, help="of the noise; default: %(default)s")
    parser.add_argument("--errors", action="store_true", help="list each error")
    parser.add_argument("--json", action="store_true", help="print JSON")
    arguments = parser.parse_args()
    if not (Checkout.recognises(arguments.checkout) and (cases := list(read_cases(arguments.checkout)))):
        raise DataError(f"Found no tests in {arguments.checkout}; expected intents.yaml, sentences/ and tests/en/.")
    hassil = Hassil(arguments.checkout)
    contenders: dict[str, Contender] = {"edge-slu": ours(SLUEngine(arguments.model)), "hassil": hassil}
    told: dict[str, Contender] = {"hassil, told to skip these fillers": Hassil(arguments.checkout, FILLERS)}
    tables = [
        compare(title, contenders | (told if "fillers" in title else {}), noisy, arguments.errors)
        for title, noisy in noisy_sets(cases, hassil, arguments.seed).items()
        if noisy
    ]
    print(json.dumps(list(map(asdict, tables))) if arguments.json else "\n\n".join(map(str, tables)))


if __name__ == "__main__":
    sys.exit(run_command(main))
