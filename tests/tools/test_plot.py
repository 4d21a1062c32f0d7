"""Tests tools/plot: what it reads, what goes into each panel, and what it draws."""
import importlib
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

TOOLS = Path(__file__).resolve().parents[2] / "tools"
sys.path.insert(0, str(TOOLS))
tables = importlib.import_module("plotting.tables")
panels = importlib.import_module("plotting.panels")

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


class Plot(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "log").write_text(LOG)

    def read(self, text: str) -> Any:
        (self.folder / "table").write_text(text)
        return tables.read_tables(self.folder / "table")

    def plot(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([sys.executable, TOOLS / "plot", *arguments], cwd=self.folder,
                              capture_output=True, text=True)

    def test_a_log_gives_its_rows_without_messages_or_a_half_written_line(self) -> None:
        first, second = self.read(LOG)
        self.assertEqual(first.column("KinEng"), [1, 2, 3])
        self.assertEqual(second.rows, [[200, 3, 0, 100], [300, 4, 90, 100]])

    def test_a_blank_separated_file_may_change_its_header(self) -> None:
        first, second = self.read("Time ke\n0 1\n1 2\n# Time ke rate\n1 2 7\n")
        self.assertEqual(first.column("ke"), [1, 2])
        self.assertEqual(second.column("rate"), [7])

    def test_a_csv_file_may_have_quotes_and_empty_cells(self) -> None:
        (table,) = self.read('Step,"c_a[1]",force\r\n0,1e-3,\r\n10,2,5\r\n')
        self.assertEqual(table.column("c_a[1]"), [0.001, 2])
        self.assertTrue(math.isnan(table.column("force")[0]))

    def test_by_default_energies_share_a_panel_and_constants_have_none(self) -> None:
        chosen = panels.choose_panels(self.read(LOG), "Step", [], [])
        self.assertEqual([[curve.name for curve in panel.curves] for panel in chosen],
                         [["KinEng", "RotEng"], ["force"]])
        self.assertEqual(chosen[0].curves[0].y, [1, 2, 3, 3, 4])

    def test_the_axis_is_the_time_unless_many_rows_lack_it(self) -> None:
        self.assertEqual(panels.default_x(self.read("a Step Time\n1 2 3\n")), "Time")
        self.assertEqual(panels.default_x(self.read("a Step\n1 2\nStep Time\n2 3\n")), "Step")
        self.assertEqual(panels.default_x(self.read("a b\n1 2\n")), "a")

    def test_a_target_is_a_number_or_a_column(self) -> None:
        (panel,) = panels.choose_panels(self.read(LOG), "Step", ["v_force"], ["force=load", "force=50"])
        self.assertEqual([(target.x, target.y) for target in panel.targets],
                         [([200, 300], [100, 100]), ([200, 300], [50, 50])])

    def test_one_column_goes_against_another(self) -> None:
        (panel,) = panels.choose_panels(self.read(LOG), "force", ["ke"], [])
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

    def test_mistakes_get_a_message(self) -> None:
        (self.folder / "empty").write_text("Scree\n")
        for arguments, message in [
                (["log", "froce"], "no column 'froce'; the columns are Step, Atoms, KinEng, RotEng, Cu, f"),
                (["log", "RotEng", "--x", "force"], "no run has both"),
                (["log", "--target", "force"], "COLUMN=VALUE"),
                (["log", "-o", "plot.xyz"], "name a .png"),
                (["empty"], "has no table"),
                (["absent"], "No such file")]:
            with self.subTest(arguments):
                done = self.plot(*arguments)
                self.assertEqual(done.returncode, 1)
                self.assertIn(message, done.stderr)
                self.assertNotIn("Traceback", done.stderr)


if __name__ == "__main__":
    unittest.main()
