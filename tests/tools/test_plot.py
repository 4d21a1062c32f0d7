"""Tests tools/plot: what it reads, what goes into each panel, and what it draws."""
import contextlib
import importlib
import io
import math
import os
import subprocess
import sys
import tempfile
import unittest
import venv
import warnings
from pathlib import Path
from typing import Any
from unittest import mock

TOOLS = Path(__file__).resolve().parents[2] / "tools"
sys.path.insert(0, str(TOOLS.parent / "src/python"))
runs = importlib.import_module("scree.plot.runs")
panels = importlib.import_module("scree.plot.panels")
cli = importlib.import_module("scree.plot.cli")

LOG = """\
run 200
Memory usage per processor = 30 Mbytes
    Step    Atoms  KinEng  RotEng  Cu
       0        5       1     0.1   9
INFO: fix fill inserted 5 particles
     100        5       2     0.2   8
WARNING: at step 150 something
1 2 3
     200        5       3     0.3   7
Loop time of 0.1 on 1 procs for 200 steps with 5 atoms
9 9 9 9 9
Memory usage per processor = 30 Mbytes
WARNING: before the header
    Step  KinEng  force  load
     200       3      0   100
     300       4     90   100
     400       5     99    10"""


def log(commands: str, table: str = "Time KinEng force\n0 1 2\n1 3 4") -> str:
    return f"{commands}\nMemory usage per processor = 30 Mbytes\n{table}\nLoop time of 1\n"


def legend(axes: Any) -> list[str]:
    return [text.get_text() for text in axes.get_legend().get_texts()] if axes.get_legend() else []


class Plot(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "log").write_text(LOG)

    def read(self, text: str) -> Any:
        (self.folder / "table").write_text(text)
        with warnings.catch_warnings(action="ignore"):
            return runs.read_run(self.folder / "table").tables

    def runs(self, text: str) -> Any:
        return [runs.Run(Path("table"), self.read(text))]

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def axes(self, *arguments: str) -> Any:
        """Runs the program in this process, and returns the panels of the figure that it would save."""
        with (mock.patch("matplotlib.figure.Figure.savefig", autospec=True) as savefig,
              contextlib.chdir(self.folder),
              contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as notes):
            self.assertEqual(cli.main(list(arguments)), 0)
        self.notes = notes.getvalue()
        return savefig.call_args.args[0].axes

    def plot(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([sys.executable, TOOLS / "plot", *arguments], cwd=self.folder,
                              capture_output=True, text=True)

    def test_a_text_dump_gives_its_last_frame(self) -> None:
        frame = ("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ENTRIES\n{}\nITEM: BOX BOUNDS ff ff ff\n"
                 "0 1\n0 1\n0 1\nITEM: ENTRIES diameter passing\n")
        first = frame.format(0, 1) + "0.5 1\n"
        self.assertEqual(self.read(first + frame.format(9, 2) + "0.25 0.125\n0.4 1\n"),
                         [{"diameter": [0.25, 0.4], "passing": [0.125, 1]}])
        with self.assertRaisesRegex(cli.PlotError, "no rows in its last frame"):
            self.read(first + frame.format(9, 0))

    def test_a_log_gives_its_rows_without_messages_or_a_half_written_line(self) -> None:
        first, second = self.read(LOG)
        self.assertEqual(first["KinEng"], [1, 2, 3])
        self.assertEqual(second, {"Step": [200, 300], "KinEng": [3, 4], "force": [0, 90], "load": [100, 100]})
        self.axes("log")
        self.assertIn("plot: log: line 17 is left out", self.notes)

    def test_a_blank_separated_file_may_change_its_header(self) -> None:
        first, second = self.read("Time ke\n0 1\n1 2\n# Time ke rate\n1 2 7\n")
        self.assertEqual(first["ke"], [1, 2])
        self.assertEqual(second["rate"], [7])

    def test_a_csv_file_may_have_quotes_and_empty_cells(self) -> None:
        (table,) = self.read('Step,"c_a[1]",force\r\n0,1e-3,\r\n10,2,5\r\n')
        self.assertEqual(table["c_a[1]"], [0.001, 2])
        self.assertTrue(math.isnan(table["force"][0]))

    def test_the_time_of_day_is_no_curve(self) -> None:
        self.write("run", log("", "Time Clock force\n0 12:00:00 2\n1 12:00:01 4"))
        (panel,) = self.axes("run")
        self.assertEqual(panel.lines[0].get_xydata().tolist(), [[0, 2], [1, 4]])

    def test_a_python_without_matplotlib_hands_over_to_that_of_the_system(self) -> None:
        if not os.path.exists("/usr/bin/python3"):
            self.skipTest("there is no such Python")
        venv.create(self.folder / "bare")
        done = subprocess.run([self.folder / "bare/bin/python", TOOLS / "plot", "log", "-o", "a b.png"],
                              cwd=self.folder, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout), (0, "Wrote a b.png\n"), done.stderr)

    def test_by_default_energies_share_a_panel_and_constants_have_none(self) -> None:
        chosen = panels.choose_panels(self.runs(LOG), "Step", [], [])
        self.assertEqual([panel.columns for panel in chosen], [["KinEng", "RotEng"], ["force"]])
        self.assertEqual(chosen[0].curves[0].y, [1, 2, 3, 3, 4])

    def test_the_axis_is_the_time_unless_many_rows_lack_it(self) -> None:
        self.assertEqual(panels.default_x(self.runs("a Step Time\n1 2 3\n")), "Time")
        self.assertEqual(panels.default_x(self.runs("a Step\n1 2\nStep Time\n2 3\n")), "Step")
        self.assertEqual(panels.default_x(self.runs("a b\n1 2\n")), "a")

    def test_a_target_is_a_number_or_a_column(self) -> None:
        (panel,) = panels.choose_panels(self.runs(LOG), "Step", ["v_force"], ["force=load", "force=50"])
        self.assertEqual([(target.x, target.y) for target in panel.targets],
                         [([200, 300], [100, 100]), ([200, 300], [50, 50])])

    def test_one_column_goes_against_another(self) -> None:
        (panel,) = panels.choose_panels(self.runs(LOG), "force", ["ke"], [])
        self.assertEqual((panel.curves[0].x, panel.curves[0].y), ([0, 90], [3, 4]))

    def test_the_target_is_drawn_where_the_curve_meets_it(self) -> None:
        (self.folder / "ramp.csv").write_text("x,y\n" + "".join(f"{x},{x}\n" for x in range(101)))
        done = self.plot("ramp.csv", "y", "--target", "y=25", "-o", "ramp.png")
        self.assertEqual(done.returncode, 0, done.stderr)
        picture = importlib.import_module("matplotlib.image").imread(self.folder / "ramp.png")
        red, blue = picture[..., 0], picture[..., 2]
        curve_rows = (blue - red > 0.3).any(axis=1).nonzero()[0]
        top, bottom = curve_rows[0], curve_rows[-1]
        target_row = top + (blue[top:bottom] < 0.5).sum(axis=1).argmax()
        self.assertAlmostEqual((bottom - target_row) / (bottom - top), 0.25, delta=0.02)

    def test_runs_are_overlaid_in_their_own_colours_under_the_names_of_their_folders(self) -> None:
        self.write("slow/log", log(""))
        self.write("fast/log", log("", "force Time KinEng\n7 0 5\n8 2 6"))
        top, bottom = self.axes("slow/log", "fast/log", "force", "ke")
        self.assertEqual([line.get_xydata().tolist() for line in top.lines],
                         [[[0, 2], [1, 4]], [[0, 7], [2, 8]]])
        self.assertEqual((legend(top), legend(bottom)), (["slow", "fast"], []))
        for panel in (top, bottom):
            self.assertEqual([line.get_color() for line in panel.lines], ["C0", "C1"])

    def test_line_styles_and_the_legend_tell_the_columns_of_an_overlay_apart(self) -> None:
        self.write("a", "x y z\n0 1 2\n")
        self.write("b", "x y z\n5 1 2\n")
        (panel,) = self.axes("a", "b", "y,z", "--legend", "dry", "--legend", "wet", "--target", "y=3")
        self.assertEqual(legend(panel), ["dry: y", "wet: y", "dry: z", "wet: z", "target 3"])
        self.assertEqual(len({(line.get_color(), line.get_linestyle()) for line in panel.lines}), 5)
        self.assertEqual(list(panel.lines[-1].get_xdata()), [0, 5])

    def test_an_overlay_defaults_to_the_columns_that_all_files_have(self) -> None:
        self.write("a", "Time Step y z\n0 0 1 2\n1 10 1 3\n")
        self.write("b", "Step y\n0 5\n10 5\n")
        (panel,) = self.axes("a", "b")
        self.assertEqual((panel.get_xlabel(), panel.get_ylabel()), ("Step", "y"))

    def test_a_file_with_the_name_of_a_column_is_not_overlaid(self) -> None:
        self.write("force", LOG)
        (panel,) = self.axes("log", "force")
        self.assertEqual(len(panel.lines), 1)

    def test_the_unit_system_comes_from_the_log_or_from_the_option(self) -> None:
        for text, options, unit in [
                (log("units   si # metric"), [], " (J)"),
                (log("units ${system}\nunits cgs"), [], " (erg)"),
                (log("simulation_domain low (0, 0, 0) high (1, 1, 1)"), [], " (J)"),
                (log("units micro\nsimulation_domain low (0, 0, 0) high (1, 1, 1)"), [], " (fJ)"),
                (log("# units si"), [], ""),
                (log("units lj"), [], ""),
                (log("units si\nclear"), [], ""),
                (log("units si") + log("clear\nunits cgs"), [], ""),
                (log("units si"), ["--units", "none"], ""),
                ("Time,KinEng\n0,1\n", [], ""),
                ("Time,KinEng\n0,1\n", ["--units", "nano"], " (zJ)")]:
            with self.subTest(text=text, options=options):
                self.write("run", text)
                (panel,) = self.axes("run", "ke", *options)
                self.assertEqual(panel.get_ylabel(), f"Translational energy{unit}")

    def test_built_in_columns_have_units_and_variables_have_none(self) -> None:
        table = "Time Pxx Volume density lid.tz\n0 1 1 1 1"
        for commands, labels in [
                ("units si", ["Stress xx (Pa)", "Box volume (m³)", "density", "lid.tz (N m)"]),
                ("units si\ndimension 2", ["Stress xx (N/m)", "Box volume (m²)", "density", "lid.tz (N m)"])]:
            self.write("run", log(commands, table))
            axes = self.axes("run", "pxx", "vol", "v_density", "id_lid.tz")
            self.assertEqual([panel.get_ylabel() for panel in axes], labels)
            self.assertEqual(axes[-1].get_xlabel(), "Time (s)")

    def test_the_user_names_columns_axes_and_the_plot(self) -> None:
        top, middle, bottom = self.axes(
            "log", "ke", "force,load", "force,ke", "--label", "v_force=Ram", "--unit", "force,load=N",
            "--xlabel", "n", "--ylabel", "E", "--title", "Test 3", "--size", "640x480")
        self.assertEqual([panel.get_ylabel() for panel in (top, middle)], ["E", "Ram, load (N)"])
        self.assertEqual(legend(middle), ["Ram", "load"])
        self.assertEqual(legend(bottom), ["Ram (N)", "Translational energy"])
        self.assertEqual(bottom.get_xlabel(), "n")
        self.assertEqual([text.get_text() for text in top.figure.texts], ["Test 3"])
        self.assertEqual(top.figure.canvas.get_width_height(), (640, 480))

    def test_dollar_signs_in_files_and_paths_are_text_and_those_of_the_user_are_mathematics(self) -> None:
        files = ["a$1_$/t.csv", "b$2^^$/t.csv"]
        for name in files:
            self.write(name, "$n_$,cost_$,price_$\n0,1,2\n1,2,3\n")
        done = self.plot(*files, "cost_$,price_$", "--title", r"$\sigma$", "-o", "out.svg")
        self.assertEqual(done.returncode, 0, done.stderr)
        drawn = (self.folder / "out.svg").read_text()
        # The file names each glyph that it draws; 24 is the dollar sign, and 3c3 is sigma.
        self.assertEqual(drawn.count('"#DejaVuSans-24"'), 2 + 2 + 4 * 3)
        self.assertIn("-3c3", drawn)

    def test_axes_are_logarithmic_on_request_and_for_energies_that_span_decades(self) -> None:
        self.write("run", "Time KinEng force\n0 1 1\n1 1e-6 1e6\n")
        for options, scales in [([], "linear log linear"), (["--linear"], "linear linear linear"),
                                (["--logy", "--linear"], "linear log log"),
                                (["--log", "force", "--linear"], "linear linear log"),
                                (["--log", "time"], "log log linear"), (["--logx"], "log log linear")]:
            with self.subTest(options):
                top, bottom = self.axes("run", *options)
                self.assertEqual([top.get_xscale(), top.get_yscale(), bottom.get_yscale()], scales.split())
                self.assertEqual("not positive: 1 of 2" in self.notes, scales.startswith("log"))

    def test_mistakes_get_a_message(self) -> None:
        self.write("si", log("units si"))
        self.write("cgs", log("units cgs"))
        self.write("negative", "a b\n1 -1\n")
        self.write("binary", "a\0b\n1\n")
        self.write("long", "," + "x" * 200000 + "\n")
        (self.folder / "empty").write_text("Scree\n")
        for arguments, message in [
                (["log", "froce"], "no column 'froce'; the columns are Step, Atoms, KinEng, RotEng, Cu, f"),
                (["log", "RotEng", "--x", "force"], "no run has both"),
                (["log", "--target", "force"], "COLUMN=VALUE"),
                (["log", "-o", "plot.xyz"], "name a .png"),
                (["log", "other/log", "force"], "no file and no column 'other/log'"),
                (["log", "si", "load"], "si has no column 'load'"),
                (["log", "negative"], "no column in common"),
                (["si", "cgs"], "si is in si units and cgs is in cgs units"),
                (["log", "si", "--legend", "one"], "once for each file: 2, not 1"),
                (["log", "--unit", "N"], "--unit takes COLUMN=TEXT"),
                (["log", "--label", "froce=F"], "no column 'froce'"),
                (["log", "ke", "--ylabel", "a", "--ylabel", "b"], "once for each panel: 1, not 2"),
                (["log", "ke", "--log", "force"], "not in the plot"),
                (["negative", "--logy"], "'b' has no positive value"),
                (["log", "--title", r"$\nonsense$"], "cannot draw"),
                (["binary"], "binary: this is not a text file"),
                (["long"], "has no table"),
                (["empty"], "has no table"),
                (["absent"], "absent: No such file")]:
            with self.subTest(arguments):
                done = self.plot(*arguments)
                self.assertEqual(done.returncode, 1)
                self.assertIn(message, done.stderr)
                self.assertNotIn("Traceback", done.stderr)


if __name__ == "__main__":
    unittest.main()
