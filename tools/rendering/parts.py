"""Tells grains, meshes, contacts and grids apart, and holds each as NumPy arrays."""
from dataclasses import dataclass, replace
from typing import Any

from rendering.environment import RenderError, numpy, numpy_support, vtk

KINDS = ("grains", "meshes", "contacts", "grid")
AXES = ("x", "y", "z")
WIDEST_TUBE = 0.6  # of a typical contact's length


@dataclass
class Part:
    """`corners[i]` has the 1, 2 or 3 points of item i, and each array has a row for it."""

    kind: str
    corners: Any
    arrays: dict[str, Any]

    def centres(self) -> Any:
        return self.corners.mean(axis=1)

    def radii(self) -> Any:
        return self.arrays["radius"] if "radius" in self.arrays else self.arrays["diameter"] / 2

    def loads(self) -> Any:
        """The size of the normal force of each contact."""
        for name in ("normal_force", "force_normal", "force"):
            if name in self.arrays:
                return abs(self.values(name))
        return numpy().ones(len(self.corners))

    def values(self, name: str) -> Any:
        """An array, a vector's length, a component such as `v:x`, or a coordinate; None if there is none."""
        base, _, axis = name.partition(":")
        array = self.arrays.get(base)
        if array is None:
            return self.centres()[:, AXES.index(name)] if name in AXES and self.kind == "grains" else None
        if axis:
            return array[:, AXES.index(axis)] if axis in AXES and array.shape[1:] == (3,) else None
        return array if array.ndim == 1 else numpy().linalg.norm(array, axis=1)

    def where(self, kept: Any) -> "Part":
        return replace(self, corners=self.corners[kept],
                       arrays={name: array[kept] for name, array in self.arrays.items()})

    def widest_tube(self) -> float:
        lengths = numpy().linalg.norm(self.corners[:, 1] - self.corners[:, 0], axis=1)
        return WIDEST_TUBE * float(numpy().median(lengths))

    def reach(self) -> Any:
        """How far the items' shapes may extend beyond their corners."""
        if self.kind == "grains":
            return self.radii()
        return self.widest_tube() / 2 if self.kind == "contacts" else 0


def arrays_of(attributes: Any) -> dict[str, Any]:
    arrays = [attributes.GetArray(index) for index in range(attributes.GetNumberOfArrays())]
    return {array.GetName(): numpy_support().vtk_to_numpy(array).copy() for array in arrays if array}


def part_of(block: Any) -> Part:
    to_numpy = numpy_support().vtk_to_numpy
    points = to_numpy(block.GetPoints().GetData()).astype(float)
    if block.GetNumberOfPolys() or block.GetNumberOfLines():
        triangles = vtk.TriangleFilter()
        triangles.SetInputData(block)
        triangles.PassVertsOff()
        triangles.SetPassLines(not block.GetNumberOfPolys())
        triangles.Update()
        cut = triangles.GetOutput()
        kind, cells, size = (("meshes", cut.GetPolys(), 3) if block.GetNumberOfPolys()
                             else ("contacts", cut.GetLines(), 2))
        corners = points[to_numpy(cells.GetConnectivityArray()).reshape(-1, size)]
        return Part(kind, corners, arrays_of(cut.GetCellData()))
    arrays = arrays_of(block.GetPointData())
    # A grid has a `radius` too: the mean of each cell's particles.
    if "volumefraction" in arrays and "v_avg" in arrays:
        return Part("grid", points[:, None], arrays)
    if "radius" not in arrays and "diameter" not in arrays:
        raise RenderError("the particles have no size: add `radius` to their dump")
    return Part("grains", points[:, None], arrays)


@dataclass
class Cut:
    """Keeps the items whose centres lie on one side of a plane."""

    axis: int
    keeps_above: bool
    position: float

    def apply(self, part: Part) -> Part:
        return part.where((part.centres()[:, self.axis] > self.position) == self.keeps_above)


def visible_parts(blocks: list[Any], hidden: list[str], cuts: list[Cut]) -> list[Part]:
    parts = [part_of(block) for block in blocks if block.GetNumberOfPoints()]
    for cut in cuts:
        parts = [cut.apply(part) for part in parts]
    return [part for part in parts if part.kind not in hidden and len(part.corners)]
