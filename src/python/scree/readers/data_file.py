"""Reads the files of `write_data`."""
import re
from os import PathLike
from pathlib import Path

from scree.readers.dump_columns import frame_of_columns, parse_rows
from scree.readers.errors import CutShort, ReadError
from scree.readers.frame import Array, Box, Frame, in_id_order
from scree.readers.streams import open_bytes

TITLE = "Scree data file"
COLUMNS = {
    "Atoms": "id type diameter density x y z ix iy iz",
    "Atoms # hybrid sphere molecular": "id type x y z diameter density mol ix iy iz",
    "Velocities": "id vx vy vz omegax omegay omegaz",
    "Clumps": "id spheres mass ixx iyy izz ixy ixz iyz fflagx fflagy fflagz tflagx tflagy tflagz type",
    "ClumpSpheres": "id mass x y z",
    "Bonds": "id type id1 id2",
}


def read_header(path: Path, lines: list[bytes]) -> tuple[int, Box]:
    """The number of particles, and the box. Each line has numbers, and then the words that name them."""
    values: dict[str, list[float]] = {}
    for number, line in enumerate(lines[1:], 2):
        words = line.decode(errors="replace").partition("#")[0].split()
        try:
            values[" ".join(filter(str.isalpha, words))] = [float(w) for w in words if not w.isalpha()]
        except ValueError as error:
            raise ReadError(path, "expected numbers and their names", number) from error
    try:
        low, high = zip(*(values[f"{axis}lo {axis}hi"] for axis in "xyz"), strict=True)
        return int(values["atoms"][0]), Box.between(low, high, values.get("xy xz yz", (0, 0, 0)))
    except (LookupError, ValueError) as error:
        raise ReadError(path, "the header lacks the number of atoms or a bound of the box") from error


def read_section(path: Path, lines: list[bytes], start: int, end: int) -> tuple[str, dict[str, Array]]:
    title = " ".join(lines[start].decode(errors="replace").split())
    if title not in COLUMNS:
        raise ReadError(path, f"Scree writes no section '{title}'", start + 1)
    filled = [k for k in range(start + 1, end) if lines[k].strip()] or [end]
    rows = parse_rows(path, lines[filled[0]:min(end, filled[-1] + 1)], COLUMNS[title].split(), filled[0] + 1)
    return title.split()[0], in_id_order(Frame(rows)).arrays


def read_data(path: str | PathLike[str]) -> Frame:
    """The sections Clumps, ClumpSpheres and Bonds are in `tables`, each as a dictionary of columns."""
    path = Path(path)
    with open_bytes(path) as stream:
        data = stream.read()
    if not data.endswith(b"\n"):
        raise CutShort(path, "the file is cut short, or its last line has no line end")
    lines = data.splitlines()
    starts = [k for k, line in enumerate(lines) if k and line.lstrip()[:1].isalpha()] + [len(lines)]
    count, box = read_header(path, lines[:starts[0]])
    sections = dict(read_section(path, lines, start, end) for start, end in zip(starts, starts[1:]))
    atoms, velocities = (sections.pop(title, parse_rows(path, [], COLUMNS[title].split(), 0))
                         for title in ("Atoms", "Velocities"))
    for title, section in (("Atoms", atoms), ("Velocities", velocities)):
        if len(section["id"]) != count:
            raise CutShort(path, f"there are {count} atoms, but {len(section['id'])} rows in {title}")
    if (atoms["id"] != velocities["id"]).any():
        raise ReadError(path, "the IDs in Atoms and in Velocities differ")
    step = re.search(rb"step (\d+)", lines[0])
    frame = frame_of_columns(atoms | velocities, int(step[1]) if step else None, box)
    frame.tables = sections
    return frame
