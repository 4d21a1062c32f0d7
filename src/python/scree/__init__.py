"""Scree, a discrete element simulator: run simulations, read their files, and calibrate materials.

    import scree

    sim = scree.Simulation()
    sim.run_file("in.bed")
    sim.run(until="ke < 1e-6")
    heights = sim.particles["z"]

    frames = scree.read("post/grains.vtkhdf")
"""
import importlib
from typing import TYPE_CHECKING, Any

from scree.errors import SimulationError

__all__ = ["Simulation", "SimulationError", "calibrate", "read"]

if TYPE_CHECKING:
    from scree.calibration import calibrate
    from scree.readers import read
    from scree.simulation import Simulation

    __version__: str
else:
    # These load at their first use, so that files can be read where the compiled module cannot load.
    _HOMES = {"Simulation": ("scree.simulation", "Simulation"), "read": ("scree.readers", "read"),
              "calibrate": ("scree.calibration", "calibrate"), "__version__": ("scree._core", "version")}

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'scree' has no attribute '{name}'")
        module, attribute = _HOMES[name]
        return getattr(importlib.import_module(module), attribute)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
