"""Holds the fixes that are offered for each file against the marks in its comments.

usage: check_fixes.py [--OPTION=VALUE...] FILE...

Each line with a warning ends in `// fix: safe`, `// fix: none` or `// fix: unsafe WORDS`, where the
words are a part of the reason. The mark is about the first fix that is offered.
"""

import json
import re
import subprocess
import sys


def check(options: list[str], path: str) -> list[str]:
    with open(path, encoding="utf-8") as file:
        marks = {number: mark.groups("") for number, line in enumerate(file, 1)
                 if (mark := re.search(r"// fix: (\w+) ?(.*)", line))}
    command = ["cuda-lint", "--format", "json", *options, path]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    problems = [f"{path}:{line}: no warning" for line in marks
                if all(finding["line"] != line for finding in report["findings"])]
    for finding in report["findings"]:
        fix = (finding["fixes"] or [{"safety": "none"}])[0]
        safety, words = marks.get(finding["line"], ("unmarked", ""))
        if fix["safety"] != safety or words not in fix.get("reason", ""):
            problems.append(f"{path}:{finding['line']}: {finding['message']}: expected {safety}, "
                            f"got {fix['safety']} {fix.get('title', '')} {fix.get('reason', '')}")
    return problems


def main(arguments: list[str]) -> int:
    options = [word for word in arguments if word.startswith("-")]
    problems = [line for path in arguments if path not in options for line in check(options, path)]
    print("\n".join(problems))
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
