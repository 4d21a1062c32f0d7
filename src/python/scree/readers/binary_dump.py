"""Reads the dumps whose names end in .bin."""
import os
import struct
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from scree.readers.dump_columns import box_within, frame_of_columns, typed
from scree.readers.errors import CutShort, ReadError, warn
from scree.readers.frame import Box, Frame, in_id_order
from scree.readers.names import distinct, numbered
from scree.readers.series import Entry, Series
from scree.readers.streams import Stretches, changed

PERIODIC = 0
Span = tuple[int, int]


def unpack(path: Path, file: BinaryIO, layout: str) -> tuple[Any, ...]:
    data = file.read(struct.calcsize("=" + layout))
    if len(data) < struct.calcsize("=" + layout):
        raise CutShort(path)
    return struct.unpack("=" + layout, data)


def damaged(path: Path, start: int) -> ReadError:
    return ReadError(path, f"there is no frame of a binary dump at byte {start}")


def load(source: Stretches, start: int, step: int, box: Box, names: list[str], chunks: list[Span]) -> Frame:
    if source.read(start, start + 8) != struct.pack("=q", step):
        raise changed(source.path)
    values = np.frombuffer(b"".join(source.read(*chunk) for chunk in chunks)).reshape(-1, len(names))
    arrays = {name: typed(name, column) for name, column in zip(names, values.T)}
    return in_id_order(frame_of_columns(arrays, step, box))


def pass_frame(source: Stretches, path: Path, file: BinaryIO, columns: Sequence[str] | None) -> Entry:
    start = file.tell()
    step, rows, is_tilted, *faces = unpack(path, file, "2q7i")
    if min(step, rows) < 0 or is_tilted not in (0, 1) or not set(faces) <= {0, 1, 2, 3}:
        raise damaged(path, start)
    hull = np.reshape(unpack(path, file, "6d"), (3, 2))
    tilt = unpack(path, file, "3d") if is_tilted else (0, 0, 0)
    width, chunk_count = unpack(path, file, "2i")
    chunks = []
    for _ in range(chunk_count):
        (count,) = unpack(path, file, "I")
        chunks.append((file.tell(), file.seek(8 * count, os.SEEK_CUR)))
    if file.tell() > os.fstat(file.fileno()).st_size:
        raise CutShort(path)
    if width < 1 or sum(end - first for first, end in chunks) != 8 * rows * width:
        raise damaged(path, start)
    if columns is not None and len(columns) != width:
        raise ReadError(path, f"the dump has {width} columns, but {len(columns)} names are given")
    names = numbered(width) if columns is None else distinct(columns)
    box = box_within(hull, tilt, [face == PERIODIC for face in faces[::2]])
    return Entry(path, partial(load, source, start, step, box, names, chunks), step)


def scan(path: Path, columns: Sequence[str] | None) -> Iterator[Entry]:
    source = Stretches(path)
    with path.open("rb") as file:
        while file.peek(1):
            try:
                yield pass_frame(source, path, file, columns)
            except CutShort:
                warn(path, "the last frame is left out, because it is cut short")
                return


def read_binary_dump(path: str | os.PathLike[str], columns: str | Sequence[str] | None = None) -> Series:
    """The file does not name its columns. They are "1", "2" and so on, or `columns`, such as "id x y z"."""
    return Series(scan(Path(path), columns.split() if isinstance(columns, str) else columns))
