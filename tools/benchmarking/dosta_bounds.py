"""What the cases of Dosta et al. 2024 must give. docs/theory/verification.md has the source of each bound."""
import itertools
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter

Rows = list[list[float]]
Measure = Callable[[Rows], float]
COLUMNS = {"silo": "time,left", "drum": "time,small,large", "impact": "time,height"}


@dataclass
class Bound:
    title: str
    needs: float  # The run must last this many seconds.
    measure: Measure
    expected: float
    margin: float

    def allows(self, value: float) -> bool:
        return abs(value - self.expected) <= self.margin


def at(time: float, column: int = 1) -> Measure:
    def measure(rows: Rows) -> float:
        for early, late in itertools.pairwise(rows):
            if time <= late[0] * (1 + 1e-6):
                share = (time - early[0]) / (late[0] - early[0])
                return early[column] + share * (late[column] - early[column])
        return math.nan
    return measure


def between(rows: Rows, start: float, end: float) -> Rows:
    return [row for row in rows if start <= row[0] <= end]


def rate(rows: Rows) -> float:
    times, counts = zip(*between(rows, 0.5, 3.5))
    return -statistics.linear_regression(times, counts).slope


def emptied(rows: Rows) -> float:
    return next((time for time, left in rows if left < 100), math.nan)


def extreme(time: float, peak: float | None = None) -> list[Bound]:
    """A peak of the small grains in zone 2, or else a trough. It is sought within 0.4 s of its time."""
    def found(rows: Rows) -> list[float]:
        window = between(rows, time - 0.4, time + 0.4)
        return (min if peak is None else max)(window, key=itemgetter(1))

    name, needs = f"{'trough' if peak is None else 'peak'} near {time} s", round(time + 0.4, 1)
    bounds = [Bound(f"time of the {name}", needs, lambda rows: found(rows)[0], time, 0.1)]
    if peak is not None:
        bounds.append(Bound(f"height of the {name}", needs, lambda rows: found(rows)[1], peak, 0.05 * peak))
    return bounds


BOUNDS = {
    "impact": [Bound("height of the ball at 30 ms, mm", 0.03, at(0.03), -76.5, 0.9)],
    "drum": [
        Bound("small grains in zone 2 at 0.5 s", 0.5, at(0.5), 17930, 750),
        Bound("large grains in zone 2 at 0.5 s", 0.5, at(0.5, 2), 483, 200),
        Bound("small grains in zone 2 at 1 s", 1, at(1), 9884, 750),
        Bound("large grains in zone 2 at 1 s", 1, at(1, 2), 1996, 200),
        *extreme(0.6, 22900), *extreme(1.6), *extreme(2.5, 17000), *extreme(3.4), *extreme(4.4, 12600)],
    "silo": [
        Bound("grains left at 0.5 s", 0.5, at(0.5), 88280, 590),
        Bound("grains left at 1 s", 1, at(1), 75860, 1210),
        Bound("grains a second, from 0.5 to 3.5 s", 3.5, rate, 24400, 730),
        Bound("time until under 100 are left", 4.5, emptied, 4.3, 0.15)],
}
