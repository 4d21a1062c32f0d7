"""Reads a log or any other file of tables."""
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from scree.readers import log
from scree.readers.errors import ReadError, pandas, warn
from scree.readers.names import distinct
from scree.readers.streams import open_text
from scree.readers.tables import Table, tables_of_columns


@dataclass
class TableFile:
    """A table for each run of a log, or for each header of another file. Only a log tells the rest."""

    tables: list[Table]
    is_log: bool = False
    units: str | None = None
    dimension: int | None = None


def whole_lines(path: Path) -> list[str]:
    with open_text(path) as file:
        *lines, rest = file.read().split("\n")
    if any("\0" in line for line in [*lines, rest][:10]):
        raise ReadError(path, "this is not a text file in UTF-8, nor another file that Scree writes")
    # Scree ends every line, so this one is from a job that is running, or was killed.
    if rest.strip():
        warn(path, f"line {len(lines) + 1} is left out, because it has no line end and may be cut short")
    return lines


def parse_tables(path: Path) -> TableFile:
    lines = whole_lines(path)
    if log.is_log(lines):
        return TableFile([log.table_of_run(run) for run in log.runs_in(lines)], True,
                         log.unit_system(lines), log.dimension(lines))
    if lines and log.MULTI_START.match(lines[0]):
        return TableFile([log.table_of_multi(lines)])
    return TableFile(tables_of_columns(path, lines))


def read_table(path: str | PathLike[str]) -> Any:
    """A DataFrame. If the file is a log or has several headers, its last column `run` counts them from 1."""
    file = parse_tables(Path(path))
    frames = [pandas().DataFrame(table) for table in file.tables]
    if len(frames) == 1 and not file.is_log:
        return frames[0]
    filled = [frame for frame in frames if len(frame)] or frames or [pandas().DataFrame()]
    whole = pandas().concat(filled, ignore_index=True)
    whole[distinct([*whole, "run"])[-1]] = [run for run, own in enumerate(frames, 1) for _ in range(len(own))]
    if file.is_log:
        whole.attrs.update(units=file.units, dimension=file.dimension)
    return whole
