"""Parses tables of text: logs, status and CSV files, and the files of averages, meters and `fix print`.

This needs neither NumPy nor pandas, and `scree plot` uses it as it is.
"""
import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile
from pathlib import Path

from scree.readers.errors import ReadError, warn
from scree.readers.names import distinct, numbered

Value = int | float | str
Table = dict[str, list[Value]]
Row = tuple[int, list[str]]  # with the number of its line

# Scree's own first lines, which might have as many words as there are columns.
TITLES = re.compile(r"Fix print output for fix |\S+ data for fix ")
# `fix ave/spatial ... std` heads three columns at once.
SPREAD = re.compile(r"\{(\S+): trueMean samplesMean Std\}")
# Of the line before the rows of each average: its step, its number of rows, and more for a histogram.
BLOCK_NAMES = ["TimeStep", "Number-of-rows", "Total-counts", "Missing-counts", "Min-value", "Max-value"]


def is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


def column_of(cells: tuple[str, ...]) -> list[Value]:
    """Integers or reals if all cells are such, and otherwise text."""
    for convert in (int, float):
        try:
            return [convert(cell or "nan") for cell in cells]
        except ValueError:
            continue
    return list(cells)


def table_of(names: list[str], rows: list[list[str]]) -> Table:
    return dict(zip(distinct(names), map(column_of, zip(*rows) if rows else [()] * len(names))))


def cells_of(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return line.split()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def separator_of(lines: list[str]) -> str | None:
    """Blanks, unless another separator finds more numbers in the last row or more names in a lone header."""
    last = next((line for line in reversed(lines) if line.strip(" \t,;") and not line.startswith("#")), "")

    def merit(separator: str | None) -> tuple[float, int]:
        cells = cells_of(last, separator)
        return sum(map(is_number, cells)) / max(len(cells), 1), len(cells)

    return max((None, ",", ";"), key=merit)


@dataclass
class Section:
    """Lines of text, and the rows under them."""

    headers: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    def names(self, index: int, separator: str | None) -> list[str]:
        """Those in a header line, counted from the last."""
        header = self.headers[index].lstrip("# ") if len(self.headers) >= -index else ""
        if TITLES.match(header):
            return []
        names = cells_of(SPREAD.sub(r"\1.trueMean \1.samplesMean \1.Std", header), separator)
        # A CSV file guards such a name against spreadsheets.
        return [re.sub(r"^'(?=[-=+@])", "", name) for name in names]

    def has_blocks(self) -> bool:
        """Whether each average is a line with its step and its number of rows, and then numbered rows."""
        first, second = (self.rows[k][1] if k < len(self.rows) else [] for k in range(2))
        if len(first) not in (2, len(BLOCK_NAMES)) or not (first[0] + first[1]).isdecimal():
            return False
        if len(names := self.names(-2, None)) == len(first) and names[1].startswith("Number-of-"):
            return True
        # The script has replaced the titles.
        return second[:1] == ["1"] and (len(second) != len(first) or len(self.headers) == 3)


def sections_of(lines: list[str], separator: str | None) -> list[Section]:
    sections = [Section()]
    for number, line in enumerate(lines, 1):
        cells = cells_of(line, separator)
        is_comment = line.lstrip().startswith("#")
        if not any(cells) or (is_comment and all(map(is_number, cells_of(line.lstrip("# "), separator)))):
            continue  # A row that is commented out is no header.
        if not is_comment and any(map(is_number, cells)):
            sections[-1].rows.append((number, cells))
        elif sections[-1].rows:
            sections.append(Section([line]))
        else:
            sections[-1].headers.append(line)
    first = sections[0]
    # A name may be a number, but then another name stands above a number.
    pairs = zip(first.rows[0][1], first.rows[1][1]) if len(first.rows) > 1 and not first.headers else ()
    if any(cell and not is_number(cell) and is_number(below) for cell, below in pairs):
        first.headers.append(lines[first.rows.pop(0)[0] - 1])
    return sections


def without_second_header(path: Path, section: Section, separator: str | None) -> Section:
    """Of plain lines that could each name the columns, a CSV file has the names first, and then the units.

    Between blanks, the first is as likely a title.
    """
    width = len(section.rows[0][1]) if section.rows else 0
    fitting = [line for line in section.headers
               if not line.lstrip().startswith("#") and len(cells_of(line, separator)) == width]
    # A spreadsheet fills the line of a title with empty cells.
    fitting = list(dropwhile(lambda line: not any(cells_of(line, separator)[1:]), fitting))
    if len(fitting) < 2:
        return section
    names = fitting.pop(0 if separator else -1)
    warn(path, f"the columns are named by '{names.strip()}', and '{fitting[0].strip()}' is left out")
    return Section([names], section.rows)


def unblocked(path: Path, rows: list[Row]) -> Iterator[Row]:
    """Puts the values of each average's own line before each of its rows."""
    start = 0
    while start < len(rows):
        number, cells = rows[start]
        if len(cells) != len(rows[0][1]) or not cells[1].isdecimal():
            raise ReadError(path, "expected the step and the number of rows of an average", number)
        end = start + 1 + int(cells[1])
        if end > len(rows):
            warn(path, f"the average at line {number} is left out, because it is cut short")
            return
        yield from ((own, [cells[0], *cells[2:], *row]) for own, row in rows[start + 1:end])
        start = end


def rows_of_one_width(path: Path, rows: list[Row]) -> list[list[str]]:
    for number, cells in rows:
        if len(cells) != len(rows[0][1]):
            raise ReadError(path, f"this row has {len(cells)} values, but that of line {rows[0][0]} has "
                                  f"{len(rows[0][1])}", number)
    return [cells for _, cells in rows]


def table_of_section(path: Path, section: Section, separator: str | None, earlier: list[str]) -> Table:
    """`earlier` has the names of the table above, which goes on after a comment."""
    first: list[str] = []
    if section.has_blocks():
        first = [BLOCK_NAMES[0], *BLOCK_NAMES[2:len(section.rows[0][1])]]
    else:
        section = without_second_header(path, section, separator)
    rows = rows_of_one_width(path, list(unblocked(path, section.rows)) if first else section.rows)
    given = section.names(-1, separator)
    if not rows:
        return table_of(first + given, [])
    for names in (first + given, first + section.names(-1, None if separator else ","), earlier):
        if len(names) == len(rows[0]):
            return table_of(names, rows)
    if given:
        warn(path, f"the columns are numbered, because line {section.rows[0][0]} has "
                   f"{len(rows[0]) - len(first)} values under {len(given)} names")
    return table_of(first + numbered(len(rows[0]) - len(first)), rows)


def tables_of_columns(path: Path, lines: list[str]) -> list[Table]:
    """A table for each header."""
    no_table = "the file has no table of numbers"
    try:
        separator = separator_of(lines)
        sections = sections_of(lines, separator)
    except csv.Error as error:
        raise ReadError(path, f"{no_table}: {error}") from error
    if not sections[0].rows and not is_header_alone(sections[0].headers):
        raise ReadError(path, no_table)
    tables: list[Table] = []
    for section in [section for section in sections if section.rows] or sections:
        tables.append(table_of_section(path, section, separator, list(tables[-1]) if tables else []))
    return tables


def is_header_alone(lines: list[str]) -> bool:
    """As in the file of a flow meter that has counted nothing yet."""
    return len(lines) == 1 or (bool(lines) and all(line.startswith("#") for line in lines))
