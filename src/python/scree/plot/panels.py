"""Chooses what goes into each panel of a plot."""
import math
from dataclasses import dataclass, field

from scree.plot.errors import PlotError
from scree.plot.runs import Run
from scree.readers.tables import is_number

ENERGIES = {"kineng", "roteng", "ke", "rke", "erotate"}
BOOKKEEPING = {"step", "time", "elapsed", "elaplong", "dt", "cpu", "s/cpu", "t/cpu", "cpuleft", "cu"}
# A log heads these columns differently from the script that asks for them.
HEADINGS = {"ke": ["kineng"], "erotate": ["roteng", "rke"], "rke": ["roteng"], "roteng": ["rke"],
            "vol": ["volume"]}


@dataclass
class Curve:
    """One column of the run with the index `run`. A constant target belongs to no run."""

    column: str
    run: int | None
    x: list[float]
    y: list[float]


@dataclass
class Panel:
    columns: list[str]
    curves: list[Curve]
    targets: list[Curve] = field(default_factory=list)

    def has_only_energies(self) -> bool:
        return all(column.lower() in ENERGIES for column in self.columns)


def heading(run: Run, wanted: str) -> str | None:
    """Accept a column as the log heads it, or as the script spells it."""
    names = run.columns()
    bare = wanted.split("_", 1)[1] if wanted.startswith(("v_", "c_", "f_", "id_")) else wanted
    for spelling in (wanted, bare):
        if spelling in names:
            return spelling
    for spelling in (wanted.lower(), bare.lower(), *HEADINGS.get(wanted.lower(), [])):
        for name in names:
            if name.lower() == spelling:
                return name
    return None


def find_column(run: Run, wanted: str) -> str:
    name = heading(run, wanted)
    if name is None:
        raise PlotError(f"{run.path} has no column '{wanted}'; the columns are {', '.join(run.columns())}")
    return name


def default_x(runs: list[Run]) -> str:
    """The time, unless that would lose many rows which have the step."""
    def merit(name: str) -> float:
        rows = sum(len(table[own]) for run in runs if (own := heading(run, name))
                   for table in run.tables if own in table)
        return rows * {"time": 1.25, "step": 1}.get(name.lower(), 0)

    names = [*runs[0].tables[-1], *runs[0].columns()]
    common = [name for name in names if all(heading(run, name) for run in runs)]
    if not common:
        raise PlotError("the files have no column in common")
    return max(common, key=merit)


def curve_of(runs: list[Run], index: int, x: str, column: str) -> Curve:
    run = runs[index]
    curve = Curve(column, index, [], [])
    own_x, own_y = find_column(run, x), find_column(run, column)
    for table in run.tables:
        if own_x in table and own_y in table:
            curve.x += table[own_x]
            curve.y += table[own_y]
        elif curve.x:
            # No line is drawn across a table that lacks the column.
            curve.x.append(math.nan)
            curve.y.append(math.nan)
    if not curve.x:
        raise PlotError(f"in {run.path}, no run has both '{column}' and '{x}'; choose another --x")
    return curve


def curves_of(runs: list[Run], x: str, column: str) -> list[Curve]:
    return [curve_of(runs, index, x, column) for index in range(len(runs))]


def default_groups(runs: list[Run], x: str, left_out: set[str]) -> list[list[str]]:
    """Of the columns that all runs have: the energies together, and each other one that varies on its own."""
    def goes_with_x(run: Run, name: str) -> bool:
        return any({heading(run, name), find_column(run, x)} <= set(table) for table in run.tables)

    def varies(name: str) -> bool:
        return len({y for curve in curves_of(runs, x, name) for y in curve.y if math.isfinite(y)}) > 1

    names = [name for name in runs[0].columns() if all(goes_with_x(run, name) for run in runs)
             and name != x and name.lower() not in BOOKKEEPING and name not in left_out]
    changing = [name for name in names if varies(name)] or names
    energies = [name for name in changing if name.lower() in ENERGIES]
    return ([energies] if energies else []) + [[name] for name in changing if name not in energies]


def target_curves(runs: list[Run], x: str, column: str, target: str) -> list[Curve]:
    if not is_number(target):
        return curves_of(runs, x, find_column(runs[0], target))
    span = sorted(place for curve in curves_of(runs, x, column) for place in curve.x if math.isfinite(place))
    return [Curve(f"target {target}", None, span, [float(target)] * len(span))]


def choose_panels(runs: list[Run], x: str, columns: list[str], targets: list[str]) -> list[Panel]:
    """Each of `columns` is a panel, as NAME or NAME,NAME. Each of `targets` is COLUMN=VALUE_OR_COLUMN."""
    aims: list[tuple[str, Curve]] = []
    for setting in targets:
        column, _, target = setting.partition("=")
        if not target:
            raise PlotError(f"--target takes COLUMN=VALUE or COLUMN=COLUMN, not '{setting}'")
        column = find_column(runs[0], column)
        aims += [(column, curve) for curve in target_curves(runs, x, column, target)]
    groups = [[find_column(runs[0], name) for name in group.split(",")] for group in columns]
    groups = groups or default_groups(runs, x, {target.column for _, target in aims})
    for column, _ in aims:
        if not any(column in group for group in groups):
            groups.append([column])
    if not groups:
        raise PlotError(f"there is nothing to plot against '{x}'")
    return [Panel(group, [curve for name in group for curve in curves_of(runs, x, name)],
                  [target for column, target in aims if column in group]) for group in groups]
