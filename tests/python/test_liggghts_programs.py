"""Whole programs under `python -m scree.liggghts`, on one rank and on two."""
import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import scree

DATA = Path(__file__).resolve().parents[1] / "data/python_liggghts"
PACKAGE_PARENT = Path(scree.__file__).absolute().parents[1]
LAUNCH = ("-m", "scree.liggghts")
ON_TWO_RANKS = """
    import numpy as np
    from mpi4py import MPI
    from liggghts import liggghts
    import scree
    world = MPI.COMM_WORLD
    lmp = liggghts(cmdargs=["-screen", "screen.txt"])
    lmp.file("in.spheres")
    lmp.command("run 40")
"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    shutil.copy(DATA / "in.spheres", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE_PARENT))


def python(*arguments, ranks=1, **options):
    launcher = [os.environ.get("MPIEXEC", "mpirun"), "-n", str(ranks)] if ranks > 1 else []
    # `timeout` lets a launcher that hangs end its ranks.
    return subprocess.run(["timeout", "120", *launcher, sys.executable, *map(str, arguments)], text=True,
                          capture_output=True, stdin=subprocess.DEVNULL, env=os.environ, **options)


def write(path, *parts):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(map(textwrap.dedent, parts)))


def output_of(*parts, ranks=1):
    write("program.py", *parts)
    done = python(*LAUNCH, "program.py", ranks=ranks)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def test_every_call_returns_what_it_does_in_liggghts():
    output_of((DATA / "program.py").read_text())
    answers, expected = (json.loads((folder / "answers.json").read_text()) for folder in (Path(), DATA))
    assert list(answers) == list(expected)
    for call, value in expected.items():
        own, theirs = np.array(answers[call]), np.array(value)
        assert (own.dtype, own.shape) == (theirs.dtype, theirs.shape), call
        if theirs.dtype.kind == "f":
            # These torques come from slip alone, which differs by 1e-5: see docs/start/from-liggghts.md.
            tolerance = 1e-4 if "'torque'" in call else 1e-7
            assert np.abs(own - theirs).max() <= tolerance * np.abs(theirs).max(), call
        else:
            assert answers[call] == value, call


@pytest.mark.parametrize("ending", ["", "sys.exit(7)", "raise KeyError('lost')", "1 +"])
def test_a_program_runs_as_under_python(ending):
    write("my folder/program.py", f"""
        import sys
        print(sys.argv, sys.path[0], __name__, __file__, sys.modules["__main__"].__dict__ is globals())
        {ending}
    """)
    arguments = ("my folder/program.py", "-h", "two words", "")
    plain, launched = python(*arguments), python(*LAUNCH, *arguments)
    assert (launched.returncode, launched.stdout, launched.stderr) == (plain.returncode, plain.stdout,
                                                                       plain.stderr)
    assert plain.stdout or "SyntaxError" in plain.stderr


@pytest.mark.parametrize("launch", [("-O", *LAUNCH), ("-Om", "scree.liggghts"), ("-O", "-mscree.liggghts")])
def test_options_of_python_are_kept(launch):
    write("program.py", "print(__debug__)")
    assert python(*launch, "program.py").stdout == "False\n"


def test_mistakes_on_the_command_line():
    for arguments, cause in (((), "usage:"), (("absent.py",), "absent.py")):
        done = python(*LAUNCH, *arguments)
        assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr


def test_modules_and_child_processes_get_scree_despite_a_copy_of_the_wrapper():
    write("liggghts.py", "raise OSError('this would load LIGGGHTS')")
    write("trial.py", """
        import liggghts
        lmp = liggghts.liggghts(cmdargs=["-screen", "none", "-log", "none"])
        lmp.file("in.spheres")
        print(lmp.get_natoms(), flush=True)
    """)
    assert output_of("""
        import subprocess, sys
        import trial
        subprocess.run([sys.executable, "trial.py"], check=True)
    """) == "5\n5\n"


def test_the_sitecustomize_of_the_site_still_runs(monkeypatch):
    write("site/sitecustomize.py", "import sys; sys.has_been_here = True")
    monkeypatch.setenv("PYTHONPATH", f"{PACKAGE_PARENT}{os.pathsep}site")
    assert output_of("import sys; print(sys.has_been_here)") == "True\n"


def test_the_package_may_be_found_in_the_working_folder(monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    write("program.py", "from liggghts import liggghts; print(liggghts.__module__)")
    done = python(*LAUNCH, Path("program.py").absolute(), cwd=PACKAGE_PARENT)
    assert done.stdout.startswith("scree.liggghts"), done.stderr


def test_two_ranks_give_each_particle_once_and_the_bits_of_one_rank():
    program = """
        ids, x = lmp.extract_atom("id", 0), lmp.extract_atom("x", 3)
        for _ in range(2):
            lmp.extract_atom("v", 3)[0][1] += 0.5 if lmp.extract_global("nlocal", 0) else 0
            lmp.command("run 10")
        doubled = lmp.extract_variable("double", "all", 1)
        own = [(ids[i], x[i][:3], doubled[i]) for i in range(lmp.extract_atom("nlocal", 0)[0])]
        everyone = sum(world.allgather(own), [])
        lmp.scatter_atoms("omega", 1, 3, range(15))
        omega = list(lmp.gather_atoms("omega", 1, 3))
        assert [row[0] for row in everyone] == [1, 2, 3, 4, 5] and x[0][1] > 1e-4 and omega[14] == 14
        if world.rank == 0:
            print(everyone, omega)
    """
    assert output_of(ON_TWO_RANKS, program, ranks=2) == output_of(ON_TWO_RANKS, program)


def test_one_rank_alone_may_read_and_write():
    output_of(ON_TWO_RANKS, """
        for rank in range(2):
            if world.rank == rank:
                assert lmp.get_natoms() == 5 and lmp.extract_global("boxzhi", 1) == 0.3
                assert lmp.extract_global("nlocal", 0) == (5, 0)[rank]
                lmp.extract_atom("v", 3)[rank][1] = 1 + rank
            world.barrier()
        # The other rank takes part in these from its next call, or as the program ends.
        if world.rank == 1:
            assert lmp.gather_atoms("v", 1, 2)[1:4:2] == [1, 2]
            assert lmp.extract_fix("label", 1, 1)[0] == 7
        else:
            assert lmp.extract_compute("unknown", 0, 0) is None
        lmp.command("variable broken equal 1/0")
        if world.rank == 0:
            try:
                lmp.extract_variable("broken", "", 0)
            except scree.SimulationError:
                open("height", "w").write(str(lmp.extract_variable("height", "", 0)))
    """, ranks=2)
    assert float(Path("height").read_text()) == pytest.approx(0.1155807)


def test_errors_reach_both_ranks_and_mpi_may_end_before_close():
    output_of(ON_TWO_RANKS, """
        def error_of(line):
            try:
                lmp.command(line)
            except scree.SimulationError as error:
                return str(error)
        assert "rank 0 has command('run 0') and rank 1 command('run 1')" in error_of(f"run {world.rank}")
        assert "ten" in error_of("run ten")
        if world.rank == 0:
            lmp.extract_atom("id", 0)[0] = 9
        assert "keeps its ID" in error_of("run 1")
        assert error_of("print finished") is None
        MPI.Finalize()
    """, ranks=2)
    for output in ("screen.txt", "log.liggghts"):
        assert Path(output).read_text().endswith("\nfinished\n")


def test_a_rank_that_fails_does_not_hang_the_other():
    write("program.py", ON_TWO_RANKS, """
        assert world.rank == 0
        lmp.command("run 10")
    """)
    done = python(*LAUNCH, "program.py", ranks=2)
    assert done.returncode == 1 and "rank 1 close()" in done.stderr


def test_two_ranks_in_a_program_that_knows_nothing_of_mpi():
    assert output_of("""
        from liggghts import liggghts
        lmp = liggghts()
        lmp.command("print once")
    """, ranks=2) == "once\n"
