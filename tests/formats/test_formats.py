"""Holds all output for ParaView against text dumps of the same run. Needs VTK 9.3 or later."""
import csv
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from contextlib import contextmanager
from pathlib import Path

try:
    import numpy as np
    from reading import (read_block, read_file, read_series, read_text_dump, read_vtkhdf, to_frame,
                         vtkHDFReader)
    vtkHDFReader().GetNumberOfSteps()
except (ImportError, AttributeError):
    print("skipped: this Python has no VTK 9.3")
    sys.exit(77)

STYLES = {"grains": "custom/vtk 200 {} id x y z vx vy vz radius v_odd",
          "chains": "contacts 200 {}",
          "pairs": "local/gran/vtk 200 {} pairs",
          "plate": "mesh/vtk 200 {} stress stresscomponents wear",
          "grid": "euler/vtk 200 {}"}
# The ending, and the dump's keywords.
FORMS = [("vtk", "binary no"), ("vtk", "binary yes"), ("vtp", "binary no"), ("vtp", "binary yes"),
         ("vtu", "binary yes"), ("vtkhdf", "compressor none"), ("vtkhdf", "compressor zlib")]
TIMES = [0, 0.004, 0.008, 0.012, 0.016, 0.018, 0.02]
RUNS = "run 800\ntimestep 1e-5\nrun 400\n"


def command(arguments, ranks=1):
    launcher = [os.environ.get("MPIEXEC", "mpiexec"), "-n", str(ranks)] if ranks > 1 else []
    return [*launcher, os.environ["SCREE"], *arguments.split()]


def scree(arguments, ranks=1, status=0):
    settings = {**os.environ, "OMPI_MCA_orte_tmpdir_base": os.getcwd(),
                "PRTE_MCA_prte_tmpdir_base": os.getcwd()}
    done = subprocess.run(command(arguments, ranks), env=settings, encoding="utf-8", stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == status, done.stdout
    return done.stdout


def enter_scratch_folder(add_cleanup):
    folder = tempfile.mkdtemp()
    add_cleanup(shutil.rmtree, folder)
    os.chdir(folder)
    for name in ("pour.inc", "plate.stl"):
        shutil.copy(Path(__file__).resolve().parent / name, ".")


@contextmanager
def paused(job):
    """VTK 9.6 overruns a buffer if a file gains a frame between its looks at the count and at the times."""
    job.send_signal(signal.SIGSTOP)
    if job.returncode is None:
        os.waitid(os.P_PID, job.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    yield
    job.send_signal(signal.SIGCONT)


def holds_a_series(path):
    """VTK takes a file with fewer than two frames to have no time."""
    if not Path(path).exists():
        return False
    reader = vtkHDFReader()
    reader.SetFileName(path)
    assert reader.GetExecutive().UpdateInformation()
    return reader.GetNumberOfSteps() >= 2


def stacked(columns, names):
    return np.column_stack([columns[name] for name in names.split()])


def assert_frames_equal(actual, expected):
    np.testing.assert_array_equal([frame.time for frame in actual], [frame.time for frame in expected])
    for one, other in zip(actual, expected):
        np.testing.assert_array_equal(one.corners, other.corners)
        np.testing.assert_equal(one.arrays, other.arrays)


class FromOneRank(unittest.TestCase):
    ranks = 1

    @classmethod
    def setUpClass(cls):
        enter_scratch_folder(cls.addClassCleanup)
        script = "include pour.inc\n"
        for name, style in STYLES.items():
            for k, (ending, keywords) in enumerate(FORMS):
                path = f"{name}{k}.vtkhdf" if ending == "vtkhdf" else f"{name}{k}_*.{ending}"
                script += f"dump {name}{k} all {style.format(path)}\ndump_modify {name}{k} {keywords}\n"
        Path("all.in").write_text(script + f"""
            dump cells all euler/vtk 200 cells_*.vti
            dump grains all custom 200 grains.txt id x y z vx vy vz radius
            dump_modify grains format "%d {'%.17g ' * 7}"
            dump chains all contacts 200 chains.txt
            thermo 200
            thermo_style custom step time atoms f_plate[1] f_plate[2] f_plate[3] f_plate[10]
            thermo_csv thermo.csv
            output_settings folder blocks write_every_time 0.004 write_particle_contact_network yes
            {RUNS}""")
        scree("all.in", cls.ranks)
        cls.grains = read_text_dump("grains.txt")
        cls.chains = read_text_dump("chains.txt")
        with open("thermo.csv") as file:
            cls.thermo = [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]

    def each_frame(self, name, check):
        """Calls check(number, frame, digits), where digits are the tolerances of points and of arrays."""
        for k, (ending, keywords) in enumerate(FORMS):
            with self.subTest(ending=ending, keywords=keywords):
                if ending == "vtkhdf":
                    frames, digits = read_vtkhdf(f"{name}{k}.vtkhdf"), (1e-14, 1e-14)
                else:
                    frames, digits = read_series(f"{name}{k}.{ending}.series"), (1e-5, 1e-10)
                np.testing.assert_allclose([frame.time for frame in frames], TIMES, rtol=1e-14)
                for number, frame in enumerate(frames):
                    check(number, frame, digits)

    def check_grains(self, number, frame, digits):
        text = self.grains[number]
        self.assertEqual(len(frame.corners), len(text["id"]))
        if len(text["id"]) > 0:
            np.testing.assert_allclose(frame.corners, stacked(text, "x y z"), rtol=digits[0])
            np.testing.assert_array_equal(frame.arrays["id"], text["id"])
            np.testing.assert_allclose(frame.arrays["v"], stacked(text, "vx vy vz"), rtol=digits[1])
            np.testing.assert_allclose(frame.arrays["radius"], text["radius"], rtol=digits[1])

    def test_the_run_is_worth_reading(self):
        counts = [len(frame["id"]) for frame in self.grains]
        self.assertEqual(counts[0], 0)
        self.assertGreater(len(set(counts)), 4)
        self.assertEqual(set(self.chains[-1]["sliding"]), {0, 1})
        self.assertGreater(self.thermo[-1]["plate[10]"], 0)

    def test_particles(self):
        self.each_frame("grains", self.check_grains)

    def test_force_chains(self):
        def check(number, frame, digits):
            text = self.chains[number]
            self.assertEqual(len(frame.corners), len(text["id1"]))
            if len(text["id1"]) > 0:
                np.testing.assert_allclose(frame.corners, stacked(text, "x1 y1 z1 x2 y2 z2"), rtol=digits[0])
                np.testing.assert_allclose(frame.arrays["force"], stacked(text, "fx fy fz"), rtol=digits[1])
                for name in ("id1", "id2", "wall", "normal_force", "sliding", "mobilised"):
                    np.testing.assert_allclose(frame.arrays[name], text[name], rtol=digits[1])
        self.each_frame("chains", check)

    def test_the_contacts_of_a_compute(self):
        def check(number, frame, digits):
            overlaps = self.chains[number]["overlap"][self.chains[number]["wall"] == 0]
            np.testing.assert_allclose(frame.arrays.get("delta", []), overlaps, rtol=digits[1])
        self.each_frame("pairs", check)

    def test_stress_and_wear_add_up_to_the_outputs_of_the_mesh(self):
        area = 0.06 * 0.08 / 2

        def check(number, frame, _):
            line = self.thermo[number]
            np.testing.assert_allclose(area * frame.arrays["stress"].sum(axis=0),
                                       [line[f"plate[{k}]"] for k in (1, 2, 3)], atol=1e-8)
            np.testing.assert_allclose(area * frame.arrays["wear"].sum(), line["plate[10]"], rtol=1e-9)
            self.assertAlmostEqual(frame.corners[0][5], -0.04 * np.sin(np.pi * frame.time), places=7)
        self.each_frame("plate", check)

    def check_grid(self, number, frame, _=None):
        solid = frame.arrays["volumefraction"].mean() * 0.12 * 0.12 * 0.07
        self.assertAlmostEqual(solid / (4 / 3 * np.pi * 0.002**3), self.thermo[number]["Atoms"], places=6)

    def test_a_grid_holds_the_volume_of_the_grains(self):
        self.each_frame("grid", self.check_grid)
        cells = read_series("cells.vti.series")[-1]
        self.check_grid(-1, cells)
        np.testing.assert_allclose(cells.corners.reshape(-1, 8, 3).mean(axis=1),
                                   read_vtkhdf("grid5.vtkhdf")[-1].corners, atol=1e-12)

    def test_blocks(self):
        frames = read_block("blocks/aspherix_simulation.pvd", "Particles")
        np.testing.assert_allclose([frame.time for frame in frames], [0, 0.004, 0.008, 0.012, 0.016, 0.02])
        self.check_grains(-1, frames[-1], (1e-5, 1e-14))
        self.assertEqual(len(read_block("blocks/aspherix_simulation.pvd", "Mesh_plate")[-1].corners), 2)
        self.assertEqual(len(read_block("blocks/aspherix_simulation.pvd", "ParticleContacts")[-1].corners),
                         np.count_nonzero(self.chains[-1]["wall"] == 0))

    def test_thermo_as_csv(self):
        np.testing.assert_allclose([line["Time"] for line in self.thermo], TIMES, rtol=1e-14)
        self.assertEqual([line["Atoms"] for line in self.thermo], [len(text["id"]) for text in self.grains])


class FromThreeRanks(FromOneRank):
    ranks = 3


class LargeFrame(unittest.TestCase):
    def test_it_is_one_piece_with_the_same_bytes_from_any_number_of_ranks(self):
        enter_scratch_folder(self.addCleanup)
        Path("a.in").write_text("""units si
            boundary p p p
            lattice sc 1
            region box block 0 65 0 65 0 65
            create_box 1 box
            create_atoms 1 box
            set group all diameter 0.5 density 1000
            variable place atom x+100*y+10000*z
            write_dump all custom/vtk text_${n}.vtp id v_place
            write_dump all custom/vtk binary_${n}.vtp id v_place modify binary yes
            """)
        for ranks in (1, 3):
            scree(f"a.in -var n {ranks}", ranks)
        for form in ("text", "binary"):
            with self.subTest(form):
                path = Path(f"{form}_3.vtp")
                self.assertEqual(path.read_bytes().count(b"<Piece"), 1)
                self.assertTrue(path.read_bytes() == Path(f"{form}_1.vtp").read_bytes())
                frame = to_frame(0, read_file(path))
                np.testing.assert_array_equal(frame.arrays["id"], 1 + np.arange(65**3))
                np.testing.assert_array_equal(frame.arrays["place"], frame.corners @ [1, 100, 10000])


class OneFile(unittest.TestCase):
    def setUp(self):
        enter_scratch_folder(self.addCleanup)

    def write(self, rest, every=200):
        Path("a.in").write_text(f"""include pour.inc
            dump plain all custom/vtk {every} plain.vtkhdf id x y z vx vy vz
            dump packed all custom/vtk {every} packed.vtkhdf id x y z vx vy vz
            dump_modify packed compressor zlib
            {rest}""")

    def test_frames_of_several_chunks_have_the_same_bytes_from_three_ranks(self):
        self.write("""unfix rain
            unfix move
            create_atoms 1 random 20000 5 NULL
            set group all diameter 1e-4
            run 1
            create_atoms 1 random 7001 6 NULL
            set group all diameter 1e-4
            run 1""", every=1)
        scree("a.in")
        files = [Path(name).read_bytes() for name in ("plain.vtkhdf", "packed.vtkhdf")]
        scree("a.in", ranks=3)
        self.assertTrue(Path("plain.vtkhdf").read_bytes() == files[0])
        self.assertTrue(Path("packed.vtkhdf").read_bytes() == files[1])
        self.assertLess(len(files[1]), len(files[0]) / 2)
        frames = read_vtkhdf("packed.vtkhdf")
        np.testing.assert_array_equal(frames[2].arrays["id"], np.arange(1, 27002))
        assert_frames_equal(frames, read_vtkhdf("plain.vtkhdf"))

    def test_it_is_read_during_a_run_and_after_kills_and_then_resumed(self):
        self.write("run 3000", every=25)
        scree("a.in")
        expected = read_vtkhdf("plain.vtkhdf")
        for name in ("plain.vtkhdf", "packed.vtkhdf"):
            os.remove(name)
        for wanted in (10, 35, 60):
            job = subprocess.Popen(command("a.in --resume --checkpoint-every 0.1"), stdout=subprocess.DEVNULL)
            self.addCleanup(job.kill)
            frames = []
            while job.poll() is None and len(frames) < wanted:
                time.sleep(0.01)
                with paused(job):
                    frames = read_vtkhdf("packed.vtkhdf") if holds_a_series("packed.vtkhdf") else []
                assert_frames_equal(frames, expected[:len(frames)])
            job.kill()
            job.wait()
            for name in ("plain.vtkhdf", "packed.vtkhdf"):
                frames = read_vtkhdf(name)
                self.assertGreaterEqual(len(frames), 2)
                assert_frames_equal(frames, expected[:len(frames)])
        scree("a.in --resume", ranks=3)
        for name in ("plain.vtkhdf", "packed.vtkhdf"):
            assert_frames_equal(read_vtkhdf(name), expected)

    def test_a_later_script_goes_on_from_its_restart_on(self):
        self.write("dump many all custom/vtk 200 f_*.vtp id\nrun 500\nwrite_restart half\nrun 700")
        scree("a.in")
        expected = read_vtkhdf("plain.vtkhdf")
        self.write("dump many all custom/vtk 200 f_*.vtp id\nrun 300")
        setup = Path("pour.inc").read_text().replace("create_box 1 box", "read_restart half")
        Path("pour.inc").write_text(setup)
        scree("a.in")
        for name in ("plain.vtkhdf", "packed.vtkhdf"):
            assert_frames_equal(read_vtkhdf(name), expected[:5])
        np.testing.assert_allclose([frame.time for frame in read_series("f.vtp.series")], TIMES[:5])

    def test_no_frame_is_lost_when_time_goes_back(self):
        self.write("run 400\nreset_timestep 0\nrun 200")
        self.assertIn("plain_2.vtkhdf", scree("a.in"))
        self.assertEqual([len(read_vtkhdf(name)) for name in ("plain.vtkhdf", "plain_2.vtkhdf")], [3, 2])

    def test_names_stay_text(self):
        Path("a.in").write_text("include pour.inc\nrun 1\n" + "".join(
            f"""write_dump all custom/vtk 'a&b <"é">/f{k}_*.{ending}' "v_odd<1&&x / 2.5" modify {more}\n"""
            for k, (ending, more) in enumerate(FORMS)), encoding="utf-8")
        scree("a.in")
        for k, (ending, _) in enumerate(FORMS):
            stem = f'a&b <"é">/f{k}'
            if ending == "vtkhdf":
                self.assertEqual(list(read_vtkhdf(f"{stem}_1.vtkhdf")[0].arrays), ["odd<1&&x _ 2_5"])
            else:
                self.assertEqual(list(read_series(f"{stem}.{ending}.series")[0].arrays), ["odd<1&&x / 2.5"])


if __name__ == "__main__":
    unittest.main()
