"""Runs every experiment at given values of the parameters, except for trials that have already finished."""

import math
import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from .environment import available_cores
from .errors import CalibrationError
from .folder import frozen_inputs
from .local import run_locally
from .slurm import SlurmArrays
from .study import Experiment, Study, digest
from .trial import Outcome, Trial

# If this many of an experiment's first trials all fail, the script is at fault rather than the parameters.
_HOPELESS = 5


@dataclass(frozen=True)
class Point:
    """Values of all parameters, and the seed for the scripts that take one."""

    values: dict[str, float]
    seed: int


@dataclass(frozen=True)
class Run:
    """The trials of all experiments at one point, by the names of the experiments."""

    point: Point
    outcomes: dict[str, Outcome]
    folders: dict[str, Path]

    @property
    def failed(self) -> bool:
        return any(outcome.failure for outcome in self.outcomes.values())

    def responses(self, study: Study) -> list[float]:
        """The simulated value of each target, which is NaN if its trial failed."""
        return [self.outcomes[each.experiment].values.get(each.formula, math.nan) for each in study.targets]


@dataclass(frozen=True)
class Resources:
    workers: int | None
    threads: int
    slurm: bool
    keep_files: bool

    def __post_init__(self) -> None:
        if self.threads < 1 or (self.workers is not None and self.workers < 1):
            raise CalibrationError("the numbers of workers and threads must be at least 1")


class Runner:
    def __init__(self, study: Study, folder: Path, resources: Resources, log: Callable[[str], None]) -> None:
        self._study = study
        self._folder = folder
        self._resources = resources
        self._log = log
        self._inputs = {each.name: frozen_inputs(folder, each) for each in study.experiments}

    def run(self, title: str, points: Sequence[Point], *, is_first: bool = False) -> list[Run]:
        rows = [{each.name: self._trial(each, point) for each in self._study.experiments} for point in points]
        # Points that differ only in what an experiment does not read share its trial.
        trials = {trial.folder: trial for row in rows for trial in row.values()}
        waiting = [trial for trial in trials.values() if trial.outcome() is None]
        earlier = len(trials) - len(waiting)
        self._log(f"{title} ({earlier} of {len(trials)} trials finished earlier)" if earlier else title)
        for trial in waiting:
            trial.save()
        with closing(self._start(waiting)) as finished:
            for number, trial in enumerate(finished, earlier + 1):
                self._log(f"  {number}/{len(trials)} {self._describe(trial)}")
                if is_first:
                    _give_up_if_hopeless(rows[:_HOPELESS])
        return [Run(point, {name: _outcome(trial) for name, trial in row.items()},
                    {name: trial.folder for name, trial in row.items()}) for point, row in zip(points, rows)]

    def _trial(self, experiment: Experiment, point: Point) -> Trial:
        variables = experiment.variables(point.values, point.seed)
        folder = self._folder / "trials" / experiment.name / digest([experiment.signature, variables])
        return Trial(folder, os.path.relpath(self._inputs[experiment.name], folder),
                     str(experiment.inputs.start / experiment.inputs.script), variables,
                     [target.formula for target in experiment.targets], experiment.timeout,
                     self._resources.threads, self._resources.keep_files)

    def _start(self, trials: Sequence[Trial]) -> Generator[Trial, None, None]:
        workers, threads = self._resources.workers, self._resources.threads
        if self._resources.slurm:
            options = self._study.sbatch_options
            return SlurmArrays(self._folder / "slurm", options, threads, workers, self._log).run(trials)
        return run_locally(trials, workers or max(1, available_cores() // threads))

    def _describe(self, trial: Trial) -> str:
        experiment = next(each for each in self._study.experiments if each.name == trial.folder.parent.name)
        fitted = {name: trial.variables[variable] for variable, name in experiment.fitted.items()}
        values = ", ".join(f"{name} {value:.4g}" for name, value in fitted.items())
        where = f"{experiment.name} at {values}" if values else experiment.name
        outcome = _outcome(trial)
        if outcome.failure:
            return f"{where} failed: {outcome.failure.splitlines()[0]}"
        responses = (f"{each.name} {outcome.values[each.formula]:.5g}" for each in experiment.targets)
        return f"{where}: {', '.join(responses)}"


def _outcome(trial: Trial) -> Outcome:
    if (outcome := trial.outcome()) is None:
        raise CalibrationError(f"the outcome of the trial in {trial.folder} has been removed")
    return outcome


def _give_up_if_hopeless(rows: Sequence[dict[str, Trial]]) -> None:
    for name, first in rows[0].items():
        if all((outcome := row[name].outcome()) and outcome.failure for row in rows):
            raise CalibrationError(
                f"the first {len(rows)} trials of the experiment '{name}' all failed. Correct its script, or "
                f"narrow the bounds. The log of the first is {first.log}, and its error is:\n"
                f"{_outcome(first).failure}")
