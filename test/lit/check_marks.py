"""Lints sources and holds the findings against the marks in their comments.

usage: check_marks.py [OPTION...] FILE...

`// expect: RULE` (in Python, with `#`) asks for a warning on its line, and `expect-note` and
`expect-error` for those. After the rule, `= 32/4` also asks for that cost. Any other finding fails
the check, and so does a file that was not fully analyzed. Options go to cuda-lint.
"""

import json
import os
import re
import subprocess
import sys

MARK = re.compile(r"(?://|#) expect(-note|-error)?: ([\w-]+)(?: = ([\d.]+/[\d.]+))?")

Key = tuple[str, int, str, str]


def read_marks(path: str) -> dict[Key, str]:
    with open(path, encoding="utf-8") as file:
        return {
            (os.path.realpath(path), number, rule, level[1:] or "warning"): cost
            for number, line in enumerate(file, 1)
            for level, rule, cost in MARK.findall(line)
        }


def main(arguments: list[str]) -> int:
    marks: dict[Key, str] = {}
    for path in filter(os.path.isfile, arguments):
        marks.update(read_marks(path))
    command = ["cuda-lint", "--format", "json", "--min-severity", "note", *arguments]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)

    problems = [f"{file['path']}: {file['status']}: {file['reason']}"
                for file in report["files"] if file["status"] != "analyzed"]
    if not report["kernels"]:
        problems.append("no kernel was found")
    unmet = set(marks)
    for finding in report["findings"]:
        key = (os.path.realpath(finding["file"]), finding["line"], finding["rule"],
               finding["severity"])
        cost = "{actual}/{ideal}".format(**finding["cost"]) if finding["cost"] else ""
        if key in marks and marks[key] in ("", cost):
            unmet.discard(key)
        else:
            problems.append(f"{key[0]}:{key[1]}: unexpected {key[3]}: {finding['message']}")
    problems += [f"{path}:{line}: no {level} of {rule}" for path, line, rule, level in unmet]
    print("\n".join(sorted(problems)))
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
