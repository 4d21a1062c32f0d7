"""Holds every law to the scalar reference, in skew collisions with a sphere, a plane and a mesh."""
import itertools
import math
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from reference import Contact, Sphere, V

STEPS, DT = 1000, 3e-6
SCALARS = {
    "characteristicVelocity": 1.5, "rollingStiffness": 4, "overlapExponent": 1.5, "adhesionExponent": 1.2,
    "surfaceTension": 0.7, "fluidViscosity": 0.02, "surfaceLiquidContentInitial": 0.01,
    "minSeparationDistanceRatio": 0.01, "maxSeparationDistanceRatio": 1.1, "lbVolumeFraction": 0.08,
}
OF_TYPES = {
    "youngsModulus": (1e7, 3e7), "poissonsRatio": (0.3, 0.22), "contactAngle": (20, 30),
    "coefficientYieldRatio": (0.1, 0.2), "slipCompliancePrimary": (0.01, 0.02),
    "slipComplianceSecondary": (0.05, 0.03),
}
# These are between the two types. Each type has half as much again with itself.
OF_PAIRS = {
    "coefficientRestitution": 0.6, "coefficientFriction": 0.45, "coefficientStaticFriction": 0.6,
    "stickVelocity": 0.05, "coefficientRollingFriction": 0.15, "coefficientRollingViscousDamping": 0.3,
    "cohesionEnergyDensity": 2e5, "kn": 2e4, "kt": 1.2e4, "gamman": 2e3, "gammat": 800, "gamman_abs": 2.5,
    "gammat_abs": 0.7, "coefficientMaxElasticStiffness": 3, "coefficientAdhesionStiffness": 0.2,
    "coefficientPlasticityDepth": 0.05, "LoadingStiffness": 2e4, "UnloadingStiffness": 2,
    "pullOffForce": -0.01, "surfaceEnergy": 5, "MaximumRestitution": 0.65, "FluidViscosity": 0.1,
    "CriticalStokes": 10, "coeffFrictionStiffness": 0.4, "FrictionViscosity": 0.25,
    "coeffRollingStiffness": 0.15,
}
DIRECTION = {"firstFrictionDirection": (1, 2, 0.5)}
STIFF = {"kn": 2e7, "kt": 1.2e7, "gamman": 2e6, "gammat": 8e5}

ELASTIC = [("hertz", {}), ("hooke", {}), ("hertz/stiffness", STIFF), ("hooke/stiffness", {})]
FRICTIONS = ["history", "incremental_history", "stick_slip", "no_history"]
ROLLING = ["cdt", "epsd", "epsd2", "epsd3"]
# Laws, switches, and properties that differ from those above.
CASES = [
    ("hertz", "", {}),
    *((f"{normal} tangential {law}", "", changes) for normal, changes in ELASTIC for law in FRICTIONS),
    *((f"hertz tangential history rolling_friction {law}", f"torsionTorque {torsion}", {})
      for law in ROLLING for torsion in ("on", "off")),
    *((f"hertz tangential history cohesion {law}", f"tangential_reduce {reduce}", {})
      for law in ("sjkr", "sjkr2", "easo/capillary/viscous", "washino/capillary/viscous")
      for reduce in ("on", "off")),
    ("hertz tangential history cohesion washino/capillary/viscous", "modifyLbVolume on", {}),
    ("hertz tangential history", "limitForce on", {}),
    ("hertz tangential incremental_history", "tangential_damping off", {}),
    ("hooke tangential history", "ktToKnUser on", {}),
    ("hooke tangential history", "viscous on", {}),
    ("hooke/stiffness tangential history", "absolute_damping on", {}),
    ("hooke/hysteresis tangential history", "", {}),
    ("luding tangential stick_slip rolling_friction epsd2", "", {}),
    ("edinburgh tangential incremental_history", "", {}),
    ("edinburgh tangential history", "", {"overlapExponent": 1}),
    ("edinburgh tangential history", "", {"coefficientRestitution": 0.66, "surfaceEnergy": 200}),
    ("edinburgh tangential history", "fixKc on", {"coefficientAdhesionStiffness": 0.01}),
    ("edinburgh/stiffness tangential tan_luding", "", {"overlapExponent": 1, "FluidViscosity": 0.6}),
    ("luding tangential tan_luding rolling_friction luding", "", {"FluidViscosity": 0.6}),
    ("luding tangential history cohesion sjkr rolling_friction luding", "tangential_reduce on", {}),
    ("hertz tangential history rolling_friction luding", "torsion on", {}),
    ("thornton_ning tangential history", "", {}),
    ("thornton_ning tangential stick_slip rolling_friction epsd cohesion easo/capillary/viscous", "", {}),
]
# The power of a scale of lengths and times that goes into a property, at the same speeds and densities.
POWERS = {
    "surfaceTension": 1, "fluidViscosity": 1, "FluidViscosity": 1, "surfaceEnergy": 1, "pullOffForce": 2,
    "slipCompliancePrimary": -2, "slipComplianceSecondary": -2, "LoadingStiffness": 1,
    "kn": 1, "kt": 1, "gamman": -1, "gammat": -1, "gamman_abs": 2, "gammat_abs": 2,
}

MESH = """solid
facet normal 0 0 1 outer loop vertex -1 -1 0 vertex 1 -1 0 vertex 1 1 0 endloop endfacet
facet normal 0 0 1 outer loop vertex -1 -1 0 vertex 1 1 0 vertex -1 1 0 endloop endfacet
endsolid
""".replace(" outer", "\nouter").replace(" vertex", "\nvertex").replace(" end", "\nend")


def spheres(scale: float = 1) -> list[Sphere]:
    """The last crosses the mesh's diagonal while it touches."""
    rows = [(1, 0.005, 2500, (0, 0, 0.5), (1.1, 0.2, 0.1), (40, -25, 60)),
            (2, 0.007, 1800, (0.0105, 0.0052, 0.5031), (-0.3, 0.1, -0.4), (-15, 35, 20)),
            (1, 0.005, 2500, (0.5, 0, 0.0051), (0.5, -0.2, -1), (30, -50, 45)),
            (1, 0.005, 2500, (0, 0.0005, 0.0051), (1.9, 0.6, -0.8), (-3, 2, 5))]
    return [Sphere(kind, scale * r, density, [scale * a for a in x], v, [w / scale for w in omega])
            for kind, r, density, x, v, omega in rows]


def scaled(laws: str, properties: dict[str, Any], scale: float) -> dict[str, Any]:
    # The coefficients of hertz/stiffness multiply the radius of the contact.
    powers = POWERS | ({name: POWERS[name] - 1 for name in STIFF} if "hertz/stiffness" in laws else {})
    if "tan_luding" in laws:
        powers["FluidViscosity"] = 0
    if "rolling_friction luding" in laws:
        powers["coefficientRollingViscousDamping"] = -2

    def times(value: Any, factor: float) -> Any:
        return [factor * part for part in value] if isinstance(value, tuple) else factor * value
    return {name: times(value, scale ** powers.get(name, 0)) for name, value in properties.items()}


def script(laws, switches, properties, scale=1):
    lines = ["units si", "region box block" + 3 * f" {-scale} {scale}", "create_box 2 box",
             f"timestep {DT * scale}", f"neighbor {1e-3 * scale} bin"]
    for name, value in properties.items():
        if name in OF_PAIRS:
            given = f"peratomtypepair 2 {1.5 * value} {value} {value} {1.5 * value}"
        elif name in SCALARS:
            given = f"scalar {value}"
        else:
            given = " ".join(["vector" if name in DIRECTION else "peratomtype", *map(str, value)])
        lines.append(f"fix {name} all property/global {name} {given}")
    for s in spheres(scale):
        lines.append("create_atoms {} single {} {} {}".format(s.kind, *s.x))
    for number, s in enumerate(spheres(scale), 1):
        lines.append(f"set atom {number} diameter {2 * s.r} density {s.density} "
                     + "vx {} vy {} vz {} omegax {} omegay {} omegaz {}".format(*s.v, *s.omega))
    return "\n".join([
        *lines, "group third id 3", "group fourth id 4", f"pair_style gran model {laws} {switches}",
        f"fix plane third wall/gran model {laws} primitive type 2 zplane 0 {switches}",
        f"fix floor all mesh/surface file floor.stl type 2 scale {scale}",
        f"fix mesh fourth wall/gran model {laws} mesh n_meshes 1 meshes floor {switches}",
        "fix move all nve/sphere", f"dump end all custom {STEPS} end.txt vx vy vz omegax omegay omegaz",
        'dump_modify end sort id format "%.15g %.15g %.15g %.15g %.15g %.15g"', f"run {STEPS}", ""])


def simulated(text, *flags):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "floor.stl").write_text(MESH)
        Path(folder, "in").write_text(text)
        done = subprocess.run([os.environ["SCREE"], "in", *flags], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        rows = Path(folder, "end.txt").read_text().splitlines()[-4:]
    return [[float(word) for word in row.split()] for row in rows]


def worked_out(laws, switches, properties):
    words = f"model {laws}".split()
    chosen = dict(zip(words[::2], words[1::2]))
    states = {switches.split()[0]: switches.endswith(" on")} if switches else {}
    bodies = spheres()
    for a, b in ((bodies[0], bodies[1]), (bodies[2], None), (bodies[3], None)):
        Contact(chosen, states, properties, a, b).run(STEPS, DT)
    return bodies


class Laws(unittest.TestCase):
    def test_collisions_follow_the_manual(self):
        for laws, switches, changes in CASES:
            properties = SCALARS | OF_TYPES | OF_PAIRS | DIRECTION | changes
            rows = simulated(script(laws, switches, properties))
            for number, (row, sphere) in enumerate(zip(rows, worked_out(laws, switches, properties)), 1):
                with self.subTest(laws=laws, switches=switches, changes=changes, sphere=number):
                    self.assertLess(abs(V(*row[:3]) - sphere.v), 1e-6 * abs(sphere.v))
                    self.assertLess(abs(V(*row[3:]) - sphere.omega), 1e-6 * abs(sphere.omega))

    def test_mixed_precision_follows_double_from_its_least_radius_to_its_greatest(self) -> None:
        for (laws, switches, changes), scale in itertools.product(CASES, (2.001e-5, 1, 1.4e6)):
            properties = scaled(laws, SCALARS | OF_TYPES | OF_PAIRS | DIRECTION | changes, scale)
            text = script(laws, switches, properties, scale)
            exact, mixed = simulated(text), simulated(text, "--precision", "mixed")
            # A sphere that sticks goes on sliding under a load that is a small difference of large forces.
            tolerance = 1e-4 if "edinburgh" in laws else 2e-6
            for number, (row, expected) in enumerate(zip(mixed, exact), 1):
                with self.subTest(laws=laws, switches=switches, changes=changes, scale=scale, sphere=number):
                    self.assertNotEqual(row, expected)
                    for part in (slice(0, 3), slice(3, 6)):
                        self.assertLess(math.dist(row[part], expected[part]),
                                        tolerance * math.hypot(*expected[part]))

    def test_every_law_has_a_case(self):
        listing = subprocess.run([os.environ["SCREE"], "help", "pair_style"], capture_output=True, text=True)
        # The laws that are refused come later.
        offered = {law for kind in ("model", "cohesion", "tangential", "rolling_friction")
                   for law in re.search(rf"^ +{kind} (\S+)", listing.stdout, re.M)[1].split("|")}
        self.assertGreater(len(offered), 20)
        # `cohesion bond` is no law of a contact. tools/verify compares bonds with closed forms.
        self.assertEqual(offered - {word for laws, _, _ in CASES for word in laws.split()}, {"off", "bond"})


if __name__ == "__main__":
    unittest.main()
