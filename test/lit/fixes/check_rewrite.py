"""Holds one rewrite of whole kernels against the marks in a file's comments.

usage: check_rewrite.py WORDS_OF_THE_TITLE FILE

The line above each kernel is `// offered: safe`, `// offered: unsafe WORDS`, where the words are a
part of the reason, or `// held back: WHY`. Each such kernel must have a warning.
"""

import json
import re
import subprocess
import sys

MARK = re.compile(
    r"// (?:offered: (\w+) ?(.*)|held back: .*)\n(?:template .*\n)?.*__global__ void (\w+)"
)


def main(title: str, path: str) -> int:
    with open(path, encoding="utf-8") as file:
        marks = MARK.findall(file.read())
    command = ["cuda-lint", "--format", "json", "--min-impact", "low", path]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    problems = [file["reason"] for file in report["files"] if file["status"] != "analyzed"]
    for safety, words, kernel in marks:
        findings = [finding for finding in report["findings"] if kernel in finding["kernels"]]
        fixes = [fix for finding in findings for fix in finding["fixes"] if title in fix["title"]]
        fix = (fixes or [{"safety": ""}])[0]
        if not findings:
            problems.append(f"{kernel}: no warning")
        elif fix["safety"] != safety or words not in fix.get("reason", ""):
            problems.append(
                f"{kernel}: expected '{safety}', got '{fix['safety']}' {fix.get('reason', '')}"
            )
    print("\n".join(problems))
    return 1 if problems or not marks else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2]))
