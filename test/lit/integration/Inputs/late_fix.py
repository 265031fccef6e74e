"""Asks for the fixes of the first and the last of more findings than one analysis checks."""

from pathlib import Path

from client import message, receive, server, write

COUNT = 30
lines = [
    "__global__ void k(float *out) {",
    *(f"  __shared__ float t{n}[8][32];" for n in range(COUNT)),
    *(f"  t{n}[threadIdx.x % 8][threadIdx.x / 8] = {n};" for n in range(COUNT)),
    "  __syncthreads();",
    *(f"  out[threadIdx.x] += t{n}[0][threadIdx.x % 4];" for n in range(COUNT)),
    "}",
    "void run(float *out) { k<<<1, 32>>>(out); }",
]
document = {"uri": Path("many.cu").absolute().as_uri(), "version": 0, "text": "\n".join(lines)}
write(message("initialize", id=0) + message("textDocument/didOpen", {"textDocument": document}))
for line in (COUNT + 1, 2 * COUNT):
    span = {"start": {"line": line, "character": 0}, "end": {"line": line, "character": 9}}
    write(message("textDocument/codeAction", {"textDocument": document, "range": span}, id=line))
    while (answer := receive()).get("id") != line:
        pass
    print(answer["result"][0]["title"])
write(message("shutdown", id=1) + message("exit"))
server.wait()
