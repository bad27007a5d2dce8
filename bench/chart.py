"""Draw docs/latency-accuracy.svg from the table under `## Beside other engines` in docs/benchmarks.md."""

import math
import re
from html import escape
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 720, 340, 56, 44, 700, 290
TICKS = {10: "10 µs", 100: "100 µs", 1000: "1 ms", 10_000: "10 ms"}
LONGEST, HIGHEST = 40_000, 80
OURS, THEIRS = "#1769aa", "#666"


def x_of(microseconds: float) -> float:
    return round(LEFT + (RIGHT - LEFT) * math.log(microseconds / 10) / math.log(LONGEST / 10), 1)


def y_of(percent: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * percent / HIGHEST, 1)


def label(x: float, y: float, text: str, anchor: str = "middle", colour: str = "#222") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" fill="{colour}">{escape(text)}</text>'


def main() -> None:
    section = (DOCS / "benchmarks.md").read_text(encoding="utf-8").partition("## Beside other engines")[2]
    rows = re.findall(r"^\| (.+?) \| ([\d,]+) \|.* ([\d.]+) \|$", section.partition("\n## ")[0], re.MULTILINE)
    parts = ['<rect width="100%" height="100%" fill="#fff"/>']
    parts.append(label(LEFT, 24, "Exact match on SNIPS, from 70 examples an intent", "start"))
    parts.append(label((LEFT + RIGHT) / 2, HEIGHT - 10, "Median time of a parse"))
    for microseconds, name in TICKS.items():
        parts.append(f'<path d="M{x_of(microseconds)} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(label(x_of(microseconds), BOTTOM + 18, name))
    for percent in range(0, HIGHEST + 1, 20):
        parts.append(f'<path d="M{LEFT} {y_of(percent)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(label(LEFT - 8, y_of(percent) + 4, f"{percent}%", "end"))
    for index, (name, time, exact) in enumerate(rows):
        x, y, colour = x_of(float(time.replace(",", ""))), y_of(float(exact)), OURS if "`" in name else THEIRS
        parts.append(f'<circle cx="{x}" cy="{y}" r="6" fill="{colour}"/>')
        parts.append(label(x, y + (22 if index % 2 else -12), name.replace("`", ""), colour=colour))
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" style="font: 13px sans-serif">'
    (DOCS / "latency-accuracy.svg").write_text("\n".join([opening, *parts, "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
