"""Starts the language server, and talks to it."""

import json
import subprocess
from typing import Any

server = subprocess.Popen(["cuda-lint", "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def write(data: bytes) -> None:
    assert server.stdin
    server.stdin.write(data)
    server.stdin.flush()


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def message(method: str, params: Any = None, **more: Any) -> bytes:
    body = {"jsonrpc": "2.0", "method": method, "params": params, **more}
    return frame(json.dumps(body).encode())


def receive() -> Any:
    assert server.stdout
    length = int(server.stdout.readline().split(b":")[1])
    return json.loads(server.stdout.read(length + 2))
