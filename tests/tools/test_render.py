"""Tests tools/render by measuring its pictures. The environment variable SCREE names the program."""
import importlib
import json
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

RENDER = Path(__file__).resolve().parents[2] / "tools/render"
numpy = importlib.import_module("numpy")
SIDE = 240
FILL = 0.88

# A ball of radius 0.1 flies 0.2 along x in each of the four intervals between frames.
FLIGHT = """
simulation_domain low (-1, -1, -1) high (2, 1, 1)
simulation_timestep 1e-3
materials {rubber}
material_properties rubber density 1000 youngsModulus 1e5 poissonsRatio 0.3 coefficientRestitution 0.5
particle_contact_model normal hertz
particle_template id ball material rubber radius 0.1
create_particles template ball position (0, 0, 0) velocity (2, 0, 0)
dump polydata all custom/vtk 100 post/ball_*.vtp x y z radius
dump grid all custom/vtk 100 post/ball_*.vtu x y z diameter
dump whole all custom/vtk 100 post/ball.vtkhdf x y z radius
output_settings write_every_time 0.1
simulate time 0.4
"""


def legacy_file(points: list[tuple[float, float, float]], cells: str, **arrays: list[float]) -> str:
    """With `cells`, the arrays belong to them, and otherwise to the points."""
    lines = ["# vtk DataFile Version 3.0", "test", "ASCII", "DATASET POLYDATA", f"POINTS {len(points)} float",
             *(f"{x} {y} {z}" for x, y, z in points), cells]
    for index, (name, values) in enumerate(arrays.items()):
        if index == 0:
            lines.append(f"{'CELL' if cells else 'POINT'}_DATA {len(values)}")
        lines += [f"SCALARS {name} float", "LOOKUP_TABLE default", *map(str, values)]
    return "\n".join(lines) + "\n"


def covered(picture: Any) -> Any:
    return picture.min(axis=-1) < 225


def centre_column(picture: Any) -> float:
    return float(covered(picture)[SIDE // 12:].nonzero()[1].mean())


def vtk_reads_hdf_series() -> bool:
    version = importlib.import_module("vtkmodules.vtkCommonCore").vtkVersion
    return (version.GetVTKMajorVersion(), version.GetVTKMinorVersion()) >= (9, 3)


class Render(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def start(self, *arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([sys.executable, RENDER, *arguments], cwd=self.folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              env={**os.environ, **environment})

    def render(self, *arguments: str, output: str = "out.png") -> Any:
        """Return the frames, each as rows of pixels."""
        done = self.start(*arguments, "--view", "front", "--size", f"{SIDE}x{SIDE}", "-o", output)
        self.assertEqual(done.returncode, 0, done.stdout)
        pixels = subprocess.check_output(["ffmpeg", "-loglevel", "error", "-i", self.folder / output,
                                          "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
        return numpy.frombuffer(pixels, "uint8").reshape(-1, SIDE, SIDE, 3).astype(int)

    def fly(self) -> None:
        subprocess.run([os.path.abspath(os.environ["SCREE"]), self.write("flight.asx", FLIGHT)],
                       cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def assert_fails(self, message: str, *arguments: str, **environment: str) -> None:
        done = self.start(*arguments, **environment)
        self.assertEqual(done.returncode, 1, done.stdout)
        self.assertIn(message, done.stdout)
        self.assertNotIn("Traceback", done.stdout)

    def test_spheres_have_their_true_size(self) -> None:
        # The scene is 10 wide, from -2 to 8.
        pixels_in_unit_area = (FILL * SIDE / 10) ** 2
        for sizes in ({"radius": [2.0, 1.0]}, {"diameter": [4.0, 2.0]}):
            with self.subTest(sizes):
                pair = self.write("a.vtk", legacy_file([(0, 0, 0), (7, 0, 0)], "", **sizes))
                (picture,) = self.render(pair)
                for half, radius in zip(numpy.hsplit(covered(picture), 2), (2, 1)):
                    self.assertAlmostEqual(half.sum() / pixels_in_unit_area / (math.pi * radius**2), 1,
                                           delta=0.04)

    def test_a_cut_keeps_one_side(self) -> None:
        pair = self.write("a.vtk", legacy_file([(0, 0, 0), (7, 0, 0)], "", radius=[2, 1]))
        (picture,) = self.render(pair, "--cut", "x>3")
        self.assertAlmostEqual(covered(picture).mean(), math.pi / 4 * FILL**2, delta=0.015)

    def test_a_tube_is_as_wide_as_its_force_and_shows_its_state(self) -> None:
        ends: list[tuple[float, float, float]] = [(0, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 1)]
        chains = legacy_file(ends, "LINES 2 6\n2 0 1\n2 2 3", normal_force=[3, 1], sliding=[0, 1])
        (picture,) = self.render(self.write("chains.vtk", chains))
        row = picture[SIDE // 2, :SIDE * 82 // 100]
        stuck, sliding = (row[:, 2] > row[:, 0] + 20).sum(), (row[:, 0] > row[:, 2] + 20).sum()
        self.assertAlmostEqual(stuck / sliding, 3, delta=0.3)

    def test_a_grain_shows_through_a_mesh(self) -> None:
        wall = legacy_file([(-2, -2, -2), (2, -2, -2), (2, -2, 2), (-2, -2, 2)], "POLYGONS 1 5\n4 0 1 2 3")
        files = [self.write("wall.vtk", wall), self.write("a.vtk", legacy_file([(0, 0, 0)], "", radius=[1]))]
        (picture,) = self.render(*files)
        red, _, blue = picture[SIDE // 2, SIDE // 2]
        self.assertGreater(red, blue + 30)
        self.assertLess(picture[SIDE // 6, SIDE // 6].min(), 250)

    def test_a_video_has_every_frame_and_one_camera(self) -> None:
        self.fly()
        for index, output in (("ball.vtp.series", "out.mp4"), ("ball.vtu.series", "out.gif"),
                              ("aspherix_simulation.pvd", "out.mp4")):
            with self.subTest(index):
                frames = self.render(f"post/{index}", "--colour", "none", output=output)
                self.assertEqual(len(frames), 5)
                for shift in numpy.diff([centre_column(frame) for frame in frames]):
                    self.assertAlmostEqual(shift, 0.2 * FILL * SIDE, delta=1.5)

    def test_a_hdf_series_is_drawn_or_refused(self) -> None:
        self.fly()
        if vtk_reads_hdf_series():
            frames = self.render("post/ball.vtkhdf", output="out.gif")
            self.assertAlmostEqual(centre_column(frames[4]) - centre_column(frames[0]), 0.8 * FILL * SIDE,
                                   delta=1.5)
        else:
            self.assert_fails("needs VTK 9.3", "post/ball.vtkhdf")

    def test_a_video_has_one_colour_range_and_a_picture_the_nearest_time(self) -> None:
        files = [{"name": self.write(f"{time}.vtk", legacy_file([(0, 0, 0)], "", radius=[1], heat=[time])),
                  "time": time} for time in (0, 1, 2)]
        index = self.write("a.vtk.series", json.dumps({"file-series-version": "1.0", "files": files}))
        frames = self.render(index, "--colour", "heat", output="out.mp4")
        colours = frames[:, SIDE // 2, SIDE * 2 // 5]
        self.assertEqual(list(colours.argmax(axis=1)), [2, 1, 0], "blue, green, red")
        (picture,) = self.render(index, "--colour", "heat", "--range", "0", "2", "--time", "1.2")
        self.assertLess(abs(picture[SIDE // 2, SIDE * 2 // 5] - colours[1]).max(), 12)
        self.assertTrue(covered(picture)[:SIDE // 12, :SIDE // 5].any(), "the time is missing")
        self.assertTrue(covered(picture)[SIDE // 2, SIDE * 82 // 100:].any(), "the bar is missing")

    def test_mistakes_get_a_message(self) -> None:
        ball = self.write("ball.vtk", legacy_file([(0, 0, 0)], "", radius=[1]))
        self.assert_fails("the arrays are radius", ball, "--colour", "heat")
        self.assert_fails("add `radius`", self.write("bare.vtk", legacy_file([(0, 0, 0)], "")))
        self.assert_fails("there is no file", "absent.vtp")
        self.assert_fails("cannot read", self.write("broken.vtp", "<VTKFile"))
        self.assert_fails("not a valid index", self.write("broken.series", "{"))
        self.assert_fails("name a .png", ball, "-o", "out.bmp")
        self.assert_fails("needs ffmpeg", ball, "-o", "out.mp4", PATH="")


if __name__ == "__main__":
    unittest.main()
