"""Goes through all frames first, so that one camera and one scale serve a whole video."""
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from rendering.environment import RenderError, numpy
from rendering.parts import Part

Vector = tuple[float, float, float]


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
class Colouring:
    name: str
    range: Range = field(default_factory=Range)
    is_whole: bool = True

    def applies_to(self, part: Part) -> bool:
        # Meshes have some arrays by the same names as grains, and would hide them if they took that colour.
        is_for_grains = self.name.partition(":")[0] in ("v", "id")
        return part.values(self.name) is not None and not (part.kind == "meshes" and is_for_grains)

    def include(self, values: Any) -> None:
        self.range.include(values)
        self.is_whole = self.is_whole and bool((values == values.round()).all())


@dataclass
class Survey:
    """`axes` has the picture's right, its up, and the way to the camera; `extents` lie along them."""

    axes: Any
    colourings: list[Colouring]
    extents: list[Range] = field(default_factory=lambda: [Range(), Range(), Range()])
    loads: Range = field(default_factory=Range)
    widest_tube: float = 0
    grid_speeds: Range = field(default_factory=Range)
    grid_spacing: float = math.inf
    kinds: set[str] = field(default_factory=set)

    def colouring_of(self, part: Part) -> Colouring | None:
        """The first that the part has an array for."""
        return next((each for each in self.colourings if each.applies_to(part)), None)

    def include(self, part: Part) -> None:
        np = numpy()
        self.kinds.add(part.kind)
        points, reach = part.corners.reshape(-1, 3), part.reach()
        for extent, along in zip(self.extents, self.axes @ points.T):
            extent.include(np.concatenate([along - reach, along + reach]))
        if colouring := self.colouring_of(part):
            colouring.include(part.values(colouring.name))
        if part.kind == "contacts":
            self.loads.include(part.loads())
            self.widest_tube = max(self.widest_tube, part.widest_tube())
        if part.kind == "grid":
            self.grid_speeds.include(part.values("v_avg"))
            gaps = np.concatenate([np.diff(np.unique(along)) for along in points.T])
            self.grid_spacing = float(gaps.min(initial=self.grid_spacing))


def camera_axes(view: Vector) -> Any:
    """z is up, unless the camera looks along it."""
    np = numpy()
    back = np.array(view) / np.linalg.norm(view)
    right = np.cross((0, 0, 1) if view[0] or view[1] else (0, 1, 0), back)
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(back, right), back])


def survey_frames(frames: Iterable[list[Part]], view: Vector, colours: list[str] | None) -> Survey:
    """Without `colours`, contacts show whether they slide, and grains and grids their speed."""
    names = ["sliding", "v", "v_avg"] if colours is None else colours
    survey = Survey(camera_axes(view), [Colouring(name) for name in names])
    known: set[str] = set()
    for parts in frames:
        for part in parts:
            survey.include(part)
            known.update(part.arrays)
    if not survey.kinds:
        raise RenderError("there is nothing to draw")
    unused = [each for each in survey.colourings if each.range.width() < 0]
    if unused and colours is not None:
        raise RenderError(f"nothing takes its colour from '{unused[0].name}'; "
                          f"the arrays are {', '.join(sorted(known))}")
    survey.colourings = [each for each in survey.colourings if each not in unused]
    return survey
