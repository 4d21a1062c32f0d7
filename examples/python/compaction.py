"""Compacts a bed of beads in a cup, and then unloads one copy of it while another is loaded further."""
import argparse

import numpy as np
import scree
from matplotlib.figure import Figure

CUP_RADIUS = 0.02
BEAD_RADIUS = 0.0015
# A square that covers the cup.
LID = "solid lid\n" + "".join(
    "facet normal 0 0 1\nouter loop\n" + "".join(f"vertex {x} {y} 0\n" for x, y in corners)
    + "endloop\nendfacet\n"
    for corners in ([(-1, -1), (1, -1), (1, 1)], [(-1, -1), (1, 1), (-1, 1)])) + "endsolid lid\n"


def pour(count: int) -> scree.Simulation:
    sim = scree.Simulation("post")
    sim.simulation_domain(low=(-0.025, -0.025, -0.001), high=(0.025, 0.025, 0.2))
    sim.simulation_timestep(5e-6)
    sim.materials(["glass"])
    sim.material_properties("glass", density=2500, youngsModulus=5e7, poissonsRatio=0.25,
                            coefficientRestitution=0.3, coefficientFriction=0.3)
    sim.particle_contact_model(normal="hertz", tangential="history")
    sim.wall_contact_model(normal="hertz", tangential="history")
    sim.primitive_wall(id="base", material="glass", type="plane", normal_axis="z", offset=0)
    sim.primitive_wall(id="cup", material="glass", type="cylinder", axis="z", radius=CUP_RADIUS,
                       center=(0, 0, 0))
    sim.enable_gravity(magnitude=9.81)
    sim.particle_template(id="bead", material="glass", radius=BEAD_RADIUS)
    sim.particle_distribution(id="beads", templates=["bead"], fractions=[1])
    sim.region_cylinder("fill", center_bottom=(0, 0, 0), center_top=(0, 0, 4.5e-5 * count), radius=CUP_RADIUS)
    sim.insertion(mode="pack", region="fill", particle_distribution="beads", target_particle_count=count)
    sim.run(time=0.1)
    sim.run(until=lambda sim: np.abs(sim.particles["vz"]).mean() < 1e-3, every=1000)
    return sim


def add_lid(sim: scree.Simulation, force: float) -> None:
    top = sim.particles["z"].max() + BEAD_RADIUS
    (sim.folder / "lid.stl").write_text(LID)
    sim.mesh_module_servo(id="press", center_of_mass=(0, 0, top), target_val=force, maximum_velocity=0.1,
                          mode="stiffness")
    sim.mesh(id="lid", file="lid.stl", material="glass", scale=1.1 * CUP_RADIUS, translate=(0, 0, top),
             mesh_modules=["press"])
    sim.run(until=f"id_lid.fz > {0.99 * force}")


def ramp(sim: scree.Simulation, first: float, last: float, duration: float) -> list[tuple[float, float]]:
    """Moves the lid's force from one value to another. Returns forces and heights on the way."""
    start = sim.time
    curve = []

    def steer(sim: scree.Simulation) -> None:
        share = min(1, (sim.time - start) / duration)
        sim.set_servo_target("lid", first * (last / first)**share)
        curve.append((sim.evaluate("id_lid.fz"), sim.evaluate("id_lid.zcm")))

    callback = sim.add_callback(steer, every=50)
    sim.run(time=1.2 * duration)
    sim.remove_callback(callback)
    return curve


def report_forces(sim: scree.Simulation) -> None:
    contacts = sim.contacts
    upward = {name: contacts["force"][contacts["wall"] == number, 2].sum()
              for number, name in enumerate(sim.walls, 1)}
    weight = 9.81 * sim.particles["mass"].sum()
    print(f"The lid presses with {-upward['lid']:.2f} N, and the beads weigh {weight:.2f} N")
    print(f"The base carries {upward['base']:.2f} N, and the side {upward['cup']:.2f} N")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1500, help="the number of beads")
    with pour(parser.parse_args().count) as loaded:
        add_lid(loaded, 2)
        curves = {"loading": ramp(loaded, 2, 50, 0.1)}
        report_forces(loaded)
        loaded.save("compacted.h5")
        with loaded.copy() as unloaded:
            curves["unloading"] = ramp(unloaded, 50, 2, 0.1)
        curves["further loading"] = ramp(loaded, 50, 200, 0.05)

    beads = scree.read("post/compacted.h5")
    volume = 4 / 3 * np.pi * (beads["radius"]**3).sum()
    figure = Figure(figsize=(5, 3.5), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Vertical stress, kPa", ylabel="Void ratio")
    area = np.pi * CUP_RADIUS**2
    for name, curve in curves.items():
        forces, heights = np.transpose(curve)
        axes.plot(forces / area / 1000, area * heights / volume - 1, label=name)
        print(f"After {name}, the void ratio is {area * heights[-1] / volume - 1:.3f}")
    axes.legend()
    figure.savefig("post/compaction.png", dpi=120)


if __name__ == "__main__":
    main()
