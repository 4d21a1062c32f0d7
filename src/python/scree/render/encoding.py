"""Writes rows of red, green and blue as a picture or a video."""
import importlib
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from scree.render.environment import RenderError, numpy, numpy_support, vtk

# Most players need yuv420p, which needs even sizes.
VIDEO_OPTIONS = {".mp4": ["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white", "-pix_fmt", "yuv420p"],
                 ".gif": ["-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"]}


def is_video(path: Path) -> bool:
    return path.suffix in VIDEO_OPTIONS


def require_writable(path: Path) -> None:
    if path.suffix != ".png" and not is_video(path):
        raise RenderError(f"cannot write '{path}': name a .png, .mp4 or .gif file")
    if not path.parent.is_dir():
        raise RenderError(f"there is no folder {path.parent}")
    if is_video(path) and not shutil.which("ffmpeg"):
        raise RenderError("a video needs ffmpeg: apt install ffmpeg")


def write_picture(path: Path, pixels: bytes, size: tuple[int, int]) -> None:
    rows = numpy().frombuffer(pixels, dtype="uint8").reshape(size[1], size[0], 3)
    image = vtk.ImageData()
    image.SetDimensions(*size, 1)
    image.GetPointData().SetScalars(numpy_support().numpy_to_vtk(rows[::-1].reshape(-1, 3), deep=True))
    writer = importlib.import_module("vtkmodules.vtkIOImage").vtkPNGWriter()
    writer.SetInputData(image)
    writer.WriteToMemoryOn()
    writer.Write()
    path.write_bytes(numpy_support().vtk_to_numpy(writer.GetResult()).tobytes())


def write_video(path: Path, frames: Iterable[bytes], size: tuple[int, int], rate: float) -> None:
    command = ["ffmpeg", "-y", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgb24",
               "-s", f"{size[0]}x{size[1]}", "-r", str(rate), "-i", "-", *VIDEO_OPTIONS[path.suffix],
               str(path.absolute())]
    # If ffmpeg gives up, it says why itself.
    with suppress(BrokenPipeError), subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for frame in frames:
            encoder.stdin.write(frame)
    if encoder.wait() != 0:
        raise RenderError(f"ffmpeg could not write {path}")
