"""The state of a simulation under LIGGGHTS's names, and in its types."""
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scree.errors import SimulationError
from scree.liggghts import results
from scree.simulation import Simulation

# The types of `extract_atom`.
INTEGERS, REALS, TABLE = 0, 2, 3


@dataclass(frozen=True)
class Field:
    name_in_scree: str
    type: int
    advice: str = ""
    """For one that cannot be written."""


PARTICLE_FIELDS = {
    "id": Field("id", INTEGERS, "a particle keeps its ID"),
    "type": Field("type", INTEGERS),
    "mask": Field("mask", INTEGERS, "use the command `group`"),
    "image": Field("image", INTEGERS),
    "x": Field("position", TABLE),
    "v": Field("velocity", TABLE),
    "f": Field("force", TABLE, "use `fix addforce`, `fix setforce` or `fix applied/forces`"),
    "omega": Field("omega", TABLE),
    "torque": Field("torque", TABLE, "use `fix applied/forces`"),
    "radius": Field("radius", REALS),
    "rmass": Field("mass", REALS),
    "density": Field("density", REALS),
}
COUNTS = ("natoms", "nlocal")
BOUNDS = ("xlo", "xhi", "ylo", "yhi", "zlo", "zhi")
# What one rank alone may ask LIGGGHTS for.
LOCAL_NAMES = (*PARTICLE_FIELDS, *COUNTS, "box")

# LIGGGHTS packs a particle's three image flags into ten bits each.
IMAGE_RANGE = 1024
IMAGE_SHIFTS = np.array([0, 10, 20])


def packed(images: NDArray[np.int64]) -> NDArray[Any]:
    return np.asarray(((images + IMAGE_RANGE // 2) % IMAGE_RANGE << IMAGE_SHIFTS).sum(axis=1))


def unpacked(flags: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((flags[:, np.newaxis] >> IMAGE_SHIFTS) % IMAGE_RANGE - IMAGE_RANGE // 2)


def read(simulation: Simulation, name: str) -> NDArray[Any] | None:
    """The name is one of LOCAL_NAMES, or `f_ID`. Gives None for a fix that is gone."""
    if name in COUNTS:
        count = len(simulation.particles)
        # Rank 0 stands for all, so that each particle is the local one of a single rank.
        return np.array([count if name == "natoms" or simulation.rank == 0 else 0], np.intc)
    if name == "box":
        return results.box(simulation, BOUNDS)
    if name not in PARTICLE_FIELDS:
        return results.per_particle(simulation, name)
    field = PARTICLE_FIELDS[name]
    values = simulation.particles[field.name_in_scree]
    if field.type != INTEGERS:
        return values
    return (packed(values) if name == "image" else values).astype(np.intc)


def write(simulation: Simulation, name: str, values: NDArray[Any]) -> None:
    particles = simulation.particles
    if name in COUNTS:
        raise SimulationError(f"'{name}' cannot be written")
    if name not in PARTICLE_FIELDS:
        particles[name] = values
        return
    field = PARTICLE_FIELDS[name]
    if field.advice:
        raise SimulationError(f"'{name}' cannot be written; {field.advice}")
    if name == "image":
        # A flag that has not been written may be too large for its ten bits.
        images = particles["image"]
        particles["image"] = np.where(unpacked(values) == unpacked(packed(images)), images, unpacked(values))
    elif name in ("radius", "density"):
        # In LIGGGHTS, the mass does not follow.
        masses = particles["mass"]
        particles[field.name_in_scree] = values
        particles["mass"] = masses
    else:
        particles[field.name_in_scree] = values
