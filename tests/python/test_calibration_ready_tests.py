"""Very small runs of the ready tests, against values that do not come from their own formulas."""

import math

import numpy as np
import pytest
import scree
from scree.calibration import evaluate
from scree.calibration.ready_tests import READY_TESTS, SCRIPTS
from scree.calibration.script_text import ScriptText

DIAMETER = 0.005
GRAINS = {"diameter": DIAMETER, "spread": 0.2, "density": 2500, "modulus": 2e6, "poisson": 0.25,
          "restitution": 0.3, "friction": 0.5, "rolling": 0.1, "cohesion": 0}


def measured(folder, test, settings, **grains):
    """Every measure of a test, through a study."""
    grains = GRAINS | grains
    lines = ["[material]", 'name = "sand"',
             *(f"{name} = {value}" for name, value in grains.items()),
             "[experiments.test]", f'test = "{test}"',
             *(f"settings.{name} = {value}" for name, value in settings.items()),
             *(f"targets.{name} = {{}}" for name in READY_TESTS[test].measures)]
    (folder / "study.toml").write_text("\n".join(lines))
    responses = evaluate(folder / "study.toml", log=None)
    return {label.removeprefix("test."): values[0] for label, values in responses.items()}


def slope_of_top(across, heights, edges):
    """In degrees, of a line through the highest grain of each bin."""
    bins = np.digitize(across, edges)
    tops = [np.flatnonzero(bins == i)[np.argmax(heights[bins == i])] for i in range(1, len(edges))]
    return math.degrees(math.atan(np.polyfit(across[tops], heights[tops], 1)[0]))


def simulated(folder, test, **variables):
    (folder / "grains.inc").write_text((SCRIPTS / "grains.inc").read_text())
    simulation = scree.Simulation(folder, variables=GRAINS | variables, log=None)
    simulation.run_file(SCRIPTS / f"{test}.asx")
    return simulation


@pytest.mark.parametrize("test", READY_TESTS)
def test_each_script_has_a_default_for_every_setting_and_defines_every_measure(test):
    text = ScriptText(SCRIPTS / f"{test}.asx", {})
    assert all(text.default(name) and text.uses(name) for name in READY_TESTS[test].settings)
    assert all(text.definitions(name) for name in READY_TESTS[test].measures)


@pytest.mark.parametrize("test, settings", [
    *((test, {}) for test in READY_TESTS),
    ("bulk_density", {"cup_diameter": 0.06, "cup_height": 0.1}),
    ("repose", {"base_diameter": 0.12}),
    ("drum", {"drum_diameter": 0.12, "slice_length": 0.04, "fill": 0.5}),
    ("wall_friction", {"cell_diameter": 0.1, "cell_height": 0.04}),
])
def test_the_estimated_number_of_grains_is_what_the_script_inserts(tmp_path, test, settings):
    (tmp_path / "grains.inc").write_text((SCRIPTS / "grains.inc").read_text())
    with scree.Simulation(tmp_path, variables=GRAINS | settings, log=None) as simulation:
        simulation.run_script((SCRIPTS / f"{test}.asx").read_text().partition("\nsimulate")[0])
        simulation.run(1)
        inserted = len(simulation.particles)
    assert READY_TESTS[test].grains(GRAINS | settings) == pytest.approx(inserted, rel=0.1)


def test_smooth_spheres_pack_at_random_close_packing_and_rough_or_sticky_ones_more_loosely(tmp_path):
    cup = {"cup_diameter": 10 * DIAMETER, "cup_height": 7 * DIAMETER}
    smooth = measured(tmp_path, "bulk_density", cup, friction=0, rolling=0, modulus=1e7)
    rough = measured(tmp_path, "bulk_density", cup)
    sticky = measured(tmp_path, "bulk_density", cup, cohesion=3e4)
    assert smooth["solid_fraction"] == pytest.approx(0.64, abs=0.015)
    assert smooth["core_density"] == pytest.approx(2500 * smooth["solid_fraction"])
    assert smooth["core_density"] > smooth["bulk_density"] > rough["bulk_density"] > sticky["bulk_density"]


@pytest.mark.parametrize("friction", [0.15, 0.4])
def test_grains_that_cannot_roll_slide_at_the_angle_of_coulomb(tmp_path, friction):
    cell = {"cell_diameter": 8 * DIAMETER, "cell_height": 3 * DIAMETER, "wall_friction": friction,
            "wall_rolling": 1}
    # The sample must be much stronger than its grip on the plate, or some grains are carried along.
    wall = measured(tmp_path, "wall_friction", cell, modulus=1e7, friction=1, rolling=0.5)
    assert wall["angle"] == pytest.approx(math.degrees(math.atan(friction)), abs=0.2)
    # The plate carries the load on the lid and the weight of the sample.
    weight = 0.45 * 2500 * 9.81 * 1.2 * 3 * DIAMETER
    assert wall["shear_stress"] == pytest.approx(friction * (2000 + weight), rel=0.03)


def test_the_angle_of_repose_is_the_slope_of_the_heap_and_grows_with_friction(tmp_path):
    with simulated(tmp_path, "repose", base_diameter=20 * DIAMETER) as simulation:
        angle = simulation.evaluate("v_angle")
        x, y, z = simulation.particles["position"].T
    rings = np.linspace(2.5, 8.5, 7) * DIAMETER
    assert angle == pytest.approx(-slope_of_top(np.hypot(x, y), z, rings), abs=4)
    smooth = measured(tmp_path, "repose", {"base_diameter": 14 * DIAMETER}, friction=0.1, rolling=0.01)
    assert smooth["angle"] < angle - 6


def test_the_drum_angle_is_the_slope_of_the_bed_and_grows_with_friction(tmp_path):
    drum = {"drum_diameter": 20 * DIAMETER, "slice_length": 3 * DIAMETER, "turns": 0.3}
    slopes = []
    with simulated(tmp_path, "drum", **drum) as simulation:
        for _ in range(20):
            simulation.run(time=0.05)
            x, _, z = simulation.particles["position"].T
            slopes.append(slope_of_top(x, z, np.linspace(-5, 5, 8) * DIAMETER))
        angle = simulation.evaluate("v_angle")
        assert angle == pytest.approx(np.mean(slopes), abs=2)
        assert angle == pytest.approx(simulation.evaluate("v_centroid_angle"), abs=2)
    assert measured(tmp_path, "drum", drum, friction=0.1, rolling=0.01)["angle"] < angle - 6
