"""Makes the walls and the beds of the three cases of Dosta et al., Comput. Phys. Commun. 296 (2024) 109066.

The dimensions are those of the walls that the authors published with MercuryDPM.
"""
import itertools
import math
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarking.cases import Point, Store, Triangle, revolved
from benchmarking.runs import Job, Program

SIDES = 100
# Beds are made with moduli this many times smaller at first, and with steps of 0.18 Rayleigh times.
SOFTENING = 256
LONG_STEPS = {"silo": 3e-6, "drum": 1.5e-6, "impact": 1.5e-6}
RELAXATION = {"silo": 0.03, "drum": 0.01, "impact": 0.01}
SETTLING = {"silo": (0.33, "shut.in"), "drum": (0.2, "still.in"), "impact": (0.3, "aim.in")}
# When each case is in full swing. By then the drum has turned by 16 of its sides, so its mesh fits again.
UNDER_WAY = {"silo": 0.2, "drum": 16 * math.pi / SIDES, "impact": 0.025}


def silo() -> Iterator[Triangle]:
    """The shell is 2 mm thick, and has about as many triangles as the published one."""
    lip, shoulder, top, wall = -0.0554222, 0.014578, 0.314578, 0.002
    inside = [(0.03, lip), (0.1, shoulder), (0.1, top)]
    outside = [(0.1 + wall, top), (0.1 + wall, shoulder - wall * (math.sqrt(2) - 1)),
               (0.03 + wall * math.sqrt(2), lip)]
    for line, rings in ((inside, 9), ([inside[-1], outside[0]], 1),
                        (outside, 9), ([outside[-1], inside[0]], 1)):
        yield from revolved(line, SIDES, rings)


def drum() -> Iterator[Triangle]:
    def laid_down(point: Point) -> Point:
        return point[0], point[2], point[1]

    for a, b, c in revolved([(0, -0.03), (0.1, -0.03), (0.1, 0.03), (0, 0.03)], SIDES, 1):
        yield laid_down(a), laid_down(b), laid_down(c)


def box() -> Iterator[Triangle]:
    ends = (-0.049, 0.049), (-0.03, 0.03), (-0.0902431, 0.107757)
    corners = [(x, y, z) for x, y, z in itertools.product(*ends)]
    for axis in range(3):
        for end in ends[axis]:
            a, b, c, d = (corner for corner in corners if corner[axis] == end)
            yield a, b, d
            yield a, d, c


WALLS: dict[str, Callable[[], Iterator[Triangle]]] = {"silo": silo, "drum": drum, "impact": box}


class Dosta(Store):
    """The decks and their meshes, in the subfolder `dosta`."""

    def __init__(self, folder: Path, decks: Path, scree: Program) -> None:
        super().__init__(folder / "dosta", decks / "dosta", scree)
        for case, walls in WALLS.items():
            self.stl(f"{case}.stl", walls())

    def advance(self, case: str, state: str, result: Path, duration: float, finish: str,
                softening: int = SOFTENING) -> None:
        Job(self.scree, self.folder, f"{case}.in",
            {"state": state, "result": result.name, "duration": duration, "finish": finish,
             "softening": softening, "step": LONG_STEPS[case], "relax": RELAXATION[case]}).run()

    def bed(self, case: str) -> str:
        """The state at time 0."""
        name = f"{case}.data"
        if draft := self.draft_of(name):
            Job(self.scree, self.folder, "fill.in", {"case": case, "state": draft.name}).run()
            self.advance(case, draft.name, draft, *SETTLING[case])
            draft.rename(self.folder / name)
        return name

    def under_way(self, case: str) -> str:
        """The state that is timed. The ball would sink into soft grains, so it meets the true ones."""
        bed, name = self.bed(case), f"{case}_under_way.data"
        if draft := self.draft_of(name):
            softening = 1 if case == "impact" else SOFTENING
            self.advance(case, bed, draft, UNDER_WAY[case], "stiffen.in", softening)
            draft.rename(self.folder / name)
        return name
