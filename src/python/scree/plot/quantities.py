"""The names and units of the thermo columns whose meaning does not depend on the script."""
from dataclasses import dataclass, field

from scree.unit_systems import unit_in

# By the heading in the log. The case matters: a variable `v_density` is headed `density`.
# A unit is a template for the base units.
COLUMNS = {
    "Time": ("Time", "{time}"),
    "Dt": ("Time step", "{time}"),
    "Atoms": ("Number of spheres", ""),
    "Particles": ("Number of spheres", ""),
    "KinEng": ("Translational energy", "{energy}"),
    "RotEng": ("Rotational energy", "{energy}"),
    "rke": ("Rotational energy", "{energy}"),
    "Fmax": ("Largest force component", "{force}"),
    "Fnorm": ("Norm of all forces", "{force}"),
    "Volume": ("Box volume", "{length}³"),
    "Density": ("Mass per box volume", "{mass}/{length}³"),
    "CPU": ("Wall-clock time", "s"),
    "CPULeft": ("Wall-clock time left", "s"),
    **{f"L{axis}": (f"Box length in {axis}", "{length}") for axis in "xyz"},
    **{axis.upper() + end: (f"{word} box bound in {axis}", "{length}")
       for axis in "xyz" for end, word in (("lo", "Lower"), ("hi", "Upper"))},
    **{tilt.title(): (f"Box tilt {tilt}", "{length}") for tilt in ("xy", "xz", "yz")},
    **{f"Cell{edge}": (f"Box edge {edge}", "{length}") for edge in "abc"},
    **{f"Cell{angle.title()}": (f"Box angle {angle}", "°") for angle in ("alpha", "beta", "gamma")},
    **{f"P{pair}": (f"Stress {pair}", "{pressure}") for pair in ("xx", "yy", "zz", "xy", "xz", "yz")},
}
# The named results of the keyword dialect, which are headed ID.RESULT.
RESULTS = {
    **{f"f{axis}": "{force}" for axis in "xyz"},
    **{f"t{axis}": "{torque}" for axis in "xyz"},
    **{f"{axis}cm": "{length}" for axis in "xyz"},
    "mass": "{mass}",
    "mass_rate": "{mass}/{time}",
}
IN_TWO_DIMENSIONS = {
    "{length}³": "{length}²",
    "{mass}/{length}³": "{mass}/{length}²",
    "{pressure}": "{force}/{length}",
}


def as_text(name: str) -> str:
    """matplotlib would set what lies between two dollar signs as mathematics."""
    return name.replace("$", r"\$")


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


@dataclass
class Quantities:
    """Gives each column its name and unit. Those in `names` and `units` come from the user, and win."""

    system: str | None = None
    is_2d: bool = False
    names: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)

    def name(self, column: str) -> str:
        return self.names.get(column, COLUMNS[column][0] if column in COLUMNS else as_text(column))

    def unit(self, column: str) -> str:
        if column in self.units:
            return self.units[column]
        _, dot, result = column.rpartition(".")
        template = COLUMNS[column][1] if column in COLUMNS else RESULTS.get(result, "") if dot else ""
        if self.is_2d:
            template = IN_TWO_DIMENSIONS.get(template, template)
        return unit_in(self.system, template)

    def label(self, column: str) -> str:
        return with_unit(self.name(column), self.unit(column))
