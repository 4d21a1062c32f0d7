"""Checked access to the tables of a TOML file."""

import difflib
import math
import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import CalibrationError

Value = float | str

_NAME = re.compile(r"[A-Za-z0-9_]+")


def alternatives(word: str, choices: Collection[str]) -> str:
    """The end of a message about an unknown word: the nearest choice, or else all of them."""
    close = difflib.get_close_matches(word, list(choices), n=1, cutoff=0.75)
    if close:
        return f"; did you mean '{close[0]}'?"
    return f"; the choices are {', '.join(choices)}" if choices else ""


@dataclass(frozen=True)
class Table:
    """A table that knows its place in the file, so that each complaint can name it."""

    entries: dict[str, Any]
    file: Path
    keys: tuple[str, ...] = ()

    @staticmethod
    def read(file: Path) -> "Table":
        try:
            return Table(tomllib.loads(file.read_text(encoding="utf-8-sig")), file)
        except UnicodeDecodeError:
            raise CalibrationError(f"{file}: a study must be saved as UTF-8") from None
        except tomllib.TOMLDecodeError as fault:
            raise CalibrationError(f"{file}: this is not valid TOML: {fault}") from None
        except OSError as fault:
            raise CalibrationError(f"{file}: {fault.strerror}") from None

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def error(self, cause: str, key: str | None = None) -> CalibrationError:
        place = ".".join(self.keys if key is None else (*self.keys, key))
        return CalibrationError(f"{self.file}: {place}: {cause}" if place else f"{self.file}: {cause}")

    def allow(self, *known: str) -> None:
        for key in self:
            if key not in known:
                raise self.error(f"unknown key '{key}'{alternatives(key, known)}")

    def names(self) -> list[str]:
        """The keys, for a table in which the user chooses them."""
        return [self.checked_name(key) for key in self]

    def checked_name(self, name: str) -> str:
        if not _NAME.fullmatch(name):
            raise self.error(f"the name {name!r} may have only letters, digits and underscores")
        return name

    def table(self, key: str) -> "Table":
        return Table(self._get(key, {}, (dict,), "a table"), self.file, (*self.keys, key))

    def text(self, key: str, default: str | None = None) -> str:
        return str(self._get(key, default, (str,), "text in quotes"))

    def texts(self, key: str) -> tuple[str, ...]:
        items = self._get(key, [], (list,), "a list")
        if not all(isinstance(item, str) for item in items):
            raise self.error("each item must be text in quotes", key)
        return tuple(items)

    def switch(self, key: str) -> bool:
        return bool(self._get(key, False, (bool,), "true or false"))

    def number(self, key: str) -> float:
        number: float = self._get(key, None, (int, float), "a number")
        if not math.isfinite(number):
            raise self.error("the number must be finite", key)
        return number

    def positive(self, key: str) -> float:
        if (number := self.number(key)) <= 0:
            raise self.error(f"must be above zero, not {number:g}", key)
        return number

    def count(self, key: str, default: int, least: int, most: int) -> int:
        count: int = self._get(key, default, (int,), "a whole number")
        if not least <= count <= most:
            raise self.error(f"must be from {least} to {most}, not {count}", key)
        return count

    def value(self, key: str) -> Value:
        value = self._get(key, None, (int, float, str), "a number or text in quotes")
        return value if isinstance(value, str) else self.number(key)

    def _get(self, key: str, default: Any, types: tuple[type, ...], expected: str) -> Any:
        value = self.entries.get(key, default)
        if value is None:
            raise self.error(f"the key '{key}' is missing")
        # Not isinstance, for which `true` is an integer.
        if type(value) not in types:
            raise self.error(f"expected {expected}, not {value!r}", key)
        return value
