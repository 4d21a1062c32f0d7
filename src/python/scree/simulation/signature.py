"""How the declaration of a command becomes the parameters of a method, and a call becomes a command."""
import difflib
import keyword
import re
from collections import defaultdict
from typing import Any

from scree._core import CommandForm, SyntaxItem
from scree.simulation.words import joined, normalised, text_for, text_for_all


def python_name(word: str) -> str:
    name = re.sub(r"\W", "_", word)
    return name + "_" if keyword.iskeyword(name) else name


class Mismatch(TypeError):
    """The arguments do not fit a form. `progress` tells which of several forms came nearest."""

    def __init__(self, message: str, progress: int) -> None:
        super().__init__(message)
        self.progress = progress


class Form:
    """One form of a command. Its words come in three parts, any of which may be empty:

        region <ID> block      low (x, y, z)            high (x, y, z) side out
        name and positionals   keyword in the head      keywords
    """

    def __init__(self, name: str, form: CommandForm) -> None:
        self.syntax = form.head.text
        # A word of the name, or the place of a positional argument.
        self.head: list[str | SyntaxItem] = []
        # Under its name in Python: the word, its places and its syntax, for each form of the keyword.
        self.keywords: dict[str, list[tuple[str, list[SyntaxItem], str]]] = defaultdict(list)
        self.required: str | None = None
        items, name_words = form.head.items, name.split()
        for number, item in enumerate(items):
            if name_words and name_words[0] in item.choices:
                self.head.append(name_words.pop(0))
            elif not name_words and len(item.choices) == 1 and number + 1 < len(items):
                self.required = python_name(item.choices[0])
                self.keywords[self.required].append((item.choices[0], items[number + 1:], self.syntax))
                break
            else:
                self.head.append(item)
        self.has_name = not name_words
        for syntax in form.keywords:
            key, *places = syntax.items
            for word in key.choices:
                self.keywords[python_name(word)].append((word, places, syntax.text))
        self.keywords = dict(self.keywords)
        self.positionals = {python_name(item.name).lower(): item
                            for item in self.head if not isinstance(item, str)}

    def line(self, values: tuple[Any, ...], keywords: dict[str, Any]) -> str:
        given = {name: normalised(value) for name, value in keywords.items() if value is not None}
        parts = self._head_words([normalised(value) for value in values], given)
        if self.required is not None:
            if self.required not in given:
                raise Mismatch(f"'{self.required}' is missing; the form is: {self.syntax}", 1)
            given = {self.required: None} | given
        # Their order can matter, as it does for moving and turning a mesh.
        for progress, (name, value) in enumerate(given.items(), 2):
            parts.append(self._keyword_words(name, value, progress))
        return " ".join(filter(None, parts))

    def _head_words(self, values: list[Any], given: dict[str, Any]) -> list[str]:
        words = []
        for item in self.head:
            if isinstance(item, str):
                words.append(item)
                continue
            name = python_name(item.name).lower()
            if item.repeats and not item.brackets:
                value, values = values, []
            elif values:
                value = values.pop(0)
            elif name in given and name not in self.keywords:
                value = given.pop(name)
            else:
                raise Mismatch(f"'{name}' is missing; the form is: {self.syntax}", 0)
            text = text_for(item, value)
            if text is None:
                raise Mismatch(f"'{name}' cannot be {value!r}; the form is: {self.syntax}", 0)
            words.append(text)
        if values and isinstance(values[0], str) and values[0] in self.keywords:
            raise Mismatch(f"'{values[0]}' is a keyword, so write {values[0]}=...", 0)
        if values:
            raise Mismatch(f"{values[0]!r} is a value too many; the form is: {self.syntax}", 0)
        return words

    def _keyword_words(self, name: str, value: Any, progress: int) -> str:
        if name not in self.keywords:
            close = difflib.get_close_matches(name, self.keywords, 1)
            raise Mismatch(f"there is no keyword '{name}'" + "".join(f"; did you mean '{word}'?"
                                                                     for word in close), progress)
        text = self._one_use(name, value)
        # A keyword that is to be repeated takes a list of its uses.
        if text is None and isinstance(value, list) and all(isinstance(use, list) for use in value):
            text = joined([self._one_use(name, use) for use in value])
        if text is None:
            forms = " or ".join(syntax for _, _, syntax in self.keywords[name])
            raise Mismatch(f"'{name}' cannot be {value!r}; the form is: {forms}", progress)
        return text

    def _one_use(self, name: str, value: Any) -> str | None:
        for word, places, _ in self.keywords[name]:
            if not places and value is False:
                return ""
            text = text_for_all(places, value)
            if text is not None:
                return f"{word} {text}".rstrip()
        return None


def command_line(forms: list[Form], values: tuple[Any, ...], keywords: dict[str, Any]) -> str:
    """In the first form that fits."""
    mismatches = []
    for form in forms:
        try:
            return form.line(values, keywords)
        except Mismatch as mismatch:
            mismatches.append(mismatch)
    raise TypeError(str(max(mismatches, key=lambda mismatch: mismatch.progress)))
