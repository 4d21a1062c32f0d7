"""Reads the tables of a log, of a blank-separated file, or of a CSV file."""
import csv
from dataclasses import dataclass, field
from pathlib import Path

from scree.plot.errors import PlotError

TABLE_START = "Memory usage per processor"
TABLE_END = "Loop time of"


@dataclass
class Table:
    """The rows under one header."""

    names: list[str]
    rows: list[list[float]] = field(default_factory=list)

    def column(self, name: str) -> list[float]:
        index = self.names.index(name)
        return [row[index] for row in self.rows]

    def add_if_row(self, words: list[str]) -> None:
        row = numbers(words)
        if row and len(row) == len(self.names):
            self.rows.append(row)


@dataclass
class Run:
    """The tables of one file. `system` is its unit system, if the file tells."""

    path: Path
    tables: list[Table]
    system: str | None = None
    is_2d: bool = False

    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for table in self.tables for name in table.names))


def numbers(words: list[str]) -> list[float] | None:
    try:
        return [float(word) for word in words]
    except ValueError:
        return None


def tables_of_log(lines: list[str]) -> list[Table]:
    tables: list[Table] = []
    awaits_header = in_table = False
    for line in lines:
        if line.startswith((TABLE_START, TABLE_END)):
            awaits_header, in_table = line.startswith(TABLE_START), False
        elif awaits_header and line.strip() and not line.startswith(("INFO", "WARNING")):
            tables.append(Table(line.split()))
            awaits_header, in_table = False, True
        elif in_table:
            tables[-1].add_if_row(line.split())
    return tables


def tables_of_columns(lines: list[str]) -> list[Table]:
    """Every line that is not numbers is a header."""
    has_commas = any("," in line for line in lines if not line.startswith("#"))
    lines = [line.lstrip("# ") for line in lines]
    tables: list[Table] = []
    for words in csv.reader(lines) if has_commas else map(str.split, lines):
        # A CSV file with one header leaves a cell empty where a run lacks that column.
        cells = [word.strip() or "nan" for word in words]
        if numbers(cells) is None:
            tables.append(Table(cells))
        elif tables:
            tables[-1].add_if_row(cells)
    return tables


def unit_system(lines: list[str]) -> str | None:
    """The system that the commands in a log have set, if it is the same for all of its tables."""
    system = None
    systems = set()
    for line in lines:
        match line.partition("#")[0].split():
            case ["units", name]:
                system = name
            case ["simulation_domain", *_]:
                system = system or "si"
            case ["clear"]:
                system = None
        if line.startswith(TABLE_START):
            systems.add(system)
    return systems.pop() if len(systems) == 1 else None


def read_run(path: Path) -> Run:
    text = path.read_text(errors="replace")
    # A job that is running, or was killed, may have written half a line.
    lines = text.split("\n")[:-1]
    is_log = any(line.startswith(TABLE_START) for line in lines)
    if not is_log and "\0" in text:
        raise PlotError(f"{path} is not a text file")
    try:
        tables = [table for table in (tables_of_log if is_log else tables_of_columns)(lines) if table.rows]
    except csv.Error:
        tables = []
    if not tables:
        raise PlotError(f"{path} has no table of numbers under a header")
    is_2d = any(line.split()[:2] == ["dimension", "2"] for line in lines)
    return Run(path, tables, unit_system(lines), is_2d)


def distinct_names(paths: list[Path]) -> list[str]:
    """Each path without the folders at the start, and the names at the end, that all of them have."""
    parts = [list(path.absolute().parts) for path in paths]
    for end in (0, -1):
        while all(len(own) > 1 and own[end] == parts[0][end] for own in parts):
            for own in parts:
                del own[end]
    return ["/".join(own) for own in parts]
