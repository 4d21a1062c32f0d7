"""Plot the thermo tables of logs, of simulation_data_aspherix.csv, or of other tables with a header.

examples:
  %(prog)s log.liggghts                          energies in one panel, other changing columns in their own
  %(prog)s log.liggghts force --target force=100 a servo's force against its target, a number or a column
  %(prog)s log.liggghts axial,lateral --x strain two columns in one panel, against a third
  %(prog)s slow/log.liggghts fast/log.liggghts torque --unit 'torque=N m'  two runs overlaid
"""
import argparse
import importlib.util
import os
import re
import sys
import warnings
from pathlib import Path

from scree.plot.errors import PlotError
from scree.plot.figure import Style, draw, save
from scree.plot.panels import choose_panels, default_x, find_column, heading
from scree.plot.quantities import Quantities, as_text
from scree.plot.runs import Run, distinct_names, read_run
from scree.readers import ReadError, ReadWarning
from scree.readers.errors import message_of
from scree.relaunch import try_system_python
from scree.unit_systems import UNIT_SYSTEMS


def require_matplotlib(words: list[str]) -> None:
    if importlib.util.find_spec("matplotlib"):
        return
    try_system_python("plot", words)
    raise PlotError("matplotlib is missing: apt install python3-matplotlib, or pip install matplotlib")


def size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)x(\d+)", text)
    if not found or not all(200 <= int(side) <= 10000 for side in found.groups()):
        raise argparse.ArgumentTypeError(f"give WIDTHxHEIGHT, each from 200 to 10000 pixels, not '{text}'")
    return int(found[1]), int(found[2])


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scree plot", description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a log or a table")
    add("words", nargs="*", metavar="FILE_OR_COLUMN",
        help="more files to overlay, and a column for each panel;\ncolumns joined by commas share a panel")
    add("-o", "--output", type=Path, default=Path("plot.png"), help=".png, .svg or .pdf (default: plot.png)")
    add("--x", metavar="COLUMN", help="the horizontal axis (default: the time or the step)")
    add("--target", action="append", default=[], metavar="COLUMN=VALUE_OR_COLUMN",
        help="a dashed line in that column's panel; may be repeated")
    add("--size", type=size, metavar="WIDTHxHEIGHT", help="in pixels (default: by the number of panels)")

    add = parser.add_argument_group("labels and units").add_argument
    add("--title", metavar="TEXT", help="a title above the plot")
    add("--legend", action="append", metavar="NAME",
        help="a run's name; give one for each file (default: from the paths)")
    add("--label", action="append", default=[], metavar="COLUMN=NAME",
        help="a column's name on axes and in legends; may be repeated")
    add("--unit", action="append", default=[], metavar="COLUMN=UNIT",
        help="a column's unit; may be repeated, and converts nothing")
    add("--units", choices=[*UNIT_SYSTEMS, "lj", "none"],
        help="the unit system of the built-in columns (default: as in the log)")
    add("--xlabel", metavar="TEXT", help="the whole label of the horizontal axis")
    add("--ylabel", action="append", default=[], metavar="TEXT",
        help="the whole label of a vertical axis; repeat it for the next panel")

    add = parser.add_argument_group("logarithmic axes").add_argument
    add("--logx", action="store_true", help="makes the horizontal axis logarithmic")
    add("--logy", action="store_true", help="makes every vertical axis logarithmic")
    add("--log", action="append", default=[], metavar="COLUMN",
        help="makes the axis of that column logarithmic; may be repeated")
    add("--linear", action="store_true",
        help="keeps kinetic energies linear, even if they span more than three decades")
    return parser.parse_intermixed_args(words)


def runs_and_columns(first: Path, words: list[str]) -> tuple[list[Run], list[str]]:
    """A word is a column if the first file has such a column, so a stray file cannot change a plot."""
    runs = [read_run(first)]
    columns = []
    for word in words:
        if heading(runs[0], word) is None and os.path.exists(word):
            runs.append(read_run(Path(word)))
        elif heading(runs[0], word) is None and "," not in word:
            raise PlotError(f"there is no file and no column '{word}'; "
                            f"the columns are {', '.join(runs[0].columns())}")
        else:
            columns.append(word)
    return runs, columns


def by_column(run: Run, option: str, settings: list[str]) -> dict[str, str]:
    """Read settings of the form COLUMN=TEXT or COLUMN,COLUMN=TEXT."""
    texts: dict[str, str] = {}
    for setting in settings:
        columns, equals, text = setting.partition("=")
        if not equals:
            raise PlotError(f"{option} takes COLUMN=TEXT, not '{setting}'")
        texts |= {find_column(run, column): text for column in columns.split(",")}
    return texts


def common_system(runs: list[Run]) -> str | None:
    known = {run.system: run.path for run in runs if run.system}
    if len(known) > 1:
        systems = " and ".join(f"{path} is in {system} units" for system, path in known.items())
        raise PlotError(f"{systems}; values are not converted, so give --units none to overlay them anyway")
    return runs[0].system if all(run.system for run in runs) else None


def plot(arguments: argparse.Namespace) -> None:
    with warnings.catch_warnings(record=True, action="always", category=ReadWarning) as notes:
        runs, columns = runs_and_columns(arguments.file, arguments.words)
    for note in notes:
        print(f"plot: {note.message}", file=sys.stderr)
    from_paths = distinct_names([run.path for run in runs]) if len(runs) > 1 else []
    names = arguments.legend or [as_text(name) for name in from_paths]
    if names and len(names) != len(runs):
        raise PlotError(f"give --legend once for each file: {len(runs)}, not {len(names)}")
    first = runs[0]
    x = find_column(first, arguments.x) if arguments.x else default_x(runs)
    panels = choose_panels(runs, x, columns, arguments.target)

    logarithmic = {find_column(first, column) for column in arguments.log}
    if unused := logarithmic - {x, *(column for panel in panels for column in panel.columns)}:
        raise PlotError(f"--log names '{min(unused)}', which is not in the plot")
    if arguments.logx:
        logarithmic.add(x)
    if arguments.logy:
        logarithmic.update(column for panel in panels for column in panel.columns)
    quantities = Quantities(arguments.units or common_system(runs), first.is_2d,
                            names=by_column(first, "--label", arguments.label),
                            units=by_column(first, "--unit", arguments.unit))
    style = Style(quantities, names, title=arguments.title, x_label=arguments.xlabel,
                  y_labels=arguments.ylabel, logarithmic=logarithmic,
                  energies_stay_linear=arguments.linear, size=arguments.size)
    save(draw(panels, x, style), arguments.output)
    print(f"Wrote {arguments.output}")


def main(arguments: list[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    options = parse_arguments(words)
    try:
        require_matplotlib(words)
        plot(options)
    except (PlotError, ReadError, OSError) as error:
        print(f"plot: {message_of(error)}", file=sys.stderr)
        return 1
    return 0
