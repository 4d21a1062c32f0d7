"""Tells grains, meshes, contacts and grids apart, and holds each as NumPy arrays."""
from dataclasses import dataclass, replace
from typing import Any

from scree.render.environment import RenderError, numpy, numpy_support, vtk
from scree.render.sources import Block

KINDS = ("grains", "meshes", "walls", "contacts", "grid", "box")
SURFACES = ("meshes", "walls")
AXES = ("x", "y", "z")
TENSOR_COMPONENTS = [row + column for row in AXES for column in AXES]
RADIUS_FACTORS = {"radius": 1, "radii": 1, "diameter": 0.5}
# The velocity and the volume fraction of `fix ave/euler` and of `fix ave/continuum`.
GRID_ARRAYS = {"v_avg": "volumefraction", "velocity": "volume_fraction"}
WIDEST_TUBE = 0.6  # of a typical contact's length
LONGEST_ARROW = 2  # grid cells
EMPTY_CELL = 0.02  # of the largest volume fraction


@dataclass
class Part:
    """`corners[i]` has the 1, 2 or 3 points of item i, and each array has a row for it."""

    kind: str
    corners: Any
    arrays: dict[str, Any]
    name: str = ""
    cell_size: Any = None  # of a grid

    def centres(self) -> Any:
        return self.corners.mean(axis=1)

    def radii(self) -> Any:
        return next(factor * self.arrays[name]
                    for name, factor in RADIUS_FACTORS.items() if name in self.arrays)

    def velocity_name(self) -> str:
        return next(name for name in GRID_ARRAYS if name in self.arrays)

    def loads(self) -> Any:
        """The size of the normal force of each contact."""
        for name in ("normal_force", "force_normal", "force"):
            if name in self.arrays:
                return abs(self.values(name))
        return numpy().ones(len(self.corners))

    def values(self, name: str) -> Any:
        """An array, its magnitude, a component such as `v:x`, or a coordinate; None if there is none."""
        base, _, component = name.partition(":")
        array = self.arrays.get(base)
        if array is None:
            return self.centres()[:, AXES.index(name)] if name in AXES and self.kind == "grains" else None
        if component:
            names = {(3,): list(AXES), (9,): TENSOR_COMPONENTS}.get(array.shape[1:], [])
            return array[:, names.index(component)] if component in names else None
        return array if array.ndim == 1 else numpy().linalg.norm(array, axis=1)

    def where(self, kept: Any) -> "Part":
        return replace(self, corners=self.corners[kept],
                       arrays={name: array[kept] for name, array in self.arrays.items()})

    def widest_tube(self) -> float:
        lengths = numpy().linalg.norm(self.corners[:, 1] - self.corners[:, 0], axis=1)
        return WIDEST_TUBE * float(numpy().median(lengths))

    def reach(self, direction: Any) -> Any:
        """How far the items' shapes may extend beyond their corners."""
        if self.kind == "grains":
            return self.radii()
        if self.kind == "grid":
            return max(abs(direction) @ self.cell_size, LONGEST_ARROW * self.cell_size.min()) / 2
        return self.widest_tube() / 2 if self.kind == "contacts" else 0


def arrays_of(attributes: Any) -> dict[str, Any]:
    arrays = [attributes.GetArray(index) for index in range(attributes.GetNumberOfArrays())]
    return {array.GetName(): numpy_support().vtk_to_numpy(array).copy() for array in arrays if array}


def is_grid(arrays: dict[str, Any]) -> bool:
    return any(velocity in arrays and fraction in arrays for velocity, fraction in GRID_ARRAYS.items())


def occupied_cells(centres: Any, arrays: dict[str, Any], cell_size: Any) -> Part:
    grid = Part("grid", centres[:, None], arrays, cell_size=cell_size)
    fractions = arrays[GRID_ARRAYS[grid.velocity_name()]]
    return grid.where(fractions > EMPTY_CELL * fractions.max())


def grid_of_image(block: Block) -> Part:
    np, image = numpy(), block.data
    arrays = arrays_of(image.GetCellData())
    if not is_grid(arrays):
        raise RenderError(f"'{block.name}' is not a grid of `fix ave/euler` or `fix ave/continuum`")
    numbers = np.indices([count - 1 for count in image.GetDimensions()[::-1]]).reshape(3, -1)[::-1].T
    size = np.array(image.GetSpacing())
    return occupied_cells(image.GetOrigin() + (numbers + 0.5) * size, arrays, size)


def grid_of_points(points: Any, arrays: dict[str, Any]) -> Part:
    np = numpy()
    gaps = np.array([np.diff(np.unique(along)).min(initial=np.inf) for along in points.T])
    # An axis with one cell does not tell its size.
    gaps[np.isinf(gaps)] = gaps.min() if np.isfinite(gaps.min()) else 1
    return occupied_cells(points, arrays, gaps)


def lines_or_triangles_of(block: Block, points: Any) -> Part:
    is_mesh = block.data.GetNumberOfPolys() > 0
    triangles = vtk.TriangleFilter()
    triangles.SetInputData(block.data)
    triangles.PassVertsOff()
    triangles.SetPassLines(not is_mesh)
    triangles.Update()
    cut = triangles.GetOutput()
    cells = cut.GetPolys() if is_mesh else cut.GetLines()
    numbers = numpy_support().vtk_to_numpy(cells.GetConnectivityArray()).reshape(-1, 3 if is_mesh else 2)
    arrays = {name: array[numbers].mean(axis=1) for name, array in arrays_of(cut.GetPointData()).items()}
    arrays.update(arrays_of(cut.GetCellData()))
    # Lines with a rank are the edges of a domain decomposition.
    kind = "meshes" if is_mesh else "box" if "rank" in arrays else "contacts"
    return Part(kind, points[numbers], arrays, block.name if is_mesh else "")


def part_of(block: Block) -> Part:
    if block.data.IsA("vtkImageData"):
        return grid_of_image(block)
    points = numpy_support().vtk_to_numpy(block.data.GetPoints().GetData()).astype(float)
    if block.data.GetNumberOfPolys() or block.data.GetNumberOfLines():
        return lines_or_triangles_of(block, points)
    arrays = arrays_of(block.data.GetPointData())
    # A grid has a `radius` too: the mean of each cell's particles.
    if is_grid(arrays):
        return grid_of_points(points, arrays)
    if not arrays.keys() & RADIUS_FACTORS.keys():
        raise RenderError("the particles have no size: add `radius` to their dump")
    return Part("grains", points[:, None], arrays)
