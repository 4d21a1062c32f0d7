"""Parses legacy .vtk files as Scree writes them, so that nobody need install VTK for that."""
import codecs
import re
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from scree.readers.errors import CutShort, ReadError
from scree.readers.frame import Array, Frame
from scree.readers.vtk_cells import (Arrays, NeedsLibrary, corner_count, frame_of_box, frame_of_cells,
                                     parse_numbers, shaped)

TITLE = "# vtk DataFile Version"
TYPES = {"float": "f4", "double": "f8", "int": "i4", "vtktypeint64": "i8"}
# Every heading has such a letter, and no number has: a frame with `nan` or `inf` is written in binary.
LETTER = re.compile(rb"[A-DF-Za-df-z]")


class Sections:
    """Each section is a line of words, and perhaps values after it."""

    def __init__(self, path: Path) -> None:
        self.path, self.data, self.position = path, path.read_bytes().removeprefix(codecs.BOM_UTF8), 0
        version, _, encoding = self.line(), self.line(), self.line()
        if not version.startswith(TITLE):
            raise ReadError(path, f"expected '{TITLE}'", 1)
        if version != f"{TITLE} 5.1":
            raise NeedsLibrary("the layout of another program")
        self.is_binary = encoding == "BINARY"

    def line(self) -> str:
        end = self.data.find(b"\n", self.position)
        if end < 0:
            raise CutShort(self.path)
        return self.take(end + 1 - self.position).decode(errors="replace").strip()

    def take(self, count: int) -> bytes:
        start, self.position = self.position, self.position + count
        if self.position > len(self.data):
            raise CutShort(self.path)
        return self.data[start:self.position]

    def heading(self) -> list[str]:
        """The words of the next section, or none at the end of the file."""
        while self.position < len(self.data):
            if words := self.line().split():
                return words
        return []

    def required_heading(self) -> list[str]:
        if words := self.heading():
            return words
        raise CutShort(self.path)

    def values(self, count: int, kind: str, components: int = 1) -> Array:
        if kind == "string":
            return np.array([self.word() for _ in range(count)], dtype=str)
        if kind not in TYPES:
            raise NeedsLibrary(f"an array of the type {kind}")
        if self.is_binary:
            dtype = np.dtype(">" + TYPES[kind])
            return shaped(np.frombuffer(self.take(count * components * dtype.itemsize), dtype), components)
        # Read as doubles, so that 0.1 stays 0.1.
        return shaped(self.numbers(count * components, TYPES[kind].replace("4", "8")), components)

    def numbers(self, count: int, dtype: str) -> Array:
        start, letter = self.position, LETTER.search(self.data, self.position)
        end = self.data.rfind(b"\n", start - 1, letter.start()) + 1 if letter else len(self.data)
        if not letter and not self.data[-1:].isspace():
            raise CutShort(self.path, "the file is cut short, or its last line has no line end")
        values = parse_numbers(self.take(end - start), dtype)
        if len(values) < count and not letter:
            raise CutShort(self.path)
        if len(values) != count:
            raise ReadError(self.path, f"expected {count} numbers after this line, but found {len(values)}",
                            self.data.count(b"\n", 0, start))
        return values

    def word(self) -> str:
        if not self.is_binary:
            return unquote(self.line())
        # The top two bits of the length tell how many bytes it has.
        first = self.take(1)[0]
        rest = self.take((7, 3, 1, 0)[first >> 6])
        return self.take(int.from_bytes(bytes([first & 63]) + rest, "big")).decode(errors="replace")

    def field(self, count: int) -> Arrays:
        arrays = {}
        for _ in range(count):
            words = self.required_heading()
            if len(words) != 4:
                raise NeedsLibrary(words[0])
            arrays[unquote(words[0])] = self.values(int(words[2]), words[3], int(words[1]))
        return arrays


def read_legacy(path: Path) -> Frame:
    sections = Sections(path)
    points: Array | None = None
    cell_count, connectivity = 0, np.empty(0, int)
    coordinates: list[Array] = []
    data: dict[str, Arrays] = {}
    while words := sections.heading():
        match words:
            case ["DATASET", "POLYDATA" | "RECTILINEAR_GRID"] | ["DIMENSIONS", *_]:
                pass
            case ["X_COORDINATES" | "Y_COORDINATES" | "Z_COORDINATES", count, kind]:
                coordinates.append(sections.values(int(count), kind))
            case ["POINTS", count, kind]:
                points = sections.values(int(count), kind, 3)
            case ["VERTICES" | "LINES" | "POLYGONS", offsets, size] if not cell_count:
                cell_count = len(sections.values(int(offsets), sections.required_heading()[-1])) - 1
                connectivity = sections.values(int(size), sections.required_heading()[-1])
            case ["POINT_DATA" | "CELL_DATA" as owner, _]:
                field = sections.required_heading()
                if field[0] != "FIELD":
                    raise NeedsLibrary(field[0])
                data[owner] = sections.field(int(field[2]))
            case _:
                raise NeedsLibrary(words[0])
    if len(coordinates) == 3:
        return frame_of_box(coordinates)
    if points is None:
        raise CutShort(path)
    count_of_corners = corner_count(len(points), cell_count, connectivity, "CELL_DATA" in data)
    return frame_of_cells(points, count_of_corners, data.get("POINT_DATA", {}), data.get("CELL_DATA", {}))
