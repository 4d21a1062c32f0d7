"""The units of each unit system, for the labels of plots and pictures."""
DIMENSIONS = ("time", "length", "mass", "energy", "force", "torque", "pressure", "temperature")
UNIT_SYSTEMS = {
    "si": ("s", "m", "kg", "J", "N", "N m", "Pa", "K"),
    "cgs": ("s", "cm", "g", "erg", "dyn", "dyn cm", "dyn/cm²", "K"),
    "micro": ("µs", "µm", "pg", "fJ", "nN", "nN µm", "kPa", "K"),
    "nano": ("ns", "nm", "ag", "zJ", "pN", "pN nm", "MPa", "K"),
}


def unit_in(system: str | None, template: str) -> str:
    """Fills in a template such as "{mass}/{time}". Empty if that needs a system, and it is not known."""
    if system in UNIT_SYSTEMS:
        return template.format(**dict(zip(DIMENSIONS, UNIT_SYSTEMS[system])))
    return "" if "{" in template else template
