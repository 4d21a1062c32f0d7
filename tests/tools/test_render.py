"""Tests tools/render by measuring its pictures. The environment variable SCREE names the program."""
import importlib
import json
import math
import os
import runpy
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

RENDER = Path(__file__).resolve().parents[2] / "tools/render"
numpy = importlib.import_module("numpy")
sys.path.insert(0, str(RENDER.parents[1] / "src/python"))
environment, parts, sources, surfaces, ticks, units = (
    importlib.import_module(f"scree.render.{name}")
    for name in ("environment", "parts", "sources", "surfaces", "ticks", "units"))
scene_file = importlib.import_module("scree.readers.scene_file")
SIDE = 240
FILL = 0.88
LEGEND = SIDE * 84 // 100  # the first column of the narrowest legend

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

# A box from 0 to 1 with a ball in its middle, and a horizontal plate from x = 0.1 to 0.5 at z = 0.8.
PLATE = """
units si
boundary {boundary}
region box block 0 1 0 1 0 1
create_box 1 box
fix young all property/global youngsModulus peratomtype 1e7
fix poisson all property/global poissonsRatio peratomtype 0.3
fix bounce all property/global coefficientRestitution peratomtypepair 1 0.5
pair_style gran model hertz
create_atoms 1 single 0.5 0.5 0.5
set group all diameter 0.2 density 1000 vz 1e-9
fix move all nve/sphere
timestep 1e-3
fix plate all mesh/surface file plate.stl type 1
{more}
dump grains all custom/vtk 100 post/grains_*.vtp x y z vx vy vz radius
dump meshes all mesh/vtk 100 post/meshes_*.vtp
run 100
"""
PLATE_STL = """solid
facet normal 0 0 1\nouter loop\nvertex 0.1 0.2 0.8\nvertex 0.5 0.2 0.8\nvertex 0.5 0.8 0.8\nendloop\nendfacet
endsolid
"""
SOLID_PLATE = "fix wall all wall/gran model hertz mesh n_meshes 1 meshes plate\n"
DRAG = "fix drag all move/mesh mesh plate linear 27 0 0\n"
MOVING_FLOOR = """fix floor all wall/gran model hertz primitive type 1 zplane 0.1
fix lift all move/mesh mesh floor linear 0 0 2"""
BOTH = ["post/grains.vtp.series", "post/meshes.vtp.series"]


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


def mesh_file(quadrangles: list[list[tuple[float, float, float]]]) -> str:
    rows = [f"4 {4 * k} {4 * k + 1} {4 * k + 2} {4 * k + 3}" for k in range(len(quadrangles))]
    return legacy_file(sum(quadrangles, []), "\n".join([f"POLYGONS {len(rows)} {5 * len(rows)}", *rows]))


def is_purple(picture: Any) -> Any:
    """That is the colour of the first mesh."""
    return (picture[..., 0] > picture[..., 1] + 12) & (picture[..., 2] > picture[..., 1] + 12)


def in_unit_box(picture: Any) -> Any:
    """The part within the outline of a cube, whose lower edge is the lowest thing in the picture."""
    bottom = covered(picture).any(axis=1).nonzero()[0][-1]
    left, *_, right = covered(picture)[bottom - 1:bottom + 1].any(axis=0).nonzero()[0]
    return picture[bottom - (right - left):bottom + 1, left:right + 1]


def centre_column(picture: Any) -> float:
    return float(covered(picture)[SIDE // 12:].nonzero()[1].mean())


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

    def render(self, *arguments: str, output: str = "out.png", axes: bool = False) -> Any:
        """Return the frames, each as rows of pixels."""
        done = self.start("--view", "front", *arguments, *([] if axes else ["--hide", "axes"]),
                          "--size", f"{SIDE}x{SIDE}", "-o", output)
        self.assertEqual(done.returncode, 0, done.stdout)
        pixels = subprocess.check_output(["ffmpeg", "-loglevel", "error", "-i", self.folder / output,
                                          "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
        return numpy.frombuffer(pixels, "uint8").reshape(-1, SIDE, SIDE, 3).astype(int)

    def simulate(self, name: str, script: str) -> None:
        subprocess.run([os.path.abspath(os.environ["SCREE"]), self.write(name, script)],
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
        row = picture[SIDE // 2, :LEGEND]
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
        self.simulate("flight.asx", FLIGHT)
        for index, output in (("ball.vtp.series", "out.mp4"), ("ball.vtu.series", "out.gif"),
                              ("aspherix_simulation.pvd", "out.mp4")):
            with self.subTest(index):
                frames = self.render(f"post/{index}", "--colour", "none", "--fit", "contents", output=output)
                self.assertEqual(len(frames), 5)
                for shift in numpy.diff([centre_column(frame) for frame in frames]):
                    self.assertAlmostEqual(shift, 0.2 * FILL * SIDE, delta=1.5)

    def test_a_hdf_series_is_drawn(self) -> None:
        self.simulate("flight.asx", FLIGHT)
        frames = self.render("post/ball.vtkhdf", "--fit", "contents", output="out.gif")
        self.assertAlmostEqual(centre_column(frames[4]) - centre_column(frames[0]), 0.8 * FILL * SIDE,
                               delta=1.5)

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
        self.assertTrue(covered(picture)[SIDE // 4, LEGEND:].any(), "the bar is missing")

    def plate(self, boundary: str, more: str) -> None:
        self.write("plate.stl", PLATE_STL)
        self.simulate("plate.in", PLATE.format(boundary=boundary, more=more))

    def test_a_mesh_is_wrapped_at_periodic_faces(self) -> None:
        self.plate("p f f", SOLID_PLATE + DRAG)
        (picture,) = self.render(*BOTH)
        # The plate lies from x = 2.8 to 3.2, and is seen edge-on.
        has_plate = is_purple(in_unit_box(picture)).any(axis=0)
        self.assertEqual([x for x in (0.05, 0.17, 0.23, 0.77, 0.83, 0.95)
                          if has_plate[round(x * len(has_plate))]], [0.05, 0.17, 0.83, 0.95])

    def test_a_mesh_is_not_wrapped_where_particles_do_not_meet_its_images(self) -> None:
        for boundary, more in (("f p f", SOLID_PLATE + DRAG), ("p f f", DRAG)):
            with self.subTest(boundary):
                self.plate(boundary, more)
                (picture,) = self.render(*BOTH)
                self.assertFalse(is_purple(in_unit_box(picture)).any())
                self.assertTrue(is_purple(picture[SIDE // 3:]).any())

    def test_one_period_of_a_long_mesh_fills_a_tilted_cell(self) -> None:
        box = {"origin": [1, 0, 0], "edges": [[2, 0, 0], [1, 1, 0], [0, 0, 1]]}
        corners = numpy.array([(0, 0, 0), (3, 0, 0), (4, 1, 0), (1, 1, 0)], float)[[(0, 1, 2), (0, 2, 3)], :]
        for shift in (-7.3, 0.5, 9.1):
            plate = parts.Part("meshes", corners + (shift, 0, 0), {})
            inside = surfaces.wrapped(plate, ["end", "none", "none"], box).corners
            area = numpy.cross(inside[:, 1] - inside[:, 0], inside[:, 2] - inside[:, 0])[:, 2].sum() / 2
            upright = inside[..., 0] - inside[..., 1]
            numpy.testing.assert_allclose([area, upright.min(), upright.max()], [2, 1, 3])

    def script_for_paraview(self) -> dict[str, Any]:
        """The functions of the script that the run has written."""
        return runpy.run_path(str(self.folder / "post/open_in_paraview.py"))

    def floor_heights(self, times: list[float], frames: dict[str, list[float]]) -> list[float | None]:
        """What one programmable source shows. `frames` has the times of each series."""
        script, source = self.script_for_paraview(), mock.Mock()
        run = [self.folder / name for name in frames]
        extra = script["missing_scenes"]([*map(scene_file.read_scene_file, run)], [*frames.values()])
        heights = []
        for time in times:
            source.GetOutputInformation().Get.return_value = time
            source.GetPolyDataOutput.return_value = output = environment.vtk.PolyData()
            self.script_for_paraview()["fill_surroundings"](source, [*map(str, run)], extra, "Walls")
            heights.append(round(output.GetBounds()[4], 6) if output.GetNumberOfPoints() else None)
        return heights

    def test_the_script_for_paraview_takes_the_walls_from_all_series(self) -> None:
        self.plate("f f f", MOVING_FLOOR + "\ndump often all contacts 50 post/often_*.vtp")
        frames = {BOTH[0]: [0, 0.1], "post/often.vtp.series": [0, 0.05, 0.1], BOTH[1]: [0, 0.1]}
        self.assertEqual(self.floor_heights([-1, 0, 0.05, 0.07, 0.1], frames), [None, 0.1, 0.2, 0.2, 0.3])

    def test_the_script_for_paraview_sees_a_wall_return_between_the_frames_of_another_series(self) -> None:
        self.plate("f f f", MOVING_FLOOR + "\ndump other all contacts 60 post/other_*.vtp")
        scene = self.folder / f"{BOTH[0]}.scene"
        scene.write_text(scene.read_text().splitlines()[0] + "\n")
        frames = {BOTH[0]: [0, 0.1], "post/other.vtp.series": [0, 0.06]}
        self.assertEqual(self.floor_heights([0, 0.06, 0.1], frames), [0.1, 0.22, 0.1])

    def test_the_script_for_paraview_reads_a_scene_file_again_only_if_it_has_changed(self) -> None:
        self.plate("f f f", MOVING_FLOOR)
        source, run = mock.Mock(), [str(self.folder / BOTH[0])]
        first, second = (self.script_for_paraview()["cached_scenes"](source, run, []) for _ in range(2))
        self.assertIs(first, second)
        self.write(f"{BOTH[0]}.scene", first[0]["text"])
        self.assertEqual(self.script_for_paraview()["cached_scenes"](source, run, []), first[:1])

    def test_the_script_for_paraview_shows_all_series_of_the_last_run_and_no_others(self) -> None:
        self.plate("f f f", "write_dump all custom/vtk post/old_*.vtp radius")
        self.plate("f f f", """write_dump all custom/vtk post/once_*.vtp radius
                               dump stage all custom/vtk 1 other/stage_*.vtp radius
                               run 0
                               undump stage""")
        script = self.script_for_paraview()
        here, listed = script["find_series"](self.folder / "post")
        shown, hidden = ([str(path.relative_to(self.folder)) for path in paths]
                         for paths in script["choose_series"](here, listed))
        self.assertCountEqual(shown, [*BOTH, "post/once.vtp.series", "other/stage.vtp.series"])
        self.assertEqual(hidden, ["post/old.vtp.series"])
        self.assertEqual(script["choose_series"](here, []), (here, []))

    def test_a_frame_from_before_the_first_line_of_the_scene_file_has_no_scene(self) -> None:
        self.plate("f f f", MOVING_FLOOR)
        scene = self.folder / f"{BOTH[0]}.scene"
        scene.write_text(scene.read_text().splitlines()[1])
        frames = sources.open_series(self.folder / BOTH[0])
        self.assertEqual([frame.scene and frame.scene["time"] for frame in frames], [None, 0.1])
        self.assertEqual(len(self.render(BOTH[0], output="out.mp4")), 2)

    def test_the_frames_of_a_time_are_found_by_bisection(self) -> None:
        times = [mock.PropertyMock(return_value=time) for time in range(1, 1001)]
        series = [type("Frame", (), {"time": time})() for time in times]
        single = mock.Mock(time=None)
        self.assertEqual(sources.frames_at([series, [single]], 7 - 1e-12), [series[6], single])
        self.assertLess(sum(time.call_count for time in times), 30)
        self.assertEqual(sources.frames_at([series, [single]], 0.5), [single])
        self.assertEqual(sources.frames_at([series], None), series[-1:])

    def test_a_variable_has_no_unit_whatever_its_name(self) -> None:
        self.plate("f f f", "variable mass atom 5+x\ndump own all custom/vtk 100 own_*.vtp radius v_mass")
        for array, has_unit in (("mass", False), ("radius", True)):
            in_si, in_cgs = (self.render("own.vtp.series", "--colour", array, "--units", system)
                             for system in ("si", "cgs"))
            self.assertEqual((in_si != in_cgs)[0, :SIDE // 8, LEGEND:].any(), has_unit, array)

    def test_a_primitive_wall_is_drawn_where_it_is_in_each_frame(self) -> None:
        self.plate("f f f", MOVING_FLOOR)
        for arguments, heights in (([BOTH[0], "--time", "0"], [0.1]), (["post/grains_100.vtp"], [0.3]),
                                   ([BOTH[0], "--hide", "floor"], [])):
            with self.subTest(arguments):
                column = covered(in_unit_box(self.render(*arguments, "--fit", "box")[0]))[::-1, 20]
                lines = {round(row / len(column), 1) for row in column.nonzero()[0]}
                self.assertEqual(list(lines - {0, 1}), heights)

    def test_a_large_box_is_left_out_and_old_output_has_none(self) -> None:
        self.plate("f f f", "")
        (with_box,) = self.render(BOTH[0], "--colour", "none", "--fit", "box")
        self.assertAlmostEqual(len(in_unit_box(with_box)), FILL * SIDE, delta=2)
        self.assertAlmostEqual(covered(with_box)[SIDE // 2].sum(), 0.2 * FILL * SIDE, delta=6)
        (without,) = self.render(BOTH[0], "--colour", "none")
        self.assertAlmostEqual(covered(without)[SIDE // 2].sum(), FILL * SIDE, delta=3)
        (self.folder / f"{BOTH[0]}.scene").unlink()
        (old,) = self.render(BOTH[0], "--colour", "none", "--fit", "box", "--units", "si")
        self.assertTrue((old == without).all())

    def test_the_meshes_of_one_file_have_their_own_colours(self) -> None:
        self.plate("f f f", "fix other all mesh/surface file plate.stl type 1 move 0 0 -0.6")
        upper, lower = numpy.array_split(is_purple(in_unit_box(self.render(*BOTH)[0])), 2)
        self.assertEqual((upper.any(), lower.any()), (True, False))
        self.assertFalse(is_purple(self.render(*BOTH, "--hide", "other", "--hide", "plate")).any())
        self.assert_fails("the meshes and walls are other, plate", *BOTH, "--hide", "lid")

    def test_a_tool_is_solid_and_its_vessel_is_not(self) -> None:
        def helix(turns: float, radius: float) -> tuple[float, float, float]:
            return turns, radius * math.cos(2 * math.pi * turns), radius * math.sin(2 * math.pi * turns)

        screw = [[helix(k / 24, 0.2), helix(k / 24, 1), helix((k + 1) / 24, 1), helix((k + 1) / 24, 0.2)]
                 for k in range(72)]
        pipe = [[(x, *helix((k + step) / 24, 1.2)[1:]) for x, step in ((0, 0), (3, 0), (3, 1), (0, 1))]
                for k in range(24)]
        files = [self.write("screw.vtk", mesh_file(screw)), self.write("pipe.vtk", mesh_file(pipe)),
                 self.write("a.vtk", legacy_file([(2.8, -0.9, 0.5)], "", radius=[0.1]))]
        usual = self.render(*files, "--view", "oblique")
        self.assertGreater(is_purple(usual).mean(), 0.1)
        for opacity, is_usual in (("screw=1", True), ("screw=0.18", False), ("pipe=1", False)):
            picture = self.render(*files, "--view", "oblique", "--opacity", opacity)
            self.assertEqual((picture == usual).all(), is_usual, opacity)

    def test_an_image_file_is_drawn_as_cells(self) -> None:
        arrays = [("volumefraction", 1, "1 1 0 1"), ("v_avg", 3, "0 " * 12), ("pressure", 1, "0 10 0 5")]
        data = "".join(f'<DataArray type="Float64" Name="{name}" NumberOfComponents="{width}" '
                       f'format="ascii">{values}</DataArray>' for name, width, values in arrays)
        grid = self.write("a.vti", '<VTKFile type="ImageData"><ImageData WholeExtent="0 2 0 1 0 2" '
                                   'Origin="0 0 0" Spacing="1 1 1"><Piece Extent="0 2 0 1 0 2">'
                                   f'<CellData>{data}</CellData></Piece></ImageData></VTKFile>')
        (picture,) = self.render(grid, "--colour", "pressure")
        upper_left, upper_right, lower_left, lower_right = (
            picture[SIDE // 2 + down, LEGEND // 2 + right] for down in (-30, 30) for right in (-30, 30))
        self.assertEqual(upper_left.min(), 255, "an empty cell")
        self.assertEqual([cell.argmax() for cell in (lower_right, upper_right, lower_left)], [0, 1, 2])

    def test_faint_grains_get_no_colour_bar(self) -> None:
        self.plate("f f f", "")
        chains = self.write("chains.vtk", legacy_file([(0.4, 0.5, 0.5), (0.6, 0.5, 0.5)], "LINES 1 3\n2 0 1"))
        for more, has_bar in (([], True), ([chains], False), ([chains, "--colour", "v"], True)):
            (picture,) = self.render(BOTH[0], *more)
            self.assertEqual(covered(picture)[:SIDE // 8, LEGEND:].any(), has_bar, more)

    def test_the_axes_point_where_the_camera_sees_them(self) -> None:
        ball = self.write("ball.vtk", legacy_file([(0, 0, 0)], "", radius=[1]))
        for view, x_points_right in (("front", True), ("back", False)):
            corner = self.render(ball, "--view", view, axes=True)[0, :, LEGEND:]
            x, z = ((corner[..., k] > corner[..., 1] + 40).nonzero() for k in (0, 2))
            self.assertEqual(x[1].mean() > z[1].mean(), x_points_right)
            self.assertLess(z[0].mean(), x[0].mean())

    def test_ticks_are_round_and_titles_have_units(self) -> None:
        for arguments, labels in (((-0.00134, 0.0559, True), "-0.01 0 0.01 0.02 0.03 0.04 0.05 0.06"),
                                  ((-1e-9, 7.3e6, True), "0 2e6 4e6 6e6 8e6"),
                                  ((0.13, 0.9, False), "0.2 0.4 0.6 0.8"),
                                  ((0, 2, True, True), "0 1 2")):
            self.assertEqual(" ".join(ticks.tick_labels(ticks.round_ticks(*arguments))), labels)
        for array, system, unit in (("v:x", "si", "m/s"), ("pressure", "si", "Pa"), ("f", "cgs", "dyn"),
                                    ("stress", "micro", "kPa"), ("Temp", "si", "K"), ("Temp", "lj", ""),
                                    ("v", "lj", ""), ("v", None, ""), ("f_mine", "si", "")):
            self.assertEqual(units.Units(system).of_array(array), unit)
        self.plate("f f f", "")
        in_si, in_cgs = (self.render(BOTH[0], "--units", system) for system in ("si", "cgs"))
        self.assertTrue((self.render(BOTH[0]) == in_si).all())
        self.assertTrue((in_si != in_cgs)[0, :SIDE // 8, LEGEND:].any())

    def test_endless_walls_end_at_the_box(self) -> None:
        box = {"origin": [0, 0, 0], "edges": [[2, 0, 0], [1, 3, 0], [0, 0, 4]]}
        for wall, area in (({"shape": "plane", "point": [0, 0, -0.01], "normal": [0, 0, 1]}, 6),
                           ({"shape": "plane", "point": [0, 0, -9], "normal": [0, 0, 1]}, 0),
                           ({"shape": "cylinder", "point": [1.5, 1.5, 0], "axis": [0, 0, 1], "radius": 0.5},
                            4 * math.pi),
                           ({"shape": "disk", "point": [9, 9, 9], "normal": [0, 1, 0], "radius": 2,
                             "inner_radius": 1}, 3 * math.pi)):
            polygons = [numpy.array(polygon) for polygon in scene_file.wall_polygons(wall, box)]
            self.assertAlmostEqual(sum(numpy.linalg.norm(numpy.cross(each, numpy.roll(each, 1, 0)).sum(0)) / 2
                                       for each in polygons), area, delta=0.02)

    def test_mistakes_get_a_message(self) -> None:
        ball = self.write("ball.vtk", legacy_file([(0, 0, 0)], "", radius=[1]))
        self.assert_fails("the arrays are radius", ball, "--colour", "heat")
        self.assert_fails("add `radius`", self.write("bare.vtk", legacy_file([(0, 0, 0)], "")))
        self.assert_fails("there is no file", "absent.vtp")
        self.assert_fails("broken.vtp: the file is cut short", self.write("broken.vtp", "<VTKFile"))
        self.assert_fails("not a valid index", self.write("broken.series", "{"))
        self.assert_fails("name a .png", ball, "-o", "out.bmp")
        self.assert_fails("needs ffmpeg", ball, "-o", "out.mp4", PATH="")


if __name__ == "__main__":
    unittest.main()
