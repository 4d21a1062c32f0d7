"""The command `scree calibrate`."""

import argparse
import signal
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from .errors import CalibrationError

_STOPPED = 75

_EPILOG = """\
SIGTERM, SIGUSR1 and Ctrl-C stop a calibration, and its finished trials are kept. The exit status is 0 on
success, 1 after an error or if the targets are not met, 2 for a mistake on the command line, and 75 after a
stop. The manual's page docs/guides/calibration.md describes the study file."""


def main(arguments: list[str] | None = None) -> int:
    options = _options(arguments)
    try:
        with _stopping_on_signals():
            if options.check:
                _check(options)
            elif options.at is not None:
                _evaluate(options)
            else:
                _calibrate(options)
    except KeyboardInterrupt:
        is_calibration = options.at is None and not options.check
        print("Stopped. Continue with --resume." if is_calibration else "Stopped.", file=sys.stderr)
        return _STOPPED
    except (CalibrationError, OSError) as error:
        print(f"scree calibrate: error: {error}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        # No other package would mend an incomplete copy of this one.
        if str(error.name).startswith("scree."):
            raise
        print(f"scree calibrate: error: {sys.executable} has no package {error.name}. A calibration needs "
              "SciPy and Matplotlib: pip install scipy matplotlib, or apt install python3-scipy "
              "python3-matplotlib", file=sys.stderr)
        return 1
    return 0


def _options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scree calibrate", epilog=_EPILOG, allow_abbrev=False,
                                     description="Fits variables of scripts to measured targets.")
    parser.add_argument("study", type=Path, help="a TOML file with the parameters, experiments and targets")
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER",
                        help="the folder for trials and results (default: STUDY.calibration, or with --at "
                             "STUDY.evaluation, beside the study)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--resume", action="store_true", help="continue, and use the trials that have finished")
    mode.add_argument("--fresh", action="store_true", help="remove the earlier trials, and start again")
    mode.add_argument("--check", action="store_true", help="check the study, and list what it would run")
    mode.add_argument("--at", type=_assignment, nargs="*", action="extend", metavar="NAME=VALUE",
                      help="do not calibrate, but run the experiments at these values of the parameters, "
                           "if the study has any")
    parser.add_argument("--repeats", type=_count, metavar="N", help="with --at, run N seeds (default: 1)")
    parser.add_argument("-j", "--workers", type=_count, metavar="N",
                        help="run N trials at a time (default: as many as the cores or SLURM allow)")
    parser.add_argument("--threads", type=_count, default=1, metavar="N",
                        help="the threads of each trial (default: 1)")
    parser.add_argument("--slurm", action="store_true", help="submit each round as a SLURM job array")
    parser.add_argument("--keep-files", action="store_true",
                        help="keep the output files and the whole log of every trial")
    options = parser.parse_args(arguments)
    if options.repeats and options.at is None:
        parser.error("--repeats needs --at")
    if options.at and len(dict(options.at)) < len(options.at):
        parser.error("--at gives a parameter twice")
    return options


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number above zero, not '{text}'")
    return int(text)


def _assignment(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name, float(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected NAME=NUMBER, not '{text}'") from None


@contextmanager
def _stopping_on_signals() -> Iterator[None]:
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1)

    def stop(number: int, frame: FrameType | None) -> None:
        # A second signal must not interrupt the ending of the trials.
        for each in numbers:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    before = [signal.signal(number, stop) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before):
            signal.signal(number, handler)


def _say(line: str) -> None:
    print(line, flush=True)


# The functions below import what they need, so that --help is quick and works without SciPy.

def _check(options: argparse.Namespace) -> None:
    from .study_file import read_study

    study = read_study(options.study)
    for parameter in study.parameters:
        scale = ", on a logarithmic scale" if parameter.log else ""
        _say(f"Parameter {parameter.name}: {parameter.low:g} to {parameter.high:g}{scale}")
    for experiment in study.experiments:
        _say(f"Experiment {experiment.name}")
        _say(f"  Files    {', '.join(experiment.inputs.files)}")
        if experiment.grains is not None:
            _say(f"  Grains   about {float(f'{experiment.grains:.2g}'):,.0f}")
        _say(f"  Fitted   {', '.join(experiment.fitted) or 'nothing'}")
        fixed = ", ".join(f"{name} = {value}" for name, value in experiment.fixed.items())
        _say(f"  Fixed    {fixed or 'nothing'}")
        _say(f"  Seed     {experiment.seed_variable or 'none, so every trial has the same random numbers'}")
        for target in experiment.targets:
            measured = f" = {target.value:.12g} +- {target.uncertainty:g}" if study.parameters else ""
            _say(f"  Target   {target.formula}{measured}")
    search = study.search
    runs = search.first_round + search.rounds * search.round_size + search.confirmations
    _say(f"Each experiment runs up to {runs} times." if study.parameters
         else "The study has no parameters to fit, so run it with --at.")


def _evaluate(options: argparse.Namespace) -> None:
    from .api import evaluate
    from .report import columns

    responses = evaluate(options.study, dict(options.at), repeats=options.repeats or 1, output=options.output,
                         workers=options.workers, threads=options.threads, slurm=options.slurm, log=_say)
    rows = [["Target", "Mean", "Scatter of a run", "Error of the mean"]]
    for label, values in responses.items():
        scatter = statistics.stdev(values) if len(values) > 1 else None
        spread = ["-", "-"] if scatter is None else [f"{scatter:.2g}", f"{scatter / len(values)**0.5:.2g}"]
        rows.append([label, f"{statistics.fmean(values):.6g}", *spread])
    _say("\n" + columns(rows))


def _calibrate(options: argparse.Namespace) -> None:
    from .api import calibrate

    result = calibrate(options.study, output=options.output, resume=options.resume, fresh=options.fresh,
                       workers=options.workers, threads=options.threads, slurm=options.slurm,
                       keep_files=options.keep_files, log=_say)
    _say("\n" + (result.folder / "report.txt").read_text(encoding="utf-8"))
    _say(f"The report, the plots and the scripts to include are in {result.folder}")
    if not result.targets_met:
        raise CalibrationError("the targets are not met; the report says why")
