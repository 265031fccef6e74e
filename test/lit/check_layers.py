"""Holds each include against the code map in docs/architecture.md.

usage: check_layers.py ROOT

A folder includes only from those above it in the map, and one that does not know Clang includes no
header of Clang's, not even through another.
"""

import functools
import re
import sys
from pathlib import Path

ROW = re.compile(r"^\| `([\w/-]+)/` \|.*\| (yes|no) \|$", re.MULTILINE)
INCLUDE = re.compile(r'^#include ["<]([^">]+)[">]', re.MULTILINE)


def main(root: Path) -> int:
    rows = ROW.findall((root / "docs/architecture.md").read_text(encoding="utf-8"))
    folders = [folder for folder, _ in rows]

    def rank(path: str) -> int | None:
        return next((index for index, folder in enumerate(folders)
                     if path.startswith(folder + "/")), None)

    @functools.cache
    def includes(path: str) -> list[str]:
        file = root / path
        return INCLUDE.findall(file.read_text(encoding="utf-8")) if file.is_file() else []

    @functools.cache
    def reaches_clang(path: str) -> bool:
        return path.startswith("clang/") or any(map(reaches_clang, includes(path)))

    problems = []
    tops = {folder.split("/")[0] for folder in folders}
    sources = sorted(str(path.relative_to(root)) for top in tops
                     for path in (root / top).rglob("*") if path.suffix in (".h", ".cpp"))
    for source in sources:
        own = rank(source)
        if own is None:
            problems.append(f"{source}: its folder is not in the map")
            continue
        problems += [f"{source}: includes {header}, from further down"
                     for header in includes(source) if (rank(header) or 0) > own]
        if rows[own][1] == "no" and reaches_clang(source):
            problems.append(f"{source}: knows Clang")
    print("\n".join(problems) or f"{len(sources)} files in {len(folders)} folders")
    return 1 if problems or not sources else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
