"""What text dumps, binary dumps and data files have in common."""
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scree.readers.errors import ReadError
from scree.readers.frame import Array, Box, Frame, stacked

# By name and not by value, so that a column has the same type in every frame.
INTEGERS = {"id", "type", "mol", "ix", "iy", "iz", "proc", "index", "id1", "id2", "wall", "sliding",
            "id_multisphere", "spheres", "bond_type", "mode", "step", "label", "particles"}


def typed(name: str, values: Array) -> Array:
    if values.dtype == object:
        return values.astype(str)
    if name in INTEGERS and np.isfinite(values).all() and (values == np.rint(values)).all():
        return values.astype(np.int64)
    return np.array(values)


def parse_rows(path: Path, lines: Sequence[bytes], names: list[str], first_line: int) -> dict[str, Array]:
    """Each line has a number for each name, but a word for `element`."""
    layout = np.dtype([(name, object if name == "element" else float) for name in names])
    try:
        rows = np.loadtxt(lines, layout, comments=None, ndmin=1, encoding="utf-8") if lines else None
    except ValueError as error:
        raise first_fault(path, lines, names, first_line) from error
    rows = np.empty(0, layout) if rows is None else rows
    if len(rows) < len(lines):
        raise first_fault(path, lines, names, first_line)
    return {name: typed(name, rows[name]) for name in names}


def first_fault(path: Path, lines: Sequence[bytes], names: list[str], first_line: int) -> ReadError:
    for number, line in enumerate(lines, first_line):
        words = line.decode(errors="replace").split()
        if len(words) != len(names):
            return ReadError(path, f"expected {len(names)} values, but there are {len(words)}", number)
        for name, word in zip(names, words):
            try:
                float(0 if name == "element" else word)
            except ValueError:
                return ReadError(path, f"'{word}' in the column {name} is not a number", number)
    return ReadError(path, "the rows that start here cannot be read", first_line)


def box_within(hull: Array, tilt: Sequence[float], periodic: Sequence[bool]) -> Box:
    """A dump has the bounds of the upright box around a tilted one, as a row for each axis."""
    xy, xz, yz = tilt
    shifts = np.array([[0, xy, xz, xy + xz], [0, 0, yz, yz], [0, 0, 0, 0]])
    return Box.between(hull[:, 0] - shifts.min(axis=1), hull[:, 1] - shifts.max(axis=1), tilt, periodic)


def frame_of_columns(arrays: dict[str, Array], step: int | None, box: Box | None) -> Frame:
    if (points := stacked(arrays, "xyz")) is not None:
        corners = points[:, None]
    elif box and (fractions := stacked(arrays, ["xs", "ys", "zs"])) is not None:
        corners = (box.origin + fractions @ box.edges)[:, None]
    elif (ends := stacked(arrays, ["x1", "y1", "z1", "x2", "y2", "z2"])) is not None:
        corners = ends.reshape(-1, 2, 3)
    else:
        corners = None
    return Frame(arrays, corners, step, box=box)
