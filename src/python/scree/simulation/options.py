"""The options of a simulation, checked and put as the compiled module takes them."""
import os
import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scree import _core
from scree.simulation import lifetime
from scree.simulation.progress import ProgressBar
from scree.simulation.words import plain_word

Log = Callable[[str], object] | None
Variable = str | float | os.PathLike[str] | Iterable[str | float]


def check_choice(name: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def values_of(variable: Variable) -> list[str]:
    if isinstance(variable, Iterable) and not isinstance(variable, str):
        return [plain_word(value) for value in variable]
    return [plain_word(variable)]


@dataclass(frozen=True)
class Options:
    folder: Path
    variables: Mapping[str, Variable]
    log: Log
    threads: int | None
    precision: str
    loop: str
    comm: Any
    progress: bool | None

    def __post_init__(self) -> None:
        check_choice("precision", self.precision, ("double", "mixed"))
        check_choice("loop", self.loop, _core.Loop.__members__)
        if self.log is not None and not callable(self.log):
            raise TypeError(f"log must be a function that takes a line, or None, not {self.log!r}; "
                            "for a log file, give the command `log FILE`")
        if self.comm is not None and not hasattr(self.comm, "py2f"):
            raise TypeError(f"comm must be an mpi4py communicator, not {self.comm!r}")

    def settings(self, bar: ProgressBar) -> _core.Settings:
        # The log may be a method of whatever holds the simulation, which could then never be collected.
        weak_self = weakref.ref(self)

        def print_line(line: str) -> None:
            bar.make_room()
            options = weak_self()
            if options is not None and options.log is not None:
                options.log(line)

        def report(status: _core.RunStatus) -> None:
            if lifetime.is_exiting:
                raise SystemExit
            bar.update(status)

        settings = _core.Settings()
        settings.folder = os.fsencode(self.folder)
        settings.variables = {name: values_of(value) for name, value in self.variables.items()}
        settings.log = None if self.log is None else print_line
        settings.progress = report
        settings.threads = self.threads
        settings.is_mixed = self.precision == "mixed"
        settings.loop = _core.Loop.__members__[self.loop]
        settings.communicator = None if self.comm is None else self.comm.py2f()
        return settings
