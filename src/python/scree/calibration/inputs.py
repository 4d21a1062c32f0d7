"""The files that a script reads. Each trial gets copies, so that it cannot write to the user's own."""

import glob
import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from .errors import CalibrationError
from .script_text import Command, ScriptText

# The file by which a folder of results is known.
MARKER = "calibration.json"


@dataclass(frozen=True)
class Inputs:
    folder: Path
    script: str
    # As the script spells them: relative to `folder`, or absolute.
    files: tuple[str, ...]
    # How many levels above `folder` the script reaches with `..`.
    levels_up: int
    environment: Mapping[str, str]

    @staticmethod
    def of(text: ScriptText, extra_files: Sequence[str]) -> "Inputs":
        files = {text.script.name, *extra_files}
        for command in text.commands:
            _refuse_shared_output(command, text)
            if not command.is_output:
                files.update(name for word in command.words[1:] for name in text.files(word))
        levels_up = max(map(_levels_up, [*files, *_paths(text, text.commands)]))
        moves = [command for command in text.commands if command.words[:2] == ("shell", "cd")]
        levels_up += sum(map(_levels_up, _paths(text, moves)))
        return Inputs(text.script.parent.resolve(), text.script.name, tuple(sorted(files)), levels_up,
                      text.environment)

    @property
    def start(self) -> Path:
        """The script's folder within a copy, deep enough that `..` never leads out of the copy."""
        names = ("up",) * self.levels_up + self.folder.parts[1:]
        return Path(*names[len(names) - self.levels_up:])

    def checksums(self) -> dict[str, str]:
        return {name: _checksum(self.folder / name) for name in self.files}

    def copy_to(self, root: Path) -> None:
        """Absolute paths are left out, because the script reads them where they are."""
        for name in self.files:
            if not os.path.isabs(name):
                source, copy = self.folder / name, root / self.start / name
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)
                copy.chmod(source.stat().st_mode & 0o777 | 0o600)


def matching_files(pattern: str, folder: Path) -> list[str]:
    """The files that a glob pattern names, with all that its folders hold except results of calibrations."""
    files = []
    for name in glob.glob(pattern, root_dir=folder):
        if (folder / name).is_file():
            files.append(name)
        elif (folder / name).is_dir() and not (folder / name / MARKER).exists():
            files += matching_files(os.path.join(glob.escape(name), "*"), folder)
    return files


def _paths(text: ScriptText, commands: Sequence[Command]) -> Iterator[str]:
    return (pattern for command in commands for word in command.words for pattern in text.patterns(word))


def _levels_up(path: str) -> int:
    return path.split("/").count("..")


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _refuse_shared_output(command: Command, text: ScriptText) -> None:
    if command.is_output:
        # The first argument of `print` is its text.
        words = command.words[2 if command.words[0] == "print" else 1:]
    elif command.words[0] == "shell" and command.words[1:2] in (("cd",), ("rm",), ("rmdir",), ("mv",)):
        words = command.words[2:]
    elif "element_exclusion_list" in command.words:
        words = tuple(word for before, word in pairwise(command.words) if before == "write")
    else:
        return
    for path in (pattern for word in words for pattern in text.patterns(word)):
        if os.path.isabs(path) and len(path) > 1 and not path.startswith("/dev/"):
            raise CalibrationError(f"{command.place}: every trial would write to {path}; use a relative "
                                   "path, which leads into the trial's own folder")
