"""Ends the simulations in good order: when nobody holds one any more, and when Python exits."""
import atexit
import weakref
from collections.abc import Callable

from scree import _core

is_exiting = False
# Closing needs all ranks, so they must do it in the same order.
_open: list[_core.Handle] = []
_abandoned: list[_core.Handle] = []


def open_for(holder: object, handle: _core.Handle, start: Callable[[_core.Handle], None]) -> None:
    """Starts a simulation that lasts as long as its holder, or on several ranks until it is closed."""
    end_abandoned()
    _open.append(handle)
    try:
        start(handle)
        # Ranks collect their garbage at different times.
        if handle.rank_count() == 1:
            weakref.finalize(holder, _abandon, handle).atexit = False
    except BaseException:
        _open.remove(handle)
        handle.discard()
        raise


def is_open(handle: _core.Handle) -> bool:
    return handle in _open and _core.can_enter()


def close(handle: _core.Handle) -> None:
    handle.close()
    if handle in _open:
        _open.remove(handle)


def end_abandoned() -> None:
    while _abandoned:
        _end(_abandoned.pop())


def _abandon(handle: _core.Handle) -> None:
    """This may come in the midst of anything, so it must not wait for a run."""
    if handle in _open:
        _abandoned.append(handle)
        _core.when_idle(end_abandoned)


def _end(handle: _core.Handle) -> None:
    try:
        handle.close()
    finally:
        handle.discard()
        close(handle)


@atexit.register
def _end_all() -> None:
    """This comes before mpi4py ends MPI."""
    global is_exiting
    # A daemon thread may be in a run, which then ends.
    is_exiting = True
    failures = []
    for handle in list(_open):
        try:
            _end(handle)
        except RuntimeError as failure:
            failures.append(failure)
    _core.shut_down()
    if failures:
        raise failures[0]
