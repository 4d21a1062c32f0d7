"""A trial is one run of one experiment's script. Its folder holds what to run, and then the outcome."""

import json
import math
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .tables import Value


def write_whole(file: Path, text: str) -> None:
    """The file gets its name only when it is complete, so that a kill cannot leave half of it."""
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    with draft.open("w", encoding="utf-8") as stream:
        stream.write(text)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)


def write_json(file: Path, content: object) -> None:
    write_whole(file, json.dumps(content, indent=2) + "\n")


def read_json(file: Path) -> Any:
    return json.loads(file.read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Outcome:
    # By formula. It is empty if the trial failed.
    values: dict[str, float] = field(default_factory=dict)
    failure: str | None = None
    # The time limit that the trial exceeded.
    timeout: float | None = None


@dataclass(frozen=True)
class Trial:
    folder: Path
    # The folder with the copies of the input files, relative to `folder`, and the script within it.
    inputs: str
    script: str
    variables: dict[str, Value]
    formulas: list[str]
    timeout: float | None
    threads: int
    keep_files: bool

    @staticmethod
    def load(folder: Path) -> "Trial":
        return Trial(folder, **read_json(folder / "trial.json"))

    def save(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        fields = asdict(self)
        del fields["folder"]
        write_json(self.folder / "trial.json", fields)

    @property
    def log(self) -> Path:
        return self.folder / "log.txt"

    @property
    def files(self) -> Path:
        return self.folder / "files"

    def outcome(self) -> Outcome | None:
        """None if the trial has yet to run, or ran out of a time limit that has since been raised."""
        try:
            outcome = Outcome(**read_json(self.folder / "outcome.json"))
        except FileNotFoundError:
            return None
        return None if outcome.timeout and outcome.timeout < (self.timeout or math.inf) else outcome

    def record(self, outcome: Outcome) -> None:
        write_json(self.folder / "outcome.json", asdict(outcome))
