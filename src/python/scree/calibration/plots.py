"""Pictures of the posterior, and of how each target responds to each parameter."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from .fit import Data, Fit
from .result import Result
from .study import Parameter, Study
from .surrogate import Array

_POSTERIOR, _MEASURED, _BEST = "tab:blue", "tab:orange", "tab:red"


def write_plots(study: Study, data: Data, fit: Fit, best: Array, result: Result) -> None:
    _save(_parameters(study, data, fit, result), result.folder / "parameters.png")
    _save(_targets(study, data, fit, best), result.folder / "targets.png")


def _values(parameter: Parameter, positions: Array) -> Array:
    return np.array([parameter.value(position) for position in positions])


def _label_axis(axes: Any, which: str, parameter: Parameter) -> None:
    axes.set(**{f"{which}scale": "log" if parameter.log else "linear", f"{which}label": parameter.name,
                f"{which}lim": (parameter.low, parameter.high)})
    if parameter.log and parameter.high / parameter.low < 200:
        axis = getattr(axes, f"{which}axis")
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_formatter(NullFormatter())


def _grid(rows: int, columns: int, height: float) -> tuple[Any, Any]:
    figure = Figure(figsize=(max(6.4, 3.6 * columns), 0.8 + height * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False)


def _save(figure: Any, file: Path) -> None:
    entries = {label: handle
               for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels())}
    strip = 0.6 / figure.get_figheight()
    figure.get_layout_engine().set(rect=(0, 0, 1, 1 - strip))
    figure.legend(entries.values(), entries.keys(), loc="upper center", ncols=3, frameon=False)
    # Matplotlib cannot draw more than 65,000 pixels along a side.
    figure.savefig(file, dpi=min(110, 60_000 / figure.get_figheight()))


def _parameters(study: Study, data: Data, fit: Fit, result: Result) -> Any:
    figure, grid = _grid(len(study.parameters), len(study.parameters), 3)
    samples = [_values(each, column) for each, column in zip(study.parameters, fit.samples.T)]
    trials = [_values(each, column) for each, column in zip(study.parameters, data.points.T)]
    label = "Values that meet the targets" if result.targets_met else "Closest values (targets not met)"
    for (row, column), axes in np.ndenumerate(grid):
        across, up = study.parameters[column], study.parameters[row]
        estimate = result.parameters[across.name]
        if column > row:
            axes.remove()
            continue
        if column == row:
            edges = np.unique(_values(across, np.histogram_bin_edges(fit.samples[:, column], 30)))
            axes.hist(samples[column], edges, color=_POSTERIOR, label=label)
            axes.axvspan(estimate.low, estimate.high, color="0.9", zorder=0, label="95% interval")
            axes.axvline(estimate.value, color=_BEST, label="Best value")
            axes.set(yticks=[], ylabel="Probability density")
        else:
            axes.plot(samples[column], samples[row], ".", color=_POSTERIOR, markersize=2, alpha=0.3)
            axes.plot(trials[column][~data.failed], trials[row][~data.failed], "ko", markersize=3.5,
                      markerfacecolor="none", label="Trials")
            if data.failed.any():
                axes.plot(trials[column][data.failed], trials[row][data.failed], "kx", label="Failed trials")
            axes.plot(estimate.value, result.parameters[up.name].value, "+", color=_BEST, markersize=12,
                      markeredgewidth=2)
            _label_axis(axes, "y", up)
        _label_axis(axes, "x", across)
    return figure


def _targets(study: Study, data: Data, fit: Fit, best: Array) -> Any:
    figure, grid = _grid(len(study.targets), len(study.parameters), 2.3)
    positions = np.linspace(0, 1, 100)
    for column, parameter in enumerate(study.parameters):
        line = np.tile(best, (len(positions), 1))
        line[:, column] = positions
        means, errors = fit.overview.predict(line)
        bands = 2 * np.hypot(errors, fit.overview.scatter)
        along, trials = _values(parameter, positions), _values(parameter, data.points[:, column])
        for row, target in enumerate(study.targets):
            axes, mean, band = grid[row, column], means[:, row], bands[:, row]
            axes.plot(along, mean, color=_POSTERIOR, label="Surrogate, others at their best")
            axes.fill_between(along, mean - band, mean + band, color=_POSTERIOR, alpha=0.2, linewidth=0)
            axes.axhline(target.value, color=_MEASURED, label="Measured")
            axes.axhspan(target.value - 2 * target.uncertainty, target.value + 2 * target.uncertainty,
                         color=_MEASURED, alpha=0.25, linewidth=0)
            axes.plot(trials, data.responses[:, row], "o", color="0.4", markersize=3, markerfacecolor="none",
                      label="All trials")
            axes.axvline(parameter.value(best[column]), color=_BEST, linewidth=1, label="Best value")
            axes.set_ylabel(target.label)
            _label_axis(axes, "x", parameter)
    return figure
