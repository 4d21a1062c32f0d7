"""One bond in each of its modes, and fibres of bonded spheres against beam theory."""
import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass

from verification.panels import Panel, Points, Runner, column, last_table, printed, slope_and_intercept

Curve = tuple[Points, Callable[[float], float]]


def area(radius: float) -> float:
    return math.pi * radius**2


def second_moment(radius: float) -> float:
    return math.pi * radius**4 / 4


def sphere_mass(radius: float, density: float) -> float:
    return density * 4 / 3 * math.pi * radius**3


def root(function: Callable[[float], float], low: float, high: float) -> float:
    """By bisection, between two values at which the function has opposite signs."""
    is_positive = function(low) > 0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if (function(middle) > 0) == is_positive else (low, middle)
    return low


def peak_frequency(signal: Points, low: float, high: float) -> float:
    """Of the highest peak of the spectrum between these frequencies. A Gaussian window keeps peaks apart."""
    start, duration = signal[0][0], signal[-1][0] - signal[0][0]
    windowed = [(t, y * math.exp(-72 * ((t - start) / duration - 0.5) ** 2)) for t, y in signal]

    def height(frequency: float) -> float:
        return abs(sum(y * cmath.exp(2j * math.pi * frequency * t) for t, y in windowed))

    width = 1 / duration
    near = max((low + k * width for k in range(math.ceil((high - low) / width) + 1)), key=height)
    return root(lambda f: height(f + width / 2) - height(f - width / 2), near - width, near + width)


@dataclass
class Mode:
    """One way to load the bond of one_bond.in."""

    name: str
    # The deck's variable that deflects it, and the column of the table that has its load.
    motion: str
    column: int
    stiffness: float
    strength: float


def one_bond(run: Runner) -> list[Panel]:
    radius, kn, kt, sigma, tau = 0.0008, 5e11, 2e11, 1e6, 6e5
    a, i = area(radius), second_moment(radius)
    # In the order of the counter's outputs.
    modes = [Mode("tension", "pull", 1, kn * a, sigma * a),
             Mode("compression", "pull", 1, kn * a, -sigma * a),
             Mode("shear", "slide", 2, kt * a, tau * a),
             Mode("twist", "twist", 3, kt * 2 * i, tau * 2 * i / radius),
             Mode("bending", "bend", 4, kn * i, sigma * i / radius)]

    def until_broken(mode: Mode) -> Callable[[float], float]:
        return lambda x: mode.stiffness * x if mode.stiffness * x / mode.strength < 1 else 0

    loads: list[tuple[str, Curve]] = []
    short: dict[str, Curve] = {}
    counted: dict[str, Curve] = {}
    for number, mode in enumerate(modes, 1):
        # The bond reaches its strength half a step after step 10,000, which must be its last one intact.
        rate = mode.strength / mode.stiffness / 10000.5e-8
        output = run.output("one_bond.in", **{mode.motion: rate})
        points = [(rate * t, load) for t, load in column(last_table(output), mode.column)]
        loads.append((mode.name, (points[150::300], until_broken(mode))))
        greatest = max(load / mode.strength for _, load in points)
        short[mode.name] = ([(number, 1 - greatest)], lambda _: 0.5 / 10000.5)
        breaks = printed("Breaks", output)[0]
        counted[mode.name] = ([(number, breaks.index(1) + 1 if sum(breaks) == 1 else 0)], lambda k: k)

    rows = run("one_bond.in", integrator="nve/sphere", pull=0.001)
    mass = 1 / (1 / sphere_mass(0.001, 2500) + 1 / sphere_mass(0.001, 7500))
    omega = math.sqrt(kn * a / mass)
    return [
        Panel("One bond: force", ("displacement", "force"), 1e-6, dict(loads[:3])),
        Panel("One bond: moment", ("angle", "moment"), 1e-9, dict(loads[3:])),
        Panel("One bond: breaking load", ("mode", "1 - greatest load / strength"), 1e-6, short,
              span=(1, 5), scale=1),
        Panel("One bond: mode of the break", ("mode", "mode that is counted"), 0, counted, span=(1, 5)),
        Panel("One bond: ringing", ("time", "force"), 3e-5, {
            "": (column(rows, 1)[::100], lambda t: 0.001 * mass * omega * math.sin(omega * t))})]


@dataclass
class Chain:
    """Touching spheres of density 1000 in a row, the first one held, with these springs in each bond."""

    bonds: int
    radius: float
    shear: float
    bending: float

    def deflection(self, force: float) -> Callable[[float], float]:
        """Of the sphere that is this many bonds from the root, under a small force across the tip."""
        per_bending = (2 * self.radius) ** 2 / self.bending
        return lambda j: force * (j / self.shear + per_bending * j * (2 * j * (3 * self.bonds - j) - 1) / 12)

    def loads_left_at_tip(self, frequency: float) -> float:
        """Holzer's determinant, which is zero where a vibration needs no force and no moment at the tip."""
        length = 2 * self.radius
        mass = sphere_mass(self.radius, 1000) * (2 * math.pi * frequency) ** 2
        inertia = 0.4 * mass * self.radius**2
        ends = []
        for force, moment in ((1.0, 0.0), (0.0, 1.0)):
            y = angle = 0.0
            for _ in range(self.bonds):
                moment -= force * length / 2
                turn = moment / self.bending
                y += length * (angle + turn / 2) + force / self.shear
                angle += turn
                moment -= force * length / 2 + inertia * angle
                force -= mass * y
            ends.append((force, moment))
        return ends[0][0] * ends[1][1] - ends[0][1] * ends[1][0]


# The fibres of fibre.asx and cantilever.in.
RADIUS, YOUNG, POISSON = 0.001, 1e9, 0.3
BOND = 2 * RADIUS
EA, EI = YOUNG * area(RADIUS), YOUNG * second_moment(RADIUS)
GA = EA / (2 + 2 * POISSON)
TUBE = Chain(20, RADIUS, GA / BOND, EI / BOND)


def beam_deflection(bonds: int, force: float, shear_rigidity: float) -> Callable[[float], float]:
    """Timoshenko's, at this many bonds from the root. An infinite rigidity gives Euler and Bernoulli's."""
    return lambda j: force * (BOND**3 * j * j * (3 * bonds - j) / (6 * EI) + BOND * j / shear_rigidity)


def cantilevers(run: Runner) -> list[Panel]:
    parallel = Chain(4, 0.0005, 6e8 * area(0.0005), 1e10 * second_moment(0.0005))
    cowper = 6 * (1 + POISSON) / (7 + 6 * POISSON)

    def shape(deck: str, **variables: float | str) -> Points:
        return [(j, row[0]) for j, row in enumerate(printed("Sphere", run.output(deck, **variables)))]

    def loaded(share: float) -> dict[str, Curve]:
        force = 0.01 * share
        return {
            "parallel bond": (shape("cantilever.in", tube=0, bonds=4, radius=0.0005, force=force / 10,
                                    drag=0.0055), parallel.deflection(force / 10)),
            "Flexible Fibers": (shape("cantilever.in", force=force), TUBE.deflection(force)),
            "Euler-Bernoulli": (shape("fibre_bending.asx", force=force),
                                beam_deflection(20, force, math.inf)),
            "Timoshenko": (shape("fibre_bending.asx", model="timoshenko", bonds=3, force=50 * force),
                           beam_deflection(3, 50 * force, cowper * GA))}

    # The closed forms are linear. What they leave out falls with the square of the load.
    axes = ("bonds from the root", "deflection")
    return [Panel("Cantilever", axes, 2e-4, loaded(1)),
            Panel("Cantilever, tenth of the load", axes, 2e-6, loaded(0.1))]


def vibration(run: Runner) -> list[Panel]:
    tip = column(run("cantilever.in", force=0, drag=0, damping=0, kick=0.001, steps=60000), 1)
    curves: dict[str, Curve] = {}
    for name, low, high in (("first", 100, 500), ("second", 500, 2000)):
        found = peak_frequency(tip, low, high)
        curves[f"{name}, {found:.6g} Hz"] = ([(root(TUBE.loads_left_at_tip, low, high), found)], lambda f: f)
    return [Panel("Cantilever: frequencies", ("of the linear chain", "measured"), 5e-6, curves,
                  span=(0, 1400))]


def circle(run: Runner) -> list[Panel]:
    def tip(turns: float) -> complex:
        """Each of the 20 bonds keeps its length and bends by the same angle, so they form a polygon."""
        return sum(cmath.exp(2j * math.pi * turns * (k + 0.5) / 20) for k in range(20)) / 20

    rows = printed("Stage", run.output("fibre_circle.asx"))
    return [Panel("Fibre rolled into a circle", ("moment / (2 pi EI / L)", "position of the tip / L"), 1e-8, {
        "x": (column(rows, 1), lambda turns: tip(turns).real),
        "y": (column(rows, 2), lambda turns: tip(turns).imag)}, span=(0, 1), scale=1)]


def buckling(run: Runner) -> list[Panel]:
    bow = 1e-5
    stages = {bonds: column(printed("Stage", run.output("fibre_buckling.asx", bonds=bonds, bow=bow)), 1)
              for bonds in (10, 20, 30)}

    def southwell(points: Points) -> float:
        return slope_and_intercept([(deflection / load, deflection) for load, deflection in points])[0]

    def unshortened(load: float, deflection: float) -> tuple[float, float]:
        """The load and the deflection of a column that bends alike, but keeps its length."""
        stretch = 1 - load / EA
        return load * stretch, (bow + deflection) / stretch - bow

    def euler(bonds: float) -> float:
        return EI * (math.pi / (2 * bonds * BOND)) ** 2

    def of_chain(bonds: float) -> float:
        return 1 / (BOND**2 / (4 * EI * math.tan(math.pi / (4 * bonds)) ** 2) + BOND**2 / (12 * EI))

    # Each point has a curve of its own, so that its error is measured against its own value.
    axes = ("bonds", "buckling load")
    return [
        Panel("Buckling: Euler's load", axes, 5e-3, {
            f"{bonds} bonds": ([(bonds, southwell(points))], euler) for bonds, points in stages.items()},
            span=(9, 31)),
        Panel("Buckling: the chain's load", axes, 2e-6, {
            f"{bonds} bonds": ([(bonds, southwell([unshortened(*point) for point in points]))], of_chain)
            for bonds, points in stages.items()}, span=(9, 31))]


def fibres(run: Runner) -> list[Panel]:
    return [*cantilevers(run), *vibration(run), *circle(run), *buckling(run)]
