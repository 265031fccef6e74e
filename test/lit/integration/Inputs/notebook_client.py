"""Edits a notebook by its cells, with the messages that VS Code's client sends."""

from pathlib import Path
from typing import Any

from editing import (CONFLICT, KERNEL, action, ask, diagnostics, edited, finish, hints, hover,
                     marked, shown, span, tell)

book = {"uri": Path("my book.ipynb").absolute().as_uri(), "version": 0}
TITLE, SOURCE, LAUNCH, MAGIC, EMPTY = (f"vscode-notebook-cell:/book#{n}" for n in range(5))
texts = {
    TITLE: f"# A title\n%%cuda\n{KERNEL}",
    EMPTY: "",
    SOURCE: f"import cupy\nk = cupy.RawKernel(r'''\n{KERNEL}''', 'turn')\n",
    LAUNCH: "%time x = 1\r\nk((64,), (32, 32), (x,))\r\n'😀'; k((1,), (2048,), (x,))",
    MAGIC: f"%%cuda\n{KERNEL}\nint main() {{ turn<<<64, dim3(32, 32)>>>(0); }}",
}


def cells(*uris: str) -> list[Any]:
    return [{"kind": 1 if uri == TITLE else 2, "document": uri} for uri in uris]


def items(*uris: str) -> list[Any]:
    return [{"uri": uri, "languageId": "python", "version": 0, "text": texts[uri]} for uri in uris]


def change(**parts: Any) -> None:
    tell("notebookDocument/didChange", {"notebookDocument": book, "change": {"cells": parts}})


def type_in(uri: str, edits: list[Any]) -> None:
    texts[uri] = edited(texts[uri], edits)
    changes = [{"range": edit["range"], "text": edit["newText"]} for edit in reversed(edits)]
    change(textContent=[{"document": {"uri": uri, "version": 1}, "changes": changes}])


def replace(uri: str, text: str) -> None:
    texts[uri] = text
    change(textContent=[{"document": {"uri": uri, "version": 2}, "changes": [{"text": text}]}])


def finding(uri: str, rule: str) -> Any:
    return next((found for found in diagnostics(uri) if found.get("code") == rule), None)


def take(title: str, uri: str, rule: str) -> str:
    """Takes an action, which must end the finding, and undoes it."""
    before = texts[uri]
    [(target, edits)] = action(uri, finding(uri, rule), title)["edit"]["changes"].items()
    assert target == uri
    type_in(uri, edits)
    assert all(found["code"] != rule for found in diagnostics(uri)), texts[uri]
    after = texts[uri]
    replace(uri, before)
    return after


assert ask("initialize")["capabilities"]["notebookDocumentSync"]["notebookSelector"]
opened = (TITLE, EMPTY, SOURCE, LAUNCH)
tell("notebookDocument/didOpen", {"notebookDocument": {**book, "cells": cells(*opened)},
                                  "cellTextDocuments": items(*opened)})
conflict, limits = finding(SOURCE, "bank-conflict"), finding(LAUNCH, "launch-limits")
assert set(shown) == {SOURCE, LAUNCH}, shown
assert marked(texts[SOURCE], conflict) == CONFLICT
assert marked(texts[LAUNCH], limits) == "k((1,), (2048,), (x,))"
assert (SOURCE, "turn") in [(place["uri"], marked(texts[place["uri"]], place))
                            for place in (r["location"] for r in limits["relatedInformation"])]

said = hover(SOURCE, conflict["range"]["start"])["contents"]["value"]
assert "launched at line 2 of cell 4" in said and "at line 4 of cell 3" in said, said
assert hover(TITLE, conflict["range"]["start"]) is None
assert (conflict["range"]["end"], "32/1 wavefronts") in [(hint["position"], hint["label"])
                                                         for hint in hints(SOURCE)]
assert hints(EMPTY) == hints(LAUNCH) == []

assert take("Pad", SOURCE, "bank-conflict") == texts[SOURCE].replace("[32][32]", "[32][33]")
assert "\n  // NOLINTNEXTLINE(cuda-bank-conflict)\n  out[" in take("Supp", SOURCE, "bank-conflict")
assert "\n# NOLINTNEXTLINE(cuda-launch-limits)\n'😀'" in take("Supp", LAUNCH, "launch-limits")

# Edits count in UTF-16, and may join lines or end beyond the text.
type_in(LAUNCH, [{"range": span(2, 15, 2, 19), "newText": "4096"}])
assert "4096" in finding(LAUNCH, "launch-limits")["message"]
type_in(LAUNCH, [{"range": span(1, 24, 3, 0), "newText": ""}])
assert not diagnostics(LAUNCH) and finding(SOURCE, "bank-conflict")

# Cells are added, moved, changed in kind and deleted. A malformed change is dropped whole.
change(structure={"array": {"start": 0, "deleteCount": 0, "cells": cells(MAGIC)},
                  "didOpen": items(MAGIC)})
assert marked(texts[MAGIC], finding(MAGIC, "bank-conflict")) == CONFLICT
assert "\n  // NOLINTNEXTLINE(cuda-bank-conflict)\n  out[" in take("Supp", MAGIC, "bank-conflict")
change(structure={"array": {"start": 0, "deleteCount": 2, "cells": cells(TITLE, MAGIC)}})
change(structure={"array": {"start": 0, "deleteCount": 99}}, textContent=[{}])
place = finding(MAGIC, "bank-conflict")["range"]["start"]
assert "at line 3 of cell 2" in hover(MAGIC, place)["contents"]["value"]
change(data=[{"kind": 1, "document": MAGIC}])
assert not diagnostics(MAGIC)
change(data=cells(MAGIC))
assert diagnostics(MAGIC)
change(structure={"array": {"start": 1, "deleteCount": 1}, "didClose": [{"uri": MAGIC}]})
assert finding(SOURCE, "bank-conflict") and not shown[MAGIC]
assert hover(MAGIC, place) is None

# A fix of several lines, in a cell of C++.
racy = texts[MAGIC].replace("  __syncthreads();\n", "").replace("[32][32]", "[32][33]")
replace(EMPTY, racy)
[race] = diagnostics(EMPTY)
assert take("Insert", EMPTY, race["code"]) == racy.replace("  out[", "  __syncthreads();\n  out[")
replace(EMPTY, "")

assert diagnostics(SOURCE)
Path(".cuda-lint.yaml").write_text("min-impact: high\n", encoding="utf-8")
tell("notebookDocument/didSave", {"notebookDocument": book})
assert not diagnostics(SOURCE)
Path(".cuda-lint.yaml").unlink()
tell("notebookDocument/didSave", {"notebookDocument": book})
assert diagnostics(SOURCE)
tell("notebookDocument/didClose", {"notebookDocument": book, "cellTextDocuments": []})
assert hints(SOURCE) is None and not any(shown.values())
finish()
