"""The results as text, JSON and a table of all trials."""

import csv
import io
import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from .result import Estimate, Result
from .runs import Run
from .study import Study
from .trial import write_json, write_whole


def rounded(value: float, uncertainty: float) -> str:
    """With the digits that show two of the uncertainty."""
    if value == 0 or not uncertainty > 0:
        return f"{value:.6g}"
    digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(uncertainty)) + 2
    return f"{float(f'{value:.{min(max(digits, 2), 12)}g}'):.12g}"


def estimate_texts(estimate: Estimate) -> tuple[str, str]:
    value, low, high = (rounded(number, (estimate.high - estimate.low) / 4)
                        for number in (estimate.value, estimate.low, estimate.high))
    return value, f"{low} to {high}"


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def report(study: Study, result: Result) -> str:
    parameters = [("Parameter", "Best value", "95% interval", "Bounds")]
    for each in study.parameters:
        value, interval = estimate_texts(result.parameters[each.name])
        parameters.append((each.name, value, interval, f"{each.low:g} to {each.high:g}"))
    targets = [("Target", "Measured", "Uncertainty", "Confirmation runs", "Scatter of a run")]
    for label, target in result.targets.items():
        simulated = "failed" if target.simulated is None else rounded(target.simulated, target.uncertainty)
        targets.append((label, f"{target.measured:.12g}", f"{target.uncertainty:g}", simulated,
                        f"{target.scatter:.2g}"))
    verdict = ["The confirmation runs meet the targets."] if result.targets_met else []
    remarks = [textwrap.fill(remark, 100, break_on_hyphens=False) for remark in verdict + result.remarks]
    return "\n\n".join([columns(parameters), columns(targets), *remarks]) + "\n"


def write_report(study: Study, result: Result) -> None:
    write_whole(result.folder / "report.txt", report(study, result))
    fields = asdict(result)
    del fields["folder"]
    write_json(result.folder / "result.json", fields)


def write_trials(study: Study, rounds: Mapping[str, Sequence[Run]], folder: Path) -> None:
    """A row for each trial. The columns of other experiments' targets are empty."""
    text = io.StringIO()
    names = [parameter.name for parameter in study.parameters]
    writer = csv.writer(text, lineterminator="\n")
    labels = [target.label for target in study.targets]
    writer.writerow(["round", "experiment", "seed", *names, *labels, "failure", "folder"])
    for title, runs in rounds.items():
        for run in runs:
            for name, outcome in run.outcomes.items():
                responses = [outcome.values.get(target.formula) if target.experiment == name else None
                             for target in study.targets]
                values = [run.point.values[each] for each in names]
                cause = (outcome.failure or "").partition("\n")[0]
                writer.writerow([title, name, run.point.seed, *values, *responses, cause,
                                 run.folders[name].relative_to(folder)])
    write_whole(folder / "trials.csv", text.getvalue())
