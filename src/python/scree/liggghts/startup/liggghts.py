"""What `import liggghts` gives under `python -m scree.liggghts`."""
import importlib.util
import sys
from pathlib import Path

# `python -m` may have found the package in the working folder, which is not on a program's path.
if importlib.util.find_spec("scree") is None:
    sys.path.append(str(Path(__file__).parents[3]))

from scree.liggghts import liggghts  # noqa: E402

__all__ = ["liggghts"]
