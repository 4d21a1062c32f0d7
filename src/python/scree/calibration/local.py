"""Runs trials side by side on this machine, each in a process of its own."""

import math
import os
import shutil
import signal
import subprocess
import time
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress

from .environment import python_command, trial_environment
from .trial import Outcome, Trial

_LOG_BYTES = 20_000
_POLL_SECONDS = 0.02
# A batch system or a shutdown sends these to every process, which says nothing about the trial.
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1)


def run_locally(trials: Sequence[Trial], workers: int) -> Generator[Trial, None, None]:
    """Yields each trial when it has an outcome. Closing the generator ends those that are running."""
    waiting = deque(trials)
    running: list[_Process] = []
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                running.append(_Process(waiting.popleft()))
            time.sleep(_POLL_SECONDS)
            for process in [process for process in running if process.is_over()]:
                process.conclude()
                running.remove(process)
                yield process.trial
    finally:
        for process in running:
            process.end()


class _Process:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        command = [*python_command("scree.calibration.worker"), str(trial.folder)]
        with trial.log.open("wb") as log:
            # In a session of its own, the trial can be ended together with all that it starts.
            self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log,
                                           env=trial_environment(trial.threads), start_new_session=True)
        self._deadline = time.monotonic() + (trial.timeout or math.inf)

    def is_over(self) -> bool:
        return self._child.poll() is not None or time.monotonic() > self._deadline

    def conclude(self) -> None:
        """Records the failure of a trial that could not record anything itself."""
        status = self._child.poll()
        self.end()
        if self.trial.outcome() is not None:
            return
        if status is None:
            limit = self.trial.timeout
            self.trial.record(Outcome(failure=f"it exceeded the timeout of {limit:g} s", timeout=limit))
        elif -status in _STOP_SIGNALS:
            raise KeyboardInterrupt
        elif status < 0:
            name = signal.strsignal(-status)
            self.trial.record(Outcome(failure=f"it was ended by signal {-status} ({name})"))
        else:
            # Scree's errors are recorded by the trial. This is a fault of the machine, such as a full disk.
            last_line = self.trial.log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise OSError(f"a trial could not be run: {last_line} (see {self.trial.log})")

    def end(self) -> None:
        # The group includes whatever the script has started with `shell`.
        with suppress(ProcessLookupError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._child.communicate()
        if not self.trial.keep_files:
            shutil.rmtree(self.trial.files, ignore_errors=True)
            self._shorten_log()

    def _shorten_log(self) -> None:
        if self.trial.log.stat().st_size > _LOG_BYTES:
            with self.trial.log.open("rb") as log:
                log.seek(-_LOG_BYTES, os.SEEK_END)
                tail = log.read().partition(b"\n")[2]
            self.trial.log.write_bytes(b"[The start of this log has been removed.]\n" + tail)
