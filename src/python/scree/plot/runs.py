"""The runs that a plot shows."""
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from scree.plot.errors import PlotError
from scree.readers.streams import open_bytes
from scree.readers.table_file import parse_tables

Table = dict[str, list[float]]


@dataclass
class Run:
    """The tables of one file. `system` is its unit system, if the file tells."""

    path: Path
    tables: list[Table]
    system: str | None = None
    is_2d: bool = False

    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for table in self.tables for name in table))


def last_frame_of_dump(path: Path) -> Table:
    # That reader needs NumPy, which the command must start without.
    from scree.readers.text_dump import read_text_dump

    frames = read_text_dump(path)
    if not len(frames) or not len(frames[-1]):
        raise PlotError(f"{path} has no rows in its last frame")
    return {name: array.tolist() for name, array in frames[-1].arrays.items() if array.dtype.kind in "if"}


def read_run(path: Path) -> Run:
    with open_bytes(path) as stream:
        if stream.read(5) == b"ITEM:":
            return Run(path, [last_frame_of_dump(path)])
    file = parse_tables(path)
    # A column is all numbers or all text, such as the time of day.
    tables = [{name: cast(list[float], column) for name, column in table.items()
               if column and not isinstance(column[0], str)} for table in file.tables]
    if not any(tables):
        raise PlotError(f"{path} has no table of numbers under a header")
    return Run(path, [table for table in tables if table], file.units, file.dimension == 2)


def distinct_names(paths: list[Path]) -> list[str]:
    """Each path without the folders at the start, and the names at the end, that all of them have."""
    parts = [list(path.absolute().parts) for path in paths]
    for end in (0, -1):
        while all(len(own) > 1 and own[end] == parts[0][end] for own in parts):
            for own in parts:
                del own[end]
    return ["/".join(own) for own in parts]
