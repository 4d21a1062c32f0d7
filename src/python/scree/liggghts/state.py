"""A simulation and the mirrors of its fields. All methods are collective."""
import os
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scree.errors import SimulationError
from scree.liggghts import fields
from scree.liggghts.mirror import Mirror, Write
from scree.liggghts.options import Options
from scree.liggghts.team import Alone, World
from scree.simulation import Simulation
from scree.simulation.words import quoted

DEFAULT_LOG = "log.liggghts"
# Frequent commands that change no particle, so that the mirrors need not be read again.
HARMLESS = re.compile(r"\s*(variable|print|timestep|region|compute|dump|thermo|write_restart)[ \t].*\s*")


class State:
    def __init__(self, options: Options, team: Alone | World) -> None:
        self._team = team
        self.mirrors: dict[str, Mirror] = {}
        self._folder = team.broadcast(os.getcwd())
        with ExitStack() as opened:
            self.simulation = opened.enter_context(Simulation(
                self._folder, variables=options.variables, log=self._open_screen(options.screen, opened),
                progress=None if options.screen is None else False))
            self._open_log(options)
            # One rank may ask for these while the others wait in the program's own MPI calls.
            for name in fields.LOCAL_NAMES if team.size > 1 else ():
                self.follow(name)
            self.close = opened.pop_all().close

    def command(self, line: str) -> None:
        with nullcontext() if HARMLESS.fullmatch(line) else self._changing():
            self._enter_working_folder()
            self.simulation.command(line)

    def run_file(self, path: str) -> None:
        with self._changing():
            self._enter_working_folder()
            self.simulation.run_file(path)

    def set_time(self, time: float) -> None:
        self.simulation.time = time

    def scatter(self, name: str, count: int, data: bytes) -> None:
        """The data are the first `count` columns of the field."""
        old = self.gather(name)
        new = old.copy()
        columns = (new if new.ndim == 2 else new[:, np.newaxis])[:, :count]
        columns[:] = np.frombuffer(data, old.dtype).reshape(columns.shape)
        if new.tobytes() != old.tobytes():
            with self._changing():
                fields.write(self.simulation, name, new)

    def gather(self, name: str) -> NDArray[Any]:
        values = self.mirrors[name].values if name in self.mirrors else fields.read(self.simulation, name)
        assert values is not None
        return values

    def follow(self, name: str) -> Mirror | None:
        """From now on, the field is read again after every change."""
        if name not in self.mirrors and (values := fields.read(self.simulation, name)) is not None:
            self.mirrors[name] = Mirror(values)
        return self.mirrors.get(name)

    def result(self, function: Callable[..., Any], *arguments: object) -> Any:
        return function(self.simulation, *arguments)

    def take_writes(self) -> None:
        """Hands the simulation what any rank has written through a pointer. It takes all that it can."""
        own = [(name, write) for name, mirror in self.mirrors.items() for write in mirror.writes()]
        writes: dict[str, list[Write]] = {}
        for of_rank in self._team.all_gather(own):
            for name, write in of_rank:
                writes.setdefault(name, []).append(write)
        if not writes:
            return
        with self._changing():
            refusals = [refusal for name in writes if (refusal := self._apply(name, writes[name]))]
        if refusals:
            raise SimulationError("; ".join(refusals))

    def _apply(self, name: str, writes: list[Write]) -> str | None:
        """Returns why it cannot."""
        # Not those of the mirror, which Ctrl-C may have left behind.
        values = np.array(fields.read(self.simulation, name))
        for write in writes:
            values.put(write.places, write.values)
        try:
            fields.write(self.simulation, name, values)
        except SimulationError as error:
            return f"a write through the pointer to '{name}' has been undone: {error}"
        return None

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """A script that fails may have changed the particles too."""
        try:
            yield
        finally:
            for name, mirror in list(self.mirrors.items()):
                values = fields.read(self.simulation, name)
                # A fix may be gone, or have been defined anew.
                if values is None or values.shape[1:] != mirror.values.shape[1:]:
                    del self.mirrors[name]
                else:
                    mirror.show(values)

    def _enter_working_folder(self) -> None:
        """LIGGGHTS follows os.chdir, whereas a simulation has a folder of its own."""
        folder = self._team.broadcast(os.getcwd())
        if folder != self._folder:
            self.simulation.command(f"shell cd {quoted(folder)}")
            self._folder = folder

    def _open_screen(self, path: str | None, opened: ExitStack) -> Callable[[str], None] | None:
        if path is None:
            return partial(print, flush=True)
        if path in ("none", os.devnull):
            return None
        screen, failure = None, None
        if self._team.rank == 0:
            try:
                screen = opened.enter_context(open(path, "w", buffering=1, encoding="utf-8"))
            except OSError as error:
                failure = f"cannot write the screen output to '{path}': {error.strerror}"
        if failure := self._team.broadcast(failure):
            raise SimulationError(failure)
        return partial(print, file=screen)

    def _open_log(self, options: Options) -> None:
        self.simulation.command("echo none")
        try:
            self.simulation.command(f"log {quoted(options.log or DEFAULT_LOG)}")
        except SimulationError as error:
            if options.log is not None:
                raise
            # LIGGGHTS lets several simulations write over each other's log.
            if self._team.rank == 0:
                warnings.warn(f"this simulation writes no log; name one with -log in cmdargs. {error}",
                              stacklevel=5)
        self.simulation.command(f"echo {options.echo}")
