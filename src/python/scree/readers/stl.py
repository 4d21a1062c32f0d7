"""Reads the dumps of the style mesh/stl, whose frames follow each other in one file."""
import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from scree.readers.errors import ReadError, warn
from scree.readers.frame import Frame
from scree.readers.series import Entry, Series
from scree.readers.streams import Stretches, open_bytes

HEADER_BYTES = 84
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])
CUT_SHORT = "the last frame is left out, because it is cut short"


def load_text(source: Stretches, start: int, end: int) -> Frame:
    vertices = re.findall(rb"^[ \t]*vertex\s+(\S+)\s+(\S+)\s+(\S+)", source.read(start, end), re.MULTILINE)
    try:
        return Frame(corners=np.array(vertices, dtype=float).reshape(-1, 3, 3))
    except ValueError as error:
        raise ReadError(source.path, "a facet does not have three vertices of three numbers") from error


def load_binary(source: Stretches, start: int, end: int) -> Frame:
    return Frame(corners=np.frombuffer(source.read(start, end), FACET)["corners"].astype(float))


def text_frames(path: Path, stream: BinaryIO) -> Iterator[tuple[int, int]]:
    start, is_open = 0, False
    for line in stream:
        if b"endsolid" in line:
            yield start, stream.tell()
            start, is_open = stream.tell(), False
        elif not is_open:
            is_open = not line.isspace()
    if is_open:
        warn(path, CUT_SHORT)


def binary_frames(path: Path, stream: BinaryIO) -> Iterator[tuple[int, int]]:
    while header := stream.read(HEADER_BYTES):
        size = FACET.itemsize * int.from_bytes(header[-4:], "little")
        start = stream.tell()
        if size:
            stream.seek(size - 1, os.SEEK_CUR)
        if len(header) < HEADER_BYTES or (size and not stream.read(1)):
            warn(path, CUT_SHORT)
            return
        yield start, start + size


def read_stl(path: str | os.PathLike[str]) -> Series:
    """The triangles are in the `corners` of each frame."""
    path = Path(path)
    with open_bytes(path) as stream:
        is_binary = b"\0" in stream.read(HEADER_BYTES)
    frames, load = (binary_frames, load_binary) if is_binary else (text_frames, load_text)
    source = Stretches(path)
    with open_bytes(path) as stream:
        return Series(Entry(path, partial(load, source, *span)) for span in frames(path, stream))
