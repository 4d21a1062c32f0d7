"""What a calibration has found, and the judgement of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import chi2

from . import diagnosis
from .fit import Fit
from .runs import Run
from .study import Study
from .surrogate import Array

# A misfit that chance would give less often than this is reported.
_SIGNIFICANCE = 0.005


@dataclass(frozen=True)
class Estimate:
    """The best value of a parameter, and the interval that holds it with a probability of 95%."""

    value: float
    low: float
    high: float
    determined: bool


@dataclass(frozen=True)
class Comparison:
    """A target, and the mean of the confirmation runs, which is None if they all failed."""

    measured: float
    uncertainty: float
    simulated: float | None
    # The standard deviation of one run.
    scatter: float


@dataclass(frozen=True)
class Result:
    parameters: dict[str, Estimate]
    # By EXPERIMENT.TARGET.
    targets: dict[str, Comparison]
    targets_met: bool
    remarks: list[str]
    folder: Path


def judge(study: Study, fit: Fit, best: Array, runs: Sequence[Run], confirmations: Sequence[Run],
          folder: Path) -> Result:
    estimates = {}
    for parameter, samples, position in zip(study.parameters, fit.samples.T, best):
        low, high = diagnosis.interval(samples)
        value, low, high = map(parameter.value, (position, min(low, position), max(high, position)))
        estimates[parameter.name] = Estimate(value, low, high, diagnosis.is_determined(samples))
    confirmed = np.array([run.responses(study) for run in confirmations if not run.failed])
    means = confirmed.mean(axis=0).tolist() if len(confirmed) else [None] * len(study.targets)
    comparisons = {target.label: Comparison(target.value, target.uncertainty, mean, float(scatter))
                   for target, mean, scatter in zip(study.targets, means, fit.model.scatter)}
    objection = _objection(study, fit, best, confirmed)
    remarks = [objection, *diagnosis.remarks(study.parameters, fit.samples, best),
               _coarse_surrogate(study, fit), _failures([*runs, *confirmations], estimates)]
    return Result(estimates, comparisons, objection is None, [remark for remark in remarks if remark], folder)


def _objection(study: Study, fit: Fit, best: Array, confirmed: Array) -> str | None:
    """Why the best values should not be trusted, if there is a reason."""
    if not len(confirmed):
        return "Every confirmation run failed, so the values are not confirmed."
    model, count = fit.model, len(study.targets)
    predicted, errors = model.predict(best[None])
    simulated = confirmed.mean(axis=0, keepdims=True)
    # The mean of the confirmation runs has scatter of its own.
    deviations = model.scatter[None] * np.sqrt(1 + 1 / len(confirmed))
    limit = chi2.isf(_SIGNIFICANCE, count)
    if model.misfit(simulated, deviations)[0][0] <= limit:
        return None
    measured = [target.value for target in study.targets]
    misses = np.abs(simulated[0] - measured) / np.hypot(deviations[0], model.uncertainty)
    worst = ", ".join(f"{target.label} by {miss:.1f}" for target, miss in zip(study.targets, misses)
                      if miss >= min(2, misses.max()))
    missed = f"The confirmation runs miss {worst} standard deviations."
    if model.misfit(predicted, np.hypot(errors, deviations))[0][0] > limit:
        return (f"The targets cannot be met within the bounds. {missed} The values are only the closest "
                "compromise, and their intervals do not hold. Widen the bounds, fit another parameter, or "
                "check the measurements.")
    return (f"{missed} The surrogate predicted a better fit, so it does not yet follow the simulation. Raise "
            "search.rounds, and continue with --resume.")


def _coarse_surrogate(study: Study, fit: Fit) -> str | None:
    errors = np.median(fit.model.predict(fit.samples)[1], axis=0)
    coarse = [target.label for target, error, scatter in zip(study.targets, errors, fit.model.scatter)
              if error > np.hypot(scatter, target.uncertainty)]
    if not coarse:
        return None
    return (f"For {', '.join(coarse)}, the error of the surrogate is the largest uncertainty. To reduce it, "
            "raise search.rounds, and continue with --resume.")


def _failures(runs: Sequence[Run], estimates: dict[str, Estimate]) -> str | None:
    failed = [run for run in runs if run.failed]
    if not failed:
        return None
    inside = sum(all(each.low <= run.point.values[name] <= each.high for name, each in estimates.items())
                 for run in failed)
    return (f"A trial failed at {len(failed)} of the {len(runs)} points, of which {inside} lie within the "
            "intervals. Regions in which trials fail are left out of the fit. The causes are in trials.csv.")
