"""Reads the tables of a log, of a blank-separated file, or of a CSV file."""
import csv
from dataclasses import dataclass, field
from pathlib import Path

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


def read_tables(path: Path) -> list[Table]:
    text = path.read_text(errors="replace")
    # A job that is running, or was killed, may have written half a line.
    lines = text.split("\n")[:-1]
    is_log = any(line.startswith(TABLE_START) for line in lines)
    return [table for table in (tables_of_log if is_log else tables_of_columns)(lines) if table.rows]
