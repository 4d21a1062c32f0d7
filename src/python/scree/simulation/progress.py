"""The progress bar of a run."""
import html
import importlib
import shutil
import sys
import time
from datetime import timedelta
from typing import Any

from scree import _core

SECONDS_BEFORE_SHOWING = 1.0
BAR_WIDTH = 20


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def has_viewer() -> bool:
    return in_notebook() or (sys.stderr is not None and sys.stderr.isatty())


def as_text(fraction: float | None, words: str) -> str:
    return words if fraction is None else f"[{'#' * round(fraction * BAR_WIDTH):{BAR_WIDTH}}] {words}"


class TerminalLine:
    def __init__(self) -> None:
        self._is_shown = False

    def show(self, fraction: float | None, words: str) -> None:
        # A line that wraps could not be drawn over.
        self._write(as_text(fraction, words)[:shutil.get_terminal_size().columns - 1])

    def make_room(self) -> None:
        if self._is_shown:
            self._write("")

    remove = make_room

    def _write(self, text: str) -> None:
        print(f"\r{text}\x1b[K", end="", file=sys.stderr, flush=True)
        self._is_shown = bool(text)


class NotebookLine:
    def __init__(self) -> None:
        self._display: Any = None

    def show(self, fraction: float | None, words: str) -> None:
        value = "" if fraction is None else f' value="{fraction:.3f}"'
        forms = {"text/html": f"<progress{value}></progress> {html.escape(words)}",
                 "text/plain": as_text(fraction, words)}
        if self._display is None:
            self._display = importlib.import_module("IPython.display").display(forms, raw=True,
                                                                               display_id=True)
        else:
            self._display.update(forms, raw=True)

    def make_room(self) -> None:
        """Printed lines have a place of their own there."""

    def remove(self) -> None:
        if self._display is not None:
            self._display.update({"text/html": "", "text/plain": ""}, raw=True)
            self._display = None


class ProgressBar:
    """Shows how far each run of one call has come, once that call has lasted a while."""

    def __init__(self, is_wanted: bool | None) -> None:
        self.is_wanted = has_viewer() if is_wanted is None else is_wanted
        self._line: NotebookLine | TerminalLine = NotebookLine() if in_notebook() else TerminalLine()
        self.make_room = self._line.make_room
        self._shows_from: float | None = None
        # The first report of the present run, and when it came.
        self._first: tuple[_core.RunStatus, float] | None = None

    def update(self, status: _core.RunStatus) -> None:
        now = time.monotonic()
        if self._shows_from is None:
            self._shows_from = now + SECONDS_BEFORE_SHOWING
        if not self.is_wanted or status.first_step is None:
            return
        if self._first is None or self._first[0].first_step != status.first_step:
            self._first = status, now
        first, then = self._first
        if now < self._shows_from or status.step == first.step:
            return
        words = f"step {status.step}, {(status.step - first.step) / (now - then):.0f} steps/s"
        if status.fraction is not None and first.fraction is not None and status.fraction > first.fraction:
            left = (1 - status.fraction) * (now - then) / (status.fraction - first.fraction)
            words = f"{status.fraction:.0%} of the run, {words}, {timedelta(seconds=round(left))} left"
        self._line.show(status.fraction, words)

    def finish(self) -> None:
        self._line.remove()
        self._shows_from = self._first = None
