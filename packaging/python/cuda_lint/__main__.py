"""`python -m cuda_lint` becomes the cuda-lint program."""

import os
import signal
import sys

from cuda_lint import find_program


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        program = str(find_program())
        os.execv(program, [program, *sys.argv[1:]])
    except OSError as error:
        print(f"cuda-lint: error: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
