"""Callbacks that read, add forces, and steer."""
import math

import numpy as np
import pytest
import scree

FREE = """
include shared/box.asx
particle_template id bead material glass radius 0.005
create_particles template bead position (-0.02, 0, 0.05)
create_particles template bead position (0.02, 0, 0.05)
"""
MASS = 2500 * 4 / 3 * math.pi * 0.005**3
PRESSED = """
include shared/box.asx
particle_template id bead material glass radius 0.005
create_particles template bead position (0.01, 0, 0.005)
primitive_wall id floor material steel type plane normal_axis z offset 0
variable load equal 2
mesh_module servo id press center_of_mass (0, 0, 0.01) target_val {} maximum_velocity 0.05 {}
mesh id lid file shared/plate.stl material steel translate (0, 0, 0.01) mesh_modules {{press}}
"""
LOOPS = pytest.mark.parametrize("loop", ["host", "device"])


def test_callbacks_come_at_their_steps_in_all_runs_until_they_are_removed(bed):
    seen = []
    regular = bed.add_callback(lambda sim: seen.append(sim.step), every=4)
    once = bed.add_callback(lambda sim: (seen.append(-sim.step), sim.remove_callback(once)), every=3)
    bed.run(10)
    bed.simulate(time_steps=6)
    bed.remove_callback(regular)
    bed.run(10)
    assert seen == [-3, 4, 8, 12, 16]
    with pytest.raises(ValueError, match="no such callback"):
        bed.remove_callback(regular)


@LOOPS
def test_an_applied_force_and_torque_act_from_the_next_step(simulate, loop):
    sim = simulate(FREE, loop=loop)
    assert not sim.particles["applied_force"].any()

    def push(sim):
        sim.particles["applied_force"] = [(0, 0, 0), (0, 1e-3, 0)]
        sim.particles["applied_torque"] = [(0, 0, 1e-6), (0, 0, 0)]

    sim.add_callback(push, every=100)
    sim.simulate(time_steps=300)
    # The first half of the next step has the force from before.
    duration = 199.5e-5
    assert sim.particles["vy"] == pytest.approx([0, 1e-3 / MASS * duration], rel=1e-12)
    assert sim.particles["omegaz"] == pytest.approx([1e-6 / (0.4 * MASS * 0.005**2) * duration, 0], rel=1e-12)


@LOOPS
def test_a_spring_from_a_callback_has_its_period(simulate, loop):
    sim = simulate(FREE, loop=loop)
    period = 0.01

    def pull(sim):
        sim.particles["applied_force"] = -MASS * (2 * math.pi / period)**2 * (sim.particles["position"]
                                                                              - start + (0, 0.001, 0))

    start = sim.particles["position"]
    sim.add_callback(pull)
    sim.run(time=period / 2)
    # The force lags by a step, which adds 1% of the amplitude in this time.
    assert sim.particles["y"] == pytest.approx(-0.002, rel=0.01)


@LOOPS
@pytest.mark.parametrize("name", ["applied_force", "velocity", "radius"])
def test_a_change_in_a_callback_is_the_same_as_between_runs(simulate, name, loop):
    def change(sim):
        values = sim.particles[name]
        sim.particles[name] = 0.9999 * values if name != "applied_force" else -sim.particles["velocity"]

    within, between = (simulate("include shared/bed.asx", loop=loop) for _ in range(2))
    within.add_callback(change, every=25)
    within.run(110)
    for _ in range(4):
        between.run(25)
        change(between)
    between.run(10)
    untouched = simulate("include shared/bed.asx\nsimulate time_steps 110")
    assert np.array_equal(within.particles["position"], between.particles["position"])
    assert not np.array_equal(within.particles["position"], untouched.particles["position"])


def test_a_callback_reads_what_it_has_just_set(bed):
    energies = []

    def stop(sim):
        energies.append(sim.evaluate("ke"))
        sim.particles["velocity"] = 0
        energies.append(sim.evaluate("ke"))

    bed.add_callback(stop, every=10)
    bed.run(15)
    assert energies[0] > 0 and energies[1] == 0


@LOOPS
@pytest.mark.parametrize("target", ["2", "v_load"])
def test_a_servo_follows_the_target_that_a_callback_sets(simulate, target, loop):
    sim = simulate(PRESSED.format(target, "mode stiffness"), loop=loop)
    sim.add_callback(lambda sim: sim.set_servo_target("lid", 3.5), every=1000)
    sim.run(4000)
    assert sim.evaluate("id_lid.fz") == pytest.approx(3.5, rel=1e-3)


def test_setting_the_same_target_keeps_the_controllers_integral(simulate):
    steered, left = (simulate(PRESSED.format(2, "kp 0.1 ki 100")) for _ in range(2))
    steered.add_callback(lambda sim: sim.set_servo_target("lid", 2), every=10)
    for sim in (steered, left):
        sim.run(500)
    assert steered.evaluate("id_lid.zcm") == left.evaluate("id_lid.zcm") < 0.01


def test_a_variable_that_a_callback_sets_reaches_forces_and_output(simulate):
    sim = simulate(FREE + "variable push index 0\naddforce fx v_push\nthermo 50\nthermo_style custom v_push")
    sim.add_callback(lambda sim: sim.set_variable("push", 1e-3), every=100)
    sim.run(200)
    assert sim.particles["vx"] == pytest.approx(1e-3 / MASS * 100e-5, rel=1e-12)
    assert sim.thermo["push"].tolist() == [0, 0, 0, 1e-3, 1e-3]


@pytest.mark.parametrize("mesh, target, cause", [
    ("lids", 1, "lids"), ("floor", 1, "mesh of a servo"), ("lid", 0, "zero"), ("lid", math.inf, "inf")])
def test_a_bad_target_is_refused(simulate, mesh, target, cause):
    with pytest.raises(scree.SimulationError, match=cause):
        simulate(PRESSED.format(2, "")).set_servo_target(mesh, target)


@pytest.mark.parametrize("action", [lambda sim: sim.run(1), lambda sim: sim.command("undump d"),
                                    lambda sim: sim.close()])
def test_a_callback_cannot_give_commands(bed, action):
    bed.add_callback(action, every=5)
    with pytest.raises(scree.SimulationError, match="between runs"):
        bed.run(10)
    assert bed.step == 5


def test_a_run_that_an_exception_ends_puts_back_what_it_was_to(bed):
    bed.command("fix shrink all adapt 0 atom diameter 0.009 reset yes")
    bed.add_callback(lambda sim: 1 / 0, every=5)
    with pytest.raises(ZeroDivisionError):
        bed.run(10)
    assert set(bed.particles["radius"]) == {0.005}


def test_a_condition_can_only_read(bed):
    with pytest.raises(scree.SimulationError, match="only read"):
        bed.run(until=lambda sim: sim.set_variable("a", 1))


def test_an_exception_on_one_rank_ends_the_run_on_all_and_changes_no_bit(bed, simulate, job):
    def fail(sim):
        if job.is_root:
            raise KeyError("enough")

    callback = bed.add_callback(fail, every=7)
    with pytest.raises(KeyError if job.is_root else scree.SimulationError, match="enough"):
        bed.run(100)
    bed.remove_callback(callback)
    bed.run(13)
    undisturbed = simulate("include shared/bed.asx\nsimulate time_steps 20")
    assert np.array_equal(bed.particles["velocity"], undisturbed.particles["velocity"])
