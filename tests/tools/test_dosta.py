"""Tests the walls, the decks and the bounds of the cases of Dosta et al. 2024, without making a bed."""
import importlib
import math
import os
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools"))
dosta = importlib.import_module("benchmarking.dosta")
bounds = importlib.import_module("benchmarking.dosta_bounds")
runs = importlib.import_module("benchmarking.runs")

SCREE = str(Path(os.environ.get("SCREE", ROOT / "build/scree")).resolve())
CASES = ("silo", "drum", "impact")
Point = tuple[float, ...]


class Dosta(unittest.TestCase):
    def setUp(self) -> None:
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder: Path = dosta.Dosta(scratch, ROOT / "input/benchmark", runs.Program(SCREE)).folder

    def corners(self, case: str) -> list[Point]:
        lines = (line.split() for line in (self.folder / f"{case}.stl").read_text().splitlines())
        return [tuple(map(float, words[1:])) for words in lines if words[0] == "vertex"]

    def write_state(self, *atoms: str) -> None:
        box = "".join(f"-0.11 0.32 {axis}lo {axis}hi\n" for axis in "xyz")
        rows = "".join(f"{k} {atom}\n" for k, atom in enumerate(atoms, 1))
        (self.folder / "few.data").write_text(f"\n{len(atoms)} atoms\n3 atom types\n{box}\nAtoms\n\n{rows}")

    def curves(self, case: str, **variables: float | str) -> list[list[float]]:
        variables["state"] = "few.data"
        result = runs.Job(runs.Program(SCREE), self.folder, f"{case}.in", variables).run()
        return [row[3:] for row in result.table]

    def test_every_edge_of_a_wall_joins_two_triangles(self) -> None:
        for case in CASES:
            corners = self.corners(case)
            edges = Counter(frozenset((corner, corners[k - k % 3 + (k + 1) % 3]))
                            for k, corner in enumerate(corners))
            self.assertEqual(set(edges.values()), {2}, case)

    def test_the_box_has_the_published_dimensions(self) -> None:
        self.assertEqual([sorted(set(axis)) for axis in zip(*self.corners("impact"))],
                         [[-0.049, 0.049], [-0.03, 0.03], [-0.0902431, 0.107757]])

    def test_the_drum_is_a_prism_of_100_sides_along_y(self) -> None:
        rings = Counter((round(math.hypot(x, z), 7), y) for x, y, z in set(self.corners("drum")))
        self.assertEqual(rings, {(0, -0.03): 1, (0.1, -0.03): 100, (0.1, 0.03): 100, (0, 0.03): 1})

    def test_the_silo_has_the_published_dimensions(self) -> None:
        rings = Counter((round(math.hypot(x, y), 7), z) for x, y, z in set(self.corners("silo")))
        for ring in ((0.03, -0.0554222), (0.1, 0.014578), (0.1, 0.314578), (0.102, 0.314578)):
            self.assertEqual(rings[ring], 100, ring)
        for radius, z in rings:
            self.assertTrue(-0.0554222 <= z <= 0.314578)
            depth = max(radius - 0.1, (radius - 0.03 - (z + 0.0554222)) / math.sqrt(2))
            self.assertLess(min(abs(depth), abs(depth - 0.002)), 1e-6, (radius, z))

    def test_the_decks_pass_the_check_and_take_the_published_steps(self) -> None:
        self.write_state("1 0.002 2500 0 0 0", "3 0.02 7200 0 0 0.06")
        forecasts = {f"{case}.in -var state few.data": rf"Steps +{steps} "
                     for case, steps in zip(CASES, (3333334, 6250000, 200000))}
        forecasts |= {f"fill.in -var case {case} -var state new.data": rf"Particles +about {count}\b"
                      for case, count in zip(CASES, (100000, 38000, 25000))}
        for words, forecast in forecasts.items():
            done = subprocess.run([SCREE, "--check", *words.split()], cwd=self.folder, capture_output=True,
                                  text=True)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertRegex(done.stdout, forecast)

    def test_the_ball_that_is_put_above_a_bed_flies_at_the_published_speed(self) -> None:
        self.write_state("1 0.002 2500 0.03 0 -0.089")
        self.curves("impact", finish="aim.in", softening=4, duration=0.02, result="few.data")
        height = bounds.at(0.02)(self.curves("impact", duration=0.02))
        self.assertAlmostEqual(height, 1000 * (0.06 - 5 * 0.02 - 4.9 * 0.02**2), delta=0.01)

    def test_the_silo_counts_a_grain_until_it_falls_past_the_lip(self) -> None:
        self.write_state("1 0.004 2500 0 0 -0.05", "1 0.004 2500 0 0 0.1")
        rows = self.curves("silo", duration=0.04, interval=0.001, softening=100)
        passing = next(time for time, left in rows if left == 1)
        self.assertAlmostEqual(passing, math.sqrt(0.0054222 / 4.9) + 0.0005, delta=0.0006)

    def test_the_drum_carries_a_grain_out_of_zone_2(self) -> None:
        self.write_state("2 0.004 2000 -0.0001 0 -0.09795", "1 0.002 2500 -0.05 0 -0.01")
        rows = self.curves("drum", duration=0.02, softening=100)
        self.assertEqual([rows[0][1:], rows[-1][1:]], [[1, 1], [1, 0]])

    def test_the_bounds_refuse_a_silo_that_is_a_tenth_too_slow(self) -> None:
        def verdicts(rate: float) -> list[bool]:
            """The flow takes a moment to start, and the last grains linger."""
            turns = [[0, 100000], [400 / rate, 100000], [98000 / rate, 2400], [105000 / rate, 0], [9, 0]]
            rows = [[k / 100, bounds.at(k / 100)(turns)] for k in range(451)]
            return [bound.allows(bound.measure(rows)) for bound in bounds.BOUNDS["silo"]]

        self.assertEqual(verdicts(24400), [True] * 4)
        self.assertEqual(verdicts(0.9 * 24400), [False] * 4)

    def test_the_bounds_find_the_peaks_and_troughs_of_the_drum(self) -> None:
        def verdicts(lag: float, scale: float) -> list[bool]:
            turns = [[time + lag, scale * count] for time, count in (
                (-1, 0), (0.6, 22900), (1.6, 0), (2.5, 17000), (3.4, 1400), (4.4, 12600), (6, 0))]
            rows = [[k / 100, bounds.at(k / 100)(turns)] for k in range(481)]
            return [bound.allows(bound.measure(rows)) for bound in bounds.BOUNDS["drum"][4:]]

        heights = [bound.title.startswith("height") for bound in bounds.BOUNDS["drum"][4:]]
        self.assertEqual(verdicts(0, 1), [True] * 8)
        self.assertEqual(verdicts(0.15, 1), heights)
        self.assertEqual(verdicts(0, 0.9), [not height for height in heights])


if __name__ == "__main__":
    unittest.main(buffer=True)
