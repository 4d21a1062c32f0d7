"""The state of a simulation as NumPy arrays. Each is a read-only copy, so none can dangle."""
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scree import _core

Reals = NDArray[np.float64]

WHOLE_NUMBERS = {"id", "mol", "type", "mask", "image", "ix", "iy", "iz"}
# The layouts of ContactInfo, BondInfo and TriangleInfo.
CONTACT = np.dtype([("first", "i8"), ("second", "i8"), ("wall", "i8"), ("point", "f8", 3),
                    ("normal", "f8", 3), ("force", "f8", 3), ("torque", "f8", 3), ("overlap", "f8"),
                    ("slides", "?")], align=True)
BOND = np.dtype([("first", "i8"), ("second", "i8"), ("wall", "i8"), ("type", "i8"), ("branch", "f8", 3),
                 ("force", "f8", 3), ("torque", "f8", 3), ("rest_length", "f8"), ("radius", "f8"),
                 ("normal_stress", "f8"), ("shear_stress", "f8"), ("utilisation", "f8"), ("energy", "f8")])
TRIANGLE = np.dtype([("corners", "f8", (3, 3)), ("velocity", "f8", 3), ("force", "f8", 3), ("wear", "f8")])


def as_whole_numbers(values: Reals) -> NDArray[np.int64]:
    whole = values.astype(np.int64)
    whole.flags.writeable = False
    return whole


def checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"expected the name of a field, as in particles['position'][0], not {name!r}")
    return name


class Particles:
    """The fields of the particles of all ranks, in the order of their IDs.

    `particles["radius"]` has one value for each particle, and `particles["position"]` one row. A name
    may also be a property, a compute or a fix (`"c_stress"`), or a formula (`"sqrt(vx^2+vy^2)"`).

    An array is a copy, which cannot be changed. Assign a whole field, as in `particles["vz"] = 0`, or
    use `edit`.
    """

    __slots__ = ("_handle", "_simulation")
    # Python would otherwise try particles[0], particles[1] and so on.
    __iter__ = None

    def __init__(self, handle: _core.Handle, simulation: object) -> None:
        self._handle = handle
        # That stays open for as long as it is held.
        self._simulation = simulation

    def __len__(self) -> int:
        return self._handle.particle_count()

    def __repr__(self) -> str:
        return f"<{len(self)} particles>"

    def __getitem__(self, name: str) -> NDArray[Any]:
        width, data = self._handle.field(checked_name(name))
        values = np.frombuffer(data) if width == 1 else np.frombuffer(data).reshape(-1, width)
        return as_whole_numbers(values) if name in WHOLE_NUMBERS else values

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        width = self._handle.field_width(checked_name(name))
        shape = (len(self),) if width == 1 else (len(self), width)
        given = np.asarray(values, dtype=np.float64)
        try:
            whole = np.broadcast_to(given, shape)
        except ValueError:
            raise ValueError(f"the field '{name}' has the shape {shape}, not {given.shape}") from None
        self._handle.set_field(name, whole.tobytes())

    @contextmanager
    def edit(self, name: str) -> Iterator[NDArray[Any]]:
        """Gives a copy of a field that can be changed, and assigns it when the block ends without an error.

            with sim.particles.edit("velocity") as velocity:
                velocity[0] = (0, 0, 1)
        """
        ids = self["id"]
        values = self[name].copy()
        yield values
        if not np.array_equal(ids, self["id"]):
            raise RuntimeError(f"particles have come or gone while '{name}' was being edited")
        self[name] = values

    def to_pandas(self, names: Sequence[str] = ("type", "radius", "x", "y", "z", "vx", "vy", "vz")) -> Any:
        """A DataFrame whose index is the ID. A vector gives the columns `name[1]`, `name[2]` and so on."""
        import pandas

        columns = {}
        for name in names:
            values = self[name]
            if values.ndim == 1:
                columns[name] = values
            else:
                columns |= {f"{name}[{k + 1}]": column for k, column in enumerate(values.T)}
        return pandas.DataFrame(columns, index=pandas.Index(self["id"], name="id"))


@dataclass(frozen=True)
class Mesh:
    """A mesh at one step. Each array has a row for each triangle, in the order of the mesh's file."""

    corners: Reals
    """The three corners, with the shape (n, 3, 3)."""
    velocity: Reals
    """That of the centre."""
    force: Reals
    """What the particles exert on the triangle."""
    wear: Reals
    """The depth that has been worn away. It is zero without a wear model."""


class Meshes(Mapping[str, Mesh]):
    """Only a mesh that is asked for is copied."""

    def __init__(self, handle: _core.Handle, simulation: object) -> None:
        self._handle = handle
        self._simulation = simulation

    def __iter__(self) -> Iterator[str]:
        return iter(self._handle.meshes())

    def __len__(self) -> int:
        return len(self._handle.meshes())

    def __repr__(self) -> str:
        return f"<meshes {list(self)}>"

    def __getitem__(self, name: str) -> Mesh:
        if name not in self._handle.meshes():
            raise KeyError(f"there is no mesh {name!r}; the meshes are {list(self)}")
        triangles = np.frombuffer(self._handle.triangles(name), TRIANGLE)
        return Mesh(triangles["corners"], triangles["velocity"], triangles["force"], triangles["wear"])
