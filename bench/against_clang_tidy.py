#!/usr/bin/env python3
"""Times cuda-lint and clang-tidy on the same files and cores, and prints the ratios."""

import argparse
import concurrent.futures
import json
import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

EDITED_FILES = 9
EDITS = 3
SMALL_FILE_LINES = 150
TYPICAL_FILE_LINES = 300


class Cost(NamedTuple):
    seconds: float
    peak_mib: float


def run(command: list[str], text: bytes = b"") -> Cost:
    """The peak is that of the largest process among the command and its children."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)
    assert process.stdin
    with process.stdin:
        process.stdin.write(text)
    usage = os.wait4(process.pid, 0)[2]
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def tidy_command(options: argparse.Namespace, file: Path, flags: Sequence[str] = ()) -> list[str]:
    """One cheap check on one side of the compilation, which is the least that it can do."""
    return [options.clang_tidy, "--quiet", "--config={Checks: '-*,misc-unused-alias-decls'}",
            str(file), "--", "-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_90", "-w",
            "-nocudalib", "-Xclang", "-target-sdk-version=12.9", f"--cuda-path={options.cuda_path}",
            "-isystem", f"{options.cuda_path}/include/cccl", *flags]


def run_tidy(options: argparse.Namespace, files: list[Path]) -> Cost:
    start = time.perf_counter()
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        costs = list(pool.map(lambda file: run(tidy_command(options, file)), files))
    return Cost(time.perf_counter() - start, max(cost.peak_mib for cost in costs))


def report(case: str, ours: Cost, theirs: Cost) -> None:
    print(f"| {case} | {ours.seconds:.3f} | {theirs.seconds:.2f} | "
          f"{theirs.seconds / ours.seconds:.1f} | {round(ours.peak_mib) or ''} |", flush=True)


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.seconds for cost in costs),
                max(cost.peak_mib for cost in costs))


def nearest_in_lines(files: list[Path], lines: int) -> list[Path]:
    with_kernels = [file for file in files if b"__global__" in file.read_bytes()] or [*files]
    with_kernels.sort(key=lambda file: abs(file.read_bytes().count(b"\n") - lines))
    return with_kernels[:EDITED_FILES]


def time_edits(options: argparse.Namespace, lint: list[str], files: list[Path]) -> None:
    ours, theirs = [], []
    for file in nearest_in_lines(files, SMALL_FILE_LINES) * EDITS:
        with file.open("a") as source:
            source.write("\n// edited\n")
        ours.append(run([*lint, str(file)]))
        theirs.append(run(tidy_command(options, file)))
    report("One small file just edited", median(ours), median(theirs))


def time_typing(options: argparse.Namespace, lint: list[str], files: list[Path]) -> None:
    """From sending a change to the language server until its diagnostics arrive."""
    server = subprocess.Popen([*lint, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def exchange(method: str, params: object, **more: int) -> Cost:
        assert server.stdin and server.stdout
        message: dict[str, object] = {"jsonrpc": "2.0", "method": method, "params": params}
        body = json.dumps(message | more).encode()
        start = time.perf_counter()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        server.stdout.read(int(server.stdout.readline().split(b":")[1]) + 2)
        return Cost(time.perf_counter() - start, 0)

    exchange("initialize", {}, id=1)
    ours, theirs = [], []
    for file in nearest_in_lines(files, TYPICAL_FILE_LINES):
        text = file.read_text(errors="replace")
        document: dict[str, object] = {"uri": file.as_uri(), "version": 1}
        exchange("textDocument/didOpen", {"textDocument": document | {"text": text}})
        for edit in range(EDITS):
            theirs.append(run(tidy_command(options, file)))
            text += f"\nint typed{edit};\n"
            ours.append(exchange("textDocument/didChange", {
                "textDocument": document, "contentChanges": [{"text": text}]}))
    server.communicate()
    report("Diagnostics after an edit, by the language server", median(ours), median(theirs))


def time_heavy_edits(options: argparse.Namespace, lint: list[str], words: list[str]) -> None:
    """Edits one file with heavy headers, as an unsaved buffer. Its first edit precompiles them."""
    file, flags = Path(words[0]), words[1:]
    command = [*lint, "--stdin-filename", str(file), "-", "--", *flags]
    ours = [run(command, file.read_bytes() + b"\nint typed%d;\n" % edit)
            for edit in range(2 + EDITS)]
    theirs = median([run(tidy_command(options, file, flags)) for _ in range(EDITS)])
    report(f"`{file.name}`, never seen", ours[0], theirs)
    report(f"`{file.name}`, its first edit", ours[1], theirs)
    report(f"`{file.name}`, each later edit", median(ours[2:]), theirs)


def time_growth(lint: list[str], folder: Path) -> None:
    """Prints what ten times the input costs, on generated sources."""
    def kernel(name: str, lines: int, line: str = "a[{stride} * threadIdx.x + {n}] += n;") -> str:
        body = "".join(f"  {line.format(stride=2 + n % 7, n=n)}\n" for n in range(lines))
        return (f"__global__ void {name}(float *a, int n) {{\n{body}}}\n"
                f"void run_{name}(float *a, int n) {{ {name}<<<n, 256>>>(a, n); }}\n")

    inputs: dict[str, Callable[[int], list[str]]] = {
        "statements in a kernel": lambda scale: [kernel("k", 1000 * scale)],
        "variables and branches in a kernel": lambda scale: [kernel(
            "k", 1000 * scale,
            "float v{n} = a[threadIdx.x + {n}]; if (v{n} > n) a[threadIdx.x] = v{n};")],
        "divergent branches in a kernel": lambda scale: [kernel(
            "k", 500 * scale,
            "if (threadIdx.x % {stride} == 0) a[threadIdx.x + {n}] += n; else a[threadIdx.x]--;")],
        "kernels in a file": lambda scale: [
            "".join(kernel(f"k{n}", 3) for n in range(200 * scale))],
        "kernels that one program launches": lambda scale: [
            "".join(kernel(f"k{n}", 3) for n in range(200 * scale))
            + "int main() {\n  float *a;\n  cudaMalloc(&a, 1 << 20);\n"
            + "".join(f"  run_k{n}(a, 4096);\n" for n in range(200 * scale)) + "}\n"],
        "files": lambda scale: [kernel("k", 3)] * 30 * scale,
    }
    print("\n| Ten times the | Time | Peak memory |\n|---|---|---|")
    for name, make in inputs.items():
        costs = []
        for scale in (1, 10):
            tree = folder / f"{name} {scale}"
            tree.mkdir()
            for index, text in enumerate(make(scale)):
                (tree / f"{index}.cu").write_text(text)
            costs.append(run([*lint, str(tree)]))
        print(f"| {name} | {costs[1].seconds / costs[0].seconds:.1f} | "
              f"{costs[1].peak_mib / costs[0].peak_mib:.1f} |")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", type=Path, help="it is copied, and not changed")
    parser.add_argument("--glob", default="**/*.cu", help="the files to choose from")
    parser.add_argument("--files", type=int, default=200, help="so many, evenly spread")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--cuda-lint",
                        default=str(Path(__file__).parents[1] / "build/bin/cuda-lint"))
    parser.add_argument("--cuda-path", default="/usr/local/cuda")


def choose_files(parser: argparse.ArgumentParser, options: argparse.Namespace,
                 scratch: Path) -> list[Path]:
    """Copies the tree into the scratch folder, and gives files of the copy."""
    if not Path(options.cuda_path, "include/cuda_runtime.h").exists():
        parser.error(f"{options.cuda_path} is not a CUDA Toolkit")
    names = sorted(file.relative_to(options.tree) for file in options.tree.glob(options.glob))
    if not names:
        parser.error(f"nothing in {options.tree} matches {options.glob}")
    count = min(options.files, len(names))
    tree = scratch / "tree"
    shutil.copytree(options.tree, tree, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    (tree / ".git").mkdir()
    return [tree / names[index * len(names) // count] for index in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--heavy", action="append", default=[], type=shlex.split,
                        metavar="'FILE FLAG...'", help="also edit this file, with these flags")
    options = parser.parse_args()
    for program in (options.cuda_lint, options.clang_tidy):
        if not shutil.which(program):
            parser.error(f"cannot run {program}")

    with tempfile.TemporaryDirectory() as scratch:
        files = choose_files(parser, options, Path(scratch))
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))
        lint = [options.cuda_lint, f"-j{options.jobs}", "--cuda-path", options.cuda_path]

        print(f"| {len(files)} files, {options.jobs} cores | cuda-lint, s | clang-tidy, s | "
              "Times faster | Peak MiB |\n|---|---|---|---|---|")
        theirs = run_tidy(options, files)
        report("Empty cache", run([*lint, *map(str, files)]), theirs)
        report("Nothing changed", run([*lint, *map(str, files)]), theirs)
        time_edits(options, lint, files)
        time_typing(options, lint, files)
        for words in options.heavy:
            time_heavy_edits(options, lint, words)
        time_growth(lint, Path(scratch))


if __name__ == "__main__":
    main()
