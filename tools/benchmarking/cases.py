"""Makes the meshes and the states that the benchmark decks read."""
import itertools
import math
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarking.runs import Job, Program

FLOWS = ["chute", "drum", "silo", "press", "graded"]
SETTLING_STEPS = {"chute": 15000, "drum": 15000, "silo": 8000, "press": 12000, "graded": 6000}
Point = tuple[float, float, float]
Triangle = tuple[Point, Point, Point]
Profile = list[tuple[float, float]]
SILO: Profile = [(0.02, 0), (0.07, 0.06), (0.07, 0.13), (0.07, 0.2), (0.07, 0.28)]


def revolved(profile: Profile, sectors: int, rings: int) -> Iterator[Triangle]:
    """Turn a line of (radius, z) about the z axis, with each stretch cut into rings."""
    def point(radius: float, z: float, sector: int) -> Point:
        angle = 2 * math.pi * (sector % sectors) / sectors
        return radius * math.cos(angle), radius * math.sin(angle), z

    line = [(r1 + (r2 - r1) * k / rings, z1 + (z2 - z1) * k / rings)
            for (r1, z1), (r2, z2) in itertools.pairwise(profile) for k in range(rings)] + profile[-1:]
    for (low, high), k in itertools.product(itertools.pairwise(line), range(sectors)):
        if low[0] > 0:
            yield point(*low, k), point(*low, k + 1), point(*high, k + 1)
        if high[0] > 0:
            yield point(*low, k), point(*high, k + 1), point(*high, k)


def shifted(triangle: Triangle, by: Point) -> Triangle:
    a, b, c = ((x + by[0], y + by[1], z + by[2]) for x, y, z in triangle)
    return a, b, c


class State:
    """A data file: its head, and the words of its lines of atoms and of velocities."""

    def __init__(self, path: Path) -> None:
        head, rest = path.read_text().split("\nAtoms")
        self.head = [line.split() for line in head.splitlines()]
        self.atoms, self.velocities = ([line.split() for line in part.splitlines()[1:] if line]
                                       for part in rest.split("\nVelocities"))
        self.sides = [words for words in self.head if words[-1:] in (["xhi"], ["yhi"], ["zhi"])]

    def write(self, path: Path) -> None:
        lines = self.head + [["Atoms"], []] + self.atoms + [[], ["Velocities"], []] + self.velocities
        path.write_text("".join(" ".join(words) + "\n" for words in lines))


class Store:
    """A folder with a copy of some decks, and the files that are made for them."""

    def __init__(self, folder: Path, decks: Path, scree: Program) -> None:
        self.folder = folder
        self.scree = scree
        shutil.copytree(decks, folder, dirs_exist_ok=True)

    def draft_of(self, name: str) -> Path | None:
        """A file gets its name only when it is whole."""
        if (self.folder / name).exists():
            return None
        print(f"making {name}", file=sys.stderr)
        return self.folder / "draft"

    def stl(self, name: str, triangles: Iterable[Triangle]) -> str:
        if draft := self.draft_of(name):
            with draft.open("w") as file:
                file.write("solid\n")
                for corners in triangles:
                    vertices = "".join("vertex {:.9e} {:.9e} {:.9e}\n".format(*corner) for corner in corners)
                    file.write(f"facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
                file.write("endsolid\n")
            draft.rename(self.folder / name)
        return name


class Cases(Store):
    """The methods make the files that the folder lacks, and most return the name of one."""

    def __init__(self, folder: Path, decks: Path, scree: Program) -> None:
        super().__init__(folder, decks, scree)
        self.meshes(1)

    def meshes(self, tiles: int) -> None:
        """Those of all flows, for each copy of a state. The shifts are the sides of the boxes in fill.in."""
        def square(side: float) -> list[Point]:
            return [(i * side, j * side, 0) for i in range(tiles) for j in range(tiles)]

        row: list[Point] = [(0, 0, 0.14 * k) for k in range(tiles * tiles)]
        for name, triangles, shifts in (
                ("drum", revolved([(0, 0), (0.12, 0), (0.12, 0.12), (0, 0.12)], 64, 5), row),
                ("cup", revolved([(0, 0), (0.08, 0), (0.08, 0.16)], 48, 1), square(0.18)),
                ("plate", revolved([(0, 0), (0.082, 0)], 24, 1), square(0.18)),
                ("silo", revolved(SILO, 96, 15), square(0.16))):
            self.stl(f"{name}_{tiles}.stl", itertools.starmap(shifted, itertools.product(triangles, shifts)))

    def silo(self, refinement: int) -> str:
        """It has about 11,500 triangles for each unit of refinement."""
        return self.stl(f"fine_silo_{refinement}.stl",
                        revolved(SILO, round(96 * refinement**0.5), round(15 * refinement**0.5)))

    def state(self, case: str, ratio: int = 10) -> str:
        name = f"graded_{ratio}.data" if case == "graded" else f"{case}.data"
        if draft := self.draft_of(name):
            grading = {"ratio": ratio, "height": 0.03 if ratio == 1 else 0.13} if case == "graded" else {}
            Job(self.scree, self.folder, "fill.in", {"case": case, "state": draft.name, **grading}).run()
            Job(self.scree, self.folder, f"{case}.in",
                {"state": draft.name, "steps": SETTLING_STEPS[case],
                 "finish": "settle_press.in" if case == "press" else "settle.in"}).run()
            draft.rename(self.folder / name)
        return name

    def tiled(self, case: str, times: int) -> str:
        """Copies of a state, as `meshes` has them."""
        source, name = self.state(case), f"{case}_{times}x{times}.data"
        if times == 1:
            return source
        if draft := self.draft_of(name):
            x, y, z = (1, 1, times * times) if case == "drum" else (times, times, 1)
            Job(self.scree, self.folder, "tile.in",
                {"source": source, "state": draft.name, "x": x, "y": y, "z": z,
                 "sides": "p" if case in ("chute", "graded") else "f"}).run()
            draft.rename(self.folder / name)
        return name

    def in_vast_box(self, case: str) -> str:
        """The box grows tenfold, upwards and sideways, and a stray grain goes to each top corner."""
        source, name = self.state(case), f"{case}_vast.data"
        if draft := self.draft_of(name):
            state = State(self.folder / source)
            for words, below in zip(state.sides, (4.5, 4.5, 0)):
                low, high = float(words[0]), float(words[1])
                words[:2] = str(low - below * (high - low)), str(high + (9 - below) * (high - low))
            xs, ys, zs = ([0.99 * float(end) for end in words[:2]] for words in state.sides)
            for atom, (x, y) in zip(state.atoms, itertools.product(xs, ys)):
                atom[4:7] = str(x), str(y), str(zs[1])
            state.write(draft)
            draft.rename(self.folder / name)
        return name
