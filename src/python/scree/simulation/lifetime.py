"""Ends the simulations in good order: when nobody holds one any more, and when Python exits."""
import atexit
import weakref

from scree import _core

is_exiting = False
_open_handles: list[_core.Handle] = []


def keep_open(handle: _core.Handle, holder: object) -> None:
    _open_handles.append(handle)
    weakref.finalize(holder, _release, handle).atexit = False


def _release(handle: _core.Handle) -> None:
    if handle not in _open_handles:
        return
    _open_handles.remove(handle)
    try:
        handle.close()
    finally:
        handle.discard()


@atexit.register
def _release_all() -> None:
    """This comes before mpi4py ends MPI."""
    global is_exiting
    # A daemon thread may be in a run, which then ends.
    is_exiting = True
    failures = []
    # Closing needs all ranks, so they must do it in the same order.
    for handle in list(_open_handles):
        try:
            _release(handle)
        except RuntimeError as failure:
            failures.append(failure)
    _core.shut_down()
    if failures:
        raise failures[0]
