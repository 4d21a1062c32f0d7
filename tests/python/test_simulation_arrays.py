"""Particles, contacts, meshes, computes and thermo as arrays."""
import math

import numpy as np
import pytest
import scree

ON_A_PLATE = """
include shared/grains.in
fix plate all mesh/surface/stress file shared/plate.stl type 2
fix wall all wall/gran model hertz tangential history mesh n_meshes 1 meshes plate
fix side all wall/gran model hertz tangential history primitive type 2 xplane -0.0299
fix move all nve/sphere
"""


def test_fields_are_in_the_order_of_the_ids_despite_gaps(bed):
    bed.run_script("group odd id 1:107:2\ndelete_atoms group odd compress no\nset atom 50 vx 3")
    bed.run(1)
    particles = bed.particles
    assert len(particles) == 54
    assert particles["id"].tolist() == list(range(2, 109, 2))
    assert particles["id"].dtype == particles["type"].dtype == np.int64
    assert particles["position"].shape == (54, 3)
    assert particles["velocity"][24, 0] == bed.evaluate("vx[50]") == pytest.approx(3, rel=0.01)
    assert particles["mass"] == pytest.approx(2500 * 4 / 3 * math.pi * 0.005**3)


def test_a_field_may_be_a_compute_a_formula_or_the_groups(bed):
    bed.run_script("compute stress all stress/atom\ngroup first id 1\ncalculate particle_kinetic_energy id e")
    bed.run(20)
    particles = bed.particles
    assert np.array_equal(particles["c_stress"][:, 2], particles["c_stress[3]"])
    assert particles["c_stress"].shape == (108, 6)
    assert particles["2*z+id"] == pytest.approx(2 * particles["z"] + particles["id"])
    assert particles["id_e"].sum() == pytest.approx(bed.evaluate("ke"))
    assert particles["mask"][:2].tolist() == [3, 1]
    table = particles.to_pandas(["z", "velocity"])
    assert table.loc[7, "velocity[3]"] == bed.evaluate("vz[7]")


def test_an_empty_simulation_has_empty_arrays(simulate):
    sim = simulate("include shared/box.asx")
    sim.run(1)
    sim.particles["velocity"] = 0
    assert sim.particles["position"].shape == (0, 3)
    assert len(sim.contacts) == len(sim.meshes) == len(sim.thermo["Step"]) == 0


def test_an_array_is_a_copy_that_refuses_changes(bed):
    before = bed.particles["position"]
    kept = before.copy()
    for array in (before, bed.particles["type"]):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 2
    with pytest.raises(AttributeError):
        bed.particles.vx = 1
    bed.run(50)
    bed.command("delete_atoms group all")
    assert np.array_equal(before, kept)


def test_written_fields_act_as_the_set_command(bed, simulate):
    commanded = simulate("include shared/bed.asx\nset group all vx 0.1 vy 0 vz 0.2\n"
                         "set atom 5 diameter 0.009")
    bed.particles["velocity"] = (0.1, 0, 0.2)
    with bed.particles.edit("diameter") as diameter:
        diameter[4] = 0.009
    for sim in (bed, commanded):
        sim.run(30)
    assert np.array_equal(bed.particles["position"], commanded.particles["position"])


@pytest.mark.parametrize("name, values, error, cause", [
    ("radius", [0.1, 0.2], ValueError, r"shape \(108,\), not \(2,\)"),
    ("radius", -1, scree.SimulationError, "positive"),
    ("vx", math.nan, scree.SimulationError, "nan"),
    ("force", 0, scree.SimulationError, "only be read.*applied_force"),
    ("2*x", 0, scree.SimulationError, "only be read"),
    ("radus", 1, scree.SimulationError, "'radius'"),
    (0, 1, TypeError, "name of a field"),
])
def test_a_bad_assignment_changes_nothing(bed, name, values, error, cause):
    with pytest.raises(error, match=cause):
        bed.particles[name] = values
    assert set(bed.particles["radius"]) == {0.005}


def test_fields_that_are_written_back_into_a_flowing_cell_change_nothing(simulate):
    written, left = (simulate("include shared/crystal.in\nfix cell all deform/stress zz trate -0.2\nrun 20")
                     for _ in range(2))
    state = {name: written.particles[name] for name in ("position", "velocity")}
    for name, values in state.items():
        written.particles[name] = values
    assert np.array_equal(written.particles["velocity"], state["velocity"])
    for sim in (written, left):
        sim.run(10)
    assert written.evaluate("ke") == pytest.approx(left.evaluate("ke"), rel=1e-4)


def test_a_property_can_be_written_under_the_id_of_its_fix(bed):
    bed.command("fix holder all property/atom mark vector yes no no 0 0")
    bed.particles["f_holder"] = (1, 2)
    assert bed.particles["mark"].tolist() == [[1, 2]] * 108


def test_contacts_and_meshes_add_up_to_the_forces(simulate):
    sim = simulate(ON_A_PLATE)
    sim.run(40)
    # The forces of a step have the damping of its half-step velocities. This evaluates them anew.
    sim.particles["vx"] = sim.particles["vx"]
    sim.run(0)
    contacts, positions = sim.contacts, sim.particles["position"]
    pairs = contacts[contacts["wall"] == 0]
    forces = np.zeros((108, 3))
    np.add.at(forces, contacts["first"] - 1, contacts["force"])
    np.add.at(forces, pairs["second"] - 1, -pairs["force"])
    assert forces == pytest.approx(sim.particles["force"], abs=1e-8)
    assert 2 * pairs["point"] == pytest.approx(positions[pairs["first"] - 1] + positions[pairs["second"] - 1])
    assert sim.walls == ["plate", "side"]
    on_plate = contacts[contacts["wall"] == 1]
    assert len(on_plate) == 36
    assert on_plate["point"][:, 2] == pytest.approx(-on_plate["overlap"] / 2)
    assert contacts["slides"].dtype == bool and not contacts["slides"].all()
    plate = sim.meshes["plate"]
    assert plate.force.sum(axis=0) == pytest.approx(-on_plate["force"].sum(axis=0), abs=1e-9)
    assert sim.named_outputs("f_plate")["fz"] == pytest.approx(plate.force[:, 2].sum())


def test_a_stretched_bond_has_the_loads_of_its_spring(simulate):
    sim = simulate("include shared/grains.in\nbond_type 2 youngs_modulus 1e7 tensile_strength 1e6\n"
                   "create_bonds gap 1e-4 bond_type 2")
    sim.run(0)
    assert len(sim.bonds) == sim.evaluate("numbonds") == 2 * 3 * 6 * 5 + 2 * 36
    sim.run_script("group corner id 1\ndisplace_atoms corner move -1e-4 0 0")
    sim.run(0)
    bond = sim.bonds[0]
    stress, area = 1e7 * 1e-4 / 0.00999, math.pi * 0.005**2
    assert [bond[name] for name in ("first", "second", "wall", "type")] == [1, 2, 0, 2]
    assert [*bond["branch"], bond["rest_length"], bond["radius"]] == pytest.approx(
        [-0.01009, 0, 0, 0.00999, 0.005])
    assert [*bond["force"], *bond["torque"]] == pytest.approx([stress * area, 0, 0, 0, 0, 0])
    assert [bond["normal_stress"], bond["shear_stress"]] == pytest.approx([stress, 0])
    assert [bond["utilisation"], bond["energy"]] == pytest.approx([stress / 1e6, stress * area * 1e-4 / 2])


def test_a_mesh_is_where_it_has_moved_to(simulate):
    sim = simulate(ON_A_PLATE + "fix sink all move/mesh mesh plate linear 0 0 -2")
    start = sim.meshes["plate"]
    sim.run(10)
    assert sim.meshes["plate"].corners == pytest.approx(start.corners + (0, 0, -2e-4))
    assert sim.meshes["plate"].velocity.tolist() == [[0, 0, -2]] * 2
    assert list(sim.meshes) == ["plate"] and "side" not in sim.meshes


def test_outputs_have_the_shape_of_their_compute(simulate):
    sim = simulate(ON_A_PLATE + "compute energy all ke\ncompute centre all com\ncompute rdf all rdf 5\n"
                   "compute pairs all pair/gran/local id delta\ncompute each all ke/atom")
    sim.run(10)
    assert sim.outputs("c_energy").shape == ()
    assert sim.outputs("c_energy") == sim.evaluate("ke")
    assert sim.outputs("id_centre") == pytest.approx(sim.particles["position"].mean(axis=0))
    assert sim.outputs("c_rdf").shape == (5, 3)
    assert np.array_equal(sim.outputs("c_rdf")[:, 1], sim.outputs("c_rdf[2]"))
    pairs = sim.contacts[sim.contacts["wall"] == 0]
    assert np.array_equal(sim.outputs("c_pairs")[:, [0, 1, 3]].T,
                          [pairs["first"], pairs["second"], pairs["overlap"]])
    assert np.array_equal(sim.outputs("c_pairs[4]"), pairs["overlap"])
    with pytest.raises(scree.SimulationError, match="for each particle"):
        sim.outputs("c_each")
    with pytest.raises(scree.SimulationError, match="c_ID, f_ID or id_ID"):
        sim.outputs("ke")


def test_thermo_has_the_lines_of_all_runs(simulate):
    sim = simulate("include shared/bed.in\nthermo 10\nthermo_style custom ke\nrun 15")
    sim.command("thermo_style custom ke atoms")
    sim.run(15)
    thermo = sim.thermo
    assert thermo["Step"].tolist() == [0, 10, 15, 20, 30]
    assert thermo["Time"] == pytest.approx(thermo["Step"] * 1e-5)
    assert thermo["KinEng"][-1] == sim.evaluate("ke")
    assert np.array_equal(thermo["Atoms"], [math.nan] * 3 + [108] * 2, equal_nan=True)
