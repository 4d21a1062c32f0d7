"""Simulations that run within Python."""
from scree.simulation.arrays import Mesh, Particles
from scree.simulation.simulation import Callback, Simulation

__all__ = ["Callback", "Mesh", "Particles", "Simulation"]
