"""Fixes random kernels, runs both versions on the CPU with sizes that leave tails, and compares.

usage: check_natively.py COMPILER FIRST_SEED COUNT

It works in the current folder, and prints the fixes that were made.
"""

import re
import subprocess
import sys
from pathlib import Path

import random_kernels

SIZES = [(1, 4, 0), (37, 70, 0), (70, 33, 1), (130, 67, 0)]
LAUNCH = re.compile(r"(\w+)<<<(.*)>>>")


def run_natively(compiler: str, text: str, names: list[str], label: str) -> list[str]:
    checks = "".join(
        f'  native::check("{name}", of_{name}::run, {rows}, {columns}, {skew});\n'
        for name in names
        for rows, columns, skew in SIZES
    )
    kernels = LAUNCH.sub(r"native::launch(\1, \2)", text[: text.index("int main")])
    Path(f"{label}.cpp").write_text(
        f'#include "native.h"\n{kernels}int main() {{\n{checks}}}\n', encoding="utf-8"
    )
    subprocess.run(
        [
            compiler,
            "--driver-mode=g++",
            "-std=c++20",
            "-w",
            "-fsanitize=alignment",
            "-fsanitize-trap=alignment",
            f"-I{Path(__file__).parent / 'Inputs'}",
            f"{label}.cpp",
            "-o",
            label,
        ],
        check=True,
    )
    return subprocess.run(
        [f"./{label}"], stdout=subprocess.PIPE, text=True, check=True
    ).stdout.splitlines()


def main(compiler: str, first: int, count: int) -> int:
    seeds = {f"k{seed}": seed for seed in range(first, first + count)}
    calls = "".join(
        f"  of_{name}::run((of_{name}::T *)a, (of_{name}::T *)b, (of_{name}::T *)c, 4096, 2048);\n"
        for name in seeds
    )
    sources = "".join(random_kernels.source(name, seed) for name, seed in seeds.items())
    before = (
        f"#include <cassert>\n{sources}"
        "int main() {\n  void *a, *b, *c;\n"
        "  cudaMalloc(&a, 1 << 27), cudaMalloc(&b, 1 << 27), cudaMalloc(&c, 1 << 27);\n"
        + calls
        + "}\n"
    )
    path = Path("random.cu")
    path.write_text(before, encoding="utf-8")
    fixing = subprocess.run(
        ["cuda-lint", "--fix", "--unsafe-fixes", "--min-impact", "low", "--fail-on-partial", path],
        capture_output=True,
        text=True,
        check=False,
    )
    print(fixing.stderr)
    old = run_natively(compiler, before, list(seeds), "before")
    new = run_natively(compiler, path.read_text(encoding="utf-8"), list(seeds), "after")
    changed = [line for line, other in zip(old, new, strict=True) if line != other]
    print("\n".join(f"changed: {line}" for line in changed))
    return 1 if changed or fixing.returncode > 1 else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
