"""Reads from samples of the posterior how well the targets determine the parameters."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.stats import rankdata

from .study import Parameter
from .surrogate import Array

# An interval that covers this much of the bounds has learnt next to nothing.
_UNDETERMINED_WIDTH = 0.8
# Parameters trade off if fixing the others would make the interval of one this many times narrower.
_TRADE_OFF = 2.5


def interval(samples: Array) -> tuple[float, float]:
    """The central 95% of one parameter's samples, extended to a bound against which they pile up."""
    low, high = np.quantile(samples, [0.025, 0.975])
    near = (high - low) / 10
    return 0.0 if low < near else float(low), 1.0 if high > 1 - near else float(high)


def is_determined(samples: Array) -> bool:
    low, high = interval(samples)
    return high - low < _UNDETERMINED_WIDTH


def remarks(parameters: Sequence[Parameter], samples: Array, best: Array) -> list[str]:
    single = [_remark(parameter, column, at) for parameter, column, at in zip(parameters, samples.T, best)]
    return [remark for remark in single if remark] + _trade_offs(parameters, samples)


def _remark(parameter: Parameter, samples: Array, best: float) -> str | None:
    name, (low, high) = parameter.name, interval(samples)
    ordered = np.sort(samples[(samples >= low) & (samples <= high)])
    gap = int(np.argmax(np.diff(ordered)))
    if ordered[gap + 1] - ordered[gap] > (high - low) / 4:
        below, above = parameter.value(ordered[gap]), parameter.value(ordered[gap + 1])
        return (f"The targets allow separate ranges of {name}, below {below:.4g} and above {above:.4g}. "
                "Narrow the bounds to the one that is plausible.")
    if not is_determined(samples):
        return (f"The targets do not determine {name}: almost any value within its bounds can meet them. "
                "The value given is only one choice. Measure it, or add an experiment that depends on it.")
    for side, end, bound in (("lower", 0, parameter.low), ("upper", 1, parameter.high)):
        if end in (low, high) and abs(best - end) < (high - low) / 50:
            return (f"The best value of {name} is on its {side} bound, {bound:g}. A better one may lie "
                    "beyond it.")
        if end in (low, high):
            return (f"The interval of {name} reaches its {side} bound, {bound:g}, so the targets limit it on "
                    "one side only.")
    return None


def _trade_offs(parameters: Sequence[Parameter], samples: Array) -> list[str]:
    if len(parameters) == 1:
        return []
    # Ranks straighten a curved ridge.
    correlation = np.corrcoef(rankdata(samples, axis=0), rowvar=False)
    precision = np.linalg.inv(correlation + 1e-9 * np.eye(len(parameters)))
    narrowing = np.sqrt(np.diag(precision))
    partial = -precision / np.outer(narrowing, narrowing)
    linked = (np.abs(partial) > 0.5) & (np.maximum.outer(narrowing, narrowing) > _TRADE_OFF)
    count, labels = connected_components(linked, directed=False)
    groups = [np.flatnonzero(labels == label) for label in range(count)]
    return [_trade_off([parameters[i].name for i in group], correlation[np.ix_(group, group)])
            for group in groups if len(group) > 1]


def _trade_off(names: Sequence[str], correlation: Array) -> str:
    # The direction in which the samples spread most.
    direction = np.linalg.eigh(correlation)[1][:, -1]
    first, *others = [f"a {'higher' if step * direction[0] > 0 else 'lower'} {name}"
                      for name, step in zip(names, direction)]
    return (f"The targets determine a combination of {' and '.join(names)} much better than each alone: "
            f"{first} with {' and '.join(others)} fits about as well. Use the values together.")
