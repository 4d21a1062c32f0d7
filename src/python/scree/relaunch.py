"""Starts `plot` or `render` anew, in another Python or under another program.

That Python runs this file as its script, since it need not be able to import the package.
"""
import importlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import NoReturn

SYSTEM_PYTHON = "/usr/bin/python3"


def relaunch(python: list[str], tool: str, arguments: list[str]) -> NoReturn:
    os.execvp(python[0], [*python, __file__, tool, *arguments])


def try_system_python(tool: str, arguments: list[str]) -> None:
    """Debian's packages serve only its own Python, which need not be the first on the PATH."""
    if sys.executable != SYSTEM_PYTHON and os.path.exists(SYSTEM_PYTHON):
        relaunch([SYSTEM_PYTHON], tool, arguments)


def import_package() -> None:
    """Its parent stays off the path: that may hold the NumPy of another Python."""
    folder = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]
    spec = importlib.util.spec_from_file_location("scree", folder / "__init__.py")
    assert spec and spec.loader
    sys.modules["scree"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


if __name__ == "__main__":
    import_package()
    sys.exit(importlib.import_module(f"scree.{sys.argv[1]}.cli").main(sys.argv[2:]))
