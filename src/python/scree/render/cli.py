"""Render the output of a run as a picture or a video.

Grains are spheres of their true size. Each mesh has its own colour and an outline. The box, the
primitive walls and the units come from the .scene file that a run writes beside each series.
Contacts are tubes whose width is proportional to their normal force. A grid of fields is drawn
as arrows, or as cells if it is coloured by an array other than its velocity.

examples:
  %(prog)s post/grains.vtp.series post/walls.vtp.series -o run.mp4
  %(prog)s post/aspherix_simulation.pvd --hide grains --colour sliding --time 0.2 -o chains.png
  %(prog)s post/fields.vti.series --colour pressure --cut 'y>0' -o pressure.png
  %(prog)s post/grains_1000.vtk --cut 'y>0' --view front -o section.png
"""
import argparse
import math
import re
import sys
from pathlib import Path

from scree.readers.errors import ReadError, message_of
from scree.readers.scene_file import Description
from scree.render.contents import Cut, Selection, parts_in, scene_of
from scree.render.encoding import is_video, require_writable, write_picture, write_video
from scree.render.environment import RenderError, require_display, require_vtk
from scree.render.parts import AXES, KINDS, Part
from scree.render.scene import Scene, Style
from scree.render.sources import frame_times, frames_at, open_series
from scree.render.surroundings import FITS, choose_surroundings
from scree.render.survey import Range, Vector, survey_frames
from scree.render.units import Units
from scree.unit_systems import UNIT_SYSTEMS

VIEWS: dict[str, Vector] = {"oblique": (0.45, -1, 0.45), "front": (0, -1, 0), "back": (0, 1, 0),
                            "left": (-1, 0, 0), "right": (1, 0, 0), "top": (0, 0, 1), "bottom": (0, 0, -1)}


def view(text: str) -> Vector:
    if text in VIEWS:
        return VIEWS[text]
    x, y, z = map(float, text.split(","))
    if not 0 < math.hypot(x, y, z) < math.inf:
        raise ValueError(text)
    return x, y, z


def size(text: str) -> tuple[int, int]:
    width, height = map(int, text.split("x"))
    if min(width, height) < 1:
        raise ValueError(text)
    return width, height


def cut(text: str) -> Cut:
    axis, side, position = re.split("([<>])", text.replace(" ", ""))
    return Cut(AXES.index(axis), side == ">", float(position))


def opacity(text: str) -> tuple[str, float]:
    name, _, value = text.rpartition("=")
    if not 0 <= float(value) <= 1:
        raise ValueError(text)
    return name, float(value)


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scree render", description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE",
        help="a series (.pvd, .series or .vtkhdf),\n"
             "or one frame (.vtk, .vtp, .vtu, .pvtp, .pvtu, .vti, .vtm).\n"
             "All are drawn together, at the times of the first series.")
    add("-o", "--output", type=Path, default=Path("render.png"), help=".png, .mp4 or .gif")
    add("--colour", "--color", action="append", metavar="ARRAY",
        help="an array, a component such as v:x, a grain's x, y or z, or none; may be repeated,\n"
             "and each part takes the first that it has (default: sliding, then the speed)")
    add("--range", nargs=2, type=float, metavar=("LOW", "HIGH"), help="of the first colour bar")
    add("--time", type=float, help="a picture shows the nearest frame (default: the last)")
    add("--view", type=view,
        help=f"where the camera stands: {', '.join(VIEWS)},\n"
             "or a direction, as in --view=-1,-2,1 (default: oblique; top in two dimensions)")
    add("--fit", choices=FITS, default="auto",
        help="what the picture holds (default: the box, unless that is much larger than its contents)")
    add("--size", type=size, default="800x600", metavar="WIDTHxHEIGHT", help="default: 800x600")
    add("--cut", type=cut, action="append", default=[], metavar="'y>0'", help="keeps only that side")
    add("--hide", action="append", default=[], metavar="WHAT",
        help=f"{', '.join(KINDS)}, axes,\nor the ID of a mesh or a primitive wall; may be repeated")
    add("--opacity", type=opacity, action="append", default=[], metavar="[ID=]VALUE",
        help="from 0 to 1, of all meshes, or of one mesh or primitive wall; may be repeated\n"
             "(default: vessels and plates are translucent, and tools such as screws are solid)")
    add("--units", choices=UNIT_SYSTEMS, help="the unit system, for output without a .scene file")
    add("--fps", type=float, default=20, help="frames in a second of video (default: 20)")
    arguments = parser.parse_intermixed_args(words)
    if arguments.range and not -math.inf < arguments.range[0] < arguments.range[1] < math.inf:
        parser.error("--range takes the lower end first")
    if arguments.time is not None and is_video(arguments.output):
        parser.error("--time is for a picture; a video has all frames")
    return arguments


def chosen_times(times: list[float], arguments: argparse.Namespace) -> list[float | None]:
    if not times:
        if is_video(arguments.output) or arguments.time is not None:
            raise RenderError("single files have no time: give a .series, .pvd or .vtkhdf file")
        return [None]
    if is_video(arguments.output):
        return list(times)
    wanted: float = times[-1] if arguments.time is None else arguments.time
    return [min(times, key=lambda time: abs(time - wanted))]


def check_names(arguments: argparse.Namespace, known: set[str]) -> None:
    ids = f"the meshes and walls are {', '.join(sorted(known))}" if known else "there are no meshes or walls"
    for name in set(arguments.hide) - {*KINDS, "axes"} - known:
        raise RenderError(f"cannot hide '{name}': the kinds are {', '.join(KINDS)} and axes, and {ids}")
    for name in {name for name, _ in arguments.opacity} - {""} - known:
        raise RenderError(f"cannot set the opacity of '{name}': {ids}")


def render(arguments: argparse.Namespace) -> None:
    all_series = [open_series(path) for path in arguments.files]
    times = chosen_times(frame_times(all_series), arguments)
    selection = Selection(arguments.hide, arguments.cut)
    scenes = {time: found for time in times if (found := scene_of(frames_at(all_series, time)))}
    first: Description = next(iter(scenes.values()), {})

    def parts_at(time: float | None) -> list[Part]:
        return selection.apply(parts_in(frames_at(all_series, time)))

    colours = [] if arguments.colour == ["none"] else arguments.colour
    direction = arguments.view or VIEWS["top" if first.get("dimension") == 2 else "oblique"]
    survey = survey_frames(map(parts_at, times), direction, colours)
    surroundings = choose_surroundings(survey, [*scenes.values()], selection, arguments.fit, arguments.size)
    check_names(arguments, selection.names)
    if not survey.kinds:
        raise RenderError("there is nothing to draw")
    if surroundings.limits and arguments.fit == "auto" and "box" not in arguments.hide:
        print("The box is left out, since it is much larger than its contents; --fit box shows it.")
    if arguments.range and survey.colourings:
        survey.colourings[0].range = Range(*arguments.range)
        survey.colourings[0].has_given_range = True
    variables = frozenset(name for time in times for frame in frames_at(all_series, time) if frame.scene
                          for name in frame.scene.get("variables", []))
    units = Units(arguments.units or first.get("units"), variables)
    scene = Scene(survey, Style(arguments.size, dict(arguments.opacity), units, "axes" not in arguments.hide))
    frames = (scene.draw(parts_at(time) + surroundings.parts(scenes.get(time)), time) for time in times)
    if is_video(arguments.output):
        write_video(arguments.output, frames, arguments.size, arguments.fps)
    else:
        write_picture(arguments.output, next(frames), arguments.size)
    print(f"Wrote {arguments.output}")


def main(arguments: list[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    options = parse_arguments(words)
    try:
        require_writable(options.output)
        require_vtk(words)
        require_display(words)
        render(options)
    except (RenderError, ReadError, ModuleNotFoundError, OSError) as error:
        print(f"render: {message_of(error)}", file=sys.stderr)
        return 1
    return 0
