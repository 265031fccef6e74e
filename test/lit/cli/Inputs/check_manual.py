"""Checks the transcripts or the links of the manual, from the top of the repository.

In a transcript a command follows "$ ", and a line of "…" stands for any lines of its output.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
FENCED = re.compile(r"^```\w*\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def check_transcripts(page: Path) -> Iterator[str]:
    for block in FENCED.findall(page.read_text(encoding="utf-8")):
        if not block.startswith("$ "):
            continue
        for transcript in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *lines = transcript.splitlines()
            print(f"{page}: {command}")
            output = subprocess.run(command, shell=True, stdout=subprocess.PIPE, encoding="utf-8",
                                    check=False).stdout
            pattern = "".join(r"(.*\n)*" if line == "…" else re.escape(line) + "\n"
                              for line in lines)
            if not re.fullmatch(pattern, output):
                yield f"'{command}' prints:\n{output}"


def prose_of(page: Path) -> str:
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> set[str]:
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)}


def check_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for name, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose):
        target = page.parent / name if name else page
        if not target.exists():
            yield f"there is no {target}"
        elif anchor and anchor not in anchors_of(target):
            yield f"{target} has no heading '{anchor}'"


check = {"transcripts": check_transcripts, "links": check_links}[sys.argv[1]]
sys.exit("\n".join(f"{page}: {problem}" for page in PAGES for problem in check(page)) or None)
