"""Reads .vtkhdf dumps."""
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from scree.readers.frame import Frame
from scree.readers.hdf5 import open_hdf5
from scree.readers.series import Entry, Series, with_scenes
from scree.readers.streams import changed
from scree.readers.vtk_cells import Arrays, frame_of_cells

KIND = "a .vtkhdf dump"
CORNERS = {"Vertices": 1, "Lines": 2, "Polygons": 3}


def arrays_in(root: Any, group: str, number: int, rows: int) -> Arrays:
    starts = root[f"Steps/{group}Offsets"]
    return {name: table[(start := starts[name][number]):start + rows] for name, table in root[group].items()}


def load(path: Path, number: int, time: float) -> Frame:
    with open_hdf5(path, KIND) as file:
        root = file["VTKHDF"]
        if root["Steps/Values"][number:number + 1].tolist() != [time]:
            raise changed(path)
        count = next((count for kind, count in CORNERS.items() if len(root[kind]["Connectivity"])),
                     2 if len(root["CellData"]) else 1)
        first, points = root["Steps/PointOffsets"][number], root["NumberOfPoints"][number]
        return frame_of_cells(root["Points"][first:first + points], count,
                              arrays_in(root, "PointData", number, points),
                              arrays_in(root, "CellData", number, points // count))


def read_vtkhdf(path: str | PathLike[str]) -> Series:
    """The file has the times of its frames, but not their steps."""
    path = Path(path)
    with open_hdf5(path, KIND) as file:
        steps = file["VTKHDF/Steps"]
        # The writer counts a frame only when it is complete.
        times = steps["Values"][:steps.attrs["NSteps"]].tolist()
    return with_scenes(path, (Entry(path, partial(load, path.absolute(), number, time), time=time)
                              for number, time in enumerate(times)))
