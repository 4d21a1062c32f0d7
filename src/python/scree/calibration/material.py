"""The properties of a material, as the [material] table, the ready tests and material cards name them."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Range:
    """The values that make sense for a property or a setting."""

    low: float = 0
    high: float = math.inf
    includes_low: bool = False

    def __contains__(self, value: float) -> bool:
        return self.low < value <= self.high or (self.includes_low and value == self.low)

    def __str__(self) -> str:
        lower = f"at least {self.low:g}" if self.includes_low else f"above {self.low:g}"
        return lower if math.isinf(self.high) else f"{lower} and at most {self.high:g}"


POSITIVE = Range()
NOT_NEGATIVE = Range(includes_low=True)
RESTITUTION = Range(0, 1)


@dataclass(frozen=True)
class Property:
    range: Range
    # Of the command material_properties. Sizes have none, because they belong to a particle template.
    keyword: str | None = None
    # For a ready test. Without a default, the study must give the property.
    default: float | None = None


PROPERTIES = {
    "diameter": Property(POSITIVE),
    "spread": Property(Range(0, 0.9, includes_low=True)),
    "density": Property(POSITIVE, "density"),
    "modulus": Property(POSITIVE, "youngsModulus"),
    "poisson": Property(Range(0, 0.5, includes_low=True), "poissonsRatio"),
    "restitution": Property(RESTITUTION, "coefficientRestitution"),
    "friction": Property(NOT_NEGATIVE, "coefficientFriction"),
    "rolling": Property(NOT_NEGATIVE, "coefficientRollingFriction"),
    "cohesion": Property(NOT_NEGATIVE, "cohesionEnergyDensity", default=0),
}
