"""python -m scree calibrate|plot|render ..."""
import importlib
import sys

TOOLS = {"calibrate": "scree.calibration.cli", "plot": "scree.plot.cli", "render": "scree.render.cli"}


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in TOOLS:
        print(f"usage: python -m scree {'|'.join(TOOLS)} ...", file=sys.stderr)
        return 2
    status: int = importlib.import_module(TOOLS[arguments[0]]).main(arguments[1:])
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
