"""What the text of a script tells without running it: its variables, its IDs and the files that it names."""

import glob
import itertools
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from .errors import CalibrationError
from .tables import Value

_WORD = re.compile(r'"([^"]*)"|\'([^\']*)\'|([^\s#]+)|(#.*)')
_SUBSTITUTION = re.compile(r"\$\{(\w+)\}|\$(\w)|\$\(.*\)")
_USE = re.compile(r"\$\{(\w+)\}|\$(\w)|\bv_(\w+)")
_OUTPUT = re.compile(r"(dump|write_|output_|restart|log|print|status|calculate|sieve|compute)"
                     r"|thermo_(csv|log)|info|processors|fix \S+ \S+ (ave/|print|massflow)")
# Other words with a wildcard are numbers or formulas, and could match every file.
_LIKE_A_PATH = re.compile(r"[./].*[A-Za-z]|[A-Za-z].*[./]")
_LISTING_STYLES = ("index", "string", "world", "universe")
_MOST_SPELLINGS = 1000


@dataclass(frozen=True)
class Command:
    place: str
    words: tuple[str, ...]

    @property
    def is_output(self) -> bool:
        return _OUTPUT.match(" ".join(self.words)) is not None


class ScriptText:
    """The commands in all branches of a script, and of the scripts that it includes or jumps to."""

    def __init__(self, script: Path, variables: Mapping[str, Value]) -> None:
        self.script = script
        self.commands: list[Command] = []
        # False if an included file could not be found, as when the script writes that file itself.
        self.complete = True
        # The environment variables that it reads, with their values.
        self.environment: dict[str, str] = {}
        self._given = {name: [str(value)] for name, value in variables.items()}
        self._listed: dict[str, list[str]] = {}
        self._files: set[Path] = set()
        self._read(script)
        self._used = {name for command in self.commands for name in used_variables(" ".join(command.words))}

    def uses(self, variable: str) -> bool:
        return variable in self._used

    def definitions(self, variable: str) -> list[Command]:
        return [command for command in self.commands
                if command.words[:2] == ("variable", variable) and len(command.words) > 2]

    def default(self, variable: str) -> str | None:
        return next(iter(self._listed.get(variable, [])), None)

    def may_define(self, name: str) -> bool:
        """Whether a variable, fix, compute or keyword command could have this name."""
        candidates = (word for command in self.commands for before, word in itertools.pairwise(command.words)
                      if before in ("variable", "fix", "compute", "id"))
        return not self.complete or any(word == name or "$" in word for word in candidates)

    def patterns(self, word: str, depth: int = 8) -> list[str]:
        """The glob patterns that a word may stand for. What is known only during a run becomes `*`."""
        parts: list[list[str]] = []
        end = 0
        for match in _SUBSTITUTION.finditer(word):
            name = match[1] or match[2]
            values = (self._given.get(name) or self._listed.get(name)) if depth else None
            parts.append([_escaped(word[end:match.start()])])
            parts.append([p for value in values or ["*"] for p in self.patterns(value, depth - 1)])
            end = match.end()
        parts.append([_escaped(word[end:])])
        return ["".join(choice) for choice in itertools.islice(itertools.product(*parts), _MOST_SPELLINGS)]

    def files(self, word: str) -> list[str]:
        """The existing files that a word may name, as the script would spell them."""
        patterns = [p for p in self.patterns(word) if "*" not in p or _LIKE_A_PATH.search(p)]
        names = (name for p in patterns for name in sorted(glob.glob(p, root_dir=self.script.parent)))
        return [name for name in names if (self.script.parent / name).is_file()]

    def _read(self, file: Path) -> None:
        if file.resolve() in self._files:
            return
        self._files.add(file.resolve())
        for number, line in _lines(file):
            for command in _commands(line, f"{file}:{number}"):
                self._note(command)

    def _note(self, command: Command) -> None:
        self.commands.append(command)
        match command.words:
            case ("variable", name, style, *values) if style in _LISTING_STYLES:
                self._listed.setdefault(name, []).extend(values)
            case ("variable", name, "getenv", entry):
                self.environment[entry] = os.environ.get(entry, "")
                self._listed[name] = [self.environment[entry]]
            case ("include" | "jump", word, *_) if word != "SELF":
                names = self.files(word)
                self.complete &= bool(names)
                for name in names:
                    self._read(self.script.parent / name)


def used_variables(text: str) -> set[str]:
    return {"".join(groups) for groups in _USE.findall(text)}


def _escaped(text: str) -> str:
    """Scree's only wildcard is `*`, which stands for a step number."""
    return "*".join(glob.escape(part) for part in text.split("*"))


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    # Comments may be in any encoding.
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise CalibrationError(f"{file}: a script must be saved as UTF-8 for a calibration")
    joined, first = "", 1
    for number, line in enumerate(text.split("\n") + [""], 1):
        joined += line.rstrip()
        if joined.endswith("&"):
            joined = joined[:-1]
        else:
            yield first, joined
            joined, first = "", number + 1


def _commands(line: str, place: str) -> Iterator[Command]:
    """The command on a line, followed by those that it holds in quotes."""
    words = tuple("".join(forms) for *forms, comment in _WORD.findall(line) if not comment)
    if words[:1] == ("shell",):
        words += tuple(part for word in words if " " in word for part in word.split())
    if words:
        yield Command(place, words)
    if words[:1] in (("if",), ("run",)):
        for word in words[1:]:
            if " " in word:
                yield from _commands(word, place)
