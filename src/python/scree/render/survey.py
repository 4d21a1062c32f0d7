"""Goes through all frames first, so that one camera and one scale serve a whole video."""
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from scree.render.environment import RenderError, numpy
from scree.render.parts import GRID_ARRAYS, Part

Vector = tuple[float, float, float]
GRAIN_VELOCITIES = ["v", "velocity_lin"]


@dataclass
class Range:
    low: float = math.inf
    high: float = -math.inf

    def include(self, values: Any) -> None:
        finite = values[numpy().isfinite(values)]
        if len(finite):
            self.low, self.high = min(self.low, float(finite.min())), max(self.high, float(finite.max()))

    def middle(self) -> float:
        return (self.low + self.high) / 2

    def width(self) -> float:
        return self.high - self.low


@dataclass
class Extents:
    """The ranges that parts cover along three directions."""

    axes: Any
    ranges: list[Range] = field(default_factory=lambda: [Range(), Range(), Range()])

    def include(self, part: Part) -> None:
        points = part.corners.reshape(-1, 3)
        for extent, direction in zip(self.ranges, self.axes):
            along, reach = points @ direction, part.reach(direction)
            extent.include(numpy().concatenate([along - reach, along + reach]))


@dataclass
class Colouring:
    name: str
    range: Range = field(default_factory=Range)
    is_whole: bool = True
    has_given_range: bool = False

    def applies_to(self, part: Part) -> bool:
        # Meshes have some arrays by the same names as grains, and would hide them if they took that colour.
        is_for_grains = self.name.partition(":")[0] in ("v", "id")
        return (part.kind != "box" and part.values(self.name) is not None
                and not (part.kind == "meshes" and is_for_grains))

    def include(self, values: Any) -> None:
        self.range.include(values)
        self.is_whole = self.is_whole and bool((values == values.round()).all())


@dataclass
class Survey:
    """The axes of `seen` are the picture's right, its up, and the way to the camera."""

    seen: Extents
    colourings: list[Colouring]
    bounds: Extents = field(default_factory=lambda: Extents(numpy().eye(3)))
    loads: Range = field(default_factory=Range)
    widest_tube: float = 0
    grid_speeds: Range = field(default_factory=Range)
    kinds: set[str] = field(default_factory=set)
    # By its ID, whether each mesh is coloured by an array.
    meshes: dict[str, bool] = field(default_factory=dict)
    fullest_frame: list[Part] = field(default_factory=list)

    def colouring_of(self, part: Part) -> Colouring | None:
        """The first that the part has an array for."""
        return next((each for each in self.colourings if each.applies_to(part)), None)

    def shows_cells(self, grid: Part) -> bool:
        """Otherwise it shows an arrow for each cell."""
        colouring = self.colouring_of(grid)
        return colouring is not None and colouring.name != grid.velocity_name()

    def has_faint_grains(self) -> bool:
        return bool(self.kinds & {"contacts", "grid"})

    def include(self, part: Part) -> None:
        self.kinds.add(part.kind)
        self.seen.include(part)
        self.bounds.include(part)
        if colouring := self.colouring_of(part):
            colouring.include(part.values(colouring.name))
        if part.kind == "meshes":
            self.meshes[part.name] = colouring is not None
        if part.kind == "contacts":
            self.loads.include(part.loads())
            self.widest_tube = max(self.widest_tube, part.widest_tube())
        if part.kind == "grid":
            self.grid_speeds.include(part.values(part.velocity_name()))


def camera_axes(view: Vector) -> Any:
    """z is up, unless the camera looks along it."""
    np = numpy()
    back = np.array(view) / np.linalg.norm(view)
    right = np.cross((0, 0, 1) if view[0] or view[1] else (0, 1, 0), back)
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(back, right), back])


def item_count(parts: list[Part]) -> int:
    return sum(len(part.corners) for part in parts)


def survey_frames(frames: Iterable[list[Part]], view: Vector, colours: list[str] | None) -> Survey:
    """Without `colours`, contacts show their sliding, bonds their load, and grains and grids their speed."""
    names = ["sliding", "utilisation", *GRAIN_VELOCITIES, *GRID_ARRAYS] if colours is None else colours
    survey = Survey(Extents(camera_axes(view)), [Colouring(name) for name in names])
    known: set[str] = set()
    for parts in frames:
        survey.fullest_frame = max(parts, survey.fullest_frame, key=item_count)
        for part in parts:
            survey.include(part)
            known.update(part.arrays)
    unused = [each.name for each in survey.colourings if each.range.width() < 0]
    if unused and colours is not None:
        raise RenderError(f"nothing takes its colour from '{unused[0]}'; "
                          f"the arrays are {', '.join(sorted(known))}")
    if colours is None and survey.has_faint_grains():
        unused += GRAIN_VELOCITIES
    survey.colourings = [each for each in survey.colourings if each.name not in unused]
    return survey
