"""The units of the arrays that Scree writes."""
import re

QUANTITIES = {
    "time": "time",
    "length": "x|y|z|[xyz]u|radius|radii|diameter|overlap|delta|wear|contact_point",
    "area": "area|contact_area",
    "mass": "mass",
    "density": "density",
    "velocity": "v[xyz]?|v_avg|velocity|velocity_lin|vel[12]",
    "angular velocity": "omega[xyz]?|velocity_ang",
    "force": "f[xyz]?|force|(normal|tangential)_force|force_(normal|tangential)",
    "torque": "tq[xyz]?|torque|torque_(normal|tangential)",
    "stress": "pressure|stress|kinetic_stress|(normal|shear)_stress_average",
    "squared velocity": "granular_temperature",
    "temperature": r"Temp|f_Temp(\[[01]\])?",
}
PATTERNS = {"time": "{t}", "length": "{l}", "area": "{l}²", "mass": "{m}", "density": "{m}/{l}³",
            "velocity": "{l}/{t}", "angular velocity": "rad/{t}", "force": "{m} {l}/{t}²",
            "torque": "{m} {l}²/{t}²", "stress": "{m}/({l} {t}²)", "squared velocity": "{l}²/{t}²",
            "temperature": "K"}
BASE_UNITS = {"si": ("kg", "m", "s"), "cgs": ("g", "cm", "s"), "micro": ("pg", "µm", "µs"),
              "nano": ("ag", "nm", "ns")}
NAMED_UNITS = {"si": {"force": "N", "torque": "N m", "stress": "Pa"},
               "cgs": {"force": "dyn", "torque": "dyn cm", "stress": "dyn/cm²"}}


def unit_of(array: str, system: str | None) -> str:
    """Empty if the array has no dimension, or if that or the unit system is unknown."""
    name = array.partition(":")[0]
    quantity = next((each for each, names in QUANTITIES.items() if re.fullmatch(names, name)), None)
    if quantity is None or system is None or system not in BASE_UNITS:
        return ""
    mass, length, time = BASE_UNITS[system]
    return NAMED_UNITS.get(system, {}).get(quantity, PATTERNS[quantity].format(m=mass, l=length, t=time))
