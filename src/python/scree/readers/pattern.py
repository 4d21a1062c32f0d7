"""Reads a dump that has a file for each frame, by the name with a `*` that the script gave it."""
import errno
import glob
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from scree.readers.errors import CutShort, ReadError, ReadWarning, warn
from scree.readers.frame import Frame
from scree.readers.index import SUFFIXES, indexes_in
from scree.readers.series import Entry, Series

Reader = Callable[[Path], Any]


def files_by_step(pattern: Path) -> list[tuple[int, Path]]:
    """The `*` stands for digits alone, so `a_*.vtk` does not take in `a_boundingBox_0.vtk`."""
    before, _, after = str(pattern).rpartition("*")
    steps = ((name[len(before):len(name) - len(after)], Path(name))
             for name in glob.iglob(glob.escape(before) + "*" + glob.escape(after)))
    return sorted((int(step), path) for step, path in steps if re.fullmatch(r"\d+", step))


def names_in(folder: Path) -> list[str]:
    """What a folder holds, with the indexes first, and a `*` for the step in the frames of a dump."""
    groups = defaultdict(list)
    for path in folder.iterdir():
        name = path.name + "/" * path.is_dir()
        groups[re.sub(r"\d+(?=\D*$)", "*", name)].append(name)
    names = (pattern if len(group) > 1 else group[0] for pattern, group in groups.items())
    return sorted(names, key=lambda name: (not name.endswith(SUFFIXES), "*" not in name, name))


def entry_of(path: Path, read: Reader) -> Entry:
    """With `dump_modify append`, a later job may have added a frame of the same step. That one counts."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ReadWarning)
        result = read(path)
    if isinstance(result, Frame):
        frame = result
        return Entry(path, lambda: frame)
    if not isinstance(result, Series):
        raise ReadError(path, "a '*' reads only the frames of a dump; read pictures and tables one by one")
    if not result:
        raise CutShort(path)
    return result.entries[-1]


def load(path: Path, read: Reader) -> Frame:
    return entry_of(path, read).read()


def listing(paths: set[Path], folder: Path) -> tuple[dict[Path, Entry], set[Path]]:
    """What the indexes tell of these files, and the files that an earlier run has left behind."""
    listed: dict[Path, Entry] = {}
    times = []
    for written, entries in indexes_in(folder):
        if own := {entry.path: entry for entry in entries if entry.path in paths}:
            listed |= own
            times.append(written)
    # The index of a running job lags behind its frames, so those that are newer belong to it.
    return listed, {path for path in paths - listed.keys() if times and path.stat().st_mtime_ns < max(times)}


def read_pattern(pattern: Path, read: Reader) -> Series:
    files = files_by_step(pattern)
    if not files:
        raise FileNotFoundError(errno.ENOENT, "No file has a step in place of the '*'", os.fspath(pattern))
    indexed, leftovers = listing({path for _, path in files}, files[0][1].parent)
    if steps := [step for step, path in files if path in leftovers]:
        warn(pattern, "the frames of an earlier run are left out, because the index is newer and does not "
                      f"list them ({len(steps)} in all, from step {steps[0]} to {steps[-1]})")
        files = [(step, path) for step, path in files if path not in leftovers]
    # Only the newest file can be in the making.
    try:
        entry_of(files[-1][1], read)
    except CutShort as error:
        warn(files.pop()[1], f"the frame is left out, because {error.cause}")
    return Series(replace(indexed[path], step=step) if path in indexed
                  else Entry(path, partial(load, path.absolute(), read), step) for step, path in files)
