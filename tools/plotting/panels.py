"""Chooses what goes into each panel of a plot."""
import math
from dataclasses import dataclass, field

from plotting.tables import Table, numbers

ENERGIES = {"kineng", "roteng", "ke", "rke", "erotate"}
BOOKKEEPING = {"step", "time", "elapsed", "elaplong", "dt", "cpu", "s/cpu", "t/cpu", "cpuleft", "cu"}
# A log heads these columns differently from the script that asks for them.
HEADINGS = {"ke": "kineng", "erotate": "roteng", "rke": "roteng", "vol": "volume"}


class PlotError(Exception):
    pass


@dataclass
class Curve:
    name: str
    x: list[float]
    y: list[float]


@dataclass
class Panel:
    curves: list[Curve]
    targets: list[Curve] = field(default_factory=list)

    def has_only_energies(self) -> bool:
        return all(curve.name.lower() in ENERGIES for curve in self.curves)


def column_names(tables: list[Table]) -> list[str]:
    return list(dict.fromkeys(name for table in tables for name in table.names))


def find_column(tables: list[Table], wanted: str) -> str:
    """Accept a column as the log heads it, or as the script spells it."""
    names = column_names(tables)
    if wanted in names:
        return wanted
    bare = wanted.split("_", 1)[1] if wanted.startswith(("v_", "c_", "f_", "id_")) else wanted
    for spelling in (wanted.lower(), bare.lower(), HEADINGS.get(wanted.lower())):
        for name in names:
            if name.lower() == spelling:
                return name
    raise PlotError(f"there is no column '{wanted}'; the columns are {', '.join(names)}")


def default_x(tables: list[Table]) -> str:
    """The time, unless that would lose many rows which have the step."""
    def merit(name: str) -> float:
        rows = sum(len(table.rows) for table in tables if name in table.names)
        return rows * {"time": 1.25, "step": 1}.get(name.lower(), 0)

    return max(tables[-1].names + column_names(tables), key=merit)


def curve_of(tables: list[Table], x: str, name: str) -> Curve:
    curve = Curve(name, [], [])
    for table in tables:
        if x in table.names and name in table.names:
            curve.x += table.column(x)
            curve.y += table.column(name)
        elif curve.x:
            # No line is drawn across a run that lacks the column.
            curve.x.append(math.nan)
            curve.y.append(math.nan)
    if not curve.x:
        raise PlotError(f"no run has both '{name}' and '{x}'; choose another --x")
    return curve


def default_groups(tables: list[Table], x: str, left_out: set[str]) -> list[list[str]]:
    """The energies together, and each other column that changes on its own."""
    names = [name for name in column_names([table for table in tables if x in table.names])
             if name != x and name.lower() not in BOOKKEEPING and name not in left_out]
    changing = [name for name in names
                if len({y for y in curve_of(tables, x, name).y if math.isfinite(y)}) > 1] or names
    energies = [name for name in changing if name.lower() in ENERGIES]
    return ([energies] if energies else []) + [[name] for name in changing if name not in energies]


def target_curve(tables: list[Table], x: str, column: str, target: str) -> Curve:
    value = numbers([target])
    if value is None:
        return curve_of(tables, x, find_column(tables, target))
    span = curve_of(tables, x, column).x
    return Curve(f"target {target}", span, value * len(span))


def choose_panels(tables: list[Table], x: str, columns: list[str], targets: list[str]) -> list[Panel]:
    """Each of `columns` is a panel, as NAME or NAME,NAME. Each of `targets` is COLUMN=VALUE_OR_COLUMN."""
    aims = []
    for setting in targets:
        column, _, target = setting.partition("=")
        if not target:
            raise PlotError(f"--target takes COLUMN=VALUE or COLUMN=COLUMN, not '{setting}'")
        column = find_column(tables, column)
        aims.append((column, target_curve(tables, x, column, target)))
    groups = [[find_column(tables, name) for name in group.split(",")] for group in columns]
    groups = groups or default_groups(tables, x, {target.name for _, target in aims})
    for column, _ in aims:
        if not any(column in group for group in groups):
            groups.append([column])
    if not groups:
        raise PlotError(f"there is nothing to plot against '{x}'")
    return [Panel([curve_of(tables, x, name) for name in group],
                  [target for column, target in aims if column in group]) for group in groups]
