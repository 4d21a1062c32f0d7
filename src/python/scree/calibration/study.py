"""What a study consists of: parameters, a material, experiments and their targets."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import scree

from .inputs import Inputs
from .tables import Value


def digest(content: object) -> str:
    """A short name for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Parameter:
    name: str
    low: float
    high: float
    log: bool = False

    def value(self, position: float) -> float:
        """The value at a position from 0 to 1 between the bounds, without digits that mean nothing."""
        if self.log:
            value = self.low * math.pow(self.high / self.low, position)
            scale = value * math.log(self.high / self.low)
        else:
            scale = self.high - self.low
            value = self.low + position * scale
        return float(min(max(round(float(value), 6 - math.floor(math.log10(scale))), self.low), self.high))

    def position(self, value: float) -> float:
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Target:
    experiment: str
    name: str
    formula: str
    # Both are NaN in a study that is only evaluated.
    value: float
    uncertainty: float

    @property
    def label(self) -> str:
        return f"{self.experiment}.{self.name}"


@dataclass(frozen=True)
class Experiment:
    name: str
    inputs: Inputs
    fixed: Mapping[str, Value]
    # The parameter that each of these script variables takes its value from.
    fitted: Mapping[str, str]
    seed_variable: str | None
    targets: tuple[Target, ...]
    timeout: float | None
    # Of a ready test: about the most that it has within the parameters' bounds.
    grains: float | None = None

    @property
    def is_ready_test(self) -> bool:
        return self.grains is not None

    def variables(self, values: Mapping[str, float], seed: int) -> dict[str, Value]:
        variables = {**self.fixed, **{variable: values[name] for variable, name in self.fitted.items()}}
        if self.seed_variable:
            variables[self.seed_variable] = seed
        return variables

    @cached_property
    def signature(self) -> dict[str, object]:
        """Everything but the parameters' values and the seed that the outcome of a trial depends on."""
        return {
            **{f"the file {name}": checksum for name, checksum in self.inputs.checksums().items()},
            **{f"the environment variable {name}": digest(value)
               for name, value in self.inputs.environment.items()},
            "the release of Scree": scree.__version__,
            "the script's name": self.inputs.script,
            "the fixed variables": dict(self.fixed),
            "the fitted variables": dict(self.fitted),
            "the seed variable": self.seed_variable,
            "the targets' formulas": sorted({target.formula for target in self.targets}),
        }


@dataclass(frozen=True)
class Material:
    name: str
    # Text is the name of a parameter.
    properties: Mapping[str, Value]


@dataclass(frozen=True)
class Search:
    first_round: int
    rounds: int
    round_size: int
    confirmations: int
    seed: int


@dataclass(frozen=True)
class Study:
    file: Path
    parameters: tuple[Parameter, ...]
    material: Material | None
    experiments: tuple[Experiment, ...]
    search: Search
    sbatch_options: tuple[str, ...]

    @property
    def targets(self) -> list[Target]:
        return [target for experiment in self.experiments for target in experiment.targets]
