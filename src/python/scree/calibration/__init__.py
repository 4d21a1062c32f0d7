"""Calibration: fits variables of scripts to measured targets. See docs/guides/calibration.md."""

import importlib
from typing import TYPE_CHECKING

from .errors import CalibrationError

if TYPE_CHECKING:
    from .api import calibrate, evaluate
    from .result import Comparison, Estimate, Result

__all__ = ["CalibrationError", "Comparison", "Estimate", "Result", "calibrate", "evaluate"]

_MODULES = {"calibrate": "api", "evaluate": "api",
            "Comparison": "result", "Estimate": "result", "Result": "result"}


def __getattr__(name: str) -> object:
    """The process of each trial imports this package, and should not wait for SciPy and Matplotlib."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_MODULES[name]}", __name__), name)
