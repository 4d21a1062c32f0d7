"""Copying, saving and loading."""
import copy
import pickle
import shutil

import numpy as np
import pytest
import scree

PRESSED = """
include shared/bed.asx
variable name string lid
mesh_module servo id press center_of_mass (0, 0, 0.03) target_val 20 maximum_velocity 0.05 kp 0.1 ki 100
mesh id lid file shared/plate.stl material steel translate (0, 0, 0.03) mesh_modules {press}
"""
WRITING = PRESSED + """
dump grains all custom 10 post/grains.dump id z
dump frames all custom/vtk 10 post/grains.vtkhdf id z
thermo 10
thermo_style custom step ke
thermo_csv energy.csv
fix height all print 10 "$(step) $(id_lid.zcm)" file height.txt screen no title "# step z"
"""


def state_of(sim):
    return [sim.step, sim.evaluate("id_lid.zcm"), sim.particles["velocity"].tolist()]


def contents_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_a_copy_and_a_loaded_file_go_on_as_the_original_does(simulate, folder, precision):
    original = simulate(PRESSED, precision=precision)
    original.run(100)
    original.set_servo_target("lid", 30)
    original.particles["applied_force"] = (1e-3, 0, 0)
    original.run(100)
    path = original.save("saved/bed.h5")
    assert path == folder / "saved/bed.h5"
    with copy.deepcopy(original) as twin, scree.Simulation.load(path, folder, log=None) as loaded:
        for sim in (original, twin, loaded):
            sim.run(200)
        assert state_of(twin) == state_of(loaded) == state_of(original)
        loaded.command("variable height equal id_${name}.zcm")
        assert loaded.evaluate("v_height") == original.evaluate("id_lid.zcm")
        twin.particles["vx"] = 1
        assert state_of(original) == state_of(loaded)


def test_a_copy_writes_in_its_own_folder_and_reads_where_the_original_did(simulate, job, folder):
    original = simulate(WRITING)
    original.run(20)
    before = job.on_root(lambda: contents_of(folder))
    with original.copy(folder / "first") as first, first.copy(folder / "second") as second:
        second.run(20)
    after = job.on_root(lambda: contents_of(folder))
    assert {path: after[path] for path in before} == before
    assert not list(folder.rglob(".scree_copy*"))
    assert list(scree.read(folder / "second/post/grains.dump").steps) == [20, 30, 40]
    assert scree.read(folder / "second/post/grains.vtkhdf").times == pytest.approx([2e-4, 3e-4, 4e-4])
    assert scree.read(folder / "second/energy.csv")["Step"].tolist() == [20, 30, 40]
    assert scree.read(folder / "second/height.txt")["step"].tolist() == [30, 40]


def test_a_copy_sets_aside_nothing_that_it_has_written(simulate, job, folder):
    original = simulate("include shared/bed.in\ndump p all custom/vtk 10 p_*.vtp z\n"
                        "dump u all custom/vtk 10 p_*.vtu z\nrun 10")
    with original.copy(folder / "branch") as branch:
        branch.run(10)
    assert job.on_root(lambda: list(folder.rglob("*before_restart*"))) == []


def test_a_copy_cannot_write_the_files_of_its_original(simulate, job, folder):
    original = simulate(WRITING)
    original.run(20)
    before = job.on_root(lambda: contents_of(folder))
    with pytest.raises(scree.SimulationError, match="grains.dump"):
        original.copy()
    assert job.on_root(lambda: contents_of(folder)) == before
    original.run(10)


def test_a_loaded_simulation_can_continue_the_output(simulate, job, folder):
    with simulate(WRITING) as original:
        original.run(20)
        original.save("bed.h5")
    with scree.Simulation.load(folder / "bed.h5", folder, continue_output=True, log=None) as loaded:
        loaded.run(20)
    job.on_root(lambda: None)
    assert scree.read(folder / "post/grains.vtkhdf").times == pytest.approx(np.arange(5) * 1e-4)
    assert scree.read(folder / "energy.csv")["Step"].tolist() == [0, 10, 20, 30, 40]
    assert {step for path in folder.glob("post/*.dump") for step in scree.read(path).steps} == {
        0, 10, 20, 30, 40}


def test_loading_an_earlier_state_in_place_loses_no_output(simulate, job, folder):
    with simulate(WRITING + "dump each all custom 10 post/each_*.dump id z") as original:
        original.run(20)
        original.save("bed.h5")
        original.run(50)
    before = job.on_root(lambda: contents_of(folder))
    with scree.Simulation.load(folder / "bed.h5", folder, log=None) as loaded:
        loaded.particles["vz"] = 1
        loaded.run(20)
    after = job.on_root(lambda: contents_of(folder)).values()
    assert [path.name for path, data in before.items() if data not in after] == []
    assert scree.read(folder / "energy.csv")["Step"].tolist() == [20, 30, 40]


def test_saving_spares_other_output(simulate):
    sim = simulate(WRITING)
    sim.run(10)
    for name in ("post/grains.dump", "post/grains.vtkhdf"):
        with pytest.raises(scree.SimulationError, match="holds other output"):
            sim.save(name)
    sim.save("bed.h5")
    sim.save("bed.h5")
    sim.run(10)


def test_a_project_can_move_as_a_whole(simulate, job, folder):
    job.on_root(lambda: shutil.copytree(folder / "shared", folder / "here/shared"))
    with simulate(PRESSED, folder=folder / "here") as original:
        original.run(10)
        original.save("states/bed.h5")
        original.run(10)
        expected = state_of(original)
    job.on_root(lambda: (folder / "here").rename(folder / "there"))
    with scree.Simulation.load(folder / "there/states/bed.h5", folder / "out", log=None) as loaded:
        loaded.run(10)
        assert state_of(loaded) == expected


def test_a_callback_can_save(simulate, folder):
    original = simulate(PRESSED)
    original.add_callback(lambda sim: sim.save(f"at_{sim.step}.h5"), every=30)
    original.simulate(time_steps=50)
    with scree.Simulation.load(folder / "at_30.h5", folder, log=None) as loaded:
        loaded.run(20)
        assert state_of(loaded) == state_of(original)


def test_a_saved_file_is_a_restart_file_too_but_not_the_reverse(bed, simulate, folder):
    bed.run(10)
    bed.save("whole.h5")
    bed.command("write_restart state.h5")
    assert np.array_equal(simulate("read_restart whole.h5").particles["z"], bed.particles["z"])
    assert np.array_equal(scree.read(folder / "whole.h5")["position"], bed.particles["position"])
    with pytest.raises(scree.SimulationError, match="read_restart"):
        scree.Simulation.load(folder / "state.h5", folder)
    with pytest.raises(scree.SimulationError, match="missing.h5"):
        scree.Simulation.load("missing.h5", folder)
    with pytest.raises(TypeError, match="save"):
        pickle.dumps(bed)
