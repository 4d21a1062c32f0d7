"""Writes commands.pyi, which tells editors and type checkers of the methods that stand for commands.

usage: write_command_stubs.py PACKAGE_FOLDER OUTPUT
"""
import sys
import textwrap
import types
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scree._core import SyntaxItem
    from scree.simulation.methods import Method

START = '''from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal


class KeywordCommands:
    def _give(self, line: str, method: str) -> None: ...
'''


def types_of_item(item: "SyntaxItem") -> list[str]:
    single = [f"Literal[{word if word.isdigit() else repr(word)}]" for word in item.choices]
    single += ["bool"] * bool({"yes", "no", "on", "off"} & set(item.choices))
    single += ["float"] * item.takes_numbers + ["str", "PathLike[str]"] * item.takes_text
    several = [f"Iterable[{' | '.join(single)}]"] * (item.repeats or bool(item.brackets))
    return several + single * (item.brackets != "()" or item.brackets_are_optional)


def types_of_places(places: list["SyntaxItem"]) -> list[str]:
    if len(places) == 1:
        return types_of_item(places[0])
    return ["Iterable[Any]", "Mapping[str, Any]"] if places else ["bool"]


def stub_of(method: "Method") -> str:
    positionals = method.positionals()
    parameters = ["self"]
    parameters += [f"{name}: {' | '.join(types_of_item(item))}" for name, item in (positionals or {}).items()]
    parameters += ["*arguments: Any"] if positionals is None else ["*"] * bool(method.keywords())
    for name, uses in method.keywords().items():
        kinds = dict.fromkeys(kind for places in uses for kind in types_of_places(places))
        parameters.append(f"{name}: {' | '.join(kinds)} | None = None")
    help_text = method.help.replace("\\", "\\\\").replace('"', '\\"').rstrip()
    text = "".join(f"\n    {parameter}," for parameter in parameters)
    docstring = textwrap.indent(f'"""{help_text}\n"""', "    ")
    return textwrap.indent(f"\ndef {method.name}({text}\n) -> None:\n{docstring}\n", "    ")


def main(package: Path, output: Path) -> None:
    sys.path.insert(0, str(package.parent))
    # The real one imports NumPy, which a build need not have.
    subpackage = sys.modules["scree.simulation"] = types.ModuleType("scree.simulation")
    subpackage.__path__ = [str(package / "simulation")]
    from scree.simulation.methods import all_methods

    output.write_text(START + "".join(map(stub_of, all_methods())), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
