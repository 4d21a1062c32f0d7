"""The laboratory tests that come with the package. The scripts hold the defaults of their settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .material import NOT_NEGATIVE, POSITIVE, RESTITUTION, Range

SCRIPTS = Path(__file__).parent / "scripts"

_STEP = {"rayleigh_fraction": Range(0, 0.3)}
_WALL = {"wall_friction": NOT_NEGATIVE, "wall_rolling": NOT_NEGATIVE, "wall_restitution": RESTITUTION}

# In an apparatus of fewer particle diameters than this, the test measures nothing.
LEAST_SIZES = {"cup_diameter": 5, "cup_height": 3, "base_diameter": 10, "drum_diameter": 10,
               "slice_length": 3, "cell_diameter": 5, "cell_height": 2}


@dataclass(frozen=True)
class ReadyTest:
    settings: Mapping[str, Range]
    # Each is a variable of the script.
    measures: tuple[str, ...]


READY_TESTS = {
    "bulk_density": ReadyTest(
        {"cup_diameter": POSITIVE, "cup_height": POSITIVE, **_WALL, **_STEP},
        ("bulk_density", "core_density", "solid_fraction")),
    "repose": ReadyTest(
        {"base_diameter": POSITIVE, "lift_speed": POSITIVE, **_STEP},
        ("angle", "heap_mass")),
    "drum": ReadyTest(
        {"drum_diameter": POSITIVE, "slice_length": POSITIVE, "fill": Range(0.25, 0.5, includes_low=True),
         "rpm": POSITIVE, "turns": POSITIVE, **_STEP},
        ("angle", "centroid_angle")),
    "wall_friction": ReadyTest(
        {"cell_diameter": POSITIVE, "cell_height": POSITIVE, "normal_stress": POSITIVE, "travel": POSITIVE,
         "speed": POSITIVE, **_WALL, **_STEP},
        ("angle", "shear_stress")),
}
