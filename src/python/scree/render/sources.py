"""Reads single files and time series, and matches their frames by time."""
import importlib
import json
import math
import re
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from scree.render.environment import RenderError, vtk, vtk_version
from scree.readers.scene_file import Description, description_at, read_scene_file

READERS = {".vtk": "DataSetReader", ".vtp": "XMLPolyDataReader", ".vtu": "XMLUnstructuredGridReader",
           ".pvtp": "XMLPPolyDataReader", ".pvtu": "XMLPUnstructuredGridReader",
           ".vti": "XMLImageDataReader"}
INDEXES = (".pvd", ".series")


@dataclass
class Block:
    """`data` is a vtkPolyData or a vtkImageData. The name is that of its file, or its name in a .vtm file."""

    data: Any
    name: str


@dataclass
class Frame:
    """A single file has no time, and the output of release 0.1.0 has no scene."""

    time: float | None
    path: Path
    load: Callable[[], list[Block]]
    scene: Description | None = None


Series = list[Frame]


def require_file(path: Path) -> None:
    if not path.is_file():
        raise RenderError(f"there is no file {path}")


def read_with(reader: Any, path: Path, update: Callable[[], object]) -> Block:
    failures = []
    reader.AddObserver("ErrorEvent", lambda *_: failures.append(path))
    update()
    data = reader.GetOutputDataObject(0)
    if failures or data is None:
        raise RenderError(f"VTK cannot read {path}")
    name = re.sub(r"[_.-]*\d+$", "", path.stem) or "mesh"
    if data.IsA("vtkPolyData") or data.IsA("vtkImageData"):
        return Block(data, name)
    surface = vtk.GeometryFilter()
    surface.MergingOff()
    surface.SetInputData(data)
    surface.Update()
    return Block(surface.GetOutput(), name)


def listed_in_xml(path: Path) -> list[dict[str, str]]:
    return [entry.attrib for entry in ElementTree.parse(path).iter("DataSet") if "file" in entry.attrib]


def load_blocks(path: Path) -> list[Block]:
    try:
        entries = listed_in_xml(path)
    except ElementTree.ParseError as error:
        raise RenderError(f"{path} is not a valid multi-block file: {error}") from error
    # A .vtr block holds only the hull of the box.
    return [replace(block, name=entry.get("name", block.name)) for entry in entries
            if not entry["file"].endswith(".vtr") for block in load_file(path.parent / entry["file"])]


def load_file(path: Path) -> list[Block]:
    require_file(path)
    if path.suffix == ".vtm":
        return load_blocks(path)
    if path.suffix not in READERS:
        raise RenderError(f"{path} is none of {', '.join(READERS)}, .vtm, .pvd, .series and .vtkhdf")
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

    def load(time: float | None) -> list[Block]:
        update = reader.Update if time is None else partial(reader.UpdateTimeStep, time)
        return [read_with(reader, path, update)]

    return [Frame(time, path, partial(load, time)) for time in times]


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
    return [Frame(time, path.parent / name, partial(load_file, path.parent / name))
            for time, name in sorted(files)]


def scene_of_single_file(path: Path) -> Description | None:
    """The file may be a frame of a series in its folder."""
    for index in (each.with_suffix("") for each in sorted(path.parent.glob("*.scene"))):
        with suppress(RenderError):
            for frame in open_series(index) if index.suffix in INDEXES else []:
                if frame.path == path:
                    return frame.scene
    return None


def open_series(path: Path) -> Series:
    require_file(path)
    if path.suffix != ".vtkhdf" and path.suffix not in INDEXES:
        return [Frame(None, path, partial(load_file, path), scene_of_single_file(path))]
    series = indexed_series(path) if path.suffix in INDEXES else hdf_series(path)
    if scenes := read_scene_file(path):
        for frame in series:
            frame.scene = scenes[-1] if frame.time is None else description_at(scenes, frame.time)
    return series


def frame_times(all_series: list[Series]) -> list[float]:
    """Those of the first input that has any."""
    for series in all_series:
        if times := [frame.time for frame in series if frame.time is not None]:
            return times
    return []


def frames_at(all_series: list[Series], time: float | None) -> list[Frame]:
    """The latest frame of each input. One that starts later gives nothing."""
    latest = math.inf if time is None else time + 1e-9 * abs(time)
    frames = []
    for series in all_series:
        count = bisect_right(series, latest, key=lambda each: -math.inf if each.time is None else each.time)
        if count:
            frames.append(series[count - 1])
    return frames
