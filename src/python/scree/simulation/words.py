"""Python's values as the words of a command."""
import numbers
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from scree._core import SyntaxItem

SWITCHES = (("no", "yes"), ("off", "on"))


def plain_word(value: Any) -> str:
    """A number keeps all its digits."""
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, bool):
        return SWITCHES[0][value]
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value)).removesuffix(".0")
    raise TypeError(f"expected a number or text, not {value!r}")


def quoted(word: str) -> str:
    """So that a script takes it as one word, and as it is."""
    if re.fullmatch(r"""[^\s#$&"']+""", word):
        return word
    quote = "'" if '"' in word else '"'
    if quote in word or re.search(r"[\r\n]", word):
        raise ValueError(f"a command cannot hold a line break, or both kinds of quotes, as in {word!r}")
    return quote + word + quote


def normalised(value: Any) -> Any:
    """NumPy's values become Python's, and a dictionary becomes its keys and values in turn."""
    if isinstance(value, Mapping):
        return [normalised(part) for pair in value.items() for part in pair]
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
        return [normalised(part) for part in value]
    return value


def single_word(item: SyntaxItem, value: Any) -> str | None:
    if isinstance(value, bool):
        return next((words[value] for words in SWITCHES if words[value] in item.choices), None)
    is_text = isinstance(value, (str, os.PathLike))
    if not is_text and not isinstance(value, numbers.Real):
        return None
    word = plain_word(value)
    fits = word in item.choices or (item.takes_text if is_text else item.takes_numbers)
    return quoted(word) if fits else None


def joined(words: Sequence[str | None], separator: str = " ") -> str | None:
    """None if any part has not fitted."""
    return None if None in words else separator.join(map(str, words))


def in_brackets(item: SyntaxItem, values: list[Any]) -> str | None:
    words = [single_word(item, value) for value in values]
    for word in filter(None, words):
        if set(word) & {",", *item.brackets}:
            raise ValueError(f"an item of a list cannot hold a comma or a bracket, as {word} does")
    # A quote must stand beside a blank.
    is_quoted = any(word[0] in "'\"" for word in filter(None, words))
    text = joined(words, " " if is_quoted else ", ")
    return None if text is None else (" " * is_quoted).join((item.brackets[0], text, item.brackets[1]))


def text_for(item: SyntaxItem, value: Any) -> str | None:
    """None if the value does not fit that place of a command."""
    if not isinstance(value, list):
        if item.brackets == "{}":
            return in_brackets(item, [value])
        return None if item.brackets and not item.brackets_are_optional else single_word(item, value)
    if item.brackets:
        return in_brackets(item, value)
    return joined([text_for(item, part) for part in value]) if item.repeats else None


def text_for_all(items: Sequence[SyntaxItem], value: Any) -> str | None:
    """For the places after a keyword. Several take a sequence, with any fixed words among its values."""
    if not items:
        return "" if value is True else None
    if len(items) == 1:
        return text_for(items[0], value)
    if not isinstance(value, list) or len(value) < len(items):
        return None
    places = [*items, *[items[-1]] * (len(value) - len(items))]
    if len(places) > len(items) and not items[-1].repeats:
        return None
    return joined([text_for(item, part) for item, part in zip(places, value)])
