"""LIGGGHTS's command-line options, as `cmdargs` gives them."""
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

Text = str | bytes | os.PathLike[str]

LONG_NAMES = {"-e": "-echo", "-i": "-in", "-l": "-log", "-nc": "-nocite", "-ro": "-reorder", "-sc": "-screen",
              "-sf": "-suffix", "-v": "-var"}
ECHOES = ("none", "screen", "log", "both")


@dataclass
class Options:
    """None stands for an option that has not been given."""

    screen: str | None = None
    log: str | None = None
    script: str | None = None
    echo: str = "log"
    variables: dict[str, list[str]] = field(default_factory=dict)


def split_at_flags(words: Iterable[str]) -> list[list[str]]:
    """A negative number is a value."""
    options: list[list[str]] = []
    for word in words:
        if not options or re.match(r"--?[A-Za-z]", word):
            options.append([])
        options[-1].append(word)
    return options


def single_value(flag: str, values: list[str]) -> str:
    if len(values) != 1:
        raise ValueError(f"the option {flag} takes one value, not {values}")
    return values[0]


def take_option(options: Options, flag: str, values: list[str]) -> None:
    if flag == "-screen":
        options.screen = single_value(flag, values)
    elif flag == "-log":
        options.log = single_value(flag, values)
    elif flag == "-in":
        options.script = single_value(flag, values)
    elif flag == "-echo":
        options.echo = single_value(flag, values)
        if options.echo not in ECHOES:
            raise ValueError(f"the option -echo takes one of {', '.join(ECHOES)}, not '{options.echo}'")
    elif flag == "-var":
        if len(values) < 2 or not re.fullmatch(r"\w+", values[0], re.ASCII):
            raise ValueError(f"the option -var takes the name of a variable and its values, not {values}")
        # An index variable keeps its first definition.
        options.variables.setdefault(values[0], values[1:])
    elif flag == "-nocite":
        if values:
            raise ValueError(f"the option -nocite takes no value, not {values}")
    # These change no result in Scree.
    elif flag not in ("-reorder", "-suffix"):
        raise ValueError(f"the option '{flag}' is not supported in cmdargs, which can hold "
                         f"{', '.join(LONG_NAMES.values())}")


def parse_options(cmdargs: Iterable[Text]) -> Options:
    if isinstance(cmdargs, (str, bytes)):
        raise TypeError(f"cmdargs must be a list of words, such as ['-screen', 'none'], not {cmdargs!r}")
    options = Options()
    for flag, *values in split_at_flags(map(os.fsdecode, cmdargs)):
        take_option(options, LONG_NAMES.get(flag, flag), values)
    return options
