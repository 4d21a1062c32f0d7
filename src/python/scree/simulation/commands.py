"""A method for each command of the keyword dialect. The build describes them in commands.pyi."""
from collections.abc import Callable
from typing import Any

from scree.simulation.methods import Method, all_methods
from scree.simulation.signature import command_line


class KeywordCommands:
    __slots__ = ()

    def _give(self, line: str, method: str) -> None:
        raise NotImplementedError


def function_for(method: Method) -> Callable[..., None]:
    def give(self: KeywordCommands, /, *values: Any, **keywords: Any) -> None:
        try:
            line = command_line(method.forms, values, keywords)
        except TypeError as error:
            raise TypeError(f"{method.name}(): {error}") from None
        self._give(line, method.name)

    give.__name__ = method.name
    give.__qualname__ = f"Simulation.{method.name}"
    give.__doc__ = method.help
    setattr(give, "__signature__", method.signature())
    return give


for _method in all_methods():
    setattr(KeywordCommands, _method.name, function_for(_method))
