"""Reads Scree's output into lists of frames: files for ParaView by VTK's own readers, and text dumps."""
import json
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkIOHDF import vtkHDFReader
from vtkmodules.vtkIOLegacy import vtkDataSetReader
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader


@dataclass
class Frame:
    time: float
    # For each cell, the positions of its points in one row.
    corners: np.ndarray
    arrays: dict


def corners_of(data):
    if data.IsA("vtkPolyData") and data.GetNumberOfCells() > 0:
        cells, = [c for c in (data.GetVerts(), data.GetLines(), data.GetPolys()) if c.GetNumberOfCells() > 0]
        offsets = vtk_to_numpy(cells.GetOffsetsArray())
        np.testing.assert_array_equal(offsets, offsets[1] * np.arange(len(offsets)))
        points = vtk_to_numpy(data.GetPoints().GetData())
        return points[vtk_to_numpy(cells.GetConnectivityArray())].reshape(len(offsets) - 1, -1)
    ids = vtkIdList()
    corners = []
    for cell in range(data.GetNumberOfCells()):
        data.GetCellPoints(cell, ids)
        corners.append([x for k in range(ids.GetNumberOfIds()) for x in data.GetPoint(ids.GetId(k))])
    return np.array(corners)


def to_frame(time, data):
    arrays = {attributes.GetArrayName(k): vtk_to_numpy(attributes.GetArray(k)).copy()
              for attributes in (data.GetPointData(), data.GetCellData())
              for k in range(attributes.GetNumberOfArrays())}
    return Frame(time, corners_of(data), arrays)


def read_file(path):
    reader = vtkDataSetReader() if path.suffix == ".vtk" else vtkXMLGenericDataObjectReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutputDataObject(0)


def read_vtkhdf(path):
    reader = vtkHDFReader()
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    frames = []
    for step in range(reader.GetNumberOfSteps()):
        reader.SetStep(step)
        reader.Update()
        frames.append(to_frame(reader.GetTimeValue(), reader.GetOutputDataObject(0)))
    return frames


def read_series(path):
    entries = json.loads(Path(path).read_text())["files"]
    return [to_frame(entry["time"], read_file(Path(path).parent / entry["name"])) for entry in entries]


def read_block(path, name):
    """One block of each multi-block file that a .pvd lists."""
    frames = []
    for entry in ElementTree.parse(path).iter("DataSet"):
        blocks = read_file(Path(path).parent / entry.get("file"))
        names = [blocks.GetMetaData(k).Get(blocks.NAME()) for k in range(blocks.GetNumberOfBlocks())]
        frames.append(to_frame(float(entry.get("timestep")), blocks.GetBlock(names.index(name))))
    return frames


def read_text_dump(path):
    """For each frame, its columns by name."""
    frames = []
    for text in Path(path).read_text().split("ITEM: TIMESTEP\n")[1:]:
        lines = text.splitlines()
        names = lines[7].split()[2:]
        rows = np.array([line.split() for line in lines[8:]], dtype=float).reshape(-1, len(names))
        frames.append(dict(zip(names, rows.T)))
    return frames
