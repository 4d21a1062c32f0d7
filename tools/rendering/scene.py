"""Draws the parts of a frame, with a camera that holds all frames."""
from typing import Any

from rendering import legend
from rendering.environment import numpy, numpy_support, vtk
from rendering.parts import Part
from rendering.shapes import COLOUR_ARRAY, mapper_of
from rendering.survey import Survey

FILL = 0.88  # the share of the picture's width or height that the scene takes
PLAIN = {"grains": (0.85, 0.68, 0.42), "meshes": (0.55, 0.6, 0.68), "contacts": (0.22, 0.45, 0.72),
         "grid": (0.15, 0.15, 0.15)}
SUPERSAMPLING = 2


class Scene:
    def __init__(self, survey: Survey, size: tuple[int, int], mesh_opacity: float | None) -> None:
        self.survey = survey
        self.size = (SUPERSAMPLING * size[0], SUPERSAMPLING * size[1])
        self.mesh_opacity = mesh_opacity
        self.colour_maps = {colouring.name: legend.colour_map(colouring, index == 0)
                            for index, colouring in enumerate(survey.colourings)}
        self.renderer = vtk.Renderer()
        self.renderer.SetBackground(1, 1, 1)
        vtk.LightKit().AddLightsToRenderer(self.renderer)
        self.pixel = self.aim_camera()
        self.window = vtk.RenderWindow()
        self.window.SetOffScreenRendering(True)
        self.window.SetMultiSamples(0)
        self.window.SetSize(*self.size)
        self.window.AddRenderer(self.renderer)

    def aim_camera(self) -> float:
        """Return the length that a pixel covers. The projection is parallel, so that is one for all."""
        right, up, back = self.survey.axes
        across, upward, _ = extents = self.survey.extents
        width, height = self.size
        bars = legend.BAR_SHARE * width if self.colour_maps else 0
        pixel = max(across.width() / (width - bars), upward.width() / height) / FILL or 1
        centre = numpy().array([extent.middle() for extent in extents]) @ self.survey.axes
        centre += right * pixel * bars / 2
        camera = self.renderer.GetActiveCamera()
        camera.ParallelProjectionOn()
        camera.SetParallelScale(pixel * height / 2)
        camera.SetFocalPoint(*centre)
        camera.SetPosition(*(centre + back * (extents[2].width() + 10 * pixel * height)))
        camera.SetViewUp(*up)
        return pixel

    def opacity(self, part: Part, is_coloured: bool) -> float:
        if part.kind == "grains":
            return 0.2 if self.survey.kinds & {"contacts", "grid"} else 1
        if part.kind != "meshes":
            return 1
        if self.mesh_opacity is not None:
            return self.mesh_opacity
        if self.survey.kinds == {"meshes"}:
            return 1
        return 0.7 if is_coloured else 0.22

    def actor_of(self, part: Part) -> Any:
        colouring = self.survey.colouring_of(part)
        mapper = mapper_of(part, part.values(colouring.name) if colouring else None, self.survey, self.pixel)
        mapper.SetScalarVisibility(colouring is not None)
        if colouring:
            mapper.SelectColorArray(COLOUR_ARRAY)
            mapper.SetLookupTable(self.colour_maps[colouring.name])
            mapper.UseLookupTableScalarRangeOn()
        actor = vtk.Actor()
        actor.SetMapper(mapper)
        surface = actor.GetProperty()
        surface.SetColor(*PLAIN[part.kind])
        surface.SetOpacity(self.opacity(part, colouring is not None))
        surface.SetAmbient(0.5 if part.kind == "meshes" else 0.15)
        surface.SetDiffuse(0.55 if part.kind == "meshes" else 0.95)
        surface.SetBackfaceCulling(part.kind == "grains")
        return actor

    def draw(self, parts: list[Part], time: float | None) -> bytes:
        """Return rows of red, green and blue, from the top."""
        self.renderer.RemoveAllViewProps()
        props = [self.actor_of(part) for part in parts]
        for slot, colouring in enumerate(self.survey.colourings):
            colours = self.colour_maps[colouring.name]
            props += legend.colour_bar(colouring, colours, slot, len(self.colour_maps), self.size)
        if time is not None:
            props.append(legend.label(f"t = {time:.4g}", 0.02, 0.94, self.size))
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
