"""Python runs this as it starts, since `python -m scree.liggghts` puts this folder on PYTHONPATH.

That path alone would lose to a copy of LIGGGHTS's module beside the program, or in a folder that the
program puts first. The program would then run LIGGGHTS, with no word of it.
"""
import importlib.util
import os
import sys
from importlib.machinery import PathFinder

FOLDER = os.path.dirname(__file__)


class Finder:
    # The annotations are text, as an older Python may inherit the path.
    def find_spec(self, name: str, *_: object) -> "importlib.machinery.ModuleSpec | None":
        return PathFinder.find_spec(name, [FOLDER]) if name == "liggghts" else None


def run_hidden_module() -> None:
    """The site may have a sitecustomize of its own."""
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != FOLDER])
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


sys.meta_path.insert(0, Finder())
run_hidden_module()
