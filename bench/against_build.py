#!/usr/bin/env python3
"""Times two builds of cuda-lint in turn on the same files, and prints the ratios."""

import argparse
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from against_clang_tidy import (EDITS, SMALL_FILE_LINES, add_arguments, choose_files,
                                nearest_in_lines, run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("other", help="the cuda-lint to compare with, such as the last release")
    parser.add_argument("--rounds", type=int, default=3, help="of the run with an empty cache")
    options = parser.parse_args()
    builds = (options.cuda_lint, options.other)
    for program in builds:
        if not shutil.which(program):
            parser.error(f"cannot run {program}")

    with tempfile.TemporaryDirectory() as scratch:
        files = choose_files(parser, options, Path(scratch))

        def seconds(build: int, cache: str, paths: list[Path]) -> float:
            os.environ["XDG_CACHE_HOME"] = str(Path(scratch, f"{cache} {build}"))
            return run([builds[build], f"-j{options.jobs}", "--cuda-path", options.cuda_path,
                        *map(str, paths)]).seconds

        def both(turn: int, cache: str, paths: list[Path]) -> dict[int, float]:
            # The two take turns at going first, so that neither gains from the disk's cache.
            return {build: seconds(build, cache, paths) for build in (turn % 2, 1 - turn % 2)}

        def report(case: str, pairs: list[dict[int, float]]) -> None:
            ours, theirs = (statistics.median(pair[build] for pair in pairs) for build in (0, 1))
            ratio = statistics.median(pair[0] / pair[1] for pair in pairs)
            print(f"| {case} | {ours:.3f} | {theirs:.3f} | {ratio:.2f} |", flush=True)

        print(f"| {len(files)} files, {options.jobs} cores "
              "| This build, s | The other, s | Ratio |\n|---|---|---|---|")
        report("Empty cache", [both(turn, str(turn), files) for turn in range(options.rounds)])
        edits = []
        small = nearest_in_lines(files, SMALL_FILE_LINES)
        for turn, file in enumerate(small * EDITS * options.rounds):
            with file.open("a") as source:
                source.write("\n// edited\n")
            edits.append(both(turn, "0", [file]))
        report("One small file just edited", edits)


if __name__ == "__main__":
    main()
