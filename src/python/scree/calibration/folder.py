"""The folder in which a calibration keeps its trials, so that it can be resumed."""

import errno
import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path

from .errors import CalibrationError
from .inputs import MARKER
from .study import Experiment, Study, digest
from .trial import read_json, write_json

# What --fresh removes, besides trials.csv and the material card. The rest of the folder is the user's.
_STATE = ("trials", "inputs", "rounds", "slurm")
_RESULTS = ("report.txt", "result.json", "parameters.inc", "parameters.png", "targets.png")


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keeps other calibrations out. The system releases the lock of a process that is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / MARKER).exists() and any(not name.startswith(".") for name in os.listdir(folder)):
        raise CalibrationError(f"{folder} holds other files; choose a new or empty folder with --output")
    with (folder / ".calibration.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CalibrationError(f"another calibration is running in {folder}") from None
        except OSError as fault:
            # Like the program, do without where the file system has no locks.
            if fault.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
                raise
        if not (folder / MARKER).exists():
            write_json(folder / MARKER, {})
        yield


def prepare(folder: Path, study: Study, *, resume: bool, fresh: bool) -> None:
    """Checks that the trials in the folder belong to this study, and notes what the next ones belong to."""
    try:
        earlier = read_json(folder / MARKER)
    except ValueError:
        if not fresh:
            raise CalibrationError(f"{folder / MARKER} is damaged; start again with --fresh") from None
        earlier = {}
    card = f"{study.material.name}.inc" if study.material else None
    results = [name for name in (*_RESULTS, earlier.get("card"), card) if name]
    if fresh:
        _clear(folder)
        earlier = {}
    succeeded = {name for name in earlier.get("experiments", {}) if _has_result(folder / "trials" / name)}
    bounds = [list(astuple(parameter)) for parameter in study.parameters]
    if succeeded and not resume:
        raise CalibrationError(f"{folder} holds the trials of an earlier calibration; continue it with "
                               "--resume, or remove them with --fresh")
    if succeeded and earlier["parameters"] != bounds:
        raise _changed(folder, "the parameters or their bounds")
    for experiment in study.experiments:
        if experiment.name not in succeeded:
            # Nothing but failures, whose cause the user may have mended.
            for outcome in (folder / "trials" / experiment.name).glob("*/outcome.json"):
                outcome.unlink()
        elif changes := _differences(earlier["experiments"][experiment.name], experiment.signature):
            raise _changed(folder, f"{', '.join(changes)} in the experiment '{experiment.name}'")
    version = _version(study)
    if earlier.get("study") != version:
        # Now, because a stop before the new results are written would leave these to pass for them.
        for name in results:
            (folder / name).unlink(missing_ok=True)
    signatures = {experiment.name: experiment.signature for experiment in study.experiments}
    signatures = earlier.get("experiments", {}) | signatures
    write_json(folder / MARKER, {"parameters": bounds, "experiments": signatures, "study": version,
                                 "card": card})


def frozen_inputs(folder: Path, experiment: Experiment) -> Path:
    """A copy of an experiment's input files, which later edits of the originals do not reach."""
    version = digest([experiment.signature, str(experiment.inputs.start)])
    copy = folder / "inputs" / f"{experiment.name}_{version}"
    if not copy.exists():
        draft = copy.with_name("draft")
        _remove(draft)
        experiment.inputs.copy_to(draft)
        draft.rename(copy)
    return copy


def _version(study: Study) -> str:
    """It changes with anything that the results depend on."""
    return digest([[astuple(each) for each in (*study.parameters, *study.targets, study.search)],
                   study.material and astuple(study.material),
                   [(each.signature, each.timeout) for each in study.experiments]])


def _has_result(trials: Path) -> bool:
    return any(read_json(file)["failure"] is None for file in trials.glob("*/outcome.json"))


def _differences(before: dict[str, object], now: dict[str, object]) -> list[str]:
    return [key for key in {**before, **now} if before.get(key) != now.get(key)]


def _changed(folder: Path, what: str) -> CalibrationError:
    return CalibrationError(f"the trials in {folder} were run before a change to {what}; undo the change, "
                            "start again with --fresh, or choose another folder with --output")


def _clear(folder: Path) -> None:
    for name in _STATE:
        _remove(folder / name)
    (folder / "trials.csv").unlink(missing_ok=True)


def _remove(tree: Path) -> None:
    if tree.exists():
        shutil.rmtree(tree)
