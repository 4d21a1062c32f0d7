"""Reads the text dumps of the styles custom, atom, local, contacts and xyz."""
import codecs
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np

from scree.readers.dump_columns import box_within, frame_of_columns, parse_rows
from scree.readers.errors import CutShort, ReadError, warn
from scree.readers.frame import Box, Frame, in_id_order
from scree.readers.names import distinct
from scree.readers.series import Entry, Series
from scree.readers.streams import Stretches, changed, open_bytes

XYZ_TITLE = "Atoms. Timestep:"


@dataclass
class Header:
    step: int
    rows: int
    names: list[str]
    box: Box | None = None


class Lines:
    """Counts the lines that it reads, and raises `CutShort` at one without an end."""

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        self.path, self.stream, self.number = path, stream, 0
        self.header = b""  # what has been read of the present frame, without its rows
        self._ahead = b""

    def start_frame(self) -> bool:
        """Passes blank lines, and tells whether anything follows them."""
        while (line := self.stream.readline()).isspace():
            self.number += 1
        self._ahead, self.header = line, b""
        return bool(line)

    def next(self, start: str = "") -> str:
        """The rest of a line that must start so."""
        line = self._whole(self._ahead or self.stream.readline(), 1)
        self._ahead = b""
        self.header += line
        text = line.removeprefix(codecs.BOM_UTF8).decode(errors="replace").strip()
        if not text.startswith(start):
            raise self.error(f"expected '{start}', but found '{text[:40]}'")
        return text[len(start):].strip()

    def count(self, start: str = "") -> int:
        text = self.next(start)
        if not text.isdecimal():
            raise self.error(f"expected a whole number, but found '{text[:40]}'")
        return int(text)

    def skip(self, count: int) -> None:
        if count:
            self._whole(next(islice(self.stream, count - 1, None), b""), count)

    def error(self, cause: str) -> ReadError:
        return ReadError(self.path, cause, self.number)

    def _whole(self, line: bytes, count: int) -> bytes:
        if not line.endswith(b"\n"):
            raise CutShort(self.path)
        self.number += count
        return line


def read_box(lines: Lines) -> Box:
    words = lines.next("ITEM: BOX BOUNDS").split()
    width = 3 if "xy" in words else 2
    rows = []
    for _ in range(3):
        values = lines.next().split()
        try:
            rows.append(np.array(values, dtype=float).reshape(width))
        except ValueError:
            raise lines.error(f"expected {width} numbers for the box") from None
    bounds = np.array(rows)
    tilt = bounds[:, 2].tolist() if width == 3 else [0, 0, 0]
    return box_within(bounds, tilt, [faces == "pp" for faces in words[-3:]])


def read_item_header(lines: Lines) -> Header:
    lines.next("ITEM: TIMESTEP")
    step = lines.count()
    item = lines.next("ITEM:")
    if item == "LABEL":
        lines.next()
        item = lines.next("ITEM:")
    if not item.startswith("NUMBER OF"):
        raise lines.error("expected 'ITEM: NUMBER OF'")
    rows = lines.count()
    box = read_box(lines)
    return Header(step, rows, distinct(lines.next("ITEM:" + item.removeprefix("NUMBER OF")).split()), box)


def read_xyz_header(lines: Lines) -> Header:
    rows = lines.count()
    return Header(lines.count(XYZ_TITLE), rows, ["element", "x", "y", "z"])


def load(source: Stretches, header: Header, text: bytes, start: int, end: int, first_line: int) -> Frame:
    """`text` is that of the header, which lies at `start`."""
    data = source.read(start, end)
    if not data.startswith(text):
        raise changed(source.path)
    rows = data.splitlines()[text.count(b"\n"):]
    return in_id_order(frame_of_columns(parse_rows(source.path, rows, header.names, first_line),
                                        header.step, header.box))


def scan(path: Path, read_header: Callable[[Lines], Header]) -> Iterator[Entry]:
    """Finds the frames by counting lines, which is many times faster than parsing them."""
    source = Stretches(path)
    with open_bytes(path) as stream:
        lines = Lines(path, stream)
        while lines.start_frame():
            header_line = lines.number + 1
            try:
                header = read_header(lines)
                start, first_row = stream.tell() - len(lines.header), lines.number + 1
                lines.skip(header.rows)
            except CutShort:
                warn(path, f"the frame at line {header_line} is left out, because it is cut short "
                           "or its last line has no line end")
                return
            yield Entry(path, partial(load, source, header, lines.header, start, stream.tell(), first_row),
                        header.step)


def read_text_dump(path: str | PathLike[str]) -> Series:
    """A dump of the style custom, atom, local or contacts."""
    return Series(scan(Path(path), read_item_header))


def read_xyz(path: str | PathLike[str]) -> Series:
    """The array `element` has the names of the types, which are their numbers unless the script sets them."""
    return Series(scan(Path(path), read_xyz_header))
