"""Checks on coarse forms of the examples that both loops, and both dialects, agree bit for bit.

The environment variables SCREE and MPIEXEC name the program and its launcher.
"""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The device loop is slow on a CPU, so grains are few and large.
SETTINGS = {
    "agglomerate/impact.in": {"diameter": 0.003},
    "cluster/heap.in": {"count": 300},
    "critical_state/triaxial.in": {"count": 150, "void": 0.62, "strain": 0.02},
    "crusher/crusher.asx": {"feed": 0.1, "limit": 0.18},
    "drum/drum.in": {"diameter": 0.014, "turns": 0.2},
    "fibres/fibres.asx": {"radius": 0.0048, "turns": 0.1},
    "gouge/gouge.in": {"count": 100, "slip": 0.003},
    "hopper/hopper.asx": {"diameter": 0.011, "time": 0.3},
    "liquefaction/cyclic.asx": {"count": 100, "ratio": 0.3},
    "membrane/membrane.asx": {"diameter": 0.006, "strain": 0.02},
    "mixer/mixer.asx": {"diameter": 0.014, "turns": 1.2},
    "oedometer/oedometer.in": {"count": 40},
    "oscillator/oscillator.asx": {"static": 0.35, "belt": 0.5, "cycles": 1},
    "repose/repose.in": {"diameter": 0.012},
    "ring_shear/ring_shear.in": {"diameter": 0.008, "stage": 0.02},
    "rock/rock.asx": {"diameter": 0.006, "speed": 0.2},
    "screw_conveyor/conveyor.in": {"diameter": 0.008, "startup": 5, "turns": 1, "rpm": 400},
    "shear_box/shear_box.asx": {"diameter": 0.07, "travel": 0.002},
    "stick_slip/layer.asx": {"time": 0.03},
    "tablet_coater/coater.asx": {"diameter": 0.028, "rpm": 60, "turns": 0.2},
    "triaxial/triaxial.asx": {"diameter": 0.007, "strain": 0.02},
}
IN_BOTH_DIALECTS = ["drum/drum.in", "oedometer/oedometer.in", "repose/repose.in"]


def numbers(pattern, output):
    return [int(number) for number in re.findall(pattern, output)]


class ExamplesOnDevice(unittest.TestCase):
    def outcome(self, script, loop, ranks=1, ending="write_restart end.bin"):
        """The screen's text, and the bytes of the file that a last command writes."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "examples" / script
            shutil.copytree(ROOT / "input", Path(folder) / "input")
            shutil.copytree(ROOT / "examples" / path.parent.name, path.parent,
                            ignore=shutil.ignore_patterns("post*", "*.checkpoint*"))
            path.write_text(path.read_text() + f"\n{ending}\n")
            launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
            variables = SETTINGS.get(script) or SETTINGS[script.replace(".asx", ".in")]
            flags = [word for name, value in variables.items() for word in ("-var", name, str(value))]
            settings = {"OMPI_MCA_orte_tmpdir_base": folder, "PRTE_MCA_prte_tmpdir_base": folder}
            done = subprocess.run(
                [*launcher, os.path.abspath(os.environ["SCREE"]), path.name, "--loop", loop, *flags],
                cwd=path.parent, env=os.environ | settings, text=True,
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            self.assertEqual(done.returncode, 0, done.stdout)
            return done.stdout, (path.parent / "end.bin").read_bytes()

    def test_every_example_is_listed(self):
        scripts = [path for suffix in ("in", "asx") for path in (ROOT / "examples").glob(f"*/*.{suffix}")
                   if path.parent.name != "commands"]
        twins = {script.replace(".in", ".asx") for script in IN_BOTH_DIALECTS}
        self.assertEqual({f"{path.parent.name}/{path.name}" for path in scripts}, set(SETTINGS) | twins)

    def test_both_dialects_give_the_same_bits(self):
        ending = "write_dump all custom end.bin id type x y z vx vy vz omegax omegay omegaz fx fy fz radius"
        for script in IN_BOTH_DIALECTS:
            with self.subTest(script):
                _, expected = self.outcome(script, "host", ending=ending)
                _, actual = self.outcome(script.replace(".in", ".asx"), "host", ending=ending)
                self.assertGreater(len(expected), 40 * 15 * 8)
                # The header has the box, whose fixed faces the keyword dialect moves out by 1e-10.
                header = 92
                self.assertTrue(actual[header:] == expected[header:], "the particles differ")

    def test_the_device_takes_all_steps_and_gives_the_bits_of_the_host(self):
        for script in SETTINGS:
            on_host, expected = self.outcome(script, "host")
            steps = numbers(r"Loop time .* for (\d+) steps", on_host)
            self.assertGreater(sum(steps), 2000, script)
            for ranks in (1, 3):
                with self.subTest(script=script, ranks=ranks):
                    output, actual = self.outcome(script, "device", ranks)
                    self.assertEqual(sum(numbers(r"Steps on the device = (\d+)", output)), sum(steps))
                    self.assertTrue(actual == expected, "the restart files differ")


if __name__ == "__main__":
    unittest.main()
