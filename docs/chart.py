"""Draws predicted against measured slowdowns as SVG.

usage: cuda-lint verify --samples --format json | python3 docs/chart.py > docs/verification.svg
"""

import json
import math
import sys
from html import escape
from typing import Any

LEFT, WIDTH, TOP, ROW = 190, 560, 56, 22
LOWEST, HIGHEST = 0.8, 400


def position(slowdown: float) -> float:
    return round(LEFT + WIDTH * math.log(slowdown / LOWEST) / math.log(HIGHEST / LOWEST), 1)


def draw_row(sample: dict[str, Any], y: int) -> str:
    low, high = (position(sample["predicted"][end]) for end in ("low", "high"))
    estimate = position(sample["predicted"]["slowdown"])
    colour = "#1a7f37" if sample["verdict"] == "confirmed" else "#cf222e"
    return (
        f'<text x="{LEFT - 10}" y="{y + 4}" text-anchor="end">{escape(sample["name"])}</text>'
        f'<rect x="{low}" y="{y - 6}" width="{high - low:.1f}" height="12" fill="#b6d4f5"/>'
        f'<path d="M{estimate} {y - 6}v12" stroke="#0550ae" stroke-width="2"/>'
        f'<circle cx="{position(sample["measured"]["slowdown"])}" cy="{y}" r="4" fill="{colour}"/>'
    )


def main() -> None:
    results = json.load(sys.stdin)
    samples = sorted((sample for sample in results["programs"] if "measured" in sample),
                     key=lambda sample: -float(sample["predicted"]["slowdown"]))
    bottom = TOP + ROW * len(samples)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 20}" '
          f'height="{bottom + 24}" font-family="sans-serif" font-size="13">')
    print('<rect width="100%" height="100%" fill="white"/>')
    print(f'<text x="10" y="24">Slowdown on {escape(results["gpu"])}: '
          'predicted range (bar), estimate (line) and measurement (dot)</text>')
    for tick in (1, 2, 4, 8, 16, 32, 64, 128, 256):
        print(f'<path d="M{position(tick)} {TOP - 14}V{bottom - 6}" stroke="#d0d7de"/>'
              f'<text x="{position(tick)}" y="{bottom + 12}" text-anchor="middle">{tick}×</text>')
    for index, sample in enumerate(samples):
        print(draw_row(sample, TOP + ROW * index))
    print("</svg>")


if __name__ == "__main__":
    main()
