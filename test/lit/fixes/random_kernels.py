"""Makes random kernels of the kinds that the fixes rewrite, and of kinds that only look like them.

Each takes the arrays a, b and c and the sizes m and n, and has no race.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

INDICES = [
    "blockIdx.{0} * blockDim.{0} + threadIdx.{0}",
    "threadIdx.{0} + blockDim.{0} * blockIdx.{0}",
]


@dataclass
class Kernel:
    body: list[str]
    grid: str
    block: str
    element: str = "float"


def nest(head: str, lines: list[str], random: Random) -> list[str]:
    inner = ["  " + line for line in lines]
    is_simple = len(lines) == 1 and not lines[0].startswith(("const", "int"))
    if is_simple and random.random() < 0.5:
        return random.choice([[head, *inner], [head + " " + lines[0]]])
    return random.choice([[head + " {", *inner, "}"], [head, "{", *inner, "}"]])


def index(name: str, random: Random, axis: str = "x") -> str:
    return f"{random.choice(['', 'const '])}int {name} = {random.choice(INDICES).format(axis)};"


def guarded(bounds: dict[str, str], lines: list[str], random: Random) -> list[str]:
    if random.random() < 0.5:
        return nest(
            "if (" + " && ".join(f"{i} < {n}" for i, n in bounds.items()) + ")", lines, random
        )
    leaves = " || ".join(f"{i} >= {n}" for i, n in bounds.items())
    return nest(f"if ({leaves})", ["return;"], random) + lines


def flat(lines: list[str], count: str, random: Random, element: str, threads: int = 0) -> Kernel:
    threads = threads or random.choice([64, 128, 256])
    return Kernel(
        [index("i", random), *guarded({"i": count}, lines, random)],
        f"({count} + {threads - 1}) / {threads}",
        str(threads),
        element,
    )


def rows(random: Random) -> Kernel:
    lines = [f"T s = {random.choice(['0', '1', 'c[i]'])}, t = 2;"]
    for _ in range(random.randint(1, 4)):
        step = random.choice(
            [
                ["s += a[i * n + j];"],
                ["s = s - a[i * n + j] * t;"],
                ["t = max(t, a[i * n + j]);"],
                ["if (a[i * n + j] < t)", "  t = a[i * n + j];"],
                ["if (a[i * n + j] > 0)", "  s += 1;"],
                ["b[i * n + j] = a[i * n + j] + t;"],
                ["b[i * n + j] += 1;", "s += b[i * n + j];"],
                ["c[i] += a[i * n + j];"],
                ["b[i * n + j] = c[i];"],
                ["s += b[i * n + n - 1 - j];"],
                ["if (a[i * n + j] == 1)", "  continue;", "s += 2;"],
                ["t = a[i * n + j];"],
                ["assert(j < n);", "s += a[i * n + j];"],
                ["s += a[i * n + j];", "b[i * n + j] = s;"],
                ["if (a[i * n + j] > 3)", "  break;", "s += 1;"],
                ["const T x = a[i * n + j];", "s += x * x;", "t = min(t, x);"],
            ]
        )
        head = random.choice(
            [
                "int j = 0; j < n; ++j",
                "int j = 1; j < n; j++",
                "int j = 0; j <= n - 1; j += 1",
                "int j = 0; j < n; j += 2",
            ]
        )
        lines += nest(f"for ({head})", step, random)
        lines += random.choice([[], [], ["c[i] += t;"], ["b[i * n] = s;"], ["t += b[i * n + 2];"]])
    return flat(
        [*lines, "c[i] += s + t;"],
        "m",
        random,
        random.choice(["float", "int", "double"]),
        random.choice([64, 128, 256, 48]),
    )


def products(random: Random) -> Kernel:
    width, height = random.choice([(16, 16), (8, 8), (32, 4), (24, 2)])
    loop = "for (int k = 0; k < n; ++k)"
    term = "a[x * n + k] * c[y * n + k];"
    lines = random.choice(
        [
            nest(loop, [f"b[y * m + x] += {term}"], random),
            ["T s = 1;", *nest(loop, [f"s += {term}"], random), "b[y * m + x] = s;"],
        ]
    )
    return Kernel(
        [
            index("x", random),
            index("y", random, "y"),
            *guarded({"x": "m", "y": "min(n, m)"}, lines, random),
        ],
        f"dim3((m + {width - 1}) / {width}, (n + {height - 1}) / {height})",
        f"dim3({width}, {height})",
    )


def sweep(random: Random) -> Kernel:
    def at(ahead: int) -> str:
        return f"i * n + (n - 1 - (j + {ahead}))" if is_reversed else f"i * n + j + {ahead}"

    is_reversed = random.random() < 0.5
    step = [
        f"b[{at(0)}] = min(b[{at(random.choice([-2, -1, 1]))}]"
        f" + a[{at(random.randint(-2, 1))}], (T)9);"
    ]
    step += random.choice([[], [f"s = max(s - 1, b[{at(0)}]);", f"c[{at(-1)}] = s;"]])
    lines = [
        "T s = b[i * n] = 1;",
        *nest("for (int j = 2; j < n - 1; ++j)", step, random),
        "a[i * n] = s + b[i * n + n / 2];",
    ]
    return flat(lines, "m", random, random.choice(["float", "int"]), random.choice([32, 64, 128]))


def transpose(random: Random) -> Kernel:
    width, height = random.choice([(32, 8), (16, 16), (32, 16), (32, 32)])
    along, across = "y * n + x", "x * m + y"
    source, target = random.choice([(along, across), (along, across), (across, along)])
    store = random.choice(
        [
            [f"b[{target}] = a[{source}];"],
            [
                f"const int to = {target};",
                f"const T value = a[{source}] + x;",
                "b[to] = 2 * value;",
            ],
        ]
    )
    return Kernel(
        [
            index("x", random),
            index("y", random, "y"),
            *guarded({"x": "n", "y": "m"}, store, random),
        ],
        f"dim3((n + {width - 1}) / {width}, (m + {height - 1}) / {height})",
        f"dim3({width}, {height})",
    )


def split(random: Random) -> Kernel:
    parts = "const int x = i / m, y = i % m;"
    update = "b[y * n + x] += a[y * n + x] + " + random.choice(["x;", "c[y];", "i;", "c[i];"])
    if random.random() < 0.5:
        return flat([parts, update], "m * n", random, "float")
    return Kernel(
        [index("i", random), parts, *guarded({"x": "n"}, [update], random)],
        "(m * n + 255) / 256",
        "256",
    )


def by_block(random: Random) -> Kernel:
    update = ["b[y * n + blockIdx.x] += a[y * n + blockIdx.x] + y;"]
    return Kernel(
        [
            "const int y = blockIdx.y * blockDim.x + threadIdx.x;",
            *guarded({"y": "m"}, update, random),
        ],
        "dim3(n, (m + 127) / 128)",
        "128",
    )


def tiny_blocks(random: Random) -> Kernel:
    return flat(
        [f"b[i] += a[i] + {random.choice(['blockIdx.x', 'threadIdx.x', 'gridDim.x'])};"],
        "m * n",
        random,
        "float",
        random.choice([4, 8, 12, 16]),
    )


def striding(lines: list[str], random: Random, element: str, blocks: str) -> Kernel:
    first = random.choice(INDICES).format("x")
    head = f"for (int i = {first}; i < m * n; i += gridDim.x * blockDim.x)"
    return Kernel(nest(head, lines, random), blocks, "128", element)


def stream(random: Random) -> Kernel:
    lines = random.choice(
        [
            ["b[i] = a[i] + c[i];"],
            ["b[i] += a[i] + i % 3;"],
            ["const T x = a[i];", "b[i] = x;", "c[i] = x * x;"],
            ["if (a[i] > 0)", "  b[i] = c[i];", "else", "  b[i] = 1;"],
            ["b[i] = a[i] + a[i + 1];"],
            ["b[i] = a[i] + threadIdx.x % 5;"],
        ]
    )
    element = random.choice(["char", "short"])
    if random.random() < 0.5:
        return flat(lines, "m * n", random, element)
    return striding(lines, random, element, "min(m, 2048)")


def few_blocks(random: Random) -> Kernel:
    return striding(
        [random.choice(["b[i] += a[i];", "b[i] = a[i] * c[i] + i % 7;", "b[i] = blockIdx.x;"])],
        random,
        "float",
        random.choice(["3", "8"]),
    )


def atomics(random: Random) -> Kernel:
    element = random.choice(["float", "int"])
    names = ["Add"] + ["Max", "Min", "Or"] * (element == "int")
    lines = [
        random.choice(["", "", "if (a[i] > 0) "])
        + f"atomic{random.choice(names)}(&c[{word}], a[i] - 1);"
        for word in range(random.randint(1, 2))
    ]
    if random.random() < 0.5:
        return flat(lines, "m * n", random, element)
    return striding(lines, random, element, "min(m, 512)")


def column_sums(random: Random) -> Kernel:
    step = random.choice(
        [["c[i] = max(c[i] - 1, a[j * m + i]);"], ["c[i] -= a[j * m + i];", "b[j * m + i] = c[i];"]]
    )
    return flat(nest("for (int j = 0; j < n; ++j)", step, random), "m", random, "float")


KINDS: list[Callable[[Random], Kernel]] = [
    rows,
    rows,
    rows,
    products,
    sweep,
    transpose,
    split,
    by_block,
    tiny_blocks,
    stream,
    few_blocks,
    atomics,
    column_sums,
]


def source(name: str, seed: int) -> str:
    """A namespace with the kernel, and a function `run` that launches it."""
    kernel = KINDS[seed % len(KINDS)](Random(seed))
    parameters = "T *a, T *b, T *c, int m, int n"
    return "\n".join(
        [
            f"namespace of_{name} {{",
            f"using T = {kernel.element};",
            f"static __global__ void {name}({parameters}) {{",
            *("  " + line for line in kernel.body),
            "}",
            f"void run({parameters}) {{",
            f"  {name}<<<{kernel.grid}, {kernel.block}>>>(a, b, c, m, n);",
            "}",
            "}",
            "",
        ]
    )
