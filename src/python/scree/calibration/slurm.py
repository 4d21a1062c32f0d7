"""Runs the trials of a round as one SLURM job array."""

import shlex
import subprocess
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from pathlib import Path

from .environment import python_command
from .errors import CalibrationError
from .study import digest
from .trial import Trial, write_whole

_RESERVED = ("--array", "--job-name", "--chdir", "--output", "--wait", "--wrap", "--clusters", "--test-only")
_SUBMISSIONS = 2
_LONGEST_PAUSE = 30.0
_SQUEUE_FAILURES = 40
# SLURM's default MaxArraySize allows this many tasks.
_LARGEST_ARRAY = 1000


def reserved_option(option: str) -> bool:
    return option.partition("=")[0] in _RESERVED


class SlurmArrays:
    def __init__(self, folder: Path, options: Sequence[str], threads: int, workers: int | None,
                 log: Callable[[str], None]) -> None:
        self._folder = folder
        self._options = options
        self._threads = threads
        self._throttle = f"%{workers}" if workers else ""
        self._log = log
        # By this name, a calibration finds the jobs that it submitted before it was killed.
        self._name = f"scree-{digest(str(folder.resolve()))}"

    def run(self, trials: Sequence[Trial]) -> Generator[Trial, None, None]:
        """Yields each trial when it has an outcome. Closing the generator cancels the jobs."""
        waiting = list(trials)
        try:
            yield from self._wait(waiting)
            # A node can fail, or a job be pre-empted, through no fault of the trial.
            for _ in range(_SUBMISSIONS):
                for first in range(0, len(waiting), _LARGEST_ARRAY):
                    self._submit(waiting[first:first + _LARGEST_ARRAY])
                yield from self._wait(waiting)
        except BaseException:
            with suppress(CalibrationError):
                _call("scancel", f"--name={self._name}")
            raise
        if waiting:
            raise CalibrationError(
                f"SLURM twice ended {len(waiting)} of the trials without a result; see the output in "
                f"{self._folder}. If they ran out of time, raise --time, or give the experiment a shorter "
                "timeout, after which a trial counts as failed. Then continue with --resume")

    def _submit(self, trials: Sequence[Trial]) -> None:
        self._folder.mkdir(exist_ok=True)
        text = _job_script(trials)
        script = self._folder / f"job_{digest(text)}.sh"
        write_whole(script, text)
        job = _call("sbatch", "--parsable", "--ntasks=1", f"--cpus-per-task={self._threads}", *self._options,
                    f"--job-name={self._name}", f"--array=0-{len(trials) - 1}{self._throttle}",
                    f"--chdir={self._folder}", "--output=%A_%a.out", str(script))
        self._log(f"  Submitted the job array {job.strip().partition(';')[0]} of size {len(trials)}")

    def _wait(self, waiting: list[Trial]) -> Generator[Trial, None, None]:
        """Takes trials out of the list as they finish, until no job is left."""
        pause, failures, queued = 0.1, 0, bool(waiting)
        while queued:
            try:
                jobs = _call("squeue", "--noheader", "--all", f"--name={self._name}", "--format=%i")
                queued = bool(jobs.strip())
                failures = 0
            except CalibrationError as error:
                # A busy controller often fails to answer for a while.
                failures += 1
                if failures == _SQUEUE_FAILURES or isinstance(error.__cause__, OSError):
                    raise
            for trial in [trial for trial in waiting if trial.outcome() is not None]:
                waiting.remove(trial)
                yield trial
            if queued:
                time.sleep(pause)
                pause = min(1.3 * pause, _LONGEST_PAUSE)


def _job_script(trials: Sequence[Trial]) -> str:
    folders = "".join(f"  {shlex.quote(str(trial.folder))}\n" for trial in trials)
    return ("#!/usr/bin/env bash\n"
            f"trials=(\n{folders})\n"
            f"exec {shlex.join(python_command('scree.calibration.slurm_task'))} "
            '"${trials[SLURM_ARRAY_TASK_ID]}"\n')


def _call(*command: str) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    except OSError as fault:
        raise CalibrationError(f"cannot run SLURM's {command[0]}: {fault.strerror}") from fault
    if done.returncode != 0:
        raise CalibrationError(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout
