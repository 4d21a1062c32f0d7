"""Draws panels with matplotlib."""
import importlib
import math
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scree.plot.errors import PlotError
from scree.plot.panels import Curve, Panel
from scree.plot.quantities import Quantities, with_unit

MOST_PANELS_IN_A_COLUMN = 4
DOTS_PER_INCH = 100
# In an overlay, these tell the columns of a panel apart. Plain dashes are kept for targets.
LINE_STYLES = ["-", ":", "-.", (0, (5, 1, 1, 1, 1, 1))]
LONGEST_LABEL_LINE = 26


@dataclass
class Style:
    """How a plot looks. `run_names` may be empty for a single run; `logarithmic` holds columns."""

    quantities: Quantities
    run_names: list[str]
    title: str | None = None
    x_label: str | None = None
    y_labels: list[str] = field(default_factory=list)
    logarithmic: set[str] = field(default_factory=set)
    energies_stay_linear: bool = False
    size: tuple[int, int] | None = None


def common_unit(panel: Panel, quantities: Quantities) -> str | None:
    """None if the columns of the panel have different units."""
    units = {quantities.unit(column) for column in panel.columns}
    return units.pop() if len(units) == 1 else None


def y_label(panel: Panel, quantities: Quantities) -> str:
    unit = common_unit(panel, quantities)
    if unit is None:
        label = ", ".join(map(quantities.label, panel.columns))
    elif panel.has_only_energies() and len(panel.columns) > 1:
        label = with_unit("Kinetic energy", unit)
    else:
        label = with_unit(", ".join(map(quantities.name, panel.columns)), unit)
    # A line break inside mathematics would spoil it.
    return label if "$" in label else textwrap.fill(label, LONGEST_LABEL_LINE, break_long_words=False)


def legend_text(curve: Curve, panel: Panel, style: Style, is_target: bool) -> str:
    name = style.quantities.label if common_unit(panel, style.quantities) is None else style.quantities.name
    if curve.run is None or not style.run_names:
        return name(curve.column)
    run = style.run_names[curve.run]
    return f"{run}: {name(curve.column)}" if is_target or len(panel.columns) > 1 else run


def draw_curves(axes: Any, panel: Panel, style: Style) -> None:
    is_overlay = len(style.run_names) > 1
    for curve in panel.curves:
        place = panel.columns.index(curve.column)
        axes.plot(curve.x, curve.y, color=f"C{curve.run if is_overlay else place}", linewidth=1.3,
                  linestyle=LINE_STYLES[place % len(LINE_STYLES)] if is_overlay else "-",
                  marker="o" if len(curve.x) < 10 else "", label=legend_text(curve, panel, style, False))
    for target in panel.targets:
        colour = f"C{target.run}" if is_overlay and target.run is not None else "black"
        axes.plot(target.x, target.y, "--", color=colour, linewidth=1,
                  label=legend_text(target, panel, style, True))


def check_logarithmic(values: list[float], columns: list[str]) -> None:
    name = ",".join(columns)
    if not any(0 < value < math.inf for value in values):
        raise PlotError(f"'{name}' has no positive value for a logarithmic axis")
    if hidden := sum(value <= 0 for value in values):
        print(f"plot: the logarithmic axis of '{name}' leaves out values that are not positive: "
              f"{hidden} of {len(values)}", file=sys.stderr)


def has_logarithmic_y(panel: Panel, style: Style) -> bool:
    values = [y for curve in panel.curves for y in curve.y]
    if style.logarithmic & set(panel.columns):
        check_logarithmic(values, panel.columns)
        return True
    positive = [y for y in values if y > 0]
    spans_decades = bool(positive) and max(positive) > 1000 * min(positive)
    return panel.has_only_energies() and spans_decades and not style.energies_stay_linear


def draw(panels: list[Panel], x: str, style: Style) -> Any:
    """Returns the matplotlib figure."""
    if len(style.y_labels) > len(panels):
        raise PlotError(f"give --ylabel at most once for each panel: {len(panels)}, "
                        f"not {len(style.y_labels)}")
    if x in style.logarithmic:
        check_logarithmic([place for curve in panels[0].curves for place in curve.x], [x])
    columns = 1 if len(panels) <= MOST_PANELS_IN_A_COLUMN else 2
    rows = -(-len(panels) // columns)
    width, height = style.size or (400 + 400 * columns, 150 + 180 * rows)
    figure = importlib.import_module("matplotlib.figure").Figure(
        figsize=(width / DOTS_PER_INCH, height / DOTS_PER_INCH), dpi=DOTS_PER_INCH, layout="constrained")
    last_legend: list[str] = []
    for index, panel in enumerate(panels):
        axes = figure.add_subplot(rows, columns, index + 1, sharex=figure.axes[0] if index else None)
        draw_curves(axes, panel, style)
        axes.grid(color="0.9")
        if has_logarithmic_y(panel, style):
            axes.set_yscale("log", nonpositive="mask")
        else:
            axes.ticklabel_format(axis="y", scilimits=(-3, 5), useOffset=False)
        if x in style.logarithmic:
            axes.set_xscale("log", nonpositive="mask")
        else:
            axes.ticklabel_format(axis="x", scilimits=(-3, 5), useOffset=False)
        axes.set_ylabel(style.y_labels[index] if index < len(style.y_labels)
                        else y_label(panel, style.quantities))
        if index + columns >= len(panels):
            axes.set_xlabel(style.quantities.label(x) if style.x_label is None else style.x_label)
        legend = [line.get_label() for line in axes.lines]
        if (len(legend) > 1 or style.run_names) and legend != last_legend:
            # matplotlib would drop an entry that starts with an underscore.
            axes.legend(axes.lines, [f" {text}" if text.startswith("_") else text for text in legend],
                        fontsize="small", ncol=-(-len(legend) // 6))
            last_legend = legend
    if style.title:
        figure.suptitle(style.title)
    figure.align_ylabels()
    return figure


def save(figure: Any, path: Path) -> None:
    if path.suffix[1:] not in figure.canvas.get_supported_filetypes():
        raise PlotError(f"cannot write '{path}': name a .png, .svg or .pdf file")
    try:
        figure.savefig(path, dpi=DOTS_PER_INCH)
    except ValueError as error:
        # Mostly a label with faulty mathematics between dollar signs.
        raise PlotError(f"cannot draw '{path}':\n{str(error).strip()}") from error
