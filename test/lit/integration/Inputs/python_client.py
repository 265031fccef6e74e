"""Opens Python files, and notebooks as text, and takes the actions that the server offers."""

import ast
import json
from pathlib import Path

from editing import (CONFLICT, KERNEL, action, ask, diagnostics, edited, finish, hints, hover,
                     marked, shown, tell)

# The line that the action must write, by the place of the finding.
NAME = "(cuda-bank-conflict)"
ABOVE, BESIDE = "NOLINTNEXTLINE" + NAME, "NOLINT" + NAME
FLAT = KERNEL.replace("\n", " ")
LAUNCH = "k((64,), (32, 32), (x,))\n"


def program(source: str, launch: str = LAUNCH) -> str:
    return f"import cupy, textwrap\nsource = {source}\nk = cupy.RawKernel(source, 'turn')\n{launch}"


def show(name: str, text: str, language: str = "python") -> str:
    uri = Path(name).absolute().as_uri()
    document = {"uri": uri, "version": 0, "text": text, "languageId": language}
    tell("textDocument/didOpen", {"textDocument": document})
    return uri


def take(title: str, name: str, text: str, language: str = "python") -> str:
    """Takes the action on the only finding, which must then be gone."""
    uri = show(name, text, language)
    [found] = diagnostics(uri)
    text = edited(text, action(uri, found, title)["edit"]["changes"][uri])
    tell("textDocument/didChange", {"textDocument": {"uri": uri, "version": 1},
                                    "contentChanges": [{"text": text}]})
    assert not diagnostics(uri), (text, shown[uri])
    tell("textDocument/didClose", {"textDocument": {"uri": uri}})
    return text


def notebook(code: str, as_lines: bool) -> str:
    source = code.splitlines(keepends=True) if as_lines else code
    return json.dumps({"cells": [{"cell_type": "code", "source": ["pass \\"]},
                                 {"cell_type": "code", "source": source}]}, indent=1)


def code_in(text: str) -> str:
    return "".join(json.loads(text)["cells"][1]["source"])


def check_suppression(text: str, expected: str) -> None:
    result = take("Suppress", "a.py", text)
    ast.parse(result)
    assert expected in result, result
    assert take("Suppress", "a.py", text.replace("\n", "\r\n")) == result.replace("\n", "\r\n")
    for as_lines in (True, False):
        assert code_in(take("Suppress", "a.ipynb", notebook(text, as_lines), "json")) == result


ask("initialize")
plain = program(f"r'''\n{KERNEL}'''")
uri = show("a.py", plain)
[found] = diagnostics(uri)
assert marked(plain, found) == CONFLICT
assert "launched at a.py:10" in hover(uri, found["range"]["start"])["contents"]["value"]
assert (found["range"]["end"], "32/1 wavefronts") in [(h["position"], h["label"])
                                                      for h in hints(uri)]
padded = plain.replace("[32][32]", "[32][33]")
assert take("Pad", "a.py", plain) == padded
assert code_in(take("Pad", "a.ipynb", notebook(plain, True), "json")) == padded

check_suppression(plain, f"\n  // {ABOVE}\n  out[")
check_suppression(plain.replace("  out[", "  // NOLINTNEXTLINE(other)\n  out["),
                  "// NOLINTNEXTLINE(cuda-bank-conflict, other)\n")
braced = KERNEL.replace("{", "{{").replace("}", "}}").replace("= 1", "= {1}")
check_suppression(program(f"f'''{braced}'''"), f"\n  // {ABOVE}\n  out[")
check_suppression(program(repr(KERNEL)), f"\n# {ABOVE}\nsource = ")
pieces = [repr(line) for line in KERNEL.splitlines()]
check_suppression(program("(" + "\n    ".join(pieces) + ")"), f"\n    # {ABOVE}\n    '  out[")
check_suppression(program(f"\\\n    '{FLAT}'"), f"}}'  # {BESIDE}\n")
inline = f"= /* {BESIDE} */ {CONFLICT}"
check_suppression(program(" \\\n    ".join(pieces)), inline)
check_suppression(program("'" + KERNEL.replace("\n", "\\\n") + "'"), inline)
check_suppression(program("'''" + KERNEL.replace("\n", "\\\n") + "'''"), inline)

LIMITS = "NOLINTNEXTLINE(cuda-launch-limits)"
empty = "'''\nextern \"C\" __global__ void turn(float *out) {}\n'''"
check_suppression(program(empty, "def run(x):\n\tk((1,),\n\t  (2048,), (x,))\n"),
                  f"\n\t# {LIMITS}\n\tk(")
check_suppression(program(empty, "done = \\\n  k((1,), \\\n  (2048,), (x,))\n"),
                  "(x,))  # NOLINT(cuda-launch-limits)\n")
uri = show("a.py", program(empty, "done = \\\n  k((1,), (2048,), (x,)) \\\n  or 1\n"))
[found] = diagnostics(uri)
assert action(uri, found, "Suppress") is None

cell = f"%%cuda\n{KERNEL}\nint main() {{ turn<<<64, dim3(32, 32)>>>(0); }}"
silenced = take("Suppress", "a.ipynb", notebook(cell, True), "json")
assert f"\n  // {ABOVE}\n  out[" in code_in(silenced)

# Python with no CUDA hears nothing, not even of a broken configuration.
assert not diagnostics(show("prompt.py", "ask = 'Mend this: __global__ void k(T x) { x = ; }'\n"))
Path(".cuda-lint.yaml").write_text("no-such-key: [", encoding="utf-8")
assert diagnostics(show("a.py", plain))[0]["severity"] == 1
assert not diagnostics(show("b.py", "def broken(:\n"))
assert not diagnostics(show("b.ipynb", '{"cells": [', "json"))
assert not diagnostics(show("script", "import os\n"))
assert not diagnostics(show("paired.ipynb", plain))
finish()
