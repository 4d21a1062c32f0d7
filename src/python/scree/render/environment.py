"""Finds VTK and a display, and starts the program anew where that takes another process."""
import importlib
import importlib.util
import os
import shutil
import sys
from typing import Any

from scree.relaunch import relaunch, try_system_python

# Importing the last two registers the classes that draw geometry and text.
VTK_MODULES = ["vtkCommonCore", "vtkCommonDataModel", "vtkFiltersCore", "vtkFiltersSources",
               "vtkRenderingCore", "vtkRenderingAnnotation", "vtkRenderingOpenGL2", "vtkRenderingFreeType"]


class RenderError(Exception):
    pass


class Vtk:
    """VTK's classes, without their prefix. Loading only these modules is faster than `import vtk`."""

    def __getattr__(self, name: str) -> Any:
        for module in [importlib.import_module(f"vtkmodules.{module}") for module in VTK_MODULES]:
            if hasattr(module, f"vtk{name}"):
                return getattr(module, f"vtk{name}")
        raise AttributeError(name)


vtk = Vtk()


def numpy() -> Any:
    return importlib.import_module("numpy")


def numpy_support() -> Any:
    return importlib.import_module("vtkmodules.util.numpy_support")


def vtk_version() -> tuple[int, int]:
    return vtk.Version.GetVTKMajorVersion(), vtk.Version.GetVTKMinorVersion()


def require_vtk(words: list[str]) -> None:
    if importlib.util.find_spec("vtkmodules") and importlib.util.find_spec("numpy"):
        return
    try_system_python("render", words)
    raise RenderError("VTK or NumPy is missing: apt install python3-vtk9 python3-numpy, "
                      "or pip install vtk, or run this with ParaView's pvpython")


def require_display(words: list[str]) -> None:
    if os.environ.get("DISPLAY") or sys.platform != "linux":
        return
    if shutil.which("xvfb-run"):
        # Under pvpython, sys.executable names a file that does not exist.
        python = sys.executable if os.path.exists(sys.executable) else os.readlink("/proc/self/exe")
        relaunch(["xvfb-run", "--auto-servernum", python], "render", words)
    # From 9.4 on, VTK falls back on EGL or OSMesa.
    if vtk_version() < (9, 4):
        raise RenderError("there is no DISPLAY, and no xvfb-run to provide one: apt install xvfb xauth")
