"""Finds the cuda-lint program that was installed with this package."""

from pathlib import Path

__all__ = ["find_program"]


def find_program() -> Path:
    """Returns the path of cuda-lint, or raises FileNotFoundError."""
    # This is in PREFIX/lib/pythonX.Y/site-packages, or with --target in PREFIX itself.
    package = Path(__file__).absolute().parent
    for prefix in list(package.parents)[:4]:
        program = prefix / "bin" / "cuda-lint"
        if program.is_file():
            return program
    raise FileNotFoundError(f"no bin/cuda-lint was installed with {package}; reinstall the wheel")
