"""Finds the thermo tables in a log, and the settings that give their values a meaning."""
import re

from scree.readers.tables import Table, is_number, table_of

BANNER = re.compile(r"Scree \d+\.\d+")
TABLE_START = "Memory usage per processor"
TABLE_END = "Loop time of"
# The first line of each row of `thermo_style multi`.
MULTI_START = re.compile(r"-+ Step +(\d+) -+ CPU = +(\S+) ")
MULTI_LINE = re.compile(r"(\S+ += +\S+ *)+")
TIME_OF_DAY = re.compile(r"\d\d:\d\d:\d\d")


def is_log(lines: list[str]) -> bool:
    return bool(lines and BANNER.match(lines[0])) or any(line.startswith(TABLE_START) for line in lines)


def runs_in(lines: list[str]) -> list[list[str]]:
    runs: list[list[str]] = []
    is_running = False
    for line in lines:
        if line.startswith(TABLE_START):
            runs.append([])
            is_running = True
        elif line.startswith(TABLE_END):
            is_running = False
        elif is_running and line.strip() and not line.startswith(("INFO", "WARNING", "ERROR")):
            runs[-1].append(line)
    return runs


def table_of_multi(lines: list[str]) -> Table:
    rows: list[list[tuple[str, str]]] = []
    for line in lines:
        if start := MULTI_START.match(line):
            rows.append([("Step", start[1]), ("CPU", start[2])])
        elif rows and MULTI_LINE.fullmatch(line):
            words = line.split()
            rows[-1] += zip(words[::3], words[2::3])
    named = [dict(row) for row in rows]
    # A script may print lines of the same form, and the last row may be unfinished.
    names = [name for name in named[0] if all(name in row for row in named[1:-1])]
    return table_of(names, [[row[name] for name in names] for row in named if row.keys() >= set(names)])


def is_row(words: list[str], width: int) -> bool:
    return len(words) == width and all(is_number(word) or TIME_OF_DAY.fullmatch(word) for word in words)


def table_of_run(lines: list[str]) -> Table:
    if any(map(MULTI_START.match, lines)):
        return table_of_multi(lines)
    names = lines[0].split() if lines else []
    # The other lines are messages, and what the script prints.
    rows = [line for line in lines[1:] if is_row(line.split(), len(names))]
    # A script may print as many numbers, but only thermo lines end in a blank, unless an editor trims them.
    rows = [line for line in rows if line.endswith(" ")] or rows
    return table_of(names, [line.split() for line in rows])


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


def dimension(lines: list[str]) -> int:
    return 2 if any(line.split()[:2] == ["dimension", "2"] for line in lines) else 3
