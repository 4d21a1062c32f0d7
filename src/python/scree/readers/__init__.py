"""Reads the files that Scree writes, as NumPy arrays and pandas tables. `read` chooses the reader."""
import importlib
from typing import TYPE_CHECKING, Any

from scree.readers.errors import ReadError, ReadWarning

if TYPE_CHECKING:
    from scree.readers.any_file import read, read_picture, read_scene
    from scree.readers.binary_dump import read_binary_dump
    from scree.readers.data_file import read_data
    from scree.readers.frame import Box, Frame
    from scree.readers.index import read_index
    from scree.readers.restart import read_restart
    from scree.readers.series import Series
    from scree.readers.stl import read_stl
    from scree.readers.table_file import read_table
    from scree.readers.text_dump import read_text_dump, read_xyz
    from scree.readers.vtk_file import read_vtk
    from scree.readers.vtkhdf import read_vtkhdf

__all__ = ["Box", "Frame", "ReadError", "ReadWarning", "Series", "read", "read_binary_dump", "read_data",
           "read_index", "read_picture", "read_restart", "read_scene", "read_stl", "read_table",
           "read_text_dump", "read_vtk", "read_vtkhdf", "read_xyz"]

# They are imported on first use: `plot` and `render` start in a Python that may lack NumPy, and find another.
_MODULES = {"Box": "frame", "Frame": "frame", "Series": "series", "read": "any_file",
            "read_binary_dump": "binary_dump", "read_data": "data_file", "read_index": "index",
            "read_picture": "any_file", "read_restart": "restart", "read_scene": "any_file",
            "read_stl": "stl", "read_table": "table_file", "read_text_dump": "text_dump",
            "read_vtk": "vtk_file", "read_vtkhdf": "vtkhdf", "read_xyz": "text_dump"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
