"""The class `liggghts`."""
import ctypes
import math
import operator
import os
import warnings
import weakref
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scree.liggghts import results
from scree.liggghts.fields import BOUNDS, COUNTS, INTEGERS, PARTICLE_FIELDS, TABLE
from scree.liggghts.options import Text, parse_options
from scree.liggghts.pointers import array_of_copy, pointer_to_copy
from scree.liggghts.session import Session
from scree.liggghts.state import State

INT, DOUBLE = 0, 1
GLOBAL, PER_ATOM, LOCAL = STYLES = range(3)
SCALAR, VECTOR, ARRAY = SHAPES = range(3)
EQUAL_STYLE, ATOM_STYLE = 0, 1


def check_choice(what: str, given: int, choices: Collection[int]) -> None:
    """With a wrong type, LIGGGHTS would give the bytes of one kind of number as another."""
    if given not in choices:
        raise ValueError(f"{what} must be {' or '.join(map(str, choices))}, not {given!r}")


def check_layout(name: str, type: int, count: int) -> None:
    """For gathering and scattering."""
    field = PARTICLE_FIELDS[name]
    check_choice(f"the type of '{name}'", type, [INT if field.type == INTEGERS else DOUBLE])
    check_choice(f"the count of '{name}'", count, [1, 2, 3] if field.type == TABLE else [1])


def numbers_in(data: Any, size: int, type: int) -> NDArray[Any]:
    # A pointer has no length.
    values = np.ravel(data[:size] if isinstance(data, ctypes._Pointer) else data)
    if values.size != size:
        raise ValueError(f"scatter_atoms needs {size} values, not {values.size}")
    if type == INT and not np.array_equal(values, values.astype(np.intc)):
        raise ValueError("scatter_atoms needs integers for the type 0")
    return values.astype(np.intc if type == INT else np.float64)


class liggghts:
    """A Scree simulation with the methods of LIGGGHTS's class; see docs/guides/liggghts-python.md.

    `name` picks a build of LIGGGHTS, and has no effect. `cmdargs` is a list of command-line options.
    """

    def __init__(self, name: Text = "", cmdargs: Iterable[Text] | None = None) -> None:
        options = parse_options(cmdargs or ())
        if options.script is not None:
            warnings.warn(f"as in LIGGGHTS, -in runs no script here; call file({options.script!r})",
                          stacklevel=2)
        self._session = Session(options)
        weakref.finalize(self, self._session.close).atexit = False

    def close(self) -> None:
        """Completes the output files. Pointers keep their last values."""
        self._session.close()

    def file(self, file: Text) -> None:
        """Runs a script."""
        self._session.change(State.run_file, os.fsdecode(file))

    def command(self, cmd: Text) -> None:
        """Runs a command."""
        self._session.change(State.command, os.fsdecode(cmd))

    def set_time(self, time: float) -> None:
        """Sets the simulated time, `atime`, and leaves the step number as it is."""
        seconds = float(time.value if isinstance(time, ctypes.c_double) else time)
        if not math.isfinite(seconds):
            raise ValueError(f"the time cannot be {seconds}")
        self._session.change(State.set_time, seconds)

    def get_natoms(self) -> int:
        """The number of particles on all ranks."""
        return self._count("natoms")

    def extract_global(self, name: Text, type: int) -> float | None:
        """A value such as "dt" or "boxxlo". The type is 0 for an integer, and 1 for a real number."""
        name = os.fsdecode(name)
        value = self._global(name)
        if value is not None:
            check_choice(f"the type of '{name}'", type, [INT if isinstance(value, int) else DOUBLE])
        return value

    def extract_atom(self, name: Text, type: int) -> Any:
        """A live, writable pointer to a field. The type is 0 for int*, 2 for double* and 3 for double**."""
        name = os.fsdecode(name)
        if name not in PARTICLE_FIELDS and name not in COUNTS:
            return None
        right_type = INTEGERS if name in COUNTS else PARTICLE_FIELDS[name].type
        check_choice(f"the type of '{name}'", type, [right_type])
        # On several ranks, all these mirrors exist from the start.
        mirror = self._session.state.mirrors.get(name) or self._session.read(State.follow, name)
        return mirror.pointer

    def extract_compute(self, id: Text, style: int, type: int) -> Any:
        """A number, or a pointer to a copy of a vector or an array.

        The style is 0 for global, 1 for per-atom and 2 for local values.
        The type is 0 for a scalar, 1 for a vector and 2 for an array.
        """
        check_choice("the style", style, STYLES)
        check_choice("the type", type, SHAPES)
        return self._copy_of(f"c_{os.fsdecode(id)}", style, type)

    def extract_fix(self, id: Text, style: int, type: int, i: int = 0, j: int = 0) -> Any:
        """As `extract_compute`, but of a global vector or array it gives the element i or (i, j), from 0.

        A pointer to per-atom values is live.
        """
        check_choice("the style", style, STYLES)
        check_choice("the type", type, SHAPES)
        name = f"f_{os.fsdecode(id)}"
        if style == GLOBAL and type != SCALAR:
            return self._result(results.element, name, (operator.index(i), operator.index(j))[:type])
        if style == PER_ATOM:
            mirror = self._session.read(State.follow, name)
            return mirror.pointer if mirror is not None and mirror.values.ndim == type else None
        return self._copy_of(name, style, type)

    def extract_variable(self, name: Text, group: Text | None, type: int) -> Any:
        """With the type 0, a number. With 1, an array for the local particles, which is 0 outside `group`."""
        check_choice("the type", type, [EQUAL_STYLE, ATOM_STYLE])
        name = f"v_{os.fsdecode(name)}"
        if type == EQUAL_STYLE:
            return self._result(results.scalar, name)
        values = self._result(results.atom_variable, name, os.fsdecode(group or ""))
        return None if values is None else array_of_copy(values[:self._count("nlocal")])

    def gather_atoms(self, name: Text, type: int, count: int) -> Any:
        """A flat ctypes array with `count` values for each particle, in the order of their IDs.

        The type is 0 for integers, and 1 for real numbers.
        """
        name = os.fsdecode(name)
        if name not in PARTICLE_FIELDS:
            return None
        check_layout(name, type, count)
        values = self._session.read(State.gather, name)
        return array_of_copy(values[:, :count] if values.ndim == 2 else values)

    def scatter_atoms(self, name: Text, type: int, count: int, data: Any) -> None:
        """The reverse of `gather_atoms`. The data may also be a list or a NumPy array."""
        name = os.fsdecode(name)
        if name not in PARTICLE_FIELDS:
            raise ValueError(f"scatter_atoms knows {', '.join(PARTICLE_FIELDS)}, but not '{name}'")
        check_layout(name, type, count)
        values = numbers_in(data, count * self.get_natoms(), type)
        self._session.change(State.scatter, name, count, values.tobytes())

    def _count(self, name: str) -> int:
        return int(self._session.state.gather(name)[0])

    def _global(self, name: str) -> float | None:
        state = self._session.state
        if name in COUNTS:
            return self._count(name)
        if name.startswith(("box", "sub")) and name[3:] in BOUNDS:
            return dict(zip(BOUNDS, state.gather("box").tolist())).get(name[3:])
        if name in (clock := {"dt": "timestep", "atime": "time", "ntimestep": "step"}):
            value: float = getattr(state.simulation, clock[name])
            return value
        # No ghosts follow the local particles, and LIGGGHTS resets `firststep` as a run ends.
        return 0 if name in ("nghost", "firststep") else None

    def _result(self, *function_and_arguments: object) -> Any:
        return self._session.read(State.result, *function_and_arguments)

    def _copy_of(self, name: str, style: int, type: int) -> Any:
        if type == SCALAR:
            return self._result(results.scalar, name) if style == GLOBAL else None
        if style == PER_ATOM:
            values = self._result(results.per_particle, name)
        else:
            values = self._result(results.outputs, name, style == LOCAL, type)
        return pointer_to_copy(values) if values is not None and values.ndim == type else None
