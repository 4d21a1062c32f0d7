"""The files test_simulation_*.py run on one rank, and under a launcher on two."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LAUNCHER_SETTINGS = ("OMPI_", "PMI_", "PMIX_", "PRTE_")


class Job:
    """The ranks that run the tests."""

    def __init__(self):
        self.comm = None
        if any(name in os.environ for name in ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE")):
            from mpi4py import MPI
            self.comm = MPI.COMM_WORLD
        self.is_root = self.comm is None or self.comm.rank == 0

    def on_root(self, function):
        """All ranks get its result, once it has returned."""
        if self.comm is None:
            return function()
        self.comm.barrier()
        return self.comm.bcast(function() if self.is_root else None)

    def run_program(self, folder, *arguments):
        """On one rank. Returns what it has printed."""
        alone = {name: value for name, value in os.environ.items() if not name.startswith(LAUNCHER_SETTINGS)}
        done = self.on_root(lambda: subprocess.run(
            [os.path.abspath(os.environ["SCREE"]), *arguments], cwd=folder, env=alone, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT))
        assert done.returncode == 0, done.stdout
        return done.stdout


@pytest.fixture(scope="session")
def job():
    return Job()


@pytest.fixture
def folder(job, tmp_path):
    """One for all ranks, with the set-ups of the command examples in shared/."""
    def fill():
        shutil.copytree(ROOT / "examples/commands/shared", tmp_path / "shared")
        return tmp_path

    return job.on_root(fill)


@pytest.fixture
def simulate(folder):
    """Makes quiet simulations from scripts, and closes them in the same order on all ranks."""
    import scree

    made = []

    def make(script, **options):
        made.append(scree.Simulation(**{"folder": folder, "log": None} | options))
        made[-1].run_script(script)
        return made[-1]

    yield make
    for simulation in made:
        simulation.close()


@pytest.fixture
def bed(simulate):
    """108 glass spheres of 5 mm radius that touch each other and a floor. The time step is 1e-5."""
    return simulate("include shared/bed.asx")
