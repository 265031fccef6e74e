"""What an editor does with the language server: it asks, applies edits, and keeps diagnostics."""

import itertools
from typing import Any

from client import message, receive, server, write

numbers = itertools.count()
shown: dict[str, list[Any]] = {}
KERNEL = """extern "C" __global__ void turn(float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  out[/* 😀 "é" */ 32 * threadIdx.y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}"""
CONFLICT = "tile[threadIdx.x][threadIdx.y]"


def tell(method: str, parameters: Any) -> None:
    write(message(method, parameters))


def ask(method: str, parameters: Any = None) -> Any:
    write(message(method, parameters, id=(number := next(numbers))))
    while (answer := receive()).get("id") != number:
        shown[answer["params"]["uri"]] = answer["params"]["diagnostics"]
    return answer["result"]


def span(first: int, start: int, last: int, end: int) -> Any:
    return {"start": {"line": first, "character": start}, "end": {"line": last, "character": end}}


def hover(uri: str, position: Any) -> Any:
    return ask("textDocument/hover", {"textDocument": {"uri": uri}, "position": position})


def hints(uri: str) -> Any:
    return ask("textDocument/inlayHint", {"textDocument": {"uri": uri}, "range": span(0, 0, 99, 0)})


def diagnostics(uri: str) -> list[Any]:
    """A request is answered after the diagnostics of the newest text."""
    hints(uri)
    return shown.get(uri, [])


def action(uri: str, found: Any, title: str) -> Any:
    offers = ask("textDocument/codeAction", {"textDocument": {"uri": uri}, "range": found["range"]})
    return next((offer for offer in offers if offer["title"].startswith(title)), None)


def offset(text: str, position: Any) -> int:
    lines = text.splitlines(keepends=True) + [""]
    units = lines[position["line"]].encode("utf-16-le")[:2 * position["character"]]
    return len("".join(lines[:position["line"]]) + units.decode("utf-16-le"))


def marked(text: str, place: Any) -> str:
    return text[offset(text, place["range"]["start"]):offset(text, place["range"]["end"])]


def edited(text: str, edits: list[Any]) -> str:
    for edit in reversed(edits):
        start, end = (offset(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


def finish() -> None:
    ask("shutdown")
    tell("exit", None)
    assert server.wait() == 0
