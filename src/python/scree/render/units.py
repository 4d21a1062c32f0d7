"""The units of the arrays that Scree writes."""
import re
from dataclasses import dataclass

from scree.unit_systems import unit_in

# For each template of a unit, the names of the arrays that have it.
ARRAYS = {
    "{time}": "time",
    "{length}": "x|y|z|[xyz]u|(bond_)?radius|radii|diameter|overlap|delta|wear|contact_point",
    "{length}²": "area|contact_area",
    "{mass}": "mass",
    "{mass}/{length}³": "density",
    "{length}/{time}": "v[xyz]?|v_avg|velocity|velocity_lin|vel[12]",
    "rad/{time}": "omega[xyz]?|velocity_ang",
    "{force}": "f[xyz]?|force|(normal|tangential)_force|force_(normal|tangential)",
    "{torque}": "tq[xyz]?|torque|torque_(normal|tangential)",
    "{pressure}": "pressure|stress|kinetic_stress|(normal|shear)_stress(_average)?",
    "{length}²/{time}²": "granular_temperature",
    "{temperature}": r"Temp|f_Temp(\[[01]\])?",
}


@dataclass(frozen=True)
class Units:
    """`variables` are the arrays that hold the user's variables, whose names say nothing of their units."""

    system: str | None
    variables: frozenset[str] = frozenset()

    def of_array(self, array: str) -> str:
        """Empty if the array has no dimension, or if that or the unit system is unknown."""
        name = array.partition(":")[0]
        template = next((each for each, names in ARRAYS.items() if re.fullmatch(names, name)), "")
        return "" if name in self.variables else unit_in(self.system, template)

    def of_dimension(self, dimension: str) -> str:
        return unit_in(self.system, "{" + dimension + "}")
