"""Keeps the ranks of a program in step, since Scree's calls are collective and LIGGGHTS's often are not."""
import atexit
import os
import reprlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from scree.errors import SimulationError
from scree.liggghts.options import Options
from scree.liggghts.state import State
from scree.liggghts.team import join_team


@dataclass(frozen=True)
class Call:
    """One of a method of `State`. With no method, it closes the simulation."""

    method: Callable[..., Any] | None
    arguments: tuple[object, ...] = ()
    only_reads: bool = False

    def __str__(self) -> str:
        if self.method is None:
            return "close()"
        return f"{self.method.__name__}({', '.join(map(reprlib.repr, self.arguments))})"


CLOSE = Call(None)


class Session:
    def __init__(self, options: Options) -> None:
        self._team = join_team()
        self._state: State | None = State(options, self._team)
        self._process = os.getpid()
        self._team.before_mpi_ends(self.close)
        # A rank that has finished the program must still answer the others.
        atexit.register(self.close)

    @property
    def state(self) -> State:
        if self._state is None:
            raise SimulationError("the simulation has been closed")
        return self._state

    def read(self, method: Callable[..., Any], *arguments: object) -> Any:
        """Ranks that do not make this call take part in it when they make their next one."""
        return self._make(Call(method, arguments, only_reads=True))

    def change(self, method: Callable[..., Any], *arguments: object) -> None:
        """All ranks must make this call."""
        self._make(Call(method, arguments))

    def close(self) -> None:
        # A forked process has neither the simulation's threads nor its ranks.
        if self._state is None or os.getpid() != self._process:
            return
        self._wait_for_turn(CLOSE)
        state, self._state = self._state, None
        atexit.unregister(self.close)
        self._team.leave()
        state.close()

    def _make(self, call: Call) -> Any:
        if self._state is not None:
            self._wait_for_turn(call)
        return self._perform(call)

    def _perform(self, call: Call) -> Any:
        assert call.method is not None
        self.state.take_writes()
        return call.method(self.state, *call.arguments)

    def _wait_for_turn(self, own: Call) -> None:
        """Until all ranks are to make this call, helps with what others read."""
        while self._team.size > 1:
            readers = self._team.all_gather(own.only_reads)
            if any(readers):
                first = self._team.broadcast(own, readers.index(True))
                if first == own:
                    return
                # The rank that has asked gets the error.
                with suppress(SimulationError):
                    self._perform(first)
            elif (conflict := self._conflict(own)) is None:
                return
            elif own != CLOSE:
                raise SimulationError(conflict)

    def _conflict(self, own: Call) -> str | None:
        first = self._team.broadcast(own)
        for rank, other in enumerate(self._team.all_gather(None if own == first else str(own))):
            if other is not None:
                return f"all ranks must make this call alike, but rank 0 has {first} and rank {rank} {other}"
        return None
