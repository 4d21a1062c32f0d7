"""Decides how much of the box and of endless walls a picture shows."""
from copy import deepcopy
from dataclasses import dataclass

from scree.render.contents import Selection, box_part, wall_parts
from scree.render.environment import numpy
from scree.render.parts import Part
from scree.readers.scene_file import Description, is_endless
from scree.render.survey import Extents, Survey

FITS = ("auto", "box", "contents")
LARGEST_BOX = 2.5  # times the size of its contents in the picture
WALL_MARGIN = 0.1  # of the size of the contents


@dataclass
class Surroundings:
    """With `limits`, the box is left out and endless walls end there."""

    selection: Selection
    limits: Description | None

    def parts(self, scene: Description | None) -> list[Part]:
        if scene is None:
            return []
        walls = wall_parts(scene["walls"], self.limits or scene["box"])
        return self.selection.apply(walls if self.limits else [*walls, box_part(scene["box"])])


def size_in_picture(seen: Extents, size: tuple[int, int]) -> float:
    return max(seen.ranges[0].width() / size[0], seen.ranges[1].width() / size[1])


def limits_around(contents: Extents, box: Extents) -> Description:
    np = numpy()
    low, high, box_low, box_high = (np.array([getattr(each, end) for each in extents.ranges])
                                    for extents in (contents, box) for end in ("low", "high"))
    margin = WALL_MARGIN * (high - low).max()
    low, high = np.clip(box_low, low - margin, low), np.clip(box_high, high, high + margin)
    return {"origin": low.tolist(), "edges": np.diag(high - low).tolist()}


def choose_surroundings(survey: Survey, scenes: list[Description], selection: Selection, fit: str,
                        size: tuple[int, int]) -> Surroundings:
    """Adds them to the survey."""
    for scene in scenes:
        finite_walls = [wall for wall in scene["walls"] if not is_endless(wall)]
        for part in selection.apply(wall_parts(finite_walls, scene["box"])):
            survey.include(part)
    with_box, box = deepcopy(survey.seen), Extents(numpy().eye(3))
    for scene in scenes:
        with_box.include(box_part(scene["box"]))
        box.include(box_part(scene["box"]))
    is_large = size_in_picture(with_box, size) > LARGEST_BOX * size_in_picture(survey.seen, size)
    leaves_box_out = scenes and survey.kinds and (fit == "contents" or (fit == "auto" and is_large))
    surroundings = Surroundings(selection, limits_around(survey.bounds, box) if leaves_box_out else None)
    for scene in scenes:
        for part in surroundings.parts(scene):
            survey.include(part)
    return surroundings
