"""What all cases share: running a deck, reading its output, and holding that against a closed form."""
import math
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Rows = list[list[float]]
Points = list[tuple[float, float]]


@dataclass
class Panel:
    """Results beside a closed form. The error is the largest gap over the largest expected value."""

    title: str
    axes: tuple[str, str]
    tolerance: float
    curves: dict[str, tuple[Points, Callable[[float], float]]]
    valid_from: float = -math.inf
    # Where the closed form is drawn, if not between the points.
    span: tuple[float, float] | None = None
    # What the gap is divided by in place of the largest expected value, which may be zero.
    scale: float | None = None

    def error(self) -> float:
        errors = []
        for points, expected in self.curves.values():
            pairs = [(y, expected(x)) for x, y in points if x >= self.valid_from]
            if not all(math.isfinite(y) for y, _ in pairs):
                return math.inf
            errors.append(max(abs(y - e) for y, e in pairs) / (self.scale or max(abs(e) for _, e in pairs)))
        return max(errors)


class Runner:
    def __init__(self, program: str, precision: str, folder: Path) -> None:
        self.command = [program, "--precision", precision]
        self.folder = folder

    def output(self, deck: str, **variables: float | str) -> str:
        flags = [word for name, value in variables.items() for word in ("-var", name, str(value))]
        done = subprocess.run([*self.command, deck, "-log", "none", *flags], cwd=self.folder,
                              capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{deck} failed:\n{done.stderr}")
        return done.stdout

    def __call__(self, deck: str, **variables: float | str) -> Rows:
        return last_table(self.output(deck, **variables))


def last_table(output: str) -> Rows:
    """The last run's thermo table, without its steps."""
    lines = [line.split() for line in output.split("Memory usage")[-1].splitlines()]
    return [[float(word) for word in words[1:]] for words in lines if words and words[0].isdigit()]


def printed(label: str, output: str) -> Rows:
    """The numbers in the lines that start with this word."""
    return [[float(word) for word in line.split()[1:]]
            for line in output.splitlines() if line.startswith(f"{label} ")]


def column(rows: Rows, y: int, x: int = 0) -> Points:
    return [(row[x], row[y]) for row in rows]


def slope_and_intercept(points: Points) -> tuple[float, float]:
    mean_x, mean_y = (sum(values) / len(points) for values in zip(*points))
    slope = sum((x - mean_x) * (y - mean_y) for x, y in points) / sum((x - mean_x) ** 2 for x, _ in points)
    return slope, mean_y - slope * mean_x
