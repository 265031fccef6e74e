#!/usr/bin/env python3
"""Times `cuda-lint --diff` on generated files of two sizes, and prints the ratios."""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

RUNS = 3


def kernels(count: int) -> str:
    """Each has a bank conflict with a safe fix."""
    return "".join(f"""
__global__ void flip{k}(float *out) {{
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = out[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}}
void launch{k}(float *out) {{ flip{k}<<<1, dim3(32, 32)>>>(out); }}
""" for k in range(count))


def chain(length: int) -> str:
    """Each constant uses the one before it twice, and the last is an index that a proof bounds."""
    links = "".join(f"  const unsigned h{k + 1} = h{k} ^ (h{k} >> 3);\n" for k in range(length))
    return f"""
__global__ void hashed(float *out) {{
  __shared__ float tile[32][32];
  const unsigned h0 = threadIdx.y;
{links}  out[threadIdx.x] = tile[threadIdx.x][h{length}];
}}
void launch(float *out) {{ hashed<<<1, dim3(32, 32)>>>(out); }}
"""


def seconds(tool: str, source: str) -> float:
    times = []
    for _ in range(RUNS):
        # A new path each time, so that only the precompiled headers come from the cache.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "generated.cu"
            path.write_text(source)
            start = time.perf_counter()
            done = subprocess.run([tool, "--diff", str(path)], capture_output=True, check=False)
            times.append(time.perf_counter() - start)
            if not done.stdout:
                raise SystemExit(f"no fix was offered: {done.stderr.decode()}")
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", default=str(Path(__file__).parent.parent / "build/bin/cuda-lint"))
    tool = parser.parse_args().tool
    cases: list[tuple[str, Callable[[int], str], int]] = [
        ("kernels with a fix", kernels, 20), ("kernels with a fix", kernels, 200),
        ("constants in a chain", chain, 20)]
    print("| From | To | Time |\n|---|---|---|")
    for name, generate, size in cases:
        ratio = seconds(tool, generate(10 * size)) / seconds(tool, generate(size))
        print(f"| {size} {name} | {10 * size} | {ratio:.1f} |", flush=True)


if __name__ == "__main__":
    main()
