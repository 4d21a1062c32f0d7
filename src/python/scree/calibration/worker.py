"""The process that runs one trial: python -m scree.calibration.worker FOLDER"""

import math
import os
import re
import shutil
import signal
import sys
import threading
from pathlib import Path

import scree

from .trial import Outcome, Trial

# Not one that is an argument of a function such as sum(c_list), or that has a formula for its index.
_RESULT = re.compile(r"(?<!\w\()\b(?:v|c|f|id)_\w++(?:\.\w++)?+(?:\[\d+\])*+(?!\[)")
_SYNTAX_ERRORS = ("in the formula '", "is unknown, or not supported", "is not known in a formula")


def _end_with_parent() -> None:
    """Standard input is a pipe from the parent, which closes however the parent ends, even by SIGKILL."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(pipe, 1)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def _misspelling(simulation: "scree.Simulation", formulas: list[str]) -> Outcome | None:
    """Tries the formulas before the script, with 1 for its results, to find errors of syntax."""
    for formula in formulas:
        if "$" in formula:
            continue
        try:
            simulation.evaluate(_RESULT.sub("1", "".join(formula.split())))
        except scree.SimulationError as error:
            if any(words in str(error) for words in _SYNTAX_ERRORS):
                return Outcome(failure=f"the target '{formula}' cannot be evaluated: {error}")
    return None


def _measure(simulation: "scree.Simulation", formulas: list[str]) -> Outcome:
    values = {}
    for formula in formulas:
        try:
            values[formula] = simulation.evaluate(formula)
        except scree.SimulationError as error:
            return Outcome(failure=f"the target '{formula}' cannot be evaluated: {error}")
        if not math.isfinite(values[formula]):
            return Outcome(failure=f"the target '{formula}' is {values[formula]}")
    return Outcome(values)


def _run(trial: Trial) -> Outcome:
    shutil.rmtree(trial.files, ignore_errors=True)
    shutil.copytree(trial.folder / trial.inputs, trial.files)
    script = trial.files / trial.script
    os.chdir(script.parent)
    try:
        with scree.Simulation(variables=trial.variables, threads=trial.threads, progress=False) as simulation:
            if failure := _misspelling(simulation, trial.formulas):
                return failure
            simulation.run_file(script.name)
            return _measure(simulation, trial.formulas)
    except scree.SimulationError as error:
        print(error)
        return Outcome(failure=str(error))


if __name__ == "__main__":
    _end_with_parent()
    _trial = Trial.load(Path(sys.argv[1]).absolute())
    _trial.record(_run(_trial))
