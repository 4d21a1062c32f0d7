"""Turns the points, cells and arrays of any VTK format into a frame."""
import numpy as np

from scree.readers.frame import Array, Box, Frame, in_id_order

Arrays = dict[str, Array]


class NeedsLibrary(Exception):
    """Only VTK itself can read the file. The argument says why."""


def shaped(values: Array, components: int) -> Array:
    """A copy in the machine's byte order, with integers and reals of 64 bits."""
    own = values.astype({"f": float, "i": np.int64, "u": np.int64}.get(values.dtype.kind, values.dtype))
    return own if components == 1 else own.reshape(-1, components)


def corner_count(point_count: int, cell_count: int, connectivity: Array, has_cell_data: bool) -> int:
    """In Scree's files, all cells are of one kind, and each has its own points."""
    if not cell_count:
        # An empty frame does not tell its kind, but only contacts are often absent and have cell data.
        return 2 if has_cell_data and not point_count else 1
    count, rest = divmod(point_count, cell_count)
    if rest or count > 3 or not np.array_equal(connectivity, np.arange(point_count)):
        raise NeedsLibrary("cells of another program")
    return count


def frame_of_cells(points: Array, count: int, point_data: Arrays, cell_data: Arrays) -> Frame:
    """Each `count` points in turn are a cell."""
    corners = points.reshape(-1, count, 3)
    if count == 1:
        point_data, cell_data = {}, cell_data | point_data
    for data, rows in ((point_data, len(points)), (cell_data, len(corners))):
        for name, array in data.items():
            if len(array) != rows:
                raise ValueError(f"'{name}' has {len(array)} rows in place of {rows}")
    frame = Frame(cell_data, corners, corner_arrays={
        name: array.reshape(len(corners), count, *array.shape[1:]) for name, array in point_data.items()})
    return in_id_order(frame) if count == 1 else frame


def frame_of_grid(origin: Array, spacing: Array, shape: tuple[int, ...], cell_data: Arrays) -> Frame:
    numbers = np.indices(shape[::-1]).reshape(3, -1)[::-1].T
    frame = frame_of_cells(origin + (numbers + 0.5) * spacing, 1, {}, cell_data)
    frame.box, frame.grid_shape = Box.between(origin, origin + spacing * shape), shape
    return frame


def frame_of_box(coordinates: list[Array]) -> Frame:
    """Scree writes the box as a rectilinear grid of one cell."""
    if [len(along) for along in coordinates] != [2, 2, 2]:
        raise NeedsLibrary("a grid of another program")
    low, high = np.transpose(coordinates)
    return Frame(box=Box.between(low, high))


def joined(pieces: list[Frame]) -> Frame:
    pieces = [piece for piece in pieces if len(piece)] or pieces[:1]
    if len(pieces) == 1:
        return pieces[0]
    first = pieces[0]
    frame = Frame({name: np.concatenate([piece.arrays[name] for piece in pieces]) for name in first.arrays},
                  np.concatenate([piece.corners for piece in pieces if piece.corners is not None]))
    frame.corner_arrays = {name: np.concatenate([piece.corner_arrays[name] for piece in pieces])
                           for name in first.corner_arrays}
    return in_id_order(frame) if "position" in frame else frame


def parse_numbers(text: str | bytes, dtype: str) -> Array:
    # `fromstring` makes a number of nothing but blanks.
    return np.fromstring(text, dtype, sep=" ") if text and not text.isspace() else np.empty(0, dtype)
