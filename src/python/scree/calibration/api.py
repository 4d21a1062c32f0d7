"""The functions behind `scree calibrate`."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from .environment import load_engine
from .errors import CalibrationError
from .folder import claimed, prepare
from .result import Result
from .runs import Point, Resources, Runner
from .search import Calibration
from .study import Study
from .study_file import read_study
from .tables import alternatives

Log = Callable[[str], None] | None

_MOST_REPEATS = 1000


def calibrate(study: str | os.PathLike[str], *, output: str | os.PathLike[str] | None = None,
              resume: bool = False, fresh: bool = False, workers: int | None = None, threads: int = 1,
              slurm: bool = False, keep_files: bool = False, log: Log = print) -> Result:
    """Fits the parameters of a study to its targets, and writes a material card, plots and a report.

    The keywords are the options of `scree calibrate`. `log` gets each line of progress; None for silence.
    A fault in the study raises CalibrationError. After KeyboardInterrupt, continue with `resume=True`.
    """
    if resume and fresh:
        raise CalibrationError("give either resume or fresh, not both")
    resources = Resources(workers, threads, slurm, keep_files)
    definition = read_study(Path(study))
    if not definition.parameters:
        raise CalibrationError(f"{definition.file}: parameters: a calibration needs a parameter, such as "
                               "friction = { min = 0.1, max = 0.9 }; --at runs a study that has none")
    load_engine()
    folder = _folder(definition, output, ".calibration")
    with claimed(folder):
        prepare(folder, definition, resume=resume, fresh=fresh)
        return Calibration(definition, folder, Runner(definition, folder, resources, log or _ignore)).run()


def evaluate(study: str | os.PathLike[str], values: Mapping[str, float] | None = None, *, repeats: int = 1,
             output: str | os.PathLike[str] | None = None, workers: int | None = None, threads: int = 1,
             slurm: bool = False, log: Log = print) -> dict[str, list[float]]:
    """Runs the experiments at one value of each parameter. Returns the results for each EXPERIMENT.TARGET.

    The runs have the seeds 1 to `repeats`, which no calibration uses. Their output files are kept. A run
    that fails raises CalibrationError.
    """
    resources = Resources(workers, threads, slurm, keep_files=True)
    definition = read_study(Path(study), measured=False)
    values = values or {}
    _check_values(definition, values)
    if not 1 <= repeats <= _MOST_REPEATS:
        raise CalibrationError(f"the number of repeats must be from 1 to {_MOST_REPEATS}")
    load_engine()
    folder = _folder(definition, output, ".evaluation")
    numbers = {name: float(value) for name, value in values.items()}
    points = [Point(numbers, seed) for seed in range(1, repeats + 1)]
    with claimed(folder):
        runs = Runner(definition, folder, resources, log or _ignore).run("Evaluation", points)
        failures = [(run.folders[name], outcome.failure)
                    for run in runs for name, outcome in run.outcomes.items() if outcome.failure]
        for trial, _ in failures:
            # So that the next evaluation tries again.
            (trial / "outcome.json").unlink(missing_ok=True)
    if failures:
        raise CalibrationError(f"the trial in {failures[0][0]} failed:\n{failures[0][1]}")
    for name, trial in runs[0].folders.items():
        (log or _ignore)(f"The files of the first run of {name} are in {trial / 'files'}")
    columns = zip(*(run.responses(definition) for run in runs))
    return {target.label: list(column) for target, column in zip(definition.targets, columns)}


def _ignore(line: str) -> None:
    pass


def _folder(study: Study, output: str | os.PathLike[str] | None, suffix: str) -> Path:
    return Path(study.file.with_suffix(suffix) if output is None else output).absolute()


def _check_values(study: Study, values: Mapping[str, float]) -> None:
    parameters = {parameter.name: parameter for parameter in study.parameters}
    for name, value in values.items():
        if name not in parameters:
            raise CalibrationError(f"{study.file} has no parameter '{name}'{alternatives(name, parameters)}")
        if not parameters[name].low <= value <= parameters[name].high:
            raise CalibrationError(f"{name} = {value:g} is outside its bounds, {parameters[name].low:g} to "
                                   f"{parameters[name].high:g}")
    if missing := [name for name in parameters if name not in values]:
        raise CalibrationError(f"give a value for every parameter, also for {', '.join(missing)}")
