"""The MPI ranks that run one program."""
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

Item = TypeVar("Item")


def has_several_ranks() -> bool:
    """By what launchers set. An mpirun under srun inherits SLURM's count, so its own comes first."""
    for name in ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"):
        if name in os.environ:
            return os.environ[name] != "1"
    return any(name in os.environ for name in ("PMI_RANK", "PMIX_RANK", "ALPS_APP_PE"))


def import_mpi() -> Any:
    try:
        from mpi4py import MPI
    except ImportError as error:
        raise ImportError("on several MPI ranks, scree.liggghts needs the package mpi4py") from error
    return MPI


class Alone:
    """A program that does without MPI."""

    rank = 0
    size = 1

    def all_gather(self, item: Item) -> list[Item]:
        return [item]

    def broadcast(self, item: Item, rank: int = 0) -> Item:
        return item

    def before_mpi_ends(self, action: Callable[[], None]) -> None:
        pass

    def leave(self) -> None:
        pass


class World:
    """All ranks of the job."""

    def __init__(self) -> None:
        self._mpi = import_mpi()
        # The program's own messages must not meet these.
        self._comm = self._mpi.COMM_WORLD.Dup()
        self.rank: int = self._comm.rank
        self.size: int = self._comm.size
        self._last_actions: list[Callable[[], None]] = []

    def all_gather(self, item: Item) -> list[Item]:
        return list(self._comm.allgather(item))

    def broadcast(self, item: Item, rank: int = 0) -> Item:
        shared: Item = self._comm.bcast(item, rank)
        return shared

    def before_mpi_ends(self, action: Callable[[], None]) -> None:
        """Programs call MPI.Finalize without closing. It deletes the attributes of COMM_SELF first."""
        self._last_actions.append(action)
        self._mpi.COMM_SELF.Set_attr(self._mpi.Comm.Create_keyval(delete_fn=self._act_last), True)

    def leave(self) -> None:
        self._last_actions.clear()
        self._comm.Free()

    def _act_last(self, *attribute: object) -> None:
        while self._last_actions:
            self._last_actions.pop()()


def join_team() -> Alone | World:
    mpi = sys.modules.get("mpi4py.MPI")
    return World() if has_several_ranks() or (mpi is not None and mpi.Is_initialized()) else Alone()
