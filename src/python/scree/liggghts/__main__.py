"""python -m scree.liggghts PROGRAM.py ARGUMENTS..."""
import os
import sys
from pathlib import Path

USAGE = """usage: python -m scree.liggghts PROGRAM.py [ARGUMENT...]

Runs a Python program that was written for LIGGGHTS. In that program, and in the Python processes that it
starts, `from liggghts import liggghts` gives Scree's class."""
STARTUP = Path(__file__).absolute().parent / "startup"


def python_options(arguments: list[str]) -> list[str]:
    """Those that stand before -m, such as -u."""
    words = sys.orig_argv[1:len(sys.orig_argv) - len(arguments)]
    # -m may be joined to its module, and to other options, as in -um.
    *options, last = filter(None, [*words[:-1], words[-1].removesuffix("scree.liggghts")])
    return options if last == "-m" else [*options, last.removesuffix("m")]


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(USAGE, file=sys.stdout if arguments else sys.stderr)
        return 0 if arguments else 2
    if sys.flags.ignore_environment:
        print("scree.liggghts: this works through PYTHONPATH, which -E and -I turn off", file=sys.stderr)
        return 2
    path = os.pathsep.join(filter(None, [str(STARTUP), os.environ.get("PYTHONPATH")]))
    # A new Python gives the program its own sys.argv, sys.path, tracebacks and exit status.
    os.execve(sys.executable, [sys.executable, *python_options(arguments), *arguments],
              os.environ | {"PYTHONPATH": path})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
