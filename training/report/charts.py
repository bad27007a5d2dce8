"""The confusion matrix and the threshold curve."""

from collections import Counter
from collections.abc import Mapping, Sequence

from .markup import Html, tag
from .tallies import THRESHOLDS

MOST_LABELS = 80
_WIDTH, _HEIGHT, _MARGIN = 600, 260, 48


def confusion_matrix(pairs: Counter[tuple[str, str]]) -> Html:
    """`pairs` counts (expected, found) labels."""
    errors = Counter[str]()
    for (expected, found), count in pairs.items():
        errors.update(dict.fromkeys((expected, found), count * (expected != found)))
    labels = sorted(label for label, _ in errors.most_common(MOST_LABELS))
    totals = Counter(expected for expected, _ in pairs.elements())

    def cell(expected: str, found: str) -> Html:
        if not (count := pairs[expected, found]):
            return tag("td")
        style = f"--share:{0.15 + 0.55 * count / totals[expected]:.2f}"
        kind = "right" if expected == found else "wrong"
        return tag("td", count, class_=kind, style=style, title=f"expected {expected}, found {found}: {count}")

    head = tag("tr", tag("td"), *(tag("th", tag("span", label), scope="col") for label in labels))
    rows = (tag("tr", tag("th", row, scope="row"), *(cell(row, column) for column in labels)) for row in labels)
    shown = f" Shown are the {len(labels)} most confused of {len(errors):,} labels." * (len(errors) > len(labels))
    return tag(
        "div",
        tag("p", f"A row is what was expected, and a column what was found.{shown}"),
        tag("div", tag("table", head, *rows, class_="matrix"), class_="scrolls"),
    )


def threshold_chart(curves: Mapping[str, Sequence[float]], marked: float) -> Html:
    """`marked` is the model's own threshold."""
    parts = []
    for step in range(0, 101, 20):
        x, y = _point(step / 100, step)
        parts += [
            tag("line", x1=_MARGIN, x2=_MARGIN + _WIDTH, y1=y, y2=y, class_="grid"),
            tag("text", f"{step}%", x=_MARGIN - 8, y=y + 4, text_anchor="end"),
            tag("text", f"{step / 100:g}", x=x, y=_MARGIN + _HEIGHT + 18, text_anchor="middle"),
        ]
    x, top = _point(marked, 100)
    parts += [
        tag("line", x1=x, x2=x, y1=top - 6, y2=top + _HEIGHT, class_="marker"),
        tag("text", f"the model's: {marked:.2f}", x=x, y=top - 12, text_anchor="middle"),
        tag("text", "threshold", x=_MARGIN + _WIDTH / 2, y=_MARGIN + _HEIGHT + 38, text_anchor="middle"),
    ]
    for number, shares in enumerate(curves.values()):
        points = " ".join("{},{}".format(*_point(*pair)) for pair in zip(THRESHOLDS, shares, strict=True))
        parts.append(tag("polyline", points=points, class_=f"curve{number}"))
    box = f"0 0 {_WIDTH + 2 * _MARGIN} {_HEIGHT + 2 * _MARGIN}"
    legend = (tag("span", name, class_=f"key curve{number}") for number, name in enumerate(curves))
    chart = tag("svg", *parts, viewBox=box, role="img", aria_label="Share of sentences answered, by threshold")
    return tag("figure", chart, tag("figcaption", *legend))


def _point(threshold: float, percent: float) -> tuple[float, float]:
    return round(_MARGIN + threshold * _WIDTH, 1), round(_MARGIN + _HEIGHT * (1 - percent / 100), 1)
