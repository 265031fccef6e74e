"""Sends the language server what no editor should, and then types faster than it can follow."""

import sys
from pathlib import Path
from typing import Any

from client import frame, message, receive, server, write


def refusal(data: bytes) -> Any:
    write(data)
    return receive()["error"]["code"]


assert refusal(message("textDocument/hover", id=1)) == -32002
write(message("initialize", id=2))
assert receive()["result"]["capabilities"]["hoverProvider"]
assert refusal(b"junk\r\nContent-Length: -1\r\n\r\n" + frame(b'{"cut": ')) == -32700
assert refusal(frame(b"[" * 100_000 + b"]" * 100_000)) == -32700
assert refusal(frame(b"7")) == -32600
assert refusal(message("no/such", id=3)) == -32601
assert refusal(message("textDocument/didOpen", 5)
               + message("textDocument/hover", [], id=4)) == -32602

uri = Path("new.cu").absolute().as_uri()
text = Path(sys.argv[1]).read_text(encoding="utf-8")


def typed(version: int, now: str) -> bytes:
    return message("textDocument/didChange", {"textDocument": {"uri": uri, "version": version},
                                              "contentChanges": [{"text": now}]})


crash = "#pragma clang __debug crash\n"
write(message("textDocument/didOpen", {"textDocument": {"uri": uri, "version": 0, "text": crash}}))
assert "not fully analyzed" in receive()["params"]["diagnostics"][0]["message"]
write(b"".join(typed(length, text[:length]) for length in range(len(text) - 20, len(text) + 1)))
published = receive()["params"]
assert published["version"] == len(text), published
assert published["diagnostics"][0]["range"]["start"] == {"line": 4, "character": 49}, published

write(message("shutdown", id=5) + message("exit"))
assert receive()["id"] == 5 and server.wait() == 0
