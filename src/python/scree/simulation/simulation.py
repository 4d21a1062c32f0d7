"""The class `Simulation`."""
import errno
import numbers
import os
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from scree import _core
from scree.errors import SimulationError
from scree.simulation import lifetime
from scree.simulation.arrays import BOND, CONTACT, Mesh, Meshes, Particles, Reals, as_whole_numbers
from scree.simulation.commands import KeywordCommands
from scree.simulation.options import Log, Options, Variable
from scree.simulation.progress import ProgressBar

FilePath = str | os.PathLike[str]
Result = TypeVar("Result")


def whole_number(name: str, value: float) -> int:
    """People write 1e5 for a number of steps."""
    if isinstance(value, (str, bool)) or not float(value).is_integer() or abs(value) >= 2**63:
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    return int(value)


@dataclass(frozen=True, eq=False)
class Callback:
    """What `Simulation.add_callback` returns."""

    function: Callable[["Simulation"], object]
    every: int


class Simulation(KeywordCommands):
    """A DEM simulation. Set it up with scripts, or with the methods that are named after commands.

    folder     where the relative paths of scripts, `run_file` and `save` start; it is created if need be
    variables  index variables for the scripts, as `-var` gives them to the program
    log        gets each line of screen output, on rank 0; None for silence
    threads    for each rank; only the first simulation of a process can choose
    precision  "mixed" computes the contact laws in single precision
    loop       the time-stepping loop; no result depends on it
    comm       an mpi4py communicator; by default, all ranks of the job
    progress   whether long runs show a bar; by default, on a terminal and in a notebook

    On several ranks, all must make the same calls. The manual's page is docs/guides/python.md.
    """

    # An assignment to a mistyped name is then an error.
    __slots__ = ("__weakref__", "_bar", "_callbacks", "_handle", "_last_thermo", "_options")
    _handle: _core.Handle
    _last_thermo: dict[str, NDArray[Any]] | None

    def __init__(self, folder: FilePath | None = None, *, variables: Mapping[str, Variable] | None = None,
                 log: Log = print, threads: int | None = None,
                 precision: Literal["double", "mixed"] = "double",
                 loop: Literal["best", "host", "device"] = "best", comm: Any = None,
                 progress: bool | None = None) -> None:
        self._start(Options(Path(folder or "").absolute(), variables or {}, log, threads, precision, loop,
                            comm, progress), _core.Handle.start)

    @classmethod
    def load(cls, path: FilePath, folder: FilePath | None = None, *, continue_output: bool = False,
             log: Log = print, threads: int | None = None, loop: Literal["best", "host", "device"] = "best",
             comm: Any = None, progress: bool | None = None) -> Self:
        """Continues from a file of `save`, or from a checkpoint.

        Output files that are already in the folder are set aside. With `continue_output`, the simulation
        goes on in them, and replaces what they hold from its own time on.
        """
        if continue_output and folder is None:
            raise ValueError("continue_output needs the folder in which the saved simulation has worked")
        options = Options(Path(folder or "").absolute(), {}, log, threads, "double", loop, comm, progress)
        loaded = cls.__new__(cls)
        file = os.fsencode(Path(path).absolute())
        loaded._start(options, lambda handle: handle.load(file, continue_output))
        return loaded

    def save(self, path: FilePath) -> Path:
        """Writes the state and the whole set-up, but no callbacks. Returns the file's absolute path."""
        self._handle.save(os.fsencode(self.folder / path))
        return self.folder / path

    def copy(self, folder: FilePath | None = None) -> Self:
        """An independent simulation in the same state, without the callbacks.

        If this one writes files, the copy needs a folder of its own.
        """
        twin = type(self).__new__(type(self))
        options = replace(self._options, folder=Path(folder or self.folder).absolute(), variables={})
        try:
            twin._start(options, lambda handle: handle.copy_from(self._handle))
        except SimulationError as error:
            error.add_note("A copy writes the same files as its original. If there are any, their paths must "
                           "be relative, and the copy needs a folder of its own, as in copy('branch').")
            raise
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a simulation cannot be pickled; use save and Simulation.load")

    def close(self) -> None:
        """Completes and closes the output files, and ends the simulation."""
        if lifetime.is_open(self._handle):
            thermo = self.thermo
            lifetime.close(self._handle)
            self._last_thermo = thermo

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def run_file(self, path: FilePath) -> None:
        """Runs a script in either dialect."""
        self._with_bar(self._handle.run_file, os.fsencode(path))

    def run_script(self, text: str, name: str = "script") -> None:
        """Runs a script that is given as text. Messages call it `name`."""
        self._with_bar(self._handle.run_script, os.fsencode(text), name)

    def command(self, line: str) -> None:
        """Runs one command in either dialect."""
        self.run_script(line, "command")

    def run(self, steps: float | None = None, *, time: float | None = None,
            until: str | Callable[[Self], object] | None = None, every: int = 100) -> bool:
        """Takes a number of `steps`, or runs for a `time`, or `until` a condition holds.

        The condition is a formula such as "ke < 1e-6", or a function of the simulation. It is tested at
        the steps that are multiples of `every`. With a condition, `steps` or `time` is an upper limit.
        Returns whether the condition has ended the run.
        """
        if time is not None and not isinstance(time, numbers.Real):
            raise TypeError(f"time must be a number, not {time!r}")
        return self._with_bar(self._handle.advance, None if steps is None else whole_number("steps", steps),
                              time, None if until is None else self._test_of(until),
                              whole_number("every", every))

    def add_callback(self, function: Callable[["Simulation"], object], every: int = 1) -> Callback:
        """Calls `function(simulation)` after each step whose number is a multiple of `every`.

        It may read the simulation, and set fields, variables and servo targets. If it raises an exception,
        the run ends at that step with that exception.
        """
        if not callable(function):
            raise TypeError(f"a callback must be a function, not {function!r}")
        callback = Callback(function, whole_number("every", every))
        # The garbage collector cannot see what the compiled module holds, so that must not hold these.
        weak_self, weak_callback = weakref.ref(self), weakref.ref(callback)

        def call() -> None:
            simulation, own = weak_self(), weak_callback()
            if simulation is not None and own is not None:
                own.function(simulation)

        self._callbacks[callback] = self._handle.add_callback(callback.every, call)
        return callback

    def remove_callback(self, callback: Callback) -> None:
        """Takes what `add_callback` has returned."""
        if callback not in self._callbacks:
            raise ValueError("this simulation has no such callback; give what add_callback has returned")
        self._handle.remove_callback(self._callbacks[callback])
        del self._callbacks[callback]

    def set_variable(self, name: str, value: float) -> None:
        """Gives an existing variable this number for its value. Commands read it as `v_name`."""
        self._handle.set_variable(name, value)

    def set_servo_target(self, mesh: str, target: float) -> None:
        """Sets the force, torque or stress that the servo of a mesh is to hold."""
        self._handle.set_servo_target(mesh, target)

    @property
    def folder(self) -> Path:
        return self._options.folder

    @property
    def rank(self) -> int:
        return self._handle.rank()

    @property
    def step(self) -> int:
        return self._handle.step()

    @property
    def time(self) -> float:
        """The simulated time. Setting it leaves the step number as it is."""
        return self._handle.time()

    @time.setter
    def time(self, time: float) -> None:
        self._handle.set_time(time)

    @property
    def timestep(self) -> float:
        return self._handle.timestep()

    @timestep.setter
    def timestep(self, timestep: float) -> None:
        self.command(f"timestep {float(timestep)!r}")

    def evaluate(self, formula: str) -> float:
        """The value of a formula as in `variable equal`, such as "ke", "x[7]" or "2*id_plate.fz"."""
        return self._handle.evaluate(formula)

    def outputs(self, name: str) -> Reals:
        """All results of a compute, a fix or a command with an ID: "c_ID", "f_ID" or "id_ID".

        The array has no dimension for one number, one for a list, and two for a table.
        """
        shape, data, _ = self._handle.outputs(name)
        return np.frombuffer(data).reshape(shape)

    def named_outputs(self, name: str) -> dict[str, float]:
        """Those of the `outputs` that have names, such as "fz" of a mesh."""
        _, data, names = self._handle.outputs(name)
        return dict(zip(names, np.frombuffer(data).tolist()))

    @property
    def particles(self) -> Particles:
        return Particles(self._handle, self)

    @property
    def contacts(self) -> NDArray[Any]:
        """A structured array with a row for each contact, sorted by `first`, `wall` and `second`.

        Its other fields are `point`, `normal`, `force`, `torque`, `overlap` and `slides`. Between two
        particles, `wall` is 0. Otherwise the wall is `walls[wall - 1]`, and `second` is the triangle.
        """
        return np.frombuffer(self._handle.contacts(), CONTACT)

    @property
    def bonds(self) -> NDArray[Any]:
        """A structured array with a row for each intact bond, sorted by `first`, `wall` and `second`.

        Its other fields are `type`, `branch`, `force`, `torque`, `rest_length`, `radius`, `normal_stress`,
        `shear_stress`, `utilisation` and `energy`. At a wall, `second` is 0.
        """
        return np.frombuffer(self._handle.bonds(), BOND)

    @property
    def walls(self) -> list[str]:
        """The IDs of the walls that have acted in the last run."""
        return self._handle.walls()

    @property
    def meshes(self) -> Mapping[str, Mesh]:
        """The meshes by their IDs."""
        return Meshes(self._handle, self)

    @property
    def thermo(self) -> dict[str, NDArray[Any]]:
        """All thermo output so far, by the names in its header. "Step" and "Time" are always there."""
        if self._last_thermo is not None:
            return self._last_thermo
        columns: dict[str, NDArray[Any]] = {
            name: np.frombuffer(data) for name, data in self._handle.thermo().items()}
        return columns | {"Step": as_whole_numbers(columns["Step"])}

    def _start(self, options: Options, start: Callable[[_core.Handle], None]) -> None:
        self._options = options
        self._callbacks: dict[Callback, int] = {}
        self._last_thermo = None
        self._bar = ProgressBar(options.progress)
        self._handle = _core.Handle(options.settings(self._bar))
        lifetime.open_for(self, self._handle, start)
        self._bar.is_wanted &= self.rank == 0

    def _give(self, line: str, method: str) -> None:
        self.run_script(line, method)

    def _test_of(self, condition: str | Callable[[Self], object]) -> Callable[[], bool]:
        if callable(condition):
            function = condition
            return lambda: bool(function(self))
        if not isinstance(condition, str):
            raise TypeError(f"a condition must be a formula or a function, not {condition!r}")
        formula = condition
        return lambda: self.evaluate(formula) != 0

    def _with_bar(self, call: Callable[..., Result], *arguments: object) -> Result:
        # Those may still have files that this call is to write.
        lifetime.end_abandoned()
        try:
            return call(*arguments)
        except SimulationError as error:
            if os.strerror(errno.ENOENT) in str(error):
                error.add_note(f"Relative paths start in the simulation's folder, {self.folder}.")
            raise
        finally:
            self._bar.finish()
