"""Finds VTK and a display, and starts the program anew where that takes another process."""
import importlib
import importlib.util
import os
import shutil
import sys
from typing import Any

SYSTEM_PYTHON = "/usr/bin/python3"
# Importing the last two registers the classes that draw geometry and text.
VTK_MODULES = ["vtkCommonCore", "vtkCommonDataModel", "vtkFiltersCore", "vtkFiltersGeometry",
               "vtkFiltersSources", "vtkIOLegacy", "vtkIOXML", "vtkRenderingCore", "vtkRenderingAnnotation",
               "vtkRenderingOpenGL2", "vtkRenderingFreeType"]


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


def require_vtk() -> None:
    if importlib.util.find_spec("vtkmodules") and importlib.util.find_spec("numpy"):
        return
    # Debian's packages serve only its own Python, which need not be the first on the PATH.
    if sys.executable != SYSTEM_PYTHON and os.path.exists(SYSTEM_PYTHON):
        os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv])
    raise RenderError("VTK or NumPy is missing: apt install python3-vtk9 python3-numpy, "
                      "or run this with ParaView's pvpython")


def require_display() -> None:
    if os.environ.get("DISPLAY") or sys.platform != "linux":
        return
    if shutil.which("xvfb-run"):
        # Under pvpython, sys.executable names a file that does not exist.
        python = sys.executable if os.path.exists(sys.executable) else os.readlink("/proc/self/exe")
        os.execvp("xvfb-run", ["xvfb-run", "--auto-servernum", python, *sys.argv])
    # From 9.4 on, VTK falls back on EGL or OSMesa.
    if vtk_version() < (9, 4):
        raise RenderError("there is no DISPLAY, and no xvfb-run to provide one: apt install xvfb xauth")
