"""What the readers raise and warn of."""
import importlib
import warnings
from pathlib import Path
from typing import Any


class ReadError(ValueError):
    """A file does not hold what it should. `line` is None if the fault is in no particular line."""

    def __init__(self, file: Path, cause: str, line: int | None = None) -> None:
        super().__init__(file, cause, line)
        self.file, self.cause, self.line = file, cause, line

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.cause}"


class CutShort(ReadError):
    """A file ends in the middle of its only frame."""

    def __init__(self, file: Path, cause: str = "the file is cut short", line: int | None = None) -> None:
        super().__init__(file, cause, line)


class ReadWarning(UserWarning):
    """A part of a file is left out, such as the frame that a run is still writing."""


def message_of(error: Exception) -> str:
    """For the command line, where a missing file should read like any other fault in a file."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def warn(file: Path, text: str) -> None:
    warnings.warn(f"{file}: {text}", ReadWarning, stacklevel=2)


def require(module: str, purpose: str, pip: str, apt: str) -> Any:
    """Imports a package that only some files need."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"{purpose} needs {pip}: pip install {pip}, or apt install {apt}",
                                  name=error.name) from error


def pandas() -> Any:
    return require("pandas", "a table", "pandas", "python3-pandas")
