"""Reads single files and time series, and matches their frames by time."""
import importlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from rendering.environment import RenderError, vtk, vtk_version

READERS = {".vtk": "DataSetReader", ".vtp": "XMLPolyDataReader", ".vtu": "XMLUnstructuredGridReader"}


@dataclass
class Frame:
    """`load` gives a vtkPolyData for each block. A single file has no time."""

    time: float | None
    load: Callable[[], list[Any]]


Series = list[Frame]


def require_file(path: Path) -> None:
    if not path.is_file():
        raise RenderError(f"there is no file {path}")


def read_with(reader: Any, path: Path, update: Callable[[], object]) -> Any:
    failures = []
    reader.AddObserver("ErrorEvent", lambda *_: failures.append(path))
    update()
    data = reader.GetOutputDataObject(0)
    if failures or data is None:
        raise RenderError(f"VTK cannot read {path}")
    if data.IsA("vtkPolyData"):
        return data
    surface = vtk.GeometryFilter()
    surface.MergingOff()
    surface.SetInputData(data)
    surface.Update()
    return surface.GetOutput()


def listed_in_xml(path: Path) -> list[dict[str, str]]:
    return [entry.attrib for entry in ElementTree.parse(path).iter("DataSet") if "file" in entry.attrib]


def load_file(path: Path) -> list[Any]:
    require_file(path)
    if path.suffix == ".vtm":
        return [block for entry in listed_in_xml(path) for block in load_file(path.parent / entry["file"])]
    if path.suffix not in READERS:
        raise RenderError(f"{path} is none of .vtk, .vtp, .vtu, .vtm, .pvd, .series and .vtkhdf")
    reader = getattr(vtk, READERS[path.suffix])()
    reader.SetFileName(str(path))
    if path.suffix == ".vtk":
        reader.ReadAllScalarsOn()
        reader.ReadAllVectorsOn()
    return [read_with(reader, path, reader.Update)]


def hdf_series(path: Path) -> Series:
    if vtk_version() < (9, 3):
        raise RenderError("{} needs VTK 9.3 or later, and this is {}.{}: run this with a Python that has had "
                          "`pip install vtk`, or dump to NAME_*.vtp".format(path, *vtk_version()))
    reader = importlib.import_module("vtkmodules.vtkIOHDF").vtkHDFReader()
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    pipeline = importlib.import_module("vtkmodules.vtkCommonExecutionModel").vtkStreamingDemandDrivenPipeline
    times = reader.GetOutputInformation(0).Get(pipeline.TIME_STEPS()) or [None]

    def load(time: float | None) -> list[Any]:
        update = reader.Update if time is None else partial(reader.UpdateTimeStep, time)
        return [read_with(reader, path, update)]

    return [Frame(time, partial(load, time)) for time in times]


def indexed_series(path: Path) -> Series:
    try:
        if path.suffix == ".pvd":
            files = [(float(entry["timestep"]), entry["file"]) for entry in listed_in_xml(path)]
        else:
            files = [(float(entry["time"]), entry["name"]) for entry in json.loads(path.read_text())["files"]]
    except (ElementTree.ParseError, KeyError, TypeError, ValueError) as error:
        raise RenderError(f"{path} is not a valid index: {error}") from error
    if not files:
        raise RenderError(f"{path} lists no frames")
    return [Frame(time, partial(load_file, path.parent / name)) for time, name in sorted(files)]


def open_series(path: Path) -> Series:
    require_file(path)
    if path.suffix == ".vtkhdf":
        return hdf_series(path)
    if path.suffix in (".pvd", ".series"):
        return indexed_series(path)
    return [Frame(None, partial(load_file, path))]


def frame_times(all_series: list[Series]) -> list[float]:
    """Those of the first input that has any."""
    for series in all_series:
        if times := [frame.time for frame in series if frame.time is not None]:
            return times
    return []


def blocks_at(all_series: list[Series], time: float | None) -> list[Any]:
    """The latest frame of each input. One that starts later gives nothing."""
    blocks = []
    for series in all_series:
        past = [frame for frame in series
                if frame.time is None or time is None or frame.time <= time + 1e-9 * abs(time)]
        blocks += past[-1].load() if past else []
    return blocks
