"""Reads with VTK itself what Python alone cannot: LZ4 compression, and the files of other programs."""
from pathlib import Path
from typing import Any

import numpy as np

from scree.readers.errors import ReadError, require
from scree.readers.frame import Array, Frame
from scree.readers.vtk_cells import Arrays, frame_of_box, frame_of_cells, frame_of_grid, shaped

XML_READERS = {".vtp": "PolyData", ".vtu": "UnstructuredGrid", ".vti": "ImageData", ".vtr": "RectilinearGrid"}


class Library:
    """`reason` is what the file has that needs VTK."""

    def __init__(self, path: Path, reason: str) -> None:
        self.path, self.reason = path, reason

    def module(self, name: str) -> Any:
        return require(f"vtkmodules.{name}", f"{self.path} has {self.reason}, which", "vtk", "python3-vtk9")

    def data_set(self) -> Any:
        if self.path.suffix in XML_READERS:
            reader = getattr(self.module("vtkIOXML"), f"vtkXML{XML_READERS[self.path.suffix]}Reader")()
        else:
            reader = self.module("vtkIOLegacy").vtkDataSetReader()
            reader.ReadAllScalarsOn()
            reader.ReadAllVectorsOn()
        failures = []
        reader.AddObserver("ErrorEvent", lambda *_: failures.append(True))
        reader.SetFileName(str(self.path))
        reader.Update()
        if failures or reader.GetOutputDataObject(0) is None:
            raise ReadError(self.path, "VTK cannot read the file")
        return reader.GetOutputDataObject(0)

    def array(self, array: Any) -> Array:
        if array.IsA("vtkStringArray"):
            return np.array([array.GetValue(k) for k in range(array.GetNumberOfValues())], dtype=str)
        return shaped(self.module("util.numpy_support").vtk_to_numpy(array), array.GetNumberOfComponents())

    def arrays(self, attributes: Any) -> Arrays:
        return {attributes.GetArrayName(k): self.array(attributes.GetAbstractArray(k))
                for k in range(attributes.GetNumberOfArrays())}

    def surface(self, data: Any) -> Any:
        if data.IsA("vtkPolyData"):
            return data
        # vtkGeometryFilter works on several threads, and gives the cells in any order.
        surface = self.module("vtkFiltersGeometry").vtkDataSetSurfaceFilter()
        surface.SetInputData(data)
        surface.Update()
        return surface.GetOutput()

    def points(self, data: Any) -> Array:
        return self.array(data.GetPoints().GetData()) if data.GetNumberOfPoints() else np.empty((0, 3))

    def particles(self, data: Any) -> Frame:
        return frame_of_cells(self.points(data), 1, self.arrays(data.GetPointData()), {})

    def cells(self, data: Any) -> Frame:
        """Triangles if there are any polygons, otherwise lines if there are any, otherwise points."""
        count = 3 if data.GetNumberOfPolys() else 2 if data.GetNumberOfLines() else 1
        if count == 1:
            return self.particles(data)
        cutter = self.module("vtkFiltersCore").vtkTriangleFilter()
        cutter.SetInputData(data)
        cutter.PassVertsOff()
        cutter.SetPassLines(count == 2)
        cutter.Update()
        cut = cutter.GetOutput()
        numbers = self.array((cut.GetPolys() if count == 3 else cut.GetLines()).GetConnectivityArray())
        point_data = {name: array[numbers] for name, array in self.arrays(cut.GetPointData()).items()}
        return frame_of_cells(self.points(data)[numbers], count, point_data, self.arrays(cut.GetCellData()))

    def frame(self) -> Frame:
        data = self.data_set()
        if data.IsA("vtkImageData"):
            return frame_of_grid(np.array(data.GetBounds()[::2]), np.array(data.GetSpacing()),
                                 tuple(count - 1 for count in data.GetDimensions()),
                                 self.arrays(data.GetCellData()))
        if data.IsA("vtkRectilinearGrid") and data.GetNumberOfCells() == 1:
            return frame_of_box(list(np.reshape(data.GetBounds(), (3, 2))))
        # The surface would lack the points that are in no cell.
        if data.IsA("vtkUnstructuredGrid") and data.GetMaxCellSize() <= 1:
            return self.particles(data)
        return self.cells(self.surface(data))
