"""Runs the shortened form of every example. The environment variable SCREE names the program."""
import math
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The library example is tested where it is built, and the scripts in commands with the command reference.
# Those for Python and calibration are tested with the Python package.
NOT_SCRIPTS = {"calibration", "commands", "library", "python"}
STOPPED = 75


def number_after(label: str, output: str) -> float:
    return float(output.split(f"\n{label} ")[1].split()[0])


def column(name: str, output: str) -> list[float]:
    """The values in all thermo tables that have this column."""
    values = []
    for table in re.findall(r"^Memory usage.*?\n(.*?)^Loop time", output, re.MULTILINE | re.DOTALL):
        header, *rows = [line.split() for line in table.splitlines()]
        if name in header:
            values += [float(row[header.index(name)]) for row in rows if row and row[0][0].isdigit()]
    return values


class Examples(unittest.TestCase):
    def setUp(self) -> None:
        self.copy = Path(self.enterContext(tempfile.TemporaryDirectory()))
        leftovers = shutil.ignore_patterns("post*", "*.checkpoint*", "*.png", "force_*.txt")
        for name in ("examples", "input"):
            shutil.copytree(ROOT / name, self.copy / name, ignore=leftovers)

    def scree(self, script: str, *flags: str, status: int = 0, **variables: float) -> str:
        path = self.copy / "examples" / script
        settings = [word for name, value in variables.items() for word in ("-var", name, str(value))]
        done = subprocess.run([os.path.abspath(os.environ["SCREE"]), path.name, *flags, *settings],
                              cwd=path.parent, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              env={**os.environ, "OMP_NUM_THREADS": "1"})
        self.assertEqual(done.returncode, status, done.stdout)
        self.assertNotIn("WARNING", done.stdout)
        return done.stdout

    def assert_written(self, folder: str, *names: str) -> None:
        for name in names:
            self.assertTrue((self.copy / "examples" / folder / "post" / name).is_file(), name)

    def table(self, path: str) -> dict[str, list[float]]:
        """The columns of a text dump that has one frame."""
        text = (self.copy / "examples" / path).read_text().split("ITEM: ENTRIES")[1]
        names, *rows = [line.split() for line in text.splitlines()]
        return {name: [float(row[index]) for row in rows] for index, name in enumerate(names)}

    def test_every_example_has_a_test_and_an_entry(self) -> None:
        table = (ROOT / "examples/README.md").read_text()
        for folder in (ROOT / "examples").iterdir():
            if folder.is_dir() and folder.name not in NOT_SCRIPTS:
                with self.subTest(folder.name):
                    self.assertTrue(hasattr(self, f"test_{folder.name}"))
                    self.assertIn(f"({folder.name}/", table)

    def test_hopper(self) -> None:
        output = self.scree("hopper/hopper.asx", diameter=0.006, time=0.5)
        # The correlation is empirical, and this outlet is at the small end of its range.
        ratio = number_after("The hopper discharges", output) / number_after("Beverloo gives", output)
        self.assertAlmostEqual(ratio, 1, delta=0.3)
        self.assert_written("hopper", "aspherix_simulation.pvd")

    def test_drum(self) -> None:
        output = self.scree("drum/drum.in", diameter=0.008, turns=1.5)
        moment = number_after("The weight's mean moment is", output)
        self.assertGreater(moment, 0.03)
        self.assertAlmostEqual(number_after("The drive's mean torque is", output) / moment, 1, delta=0.03)
        self.assertEqual(len(set(column("Atoms", output)[1:])), 1, "pellets have left the drum")
        self.assert_written("drum", "grains.vtp.series", "drum.vtp.series", "grid.vtp.series")

    def test_mixer(self) -> None:
        output = self.scree("mixer/mixer.asx", diameter=0.008, turns=3)
        power = number_after("The mean shaft power is", output)
        self.assertGreater(power, 1)
        self.assertAlmostEqual(number_after("The contacts dissipate", output) / power, 1, delta=0.02)
        # The default speed is two revolutions per second.
        torque = statistics.mean(column("torque", output)[-20:])
        self.assertAlmostEqual(torque * 4 * math.pi / power, 1, delta=0.001)
        self.assertAlmostEqual(column("revolutions", output)[-1], 3)
        mixing = column("mixing", output)
        self.assertLess(mixing[0], 0.3)
        self.assertGreater(mixing[-1], 0.8)
        self.assertEqual(len(set(column("Atoms", output)[1:])), 1, "beads have left the mixer")
        self.assert_written("mixer", "aspherix_simulation.pvd")

    def test_screw_conveyor(self) -> None:
        output = self.scree("screw_conveyor/conveyor.in", diameter=0.006)
        inflow = number_after("The mean inflow is", output)
        self.assertAlmostEqual(inflow / 0.025, 1, delta=0.08)
        self.assertAlmostEqual(number_after("The mean outflow is", output) / inflow, 1, delta=0.08)
        pitch, revolutions_per_second = 0.04, 150 / 60
        speed = number_after("The mean axial speed is", output)
        self.assertAlmostEqual(speed / (pitch * revolutions_per_second), 1, delta=0.04)
        # The shaft must at least push the load along the trough, against a wall friction of 0.3.
        drag = 0.3 * 9.81 * statistics.mean(column("holdup", output)[-50:])
        self.assertTrue(1 < number_after("The mean shaft power is", output) / (drag * speed) < 5)
        self.assertEqual({count % 3 for count in column("Atoms", output)}, {0}, "a clump has lost a sphere")
        self.assert_written("screw_conveyor", "grains.vtp.series", "screw.vtp.series", "trough.vtp.series")

    def test_repose(self) -> None:
        label = "The angle of repose is"
        angular = number_after(label, self.scree("repose/repose.in", diameter=0.006))
        rounded = number_after(label, self.scree("repose/repose.in", diameter=0.006, sand_rolling=0.05))
        self.assertAlmostEqual(angular, 26, delta=6)
        self.assertLess(rounded, angular - 3)
        self.assert_written("repose", "grains.vtp.series", "walls.vtp.series")

    def test_oedometer(self) -> None:
        output = self.scree("oedometer/oedometer.in", count=600, load=60)
        self.assertAlmostEqual(number_after("The piston carries", output), 60, delta=1)
        self.assertEqual(set(column("load", output)), {60})
        self.assertLess(column("height", output)[-1], column("height", output)[0])

    def test_triaxial(self) -> None:
        output = self.scree("triaxial/triaxial.asx", diameter=0.004, strain=0.08)
        self.assertAlmostEqual(number_after("The sides carry", output) / 50000, 1, delta=0.03)
        self.assertAlmostEqual(max(column("angle", output)), 28, delta=6)
        dilation = column("dilation", output)
        self.assertLess(min(dilation), 0)
        self.assertGreater(dilation[-1], min(dilation) + 0.005)
        self.assertTrue(0 < column("sliding", output)[-1] < 0.5)

    def test_membrane(self) -> None:
        output = self.scree("membrane/membrane.asx", diameter=0.004, strain=0.1)
        deviator = column("deviator", output)
        # Before the ram moves, the membrane holds the sample at the stress that the mould left.
        self.assertAlmostEqual(deviator[0] / 50000, 0, delta=0.15)
        self.assertAlmostEqual(math.degrees(math.asin(max(deviator) / (max(deviator) + 1e5))), 40, delta=5)
        self.assertLess(deviator[-1], 0.9 * max(deviator))
        self.assertLess(min(column("dilation", output)), -0.005)
        self.assertGreater(number_after("The sample has dilated by", output), 0.005)
        self.assert_written("membrane", "aspherix_simulation.pvd")

    def test_critical_state(self) -> None:
        dense, loose = (self.scree("critical_state/triaxial.in", count=400, void=void, strain=0.4)
                        for void in (0.58, 0.66))
        self.assertAlmostEqual(column("void_ratio", dense)[0], 0.58, delta=0.002)
        self.assertGreater(max(column("stress_ratio", dense)), max(column("stress_ratio", loose)[:20]) + 0.1)
        for name, delta in (("stress_ratio", 0.12), ("void_ratio", 0.025)):
            ends = [statistics.mean(column(name, output)[-30:]) for output in (dense, loose)]
            self.assertAlmostEqual(*ends, delta=delta)

    def test_liquefaction(self) -> None:
        output = self.scree("liquefaction/cyclic.asx", count=400, ratio=0.25)
        self.assertGreater(number_after("The sample has liquefied in half cycle", output), 1)
        self.assertLess(column("coordination", output)[-1], column("coordination", output)[0] - 0.5)

    def test_gouge(self) -> None:
        output = self.scree("gouge/gouge.in", count=200, slip=0.06)
        self.assertLess(abs(number_after("The residual of the energy budget is", output)), 1)
        shear = column("shear", output)
        steps = [after - before for before, after in zip(shear, shear[1:])]
        self.assertGreater(max(steps), 10 * statistics.median(steps), "the layer creeps without slip events")

    def test_ring_shear(self) -> None:
        output = self.scree("ring_shear/ring_shear.in", diameter=0.005, stage=0.15)
        held, failed = (number_after(f"Asked for a stress ratio of {ratio}, the bed carries", output)
                        for ratio in (0.1, 0.6))
        self.assertAlmostEqual(held, 0.1, delta=0.005)
        self.assertAlmostEqual(failed, 0.33, delta=0.1)
        torque, reaction = (statistics.mean(column(name, output)) for name in ("torque", "reaction"))
        self.assertAlmostEqual(reaction / torque, 1, delta=0.02)
        self.assertAlmostEqual(statistics.median(column("pressure", output)) / 3000, 1, delta=0.02)
        self.assert_written("ring_shear", "grains.vtp.series", "rings.vtp.series")

    def test_tablet_coater(self) -> None:
        output = self.scree("tablet_coater/coater.asx", diameter=0.02, turns=2)
        counts = set(column("Atoms", output)[1:])
        self.assertEqual(len(counts), 1, "tablets have left the pan")
        # The doses of all tablets add up to the occupancy of the zone over the 4 s.
        dose = number_after("The mean time in the spray zone is", output)
        self.assertAlmostEqual(dose * counts.pop() / (4 * statistics.mean(column("sprayed", output))), 1,
                               delta=0.15)
        spread = column("spread", output)
        self.assertTrue(0.3 < spread[-1] < 0.75 * spread[10], spread)
        self.assertLess(number_after("The fraction of tablets without any coating is", output), 0.4)
        self.assert_written("tablet_coater", "aspherix_simulation.pvd")

    def test_shear_box(self) -> None:
        rock, spheres = (self.scree("shear_box/shear_box.asx", diameter=0.045, travel=0.03, spheres=choice)
                         for choice in (0, 1))
        for output in (rock, spheres):
            self.assertEqual(len(set(column("Atoms", output)[1:])), 1, "grains have left the box")
            # The servo lags while the lid rises.
            self.assertAlmostEqual(statistics.median(column("normal", output)) / 1e5, 1, delta=0.1)
            self.assertGreater(number_after("The lid has risen by", output), 0.002)
        self.assertGreater(max(column("ratio", rock)), max(column("ratio", spheres)) + 0.1)
        self.assert_written("shear_box", "aspherix_simulation.pvd")

    def test_rock(self) -> None:
        axial, disc = (self.scree("rock/rock.asx", diameter=0.004, brazilian=choice) for choice in (0, 1))
        # The bonds and the contacts both have a modulus of 70 GPa.
        modulus = number_after("The modulus is", axial)
        self.assertAlmostEqual(modulus, 66, delta=8)
        compressive, tensile = (number_after("The strength is", output) for output in (axial, disc))
        self.assertAlmostEqual(compressive, 220, delta=45)
        self.assertTrue(4 < compressive / tensile < 10, tensile)
        # The rock is brittle: it is nearly linear up to its peak, and most bonds break after that.
        stress, strain, breaks = (column(name, axial) for name in ("stress", "strain", "breaks"))
        peak = stress.index(max(stress))
        self.assertLess(stress[0], 0.01 * compressive)
        self.assertAlmostEqual(stress[peak] / (10 * strain[peak] * modulus), 1, delta=0.1)
        self.assertLess(breaks[peak], breaks[-1] / 3)
        for output, strength in ((axial, compressive), (disc, tensile)):
            self.assertLess(column("stress", output)[-1], strength / 2)
            opened, sheared = (sum(number_after(f"Broken by {mode}:", output) for mode in modes)
                               for modes in (("tension", "bending"), ("shear", "twist")))
            self.assertEqual(opened + sheared, column("breaks", output)[-1])
            self.assertGreater(opened, 10 * sheared)

    def test_agglomerate(self) -> None:
        gentle, slow, fast = (self.scree("agglomerate/impact.in", diameter=0.002, speed=speed)
                              for speed in (0.5, 10, 30))
        damage, share = "The damage ratio is", "The largest has a share of"
        self.assertEqual(number_after(damage, gentle), 0)
        self.assertTrue(0 < number_after(damage, slow) < 0.2)
        self.assertGreater(number_after(share, slow), 0.8)
        self.assertGreater(number_after(damage, fast), 0.4)
        self.assertLess(number_after(share, fast), 0.4)
        energies = column("KinEng", fast)
        self.assertLess(energies[-1], 0.8 * max(energies))
        # The fragments have all the grains, and all the mass.
        table = self.table("agglomerate/post_30/sizes.txt")
        self.assertEqual(len(table["mass"]), number_after("The number of fragments is", fast))
        grains = column("Atoms", fast)[1]
        self.assertEqual(sum(table["particles"]), grains)
        self.assertAlmostEqual(sum(table["mass"]) / (grains * 2000 * math.pi / 6 * 0.002**3), 1, delta=1e-4)

    def test_fibres(self) -> None:
        stiff, soft = (self.scree("fibres/fibres.asx", radius=0.0024, rpm=45, modulus=modulus)
                       for modulus in (1e7, 3e4))
        for output in (stiff, soft):
            self.assertEqual(number_after("The number of fibres is", output), 50)
            self.assertEqual(set(column("Atoms", output)[1:]), {400}, "spheres have left the drum")
            moment = number_after("The weight's mean moment is", output)
            self.assertGreater(moment, 0.003)
            self.assertAlmostEqual(number_after("The drive's mean torque is", output) / moment, 1, delta=0.06)
        self.assertAlmostEqual(number_after("The mean straightness is", stiff), 1, delta=0.0005)
        self.assertTrue(0.9 < number_after("The mean straightness is", soft) < 0.995)
        # Soft fibres pack more densely, so their charge lies nearer to the wall.
        distance = "Its mean distance from the axis is"
        self.assertGreater(number_after(distance, soft), number_after(distance, stiff) + 0.0005)

    def test_crusher(self) -> None:
        energies = []
        for gap in (0.012, 0.008):
            output = self.scree("crusher/crusher.asx", feed=0.1, gap=gap)
            mass = number_after("The feed has a mass of", output)
            self.assertAlmostEqual(number_after("The product has a mass of", output) / mass, 1, delta=1e-12)
            feed, product = (self.table(f"crusher/post_{gap}/{name}.txt")["diameter"]
                             for name in ("feed", "product"))
            gained = number_after("Fragments made:", output) - number_after("Stones broken:", output)
            self.assertEqual(len(product), len(feed) + gained)
            # The rolls can squeeze a stone through that is a little larger than the gap.
            self.assertGreaterEqual(min(feed), 0.012)
            self.assertTrue(0.8 * gap < max(product) < 1.1 * gap, max(product))
            energies.append(number_after("The rolls have used", output))
        self.assertTrue(0 < 1.2 * energies[0] < energies[1], energies)

    def test_oscillator(self) -> None:
        output = self.scree("oscillator/oscillator.asx", static=0.5, belt=0.2, cycles=2)
        drop = (0.5 - 0.3) * 9.81 / 100
        period = 2 * drop / 0.2 + 2 * (math.pi - math.atan(drop * 10 / 0.2)) / 10
        self.assertAlmostEqual(number_after("The period is", output) / period, 1, delta=0.002)
        stroke = 2 * math.hypot(drop, 0.2 / 10)
        self.assertAlmostEqual(number_after("The stroke is", output) / stroke, 1, delta=0.002)

    def test_stick_slip(self) -> None:
        self.scree("stick_slip/layer.asx", time=0.25)
        rows = (self.copy / "examples/stick_slip/force_0.7.txt").read_text().splitlines()
        self.assertAlmostEqual(statistics.median(float(row.split()[2]) for row in rows[-100:]), 2, delta=0.04)

    def test_cluster(self) -> None:
        shutil.copytree(self.copy / "examples/cluster", self.copy / "examples/whole")
        whole = self.scree("whole/heap.in", count=3000)
        # A fraction of the measured time stops the job midway on a machine of any speed.
        seconds = sum(map(float, re.findall(r"^Loop time of (\S+)", whole, re.MULTILINE)))
        self.scree("cluster/heap.in", "--walltime", f"{seconds / 4:.3f}", status=STOPPED, count=3000)
        self.assertIn("resuming", self.scree("cluster/heap.in", "--resume", count=3000))
        resumed = (self.copy / "examples/cluster/log.liggghts").read_text()
        energies = column("KinEng", whole)
        self.assertEqual(column("KinEng", resumed), energies)
        self.assertLess(energies[-1], max(energies) / 2)
        self.assert_written("cluster", "heap.vtkhdf")

    def test_material_cards_give_their_restitution(self) -> None:
        cards = sorted((self.copy / "input/materials").glob("*.inc"))
        self.assertTrue(cards)
        for card in cards:
            with self.subTest(card.stem):
                (self.copy / "examples/bounce.asx").write_text(f"""
                    simulation_domain low (-1, -1, -1) high (1, 1, 1)
                    simulation_timestep 1e-7
                    materials {{{card.stem}}}
                    include ../input/materials/{card.name}
                    particle_contact_model normal hertz tangential history rolling_friction epsd2
                    wall_contact_model
                    primitive_wall material {card.stem} type plane normal_axis z offset 0
                    particle_template id ball material {card.stem} radius 0.002
                    create_particles template ball position (0, 0, 0.002) velocity (0, 0, -1)
                    simulate time 0.001
                    print "Ratio $(vz[1]/v_{card.stem}_restitution)"
                    """)
                self.assertAlmostEqual(number_after("Ratio", self.scree("bounce.asx")), 1, delta=0.01)


if __name__ == "__main__":
    unittest.main()
