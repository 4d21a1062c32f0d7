"""The values of computes, fixes and variables. As in LIGGGHTS, one that does not exist is None."""
import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from scree.errors import SimulationError
from scree.simulation import Simulation

Result = TypeVar("Result")

# Other errors, such as a division by zero, must not pass for None. Only their words tell them apart.
LOCAL = r"[cf]_{0} has a (value for each contact|row for each clump)"
ABSENT = "|".join([
    LOCAL,
    r"there is no (compute|fix with the ID|variable|group) '{0}'",
    r"(compute|fix) {0} (has no output|has a single value|is a table)",
    r"the outputs of (compute|fix) {0} are",
    r"'?[cf]_{0}'? has (one value|a value for each particle|values for each particle)",
    r"the variable '{0}' is .*, not a number",
])


def says(error: SimulationError, pattern: str, name: str) -> bool:
    """The name has a prefix such as `c_`, and the pattern gets the rest."""
    return re.match(pattern.format(re.escape(name[2:])), str(error)) is not None


def if_present(name: str, get: Callable[[], Result]) -> Result | None:
    """The name has a prefix such as `c_`."""
    if not re.fullmatch(r"._\w+", name, re.ASCII):
        return None
    try:
        return get()
    except SimulationError as error:
        if says(error, ABSENT, name):
            return None
        raise


def box(simulation: Simulation, bounds: Iterable[str]) -> NDArray[Any]:
    """Empty until there is a box."""
    try:
        return np.array([simulation.evaluate(bound) for bound in bounds])
    except SimulationError as error:
        if "before the box is defined" in str(error):
            return np.empty(0)
        raise


def scalar(simulation: Simulation, name: str) -> float | None:
    return if_present(name, lambda: simulation.evaluate(name))


def per_particle(simulation: Simulation, name: str) -> NDArray[Any] | None:
    return if_present(name, lambda: simulation.particles[name])


def is_local(simulation: Simulation, name: str) -> bool:
    try:
        simulation.evaluate(name)
    except SimulationError as error:
        return says(error, LOCAL, name)
    return False


def outputs(simulation: Simulation, name: str, local: bool, dimensions: int) -> NDArray[Any] | None:
    """A vector or an array, which is global or local."""
    values = if_present(name, lambda: simulation.outputs(name))
    if values is None or is_local(simulation, name) != local:
        return None
    if local and dimensions == 1:
        return values.reshape(-1) if values.shape[1] <= 1 else None
    return values if values.ndim == dimensions else None


def element(simulation: Simulation, name: str, indices: tuple[int, ...]) -> float | None:
    """One of a global vector or array. The indices count from 0."""
    values = if_present(name, lambda: simulation.outputs(name))
    if values is None or min(indices) < 0:
        return None
    if values.ndim == len(indices):
        return float(values[indices]) if np.less(indices, values.shape).all() else None
    # A histogram has a vector beside its array.
    reference = name + "".join(f"[{index + 1}]" for index in indices)
    return if_present(name, lambda: simulation.evaluate(reference))


def atom_variable(simulation: Simulation, name: str, group: str) -> NDArray[Any] | None:
    """Zero outside the group."""
    members = if_present(f"g_{group}", lambda: simulation.particles[f"gmask({group})"])
    # The product has a value for each particle even if the variable has not.
    values = if_present(name, lambda: simulation.particles[f"{name}*gmask(all)"])
    return None if members is None or values is None else np.where(members, values, 0.0)
