"""Draws the parts of a frame, with a camera that holds all frames."""
from dataclasses import dataclass
from typing import Any

from scree.render.colours import MESHES, PLAIN, Colour, colour_scale, darker
from scree.render.environment import numpy, numpy_support, vtk
from scree.render.legend import Legend
from scree.render.parts import SURFACES, Part
from scree.render.shapes import COLOUR_ARRAY, lines_or_triangles, mapper_of
from scree.render.surfaces import hidden_fraction, is_shell, outline
from scree.render.survey import Survey
from scree.render.units import Units

FILL = 0.88  # the fraction of the picture's width or height that the scene takes
SUPERSAMPLING = 2
MOST_HIDDEN = 0.65  # the fraction of the other items that a solid mesh may hide


@dataclass
class Style:
    """`opacities` has those that the user gave: by ID, or under "" for all meshes."""

    size: tuple[int, int]
    opacities: dict[str, float]
    units: Units
    has_axes: bool


def default_opacity(mesh: str, survey: Survey) -> float:
    """Vessels and plates are translucent. A tool, such as a screw, is solid unless it hides too much."""
    others = [part.centres() for part in survey.fullest_frame if part.name != mesh]
    own = next((part.corners for part in survey.fullest_frame if part.name == mesh), None)
    if not others:
        return 1
    # With no grains, the other meshes would decide, and these lie behind a tool as well as around it.
    inner = [part.centres() for part in survey.fullest_frame if part.kind not in SURFACES] or others
    if own is not None and not is_shell(own):
        if hidden_fraction(own, numpy().concatenate(inner), survey.seen.axes) < MOST_HIDDEN:
            return 1
    return 0.7 if survey.meshes[mesh] else 0.18


class Scene:
    def __init__(self, survey: Survey, style: Style) -> None:
        self.survey, self.style = survey, style
        self.size = (SUPERSAMPLING * style.size[0], SUPERSAMPLING * style.size[1])
        self.scales = {colouring.name: colour_scale(colouring, index == 0)
                       for index, colouring in enumerate(survey.colourings)}
        self.mesh_colours = {name: MESHES[index % len(MESHES)] for index, name in enumerate(survey.meshes)}
        given = style.opacities
        self.mesh_opacities = {name: given.get(name, given.get("", default_opacity(name, survey)))
                               for name in survey.meshes}
        key = [(name, colour, 0 if survey.meshes[name] else self.mesh_opacities[name])
               for name, colour in self.mesh_colours.items()]
        if "walls" in survey.kinds:
            key.append(("primitive walls", PLAIN["walls"], 0.15))
        self.legend = Legend(self.size, style.units, list(self.scales.values()), key, style.has_axes)
        self.renderer = vtk.Renderer()
        self.renderer.SetBackground(1, 1, 1)
        vtk.LightKit().AddLightsToRenderer(self.renderer)
        self.pixel = self.aim_camera()
        if style.has_axes:
            self.legend.add_axes(survey.seen.axes, self.pixel)
        self.window = vtk.RenderWindow()
        self.window.SetOffScreenRendering(True)
        self.window.SetMultiSamples(0)
        self.window.SetSize(*self.size)
        self.window.AddRenderer(self.renderer)

    def aim_camera(self) -> float:
        """Return the length that a pixel covers. The projection is parallel, so that is one for all."""
        right, up, back = self.survey.seen.axes
        across, upward, _ = extents = self.survey.seen.ranges
        width, height = self.size
        pixel: float = max(across.width() / (width - self.legend.width), upward.width() / height) / FILL or 1
        centre = numpy().array([extent.middle() for extent in extents]) @ self.survey.seen.axes
        centre += right * pixel * self.legend.width / 2
        camera = self.renderer.GetActiveCamera()
        camera.ParallelProjectionOn()
        camera.SetParallelScale(pixel * height / 2)
        camera.SetFocalPoint(*centre)
        camera.SetPosition(*(centre + back * (extents[2].width() + 10 * pixel * height)))
        camera.SetViewUp(*up)
        return pixel

    def opacity(self, part: Part, is_coloured: bool) -> float:
        if part.kind == "grains" and self.survey.has_faint_grains():
            return 0.5 if is_coloured else 0.2
        if part.kind == "walls":
            return self.style.opacities.get(part.name, 0.15)
        return self.mesh_opacities[part.name] if part.kind == "meshes" else 1

    def plain_colour(self, part: Part) -> Colour:
        return self.mesh_colours[part.name] if part.kind == "meshes" else PLAIN[part.kind]

    def body_of(self, part: Part) -> Any:
        colouring = self.survey.colouring_of(part)
        mapper = mapper_of(part, part.values(colouring.name) if colouring else None, self.survey, self.pixel)
        mapper.SetScalarVisibility(colouring is not None)
        if colouring:
            mapper.SelectColorArray(COLOUR_ARRAY)
            mapper.SetLookupTable(self.scales[colouring.name].colours)
            mapper.UseLookupTableScalarRangeOn()
        actor = vtk.Actor()
        actor.SetMapper(mapper)
        surface = actor.GetProperty()
        surface.SetColor(*self.plain_colour(part))
        surface.SetOpacity(self.opacity(part, colouring is not None))
        # Flat faces must keep close to the colours of the legend, whichever way they point.
        is_flat = part.kind in SURFACES or (part.kind == "grid" and self.survey.shows_cells(part))
        surface.SetAmbient(0.5 if is_flat else 0.15)
        surface.SetDiffuse(0.55 if is_flat else 0.95)
        surface.SetBackfaceCulling(part.kind == "grains")
        return actor

    def lines(self, ends: Any, colour: Colour, width: float) -> Any:
        """A line is moved towards the camera by its width, so that its own surface does not cover it."""
        width *= max(2, sum(self.size) / 1400)
        actor = vtk.Actor()
        actor.SetMapper(lines_or_triangles(ends + width * self.pixel * self.survey.seen.axes[2]))
        actor.GetProperty().SetColor(*colour)
        actor.GetProperty().SetLineWidth(width)
        actor.GetProperty().LightingOff()
        return actor

    def actors_of(self, part: Part) -> list[Any]:
        if part.kind == "box":
            return [self.lines(part.corners, PLAIN["box"], 0.7)]
        actors = [self.body_of(part)]
        if part.kind in SURFACES and len(ends := outline(part.corners, self.survey.seen.axes[2])):
            actors.append(self.lines(ends, darker(self.plain_colour(part)), 1.5))
        return actors

    def draw(self, parts: list[Part], time: float | None) -> bytes:
        """Return rows of red, green and blue, from the top."""
        self.renderer.RemoveAllViewProps()
        props = [actor for part in parts for actor in self.actors_of(part)] + self.legend.props
        if time is not None:
            props.append(self.legend.time_label(time))
        for prop in props:
            self.renderer.AddViewProp(prop)
        self.renderer.ResetCameraClippingRange()
        self.window.Render()
        return self.pixels()

    def pixels(self) -> bytes:
        width, height = self.size
        data = vtk.UnsignedCharArray()
        self.window.GetPixelData(0, 0, width - 1, height - 1, 0, data, 0)
        samples = numpy_support().vtk_to_numpy(data).reshape(
            height // SUPERSAMPLING, SUPERSAMPLING, width // SUPERSAMPLING, SUPERSAMPLING, 3)
        return bytes(samples.mean(axis=(1, 3))[::-1].round().astype("uint8").tobytes())
