"""Reads a dump that has a file for each frame, by the name with a `*` that the script gave it."""
import errno
import glob
import os
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from scree.readers.errors import CutShort, ReadError, ReadWarning, warn
from scree.readers.frame import Frame
from scree.readers.index import indexed_frames
from scree.readers.series import Entry, Series

Reader = Callable[[Path], Any]


def files_by_step(pattern: Path) -> list[tuple[int, Path]]:
    """The `*` stands for digits alone, so `a_*.vtk` does not take in `a_boundingBox_0.vtk`."""
    before, _, after = str(pattern).rpartition("*")
    steps = ((name[len(before):len(name) - len(after)], Path(name))
             for name in glob.iglob(glob.escape(before) + "*" + glob.escape(after)))
    return sorted((int(step), path) for step, path in steps if re.fullmatch(r"\d+", step))


def entry_of(path: Path, read: Reader) -> Entry:
    """With `dump_modify append`, a later job may have added a frame of the same step. That one counts."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ReadWarning)
        result = read(path)
    if isinstance(result, Frame):
        frame = result
        return Entry(path, lambda: frame)
    if not isinstance(result, Series):
        raise ReadError(path, "only files of frames can be read with a '*'")
    if not result:
        raise CutShort(path)
    return result.entries[-1]


def load(path: Path, read: Reader) -> Frame:
    return entry_of(path, read).read()


def read_pattern(pattern: Path, read: Reader) -> Series:
    files = files_by_step(pattern)
    if not files:
        raise FileNotFoundError(errno.ENOENT, "No file has a step in place of the '*'", os.fspath(pattern))
    # Only the newest file can be in the making.
    try:
        entry_of(files[-1][1], read)
    except CutShort as error:
        warn(files.pop()[1], f"the frame is left out, because {error.cause}")
    indexed = indexed_frames(files[0][1].parent) if files else {}
    return Series(replace(indexed[path], step=step) if path in indexed
                  else Entry(path, partial(load, path.absolute(), read), step) for step, path in files)
