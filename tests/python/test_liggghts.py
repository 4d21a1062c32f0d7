"""The class scree.liggghts.liggghts on one rank."""
import ctypes
import gc
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import scree
from scree.liggghts import liggghts
from scree.simulation.arrays import Particles

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data/python_liggghts"
QUIET = ["-screen", "none", "-log", "none"]
FIELDS = {"id": 0, "type": 0, "mask": 0, "image": 0, "radius": 2, "rmass": 2, "density": 2, "x": 3, "v": 3,
          "f": 3, "omega": 3, "torque": 3}
# With these, there are 12,005 particles: more than a pointer has room for at first.
CLOUD = """lattice sc 0.001 origin 0.5 0.5 0.5
region cloud block -0.09 -0.07 0.02 0.04 0.03 0.06 units box
create_atoms 1 region cloud
set region cloud diameter 0.0005 density 2500"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    shutil.copy(DATA / "in.spheres", tmp_path)
    monkeypatch.chdir(tmp_path)


def spheres():
    made = liggghts(cmdargs=QUIET)
    made.file("in.spheres")
    return made


@pytest.fixture
def lmp(in_own_folder):
    made = spheres()
    yield made
    made.close()


def gathered(lmp, name):
    return np.array(lmp.gather_atoms(name, 1, 3)).reshape(-1, 3)


def value_of(lmp, formula):
    lmp.command(f"variable asked equal {formula}")
    return lmp.extract_variable("asked", "", 0)


def test_reading_changes_no_bit(lmp):
    for _ in range(6):
        lmp.command("run 10 pre no post no")
        for name, type in FIELDS.items():
            lmp.extract_atom(name, type)
        lmp.extract_compute("pairs", 2, 2)
        lmp.extract_fix("push", 0, 1, 2)
        lmp.extract_fix("speeds", 1, 2)
        lmp.scatter_atoms("x", 1, 3, lmp.gather_atoms("x", 1, 3))
    with scree.Simulation(log=None) as plain:
        plain.run_script("include in.spheres\nrun 60")
        for name, own_name in (("x", "position"), ("v", "velocity"), ("omega", "omega")):
            assert gathered(lmp, name).tobytes() == plain.particles[own_name].tobytes()


def test_a_run_reads_only_the_fields_that_have_been_extracted(lmp, monkeypatch):
    asked, read = [], Particles.__getitem__
    monkeypatch.setattr(Particles, "__getitem__", lambda self, name: asked.append(name) or read(self, name))
    lmp.command("run 10")
    lmp.gather_atoms("v", 1, 3)
    lmp.extract_atom("x", 3)
    for _ in range(2):
        lmp.command("variable steps equal 10")
        lmp.command("print running\nrun ${steps}")
        lmp.extract_atom("x", 3)
    assert asked == ["velocity", "position", "position", "position"]


def test_pointers_and_their_views_are_live(lmp):
    x, radius, count = lmp.extract_atom("x", 3), lmp.extract_atom("radius", 2), lmp.extract_atom("nlocal", 0)
    views = [np.ctypeslib.as_array(row, (5, 3)) for row in (x[0], x.contents)]
    in_c = ctypes.cast(x, ctypes.POINTER(ctypes.POINTER(ctypes.c_double)))
    lmp.command("run 10")
    assert x[3][0] == pytest.approx(0.0999 + 0.002 - 0.2)
    for rows in (*views, x[0:5], in_c):
        assert [list(rows[i][:3]) for i in range(5)] == gathered(lmp, "x").tolist()
    lmp.command("delete_atoms group heavy compress no")
    assert count[0] == 3 and radius[:3] == [0.01] * 3 and x[1][0] == 0.05


def test_a_write_reaches_the_next_read_and_clobbers_nothing(lmp):
    v = lmp.extract_atom("v", 3)
    lmp.command("run 10")
    expected = gathered(lmp, "v")
    v[4][2] = expected[4, 2] = 2
    assert lmp.extract_atom("v", 3)[4][2] == 2
    assert np.array_equal(gathered(lmp, "v"), expected)
    v[4][0] = 3
    lmp.command("set atom 5 vx 4")
    lmp.command("run 0")
    assert v[4][0] == value_of(lmp, "vx[5]") == 4
    lmp.command("variable up equal vz[1]")
    np.ctypeslib.as_array(v[0], (5, 3))[:, 2] = 7
    assert lmp.extract_variable("up", "", 0) == 7


def test_a_write_comes_before_a_scatter(lmp):
    v = lmp.extract_atom("v", 3)
    v[0][0], v[0][2] = 1, 2
    lmp.scatter_atoms("v", 1, 1, [5] * 5)
    assert v[0][:3] == gathered(lmp, "v")[0].tolist() == [5, 0, 2]


@pytest.mark.parametrize("name, value, cause", [
    ("id", 9, "keeps its ID"), ("mask", 3, "`group`"), ("f", 1, "addforce"), ("torque", 1, "applied/forces"),
    ("radius", -1, "positive"), ("type", 3, "from 1 to 2"), ("x", float("nan"), "nan"),
    ("nlocal", 2, "cannot be written")])
def test_a_write_that_cannot_be_honoured_is_undone_and_the_others_are_kept(lmp, name, value, cause):
    pointer = lmp.extract_atom(name, FIELDS.get(name, 0))
    row = pointer[0] if FIELDS.get(name) == 3 else pointer
    v = lmp.extract_atom("v", 3)
    before, row[0], v[0][1] = row[0], value, 2
    with pytest.raises(scree.SimulationError, match=f"pointer to '{name}'.*{cause}"):
        lmp.command("run 10")
    assert row[0] == before and lmp.extract_global("ntimestep", 0) == 0
    assert value_of(lmp, "vy[1]") == 2


def test_a_written_image_flag_leaves_a_large_one_alone(lmp):
    lmp.command("set atom 1 image 700 0 0")
    lmp.extract_atom("image", 0)[1] -= 2 << 10
    assert [value_of(lmp, flag) for flag in ("ix[1]", "iy[2]")] == [700, -2]


def test_pointers_follow_growth_and_early_views_stay_live(lmp):
    v, ids = lmp.extract_atom("v", 3), lmp.extract_atom("id", 0)
    early = np.ctypeslib.as_array(v[0], (5, 3))
    lmp.command(CLOUD)
    assert lmp.get_natoms() == ids[12004] == 12005
    early[0, 0], v[1][0], v[12004][2] = 1, 2, 3
    assert [value_of(lmp, name) for name in ("vx[1]", "vx[2]", "vz[12005]")] == [1, 2, 3]
    assert early[:2, 0].tolist() == [v[0][0], v[1][0]] == [1, 2]
    for row in (-1, 10**6):
        with pytest.raises(IndexError):
            v[row]


def test_views_outlive_their_pointers_and_the_simulation():
    lmp = spheres()
    views = [np.ctypeslib.as_array(lmp.extract_atom("x", 3)[0], (5, 3)),
             np.ctypeslib.as_array(lmp.extract_atom("radius", 2), (5,)),
             np.ctypeslib.as_array(lmp.extract_compute("chosen", 1, 2).contents, (5, 2)),
             np.ctypeslib.as_array(lmp.extract_compute("centre", 0, 1), (3,))]
    lmp.command(CLOUD)
    expected = [view.copy() for view in views]
    del lmp
    gc.collect()
    # These would take the place of memory that has been freed.
    litter = [np.full(size, -1.0) for size in (3, 10, 10_000, 30_000) for _ in range(20)]
    for view, values in zip(views, expected):
        assert np.array_equal(view, values) and not any(np.shares_memory(view, item) for item in litter)


def test_the_pointer_of_a_fix_is_live_until_the_fix_goes(lmp):
    label = lmp.extract_fix("label", 1, 1)
    lmp.command("set atom 2 property/atom label 3")
    assert label[:5] == [7, 3, 7, 7, 7]
    label[0] = 4
    lmp.extract_fix("triple", 1, 2)[1][2] = 5
    assert [value_of(lmp, name) for name in ("f_label[1]", "f_label[2]", "f_triple[2][3]")] == [4, 3, 5]
    lmp.command("fix omegax all ave/atom 10 2 20 vx")
    for name in ("speed", "omegax"):
        lmp.extract_fix(name, 1, 1)[0] = 1
        with pytest.raises(scree.SimulationError, match=f"f_{name}.*can only be read"):
            lmp.command("run 0")
    assert value_of(lmp, "omegax[1]") == 0
    lmp.command("unfix speed")
    assert lmp.extract_fix("speed", 1, 1) is None


def test_gather_and_scatter_with_gaps_in_the_ids(lmp):
    lmp.command("delete_atoms group heavy compress no")
    assert list(lmp.gather_atoms("id", 0, 1)) == [1, 3, 4]
    lmp.scatter_atoms("v", 1, 3, np.arange(9).reshape(3, 3))
    assert value_of(lmp, "vy[4]") == 7
    pointer = ctypes.cast((ctypes.c_double * 3)(1, 2, 3), ctypes.POINTER(ctypes.c_double))
    lmp.scatter_atoms("rmass", 1, 1, pointer)
    assert value_of(lmp, "mass[3]") == 2


def test_no_particles_and_no_contacts():
    lmp = liggghts(cmdargs=QUIET)
    assert lmp.extract_global("boxxlo", 1) is None
    x = lmp.extract_atom("x", 3)
    assert len(lmp.gather_atoms("x", 1, 3)) == 0
    lmp.scatter_atoms("x", 1, 3, [])
    lmp.file("in.spheres")
    lmp.command("run 300")
    assert x[0][0] < -0.01 and lmp.extract_compute("pairs", 2, 2)
    lmp.command("clear")
    assert lmp.get_natoms() == 0


@pytest.mark.parametrize("method, arguments, cause", [
    ("extract_global", ("dt", 0), "type of 'dt' must be 1"),
    ("extract_global", ("natoms", 1), "type of 'natoms' must be 0"),
    ("extract_atom", ("x", 2), "type of 'x' must be 3"),
    ("extract_compute", ("energy", 3, 0), "style must be 0 or 1 or 2"),
    ("extract_fix", ("push", 0, 3), "type must be"),
    ("extract_variable", ("height", "", 2), "type must be 0 or 1"),
    ("gather_atoms", ("type", 1, 1), "type of 'type' must be 0"),
    ("gather_atoms", ("radius", 1, 3), "count of 'radius' must be 1"),
    ("scatter_atoms", ("q", 1, 1, [0] * 5), "not 'q'"),
    ("scatter_atoms", ("x", 1, 3, [0] * 12), "15 values, not 12"),
    ("scatter_atoms", ("type", 0, 1, [1.5] * 5), "integers"),
    ("set_time", (float("inf"),), "inf")])
def test_bad_arguments(lmp, method, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(lmp, method)(*arguments)


def test_only_what_is_absent_gives_none(lmp):
    assert lmp.gather_atoms("q", 1, 1) is None
    assert lmp.extract_variable("height+1", "", 0) is None
    assert lmp.extract_variable("double", None, 1) is None
    for indices in ((1, 3), (1, -1), (2, 0, 0)):
        assert lmp.extract_fix("push", 0, *indices) is None
    assert lmp.extract_variable("count", "", 0) == 12
    for formula, cause in (("1/0", "divides by zero"), ("v_missing", "no variable 'missing'"), ("x", "each")):
        with pytest.raises(scree.SimulationError, match=cause):
            value_of(lmp, formula)


# Only the wording of an error tells that a result is absent, so there is a case for each wording.
@pytest.mark.parametrize("method, arguments", [
    ("compute", ("missing", 0, 0)), ("fix", ("missing", 0, 0)), ("variable", ("missing", "", 0)),
    ("variable", ("double", "missing", 1)), ("variable", ("word", "", 0)), ("fix", ("move", 0, 0)),
    ("fix", ("weight", 0, 1)), ("compute", ("rdf", 0, 0)), ("compute", ("centre", 0, 0)),
    ("fix", ("means", 0, 0)), ("compute", ("energy", 1, 1)), ("fix", ("weight", 1, 1)),
    ("compute", ("each", 0, 0)), ("compute", ("each", 0, 1)), ("compute", ("pairs", 0, 0))])
def test_each_kind_of_absent_result(lmp, method, arguments):
    lmp.command("run 20")
    assert getattr(lmp, f"extract_{method}")(*arguments) is None


def test_the_rows_of_clumps_are_local_values(tmp_path):
    shutil.copytree(ROOT / "examples/commands/shared", tmp_path / "shared")
    lmp = liggghts(cmdargs=QUIET)
    lmp.file("shared/dumbbells.in")
    lmp.command("compute mass all rigid property masstotal")
    lmp.command("run 1")
    assert lmp.extract_compute("mass", 2, 1)[0] > 0
    assert lmp.extract_compute("mass", 0, 0) is None and lmp.extract_compute("mass", 0, 1) is None
    lmp.close()


def test_a_script_error_leaves_the_object_usable_and_its_pointers_current(lmp):
    v = lmp.extract_atom("v", 3)
    Path("in.bad").write_text("set atom 1 vx 3\nrun ten\n")
    with pytest.raises(scree.SimulationError) as caught:
        lmp.file("in.bad")
    assert (caught.value.file, caught.value.line, v[0][0]) == ("in.bad", 2, 3)
    lmp.command("run 10")
    assert lmp.extract_global("ntimestep", 0) == 10


def test_saving_and_loading_with_restart_files(lmp):
    """As Coexist does it: a restart file, the lines that it does not hold, and the time."""
    script = Path("in.spheres").read_text().splitlines()
    replayed = [line for line in script if line.startswith(("fix", "pair_", "neigh", "compute", "variable"))]
    replayed.sort(key=lambda line: "ave/" in line)
    x = lmp.extract_atom("x", 3)
    lmp.command("run 20 post no")
    lmp.command("write_restart saved.restart")
    lmp.command("run 60 upto pre no post no")
    expected = gathered(lmp, "x").tolist()
    lmp.command("clear")
    for loaded in (lmp, liggghts(cmdargs=QUIET)):
        for line in ("read_restart saved.restart", *replayed):
            loaded.command(line)
        loaded.set_time(2)
        loaded.command("run 40")
        assert gathered(loaded, "x").tolist() == expected
        assert loaded.extract_global("ntimestep", 0) == 60
        assert loaded.extract_global("atime", 1) == value_of(loaded, "time") == pytest.approx(2.0004)
    assert [x[i][:3] for i in range(5)] == expected


def test_closing(lmp):
    radius = lmp.extract_atom("radius", 2)
    lmp.close()
    lmp.close()
    assert radius[4] == 0.005
    for call in (lmp.get_natoms, lambda: lmp.command("run 1"), lambda: lmp.extract_atom("radius", 2)):
        with pytest.raises(scree.SimulationError, match="closed"):
            call()


def test_the_default_output_and_deletion(capsys):
    lmp = liggghts()
    lmp.command("print hello")
    del lmp
    assert capsys.readouterr().out == "hello\n"
    assert Path("log.liggghts").read_text().endswith("print hello\nhello\n")


def test_options_and_arguments_as_bytes(capsys):
    lmp = liggghts(b"auto", [b"-sc", b"my screen", b"-l", b"my log", *b"-e screen -v a -1 2".split()])
    lmp.command(b"next a")
    lmp.command(b"print $a")
    lmp.file(b"in.spheres")
    assert lmp.extract_global(b"dt", 1) == 1e-5 and lmp.extract_atom(b"id", 0)[4] == 5
    lmp.close()
    assert capsys.readouterr().out == "" and not Path("log.liggghts").exists()
    assert Path("my screen").read_text().startswith("next a\nprint $a\nprint 2\n2\n")
    assert Path("my log").read_text().startswith("2\n") and "next a" not in Path("my log").read_text()


def test_output_to_the_null_device(capsys):
    for lmp in [liggghts(cmdargs=["-screen", os.devnull, "-log", os.devnull]) for _ in range(2)]:
        lmp.command("print hello")
    assert capsys.readouterr().out == "" and os.listdir() == ["in.spheres"]


def test_the_option_in_runs_nothing():
    with pytest.warns(UserWarning, match=r"call file\('in.spheres'\)"):
        assert liggghts(cmdargs=[*QUIET, "-in", "in.spheres"]).get_natoms() == 0


@pytest.mark.parametrize("cmdargs, error, cause", [
    (["-partition", "2x1"], ValueError, "'-partition' is not supported"),
    (["in.spheres"], ValueError, "'in.spheres' is not supported"),
    (["-log"], ValueError, "-log takes one value"),
    (["-nocite", "in.spheres"], ValueError, "-nocite takes no value"),
    (["-echo", "loud"], ValueError, "not 'loud'"),
    (["-var", "a"], ValueError, "-var takes"),
    ("-log none", TypeError, "list of words"),
    (["-screen", "in.spheres/screen"], scree.SimulationError, "in.spheres/screen"),
    (["-log", "in.spheres/log"], scree.SimulationError, "in.spheres")])
def test_bad_options(cmdargs, error, cause):
    with pytest.raises(error, match=cause):
        liggghts(cmdargs=cmdargs)
    assert os.listdir() == ["in.spheres"]


def test_a_second_object_leaves_the_default_log_to_the_first():
    first = liggghts()
    with pytest.warns(UserWarning, match="writes no log") as caught:
        second = liggghts()
    assert caught[0].filename == __file__
    for lmp, word in ((first, "first"), (second, "second")):
        lmp.command(f"print {word}")
        lmp.close()
    assert Path("log.liggghts").read_text().endswith("print first\nfirst\n")


def test_paths_follow_the_working_folder(lmp):
    os.mkdir("case $1")
    os.chdir("case $1")
    Path("in.here").write_text("print here file result\n")
    lmp.file("in.here")
    assert Path("result").read_text() == "here\n"
