"""Runs a program on a deck, and reads the time, the memory and the thermo lines."""
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path


@dataclass
class Program:
    name: str
    ranks: int = 1
    threads: int = 1  # 0 for all cores
    flags: Sequence[str] = ()

    def command(self) -> list[str]:
        path = shutil.which(self.name)
        if path is None:
            sys.exit(f"cannot find the program '{self.name}'")
        launcher = ["mpirun", "--oversubscribe", "-np", str(self.ranks)] if self.ranks > 1 else []
        return [*launcher, str(Path(path).resolve()), *self.flags]

    def environment(self) -> dict[str, str]:
        threads = {"OMP_NUM_THREADS": str(self.threads)} if self.threads else {}
        return os.environ | threads | {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


@dataclass
class Result:
    seconds: float
    megabytes: float
    # The rest is of the deck's last run.
    loop_seconds: float
    steps: int
    particles: int
    table: list[list[float]]  # The thermo lines, which start with the step, the particles and their energy.
    contacts: int
    bonds: int

    @property
    def energy(self) -> float:
        return self.table[-1][2]

    @property
    def cost(self) -> float:
        """In nanoseconds for each particle and step."""
        return 1e9 * self.loop_seconds / (self.steps * self.particles)

    @property
    def cost_per_contact(self) -> float:
        return self.cost * self.particles / self.contacts


@dataclass
class Job:
    program: Program
    folder: Path
    deck: str
    variables: dict[str, float | str]

    def run(self) -> Result:
        flags = [word for name, value in self.variables.items() for word in ("-var", name, str(value))]
        command = [*self.program.command(), "-in", self.deck, "-log", "none", "-echo", "none", *flags]
        # A child's peak memory starts from this process's, which is therefore set back to what it holds now.
        Path("/proc/self/clear_refs").write_text("5")
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=self.folder, env=self.program.environment(), text=True,
                              errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            output = "".join(process.stdout or [])
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        ends = list(re.finditer(r"^Loop time of (\S+) .* for (\d+) steps with (\d+)", output, re.M))
        if status != 0 or not ends:
            sys.exit(f"{output[-1000:]}\n{self.program.name} did not finish {self.deck}")
        loop_seconds, steps, particles = ends[-1].groups()
        last_run = output[ends[-2].end() if len(ends) > 1 else 0:ends[-1].start()]
        lines = re.findall(r"^ *\d+ +\d+(?: +-?(?:\d[\d.e+-]*|nan|inf))+ *$", last_run, re.M)
        table = [[float(word) for word in line.split()] for line in lines]
        counts = dict(re.findall(r"^(Contacts|Bonds): (\d+)", output, re.M))
        return Result(seconds, usage.ru_maxrss / 1024, float(loop_seconds), int(steps), int(particles),
                      table, int(counts.get("Contacts", 0)), int(counts.get("Bonds", 0)))


def take_turns(jobs: Sequence[Job], rounds: int, by: str = "seconds") -> list[Result]:
    """Return each job's fastest run. Taking turns spreads a machine's slow spells over all of them."""
    results = [[job.run() for job in jobs] for _ in range(rounds)]
    return [min(runs, key=attrgetter(by)) for runs in zip(*results)]
