"""The laboratory tests that come with the package. The scripts hold the defaults of their settings."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from .material import NOT_NEGATIVE, POSITIVE, RESTITUTION, Range

SCRIPTS = Path(__file__).parent / "scripts"

_STEP = {"rayleigh_fraction": Range(0, 0.3)}
_WALL = {"wall_friction": NOT_NEGATIVE, "wall_rolling": NOT_NEGATIVE, "wall_restitution": RESTITUTION}

# In an apparatus of fewer particle diameters than this, the test measures nothing.
LEAST_SIZES = {"cup_diameter": 5, "cup_height": 3, "base_diameter": 10, "drum_diameter": 10,
               "slice_length": 3, "cell_diameter": 5, "cell_height": 2}
# Above this Froude number, grains are thrown clear of a drum's bed, which then has no surface to measure.
HIGHEST_FROUDE_NUMBER = 0.1
# A calibration runs each test dozens of times, so more than this is most likely a slip of units.
MOST_GRAINS = 5_000_000

# The properties of the material, and the settings that the study gives.
Values = Mapping[str, float]


@dataclass(frozen=True)
class ReadyTest:
    settings: Mapping[str, Range]
    # Each is a variable of the script.
    measures: tuple[str, ...]
    # What the script inserts. This repeats its geometry, so that a study is checked without running it.
    solid_volume: Callable[[Values], float]

    def grains(self, values: Values) -> float:
        mean_volume = math.pi / 6 * values["diameter"] ** 3 * (1 + values["spread"] ** 2)
        return self.solid_volume(values) / mean_volume


def _size(values: Values, setting: str, default_diameters: float) -> float:
    return values.get(setting, default_diameters * values["diameter"])


def _cylinder(diameter: float, height: float) -> float:
    return math.pi / 4 * diameter**2 * height


def _in_cup(values: Values) -> float:
    width = _size(values, "cup_diameter", 15)
    return 0.25 * _cylinder(width, 2.7 * (values.get("cup_height", width) + 2 * values["diameter"]))


def _in_tube(values: Values) -> float:
    base = _size(values, "base_diameter", 30)
    return 0.5 * _cylinder(0.8 * base, 0.45 * base + 2 * values["diameter"])


def _in_drum(values: Values) -> float:
    drum = _cylinder(_size(values, "drum_diameter", 30), _size(values, "slice_length", 5))
    return 0.6 * values.get("fill", 0.35) * drum


def _in_cell(values: Values) -> float:
    return 0.45 * _cylinder(_size(values, "cell_diameter", 15), 1.2 * _size(values, "cell_height", 5))


def froude_number(values: Values) -> float:
    """Of a drum whose rpm is given."""
    return (values["rpm"] * math.pi / 30) ** 2 * _size(values, "drum_diameter", 30) / 2 / 9.81


READY_TESTS = {
    "bulk_density": ReadyTest(
        {"cup_diameter": POSITIVE, "cup_height": POSITIVE, **_WALL, **_STEP},
        ("bulk_density", "core_density", "solid_fraction"), _in_cup),
    "repose": ReadyTest(
        {"base_diameter": POSITIVE, "lift_speed": POSITIVE, **_STEP},
        ("angle", "heap_mass"), _in_tube),
    "drum": ReadyTest(
        {"drum_diameter": POSITIVE, "slice_length": POSITIVE, "fill": Range(0.25, 0.5, includes_low=True),
         "rpm": POSITIVE, "turns": POSITIVE, **_STEP},
        ("angle", "centroid_angle"), _in_drum),
    "wall_friction": ReadyTest(
        {"cell_diameter": POSITIVE, "cell_height": POSITIVE, "normal_stress": POSITIVE, "travel": POSITIVE,
         "speed": POSITIVE, **_WALL, **_STEP},
        ("angle", "shear_stress"), _in_cell),
}
