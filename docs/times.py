"""Draws predicted against measured kernel times as SVG, or sums up their errors.

usage: python3 docs/times.py < docs/times.tsv > docs/times.svg
       python3 docs/times.py --summary < docs/times.tsv
"""

import argparse
import csv
import math
import statistics
import sys
from collections import Counter
from html import escape

PROGRAM_CAP = 5  # The most launches that one program counts for.
MARGIN, SIDE = 60, 460
LOWEST, HIGHEST = 0, 7  # Powers of ten, of microseconds.
TICKS = ("1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s", "10 s")


def across(microseconds: float) -> float:
    power = min(max(math.log10(microseconds), LOWEST), HIGHEST)
    return round(MARGIN + SIDE * (power - LOWEST) / (HIGHEST - LOWEST), 1)


def up(microseconds: float) -> float:
    return round(MARGIN + SIDE + 20 - across(microseconds), 1)


def factor(row: dict[str, str]) -> float:
    if row["predicted"] == "-":
        return math.inf
    ratio = float(row["predicted"]) / float(row["measured"])
    return max(ratio, 1 / ratio)


def summarize(rows: list[dict[str, str]]) -> None:
    launches = Counter(row["program"] for row in rows)
    weights = [min(1, PROGRAM_CAP / launches[row["program"]]) for row in rows]
    factors = [factor(row) for row in rows]

    def share(limit: float) -> float:
        return sum(weight for weight, off in zip(weights, factors) if off < limit) / sum(weights)

    print(f"{len(rows)} launches, {share(math.inf):.0%} estimated")
    for limit in (2, 1.5, 1.25):
        print(f"within a factor of {limit}: {share(limit):.0%}")
    print(f"median factor: {statistics.median(filter(math.isfinite, factors)):.2f}")


def draw(rows: list[dict[str, str]]) -> None:
    least, most = 10**LOWEST, 10**HIGHEST
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{SIDE + MARGIN + 30}" '
          f'height="{SIDE + MARGIN + 10}" font-family="sans-serif" font-size="12">')
    print('<rect width="100%" height="100%" fill="white"/>')
    for power, label in enumerate(TICKS):
        x, y = across(10**power), up(10**power)
        print(f'<path d="M{x} {up(least)}V{up(most)}M{across(least)} {y}H{across(most)}" '
              f'stroke="#d0d7de"/><text x="{x}" y="{up(least) + 16}" text-anchor="middle">{label}'
              f'</text><text x="{MARGIN - 6}" y="{y + 4}" text-anchor="end">{label}</text>')
    corners = ((least, 2 * least), (most / 2, most), (most, most / 2), (2 * least, least))
    band = " ".join(f"{across(x)},{up(y)}" for x, y in corners)
    print(f'<polygon points="{band}" fill="#b6d4f5" opacity="0.6"/>')
    print(f'<text x="{MARGIN + SIDE / 2}" y="{up(least) + 38}" text-anchor="middle">'
          'Measured (across) and predicted (up). '
          'The band is a factor of 2; hollow dots rest on data.</text>')
    for row in rows:
        if row["predicted"] != "-":
            x, y = across(float(row["measured"])), up(float(row["predicted"]))
            fill = "none" if row["data"] == "yes" else "#0550ae"
            print(f'<circle cx="{x}" cy="{y}" r="2.5" stroke="#0550ae" fill="{fill}">'
                  f'<title>{escape(row["program"] + ": " + row["kernel"])}</title></circle>')
    print("</svg>")


def main() -> None:
    parser = argparse.ArgumentParser(description="Reads times.tsv from standard input.")
    parser.add_argument("--summary", action="store_true", help="print the errors, not the plot")
    write = summarize if parser.parse_args().summary else draw
    write(list(csv.DictReader(sys.stdin, delimiter="\t")))


if __name__ == "__main__":
    main()
