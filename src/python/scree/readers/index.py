"""Reads the .series and .pvd files that list the frames of a dump."""
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from xml.etree import ElementTree

from scree.readers.errors import ReadError
from scree.readers.series import Entry, Series, with_scenes
from scree.readers.vtk_file import read_vtk

SUFFIXES = (".series", ".pvd")


def listed_files(path: Path) -> list[tuple[float, str]]:
    try:
        if path.suffix == ".pvd":
            return [(float(entry.attrib["timestep"]), entry.attrib["file"])
                    for entry in ElementTree.parse(path).iter("DataSet")]
        files = json.loads(path.read_bytes())["files"]
        return [(float(entry["time"]), str(entry["name"])) for entry in files]
    except (ElementTree.ParseError, KeyError, TypeError, ValueError) as error:
        raise ReadError(path, f"this is not a valid index: {error}") from error


def steps_in(names: list[str], index: Path) -> list[int | None]:
    """The number in which the names differ. In a single name, it is the one that the index lacks."""
    if len(names) == 1:
        own, common = (Counter(re.findall(r"\d+", name)) for name in (Path(names[0]).name, index.name))
        return [int(list(own - common)[-1]) if own - common else None]
    numbers = list(zip(*(re.findall(r"\d+", name) for name in names)))
    if not numbers:
        return [None] * len(names)
    return [int(step) for step in next((each for each in numbers if len(set(each)) > 1), numbers[-1])]


def read_index(path: str | PathLike[str]) -> Series:
    """The frames that a .series or .pvd file lists, in the order of their times."""
    path = Path(path)
    files = sorted(listed_files(path))
    folder = path.parent.absolute()
    steps = steps_in([name for _, name in files], path)
    return with_scenes(path, (Entry(path.parent / name, partial(read_vtk, folder / name), step, time)
                              for (time, name), step in zip(files, steps)))


def indexes_in(folder: Path) -> Iterator[tuple[int, list[Entry]]]:
    """When each index was written, in nanoseconds, and its frames. One that cannot be read is passed over."""
    for index in sorted(path for path in folder.iterdir() if path.suffix in SUFFIXES):
        with suppress(ReadError, OSError):
            # The time first, so that it is never that of a later index which a running job has written.
            yield index.stat().st_mtime_ns, read_index(index).entries


def indexed_frames(folder: Path) -> dict[Path, Entry]:
    """What the indexes in a folder tell of each file."""
    return {entry.path: entry for _, entries in indexes_in(folder) for entry in entries}
