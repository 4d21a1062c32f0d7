"""Scripts, steps, errors and several simulations."""
import gc
import math
import pickle

import numpy as np
import pytest
import scree

FALL = """
include shared/box.asx
particle_template id bead material glass radius 0.005
create_particles template bead position (0, 0, 0.09)
enable_gravity magnitude 9.81
"""
G = 9.81


def test_a_particle_falls_for_steps_and_for_a_time_without_a_simulate_command(simulate):
    sim = simulate(FALL)
    assert sim.run(1e3) is False
    sim.run(time=0.02)
    assert (sim.step, sim.time, sim.timestep) == (3000, pytest.approx(0.03), 1e-5)
    assert sim.particles["z"] == pytest.approx(0.09 - G * 0.03**2 / 2, rel=1e-12)


@pytest.mark.parametrize("until", ["z[1] < 0.08", lambda sim: sim.particles["z"][0] < 0.08])
def test_a_run_ends_at_the_first_test_after_its_condition_holds(simulate, until):
    sim = simulate(FALL)
    assert sim.run(100, until=until) is False
    assert sim.step == 100
    assert sim.run(until=until, every=7) is True
    assert sim.step == 7 * math.ceil(math.sqrt(2 * 0.01 / G) / 1e-5 / 7)


def test_a_run_whose_steps_vary_lasts_its_time(bed):
    bed.simulation_timestep("auto")
    bed.run(time=0.002)
    assert 0.002 - 1e-9 <= bed.time < 0.002 + 2 * bed.timestep
    assert bed.timestep != 1e-5


@pytest.mark.parametrize("arguments, error, cause", [
    ({}, scree.SimulationError, "needs a number of steps"),
    ({"steps": -1}, scree.SimulationError, "negative"),
    ({"steps": 1.5}, ValueError, "whole number"),
    ({"steps": 1, "time": 1}, scree.SimulationError, "not both"),
    ({"time": math.nan}, scree.SimulationError, "finite"),
    ({"until": "ke < 1", "every": 0}, scree.SimulationError, "at least 1"),
    ({"time": "1"}, TypeError, "must be a number"),
    ({"time": 4e-6}, scree.SimulationError, "less than half of the time step"),
    ({"until": 5}, TypeError, "formula or a function"),
])
def test_a_bad_run_takes_no_step(bed, arguments, error, cause):
    with pytest.raises(error, match=cause):
        bed.run(**arguments)
    assert bed.step == 0


def test_an_error_has_its_place_and_the_simulation_goes_on(bed, job, folder):
    job.on_root(lambda: (folder / "inner.in").write_text("variable a equal 3\n\nrun many\n"))
    with pytest.raises(scree.SimulationError, match="many") as caught:
        bed.run_script("print before\ninclude inner.in\nvariable a equal 4")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.file, error.line) == ("inner.in", 3)
    bed.run(5)
    assert (bed.evaluate("v_a"), bed.step) == (3, 5)


def test_a_mistyped_name_is_an_error(bed):
    bed.command("variable speed equal 1")
    with pytest.raises(scree.SimulationError, match="'v_speed'.*'speed'"):
        bed.set_variable("v_speed", 2)
    with pytest.raises(AttributeError):
        bed.timstep = 2e-5
    bed.timestep = 2e-5
    assert bed.evaluate("dt") == 2e-5


def test_a_missing_file_is_reported_with_the_folder(bed, folder):
    with pytest.raises(scree.SimulationError, match="nowhere.stl") as caught:
        bed.mesh(file="nowhere.stl", material="steel")
    assert str(folder) in caught.value.__notes__[0]


def test_a_blow_up_is_an_exception(bed):
    bed.simulation_timestep(1e-2)
    with pytest.raises(scree.SimulationError, match="Rayleigh"):
        bed.run(1000)


def test_variables_override_a_scripts_defaults_with_all_their_digits(simulate):
    sim = simulate("variable mu index 0.5\nvariable n index 1\nvariable name index x",
                   variables={"mu": np.float64(0.1) + 0.2, "n": [4, 5], "name": "a b"})
    assert sim.evaluate("v_mu") == 0.1 + 0.2
    sim.command("next n")
    assert sim.evaluate("v_n") == 5


def test_the_log_gets_advice_and_one_table_of_the_lines_that_are_due(simulate, job):
    lines = []
    sim = simulate("include shared/bed.in\nthermo 10\nthermo_style custom step ke\ntimestep 1e-4",
                   log=lines.append)
    lines.clear()
    sim.run(0)
    for _ in range(7):
        sim.run(3)
    if not job.is_root:
        assert lines == []
        return
    assert sum("Rayleigh" in line for line in lines) == 1
    first_words = [line.split()[0] for line in lines if not line.startswith(("WARNING", "Memory"))]
    assert first_words == ["Step", "0", "10", "20"]


def test_a_loss_that_is_to_be_an_error_is_one(simulate):
    sim = simulate(FALL + "thermo_modify lost error")
    with pytest.raises(scree.SimulationError, match="left the box"):
        sim.run(time=0.2)


def test_an_exception_of_the_log_reaches_the_caller(simulate, job):
    def log(line):
        raise OSError("no paper")

    sim = simulate("", log=log)
    with pytest.raises(OSError if job.is_root else scree.SimulationError, match="no paper"):
        sim.run_script("variable a equal 1\nprint hello\nvariable a equal 2")
    with pytest.raises(scree.SimulationError, match="'b'"):
        sim.command("if 1 then 'print hello' 'print ${b}'")
    assert sim.evaluate("v_a") == 1


def test_a_log_file_holds_whole_tables_with_the_columns_of_the_dialect(bed, job, folder):
    bed.command("thermo 10")
    bed.simulate(time_steps=10)
    bed.run(15)
    bed.command("log late.log")
    bed.run(15)
    assert not np.isnan(bed.thermo["rke"]).any()
    bed.run_script("thermo_style custom step ke")
    bed.run(10)
    bed.command("print '1 2'")
    assert job.on_root(lambda: scree.read(folder / "late.log")["Step"].tolist()) == [30, 40, 50]


def test_garbage_that_one_rank_collects_first_holds_up_no_other(simulate, job, folder):
    def leave_a_cycle():
        sim = scree.Simulation(folder, log=None)
        sim.add_callback(lambda _: sim.step)

    leave_a_cycle()
    job.on_root(gc.collect)
    assert simulate("").evaluate("1") == 1


def test_simulations_in_one_process_do_not_disturb_each_other(simulate):
    alone = simulate("include shared/bed.asx")
    alone.run(60)
    one, other = simulate("include shared/bed.asx"), simulate(FALL)
    for _ in range(6):
        one.run(10)
        other.run(7)
    assert np.array_equal(one.particles["velocity"], alone.particles["velocity"])
    assert (len(other.particles), other.step) == (1, 42)


def test_closing_completes_the_files_and_leaves_the_arrays(simulate, job, folder):
    with simulate("include shared/bed.in\ndump d all custom 5 bed.dump.gz id z\nthermo 5") as sim:
        sim.run(10)
        heights = sim.particles["z"]
    sim.close()
    assert sim.thermo["Step"].tolist() == [0, 5, 10]
    with pytest.raises(scree.SimulationError, match="closed"):
        sim.run(1)
    assert job.on_root(lambda: scree.read(folder / "bed.dump.gz")[-1]["z"]) == pytest.approx(heights, 1e-5)


@pytest.mark.parametrize("options, error, cause", [
    ({"precision": "single"}, ValueError, "'double', 'mixed'"),
    ({"loop": "gpu"}, ValueError, "'device'"),
    ({"log": "log.txt"}, TypeError, "log FILE"),
    ({"threads": 99}, scree.SimulationError, "first simulation"),
    ({"comm": 3}, TypeError, "mpi4py"),
    ({"variables": {"a b": 1}}, scree.SimulationError, "letters, digits"),
    ({"variables": {"a": None}}, TypeError, "number or text"),
])
def test_bad_options_are_refused(bed, options, error, cause):
    with pytest.raises(error, match=cause):
        scree.Simulation(**options)


def test_each_rank_can_have_a_simulation_of_its_own(simulate, job):
    if job.comm is None:
        pytest.skip("it needs two ranks")
    whole = simulate("include shared/bed.asx")
    own = simulate("include shared/bed.asx", comm=job.comm.Split(job.comm.rank))
    assert (whole.rank, own.rank) == (job.comm.rank, 0)
    own.run(10 + job.comm.rank)
    own.run(20 - job.comm.rank)
    whole.run(30)
    assert np.array_equal(own.particles["position"], whole.particles["position"])


def test_values_that_differ_between_ranks_are_refused(bed, job):
    if job.comm is None:
        pytest.skip("it needs two ranks")
    with pytest.raises(scree.SimulationError, match="different values"):
        bed.particles["vx"] = bed.rank + 1
    with pytest.raises(scree.SimulationError, match="different values"):
        bed.run(bed.rank + 1)
    bed.run(1)
    assert bed.step == 1 and bed.particles["vx"].max() < 0.1
