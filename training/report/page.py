"""The report's page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from .cases import Case, Meaning
from .charts import confusion_matrix, threshold_chart
from .markup import Html, table, tag
from .tallies import THRESHOLDS, Tally, by_intent, by_slot, threshold_curves

NOT_UNDERSTOOD = "(not understood)"
_HEAD = Html(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
)


def page(title: str, method: str, scores: Mapping[str, float], cases: Sequence[Case], threshold: float) -> bytes:
    """`method` says how the examples were scored; `threshold` is the model's own."""
    labels = Counter((case.expected.label or NOT_UNDERSTOOD, case.found.label or NOT_UNDERSTOOD) for case in cases)
    headline = (tag("div", tag("b", f"{score:.1f}"), name) for name, score in scores.items())
    sections = {
        "Intents": [_scores("Intent", by_intent(cases, NOT_UNDERSTOOD))],
        "Slots": [_scores("Slot", by_slot(cases))],
        "Confusion matrix": [confusion_matrix(labels)],
        "Threshold curve": _thresholds(cases, threshold),
        "Sentences that failed": _failures(cases),
    }
    body = tag(
        "body",
        tag("h1", title),
        tag("p", method),
        tag("div", *headline, class_="headline"),
        tag("nav", *(tag("a", heading, href=f"#{_anchor(heading)}") for heading in sections)),
        tag("main", *(tag("section", tag("h2", name), *parts, id=_anchor(name)) for name, parts in sections.items())),
    )
    style = Html(Path(__file__).with_name("page.css").read_text("utf-8"))
    head = tag("head", _HEAD, tag("title", title), tag("style", style))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n".encode(errors="replace")


def _anchor(heading: str) -> str:
    return heading.lower().replace(" ", "-")


def _scores(kind: str, tallies: Sequence[Tally]) -> Html:
    if not tallies:
        return tag("p", "None in this data.")
    rows = (
        (tally.name, tally.expected, *map(_percent, (tally.precision, tally.recall, tally.f1))) for tally in tallies
    )
    return table((f"{kind}, worst first", "Examples", "Precision", "Recall", "F1"), rows, class_="figures")


def _thresholds(cases: Sequence[Case], threshold: float) -> list[Html]:
    curves = threshold_curves(cases)
    rows = ((f"{THRESHOLDS[at]:g}", *(_percent(shares[at]) for shares in curves.values())) for at in range(0, 100, 10))
    return [
        tag("p", "A command less confident than the threshold is not understood. Figures are percent of sentences."),
        threshold_chart(curves, threshold),
        table(("Threshold", *curves), rows, class_="figures"),
    ]


def _failures(cases: Sequence[Case]) -> list[Html]:
    failed = sorted((case for case in cases if case.found != case.expected), key=lambda case: -case.confidence)
    if not failed:
        return [tag("p", "None.")]
    rows = (
        (
            tag("bdi", case.text),
            _meaning(case.expected, case.found),
            _meaning(case.found, case.expected),
            f"{case.confidence:.2f}",
        )
        for case in failed
    )
    return [
        tag("p", f"{len(failed):,} of {len(cases):,}, the most confident first: check their labels too."),
        table(("Sentence", "Expected", "Found", "Confidence"), rows, class_="failures"),
    ]


def _meaning(meaning: Meaning, other: Meaning) -> Html:
    """What differs from `other` is marked."""
    lines = [tag("span" if meaning.intents == other.intents else "mark", meaning.label or NOT_UNDERSTOOD)]
    for filling in meaning.slots.elements():
        shown = f"{filling.slot} = {filling.words}" if filling.words else filling.slot
        lines.append(tag("span" if filling in other.slots else "mark", shown, class_="slot"))
    return tag("div", *lines)


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1f}"
