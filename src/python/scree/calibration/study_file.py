"""Reads a study, and finds every mistake that can be found without running a trial."""

import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from .errors import CalibrationError
from .inputs import Inputs, matching_files
from .material import PROPERTIES, Range
from .ready_tests import (HIGHEST_FROUDE_NUMBER, LEAST_SIZES, MOST_GRAINS, READY_TESTS, SCRIPTS, ReadyTest,
                          Values, froude_number)
from .script_text import ScriptText, used_variables
from .slurm import reserved_option
from .study import Experiment, Material, Parameter, Search, Study, Target
from .tables import Table, Value, alternatives

_REFERENCE = re.compile(r"\b(?:v|c|f|id)_(\w+)")
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_TEST_KEYS = ("test", "settings", "targets", "timeout")
_SCRIPT_KEYS = ("script", "variables", "files", "seed_variable", "targets", "timeout")


def read_study(file: Path, *, measured: bool = True) -> Study:
    """With `measured` false, or without parameters to fit, the targets need no values."""
    root = Table.read(file)
    root.allow("parameters", "material", "experiments", "search", "slurm")
    parameters = _parameters(root.table("parameters"))
    material = _material(root.table("material"), parameters) if "material" in root else None
    reader = _ExperimentReader(parameters, material, measured and bool(parameters))
    tables = root.table("experiments")
    experiments = tuple(reader.read(name, tables.table(name)) for name in tables.names())
    if not experiments:
        raise root.error("a study needs an experiment, such as [experiments.heap]")
    used = {name for experiment in experiments for name in experiment.fitted.values()}
    for name in parameters:
        if name not in used:
            raise root.table("parameters").error(
                f"no experiment uses it; a script must read it as ${{{name}}} or v_{name}, and a ready test "
                "takes it through [material] or its settings", name)
    return Study(file, tuple(parameters.values()), material and _with_defaults(material, experiments),
                 experiments, _search(root.table("search"), max(len(parameters), 1)),
                 _sbatch_options(root.table("slurm")))


def _parameters(tables: Table) -> dict[str, Parameter]:
    return {name: _parameter(name, tables.table(name)) for name in tables.names()}


def _parameter(name: str, table: Table) -> Parameter:
    table.allow("min", "max", "log")
    parameter = Parameter(name, float(table.number("min")), float(table.number("max")), table.switch("log"))
    if parameter.low >= parameter.high:
        raise table.error("min must be below max")
    if parameter.log and parameter.low <= 0:
        raise table.error("with log = true, min must be above zero")
    return parameter


def _extremes(value: Value, parameters: Mapping[str, Parameter]) -> tuple[float, float]:
    return (parameters[value].low, parameters[value].high) if isinstance(value, str) else (value, value)


def _corners(values: Mapping[str, Value], parameters: Mapping[str, Parameter]) -> list[Values]:
    """The values for each combination of the parameters' bounds."""
    names = {value for value in values.values() if isinstance(value, str)}
    bounds = itertools.product(*(_extremes(name, parameters) for name in names))
    return [{key: corner[value] if isinstance(value, str) else value for key, value in values.items()}
            for corner in (dict(zip(names, each)) for each in bounds)]


def _check_drum_speed(settings: Table, corners: list[Values]) -> None:
    fastest = max(corners, key=froude_number)
    if (froude := froude_number(fastest)) > HIGHEST_FROUDE_NUMBER:
        rpm = math.floor(100 * fastest["rpm"] * math.sqrt(HIGHEST_FROUDE_NUMBER / froude)) / 100
        raise settings.error(f"{fastest['rpm']:g} rpm gives a Froude number of {froude:.3g}, at which the "
                             f"bed has no surface angle; the limit is {HIGHEST_FROUDE_NUMBER:g}, or {rpm:g} "
                             "rpm in this drum", "rpm")


def _grain_count(test: ReadyTest, settings: Table, corners: list[Values]) -> float:
    if (count := max(map(test.grains, corners))) > MOST_GRAINS:
        raise settings.error(f"the test would have about {count:.2g} grains, and the limit is "
                             f"{MOST_GRAINS:,}; check that these sizes and the diameter are in metres")
    return count


def _number_or_parameter(table: Table, key: str, allowed: Range,
                         parameters: Mapping[str, Parameter]) -> Value:
    value = table.value(key)
    if isinstance(value, str) and value not in parameters:
        raise table.error(f"expected a number or the name of a parameter, not '{value}'"
                          f"{alternatives(value, parameters)}", key)
    for extreme in _extremes(value, parameters):
        if extreme not in allowed:
            raise table.error(f"must be {allowed}, but can be {extreme:g}", key)
    return value


def _material(table: Table, parameters: Mapping[str, Parameter]) -> Material:
    table.allow("name", *PROPERTIES)
    name = table.checked_name(table.text("name"))
    if name == "parameters":
        raise table.error("the card would have the same name as parameters.inc; choose another name", "name")
    # A parameter that is named like a variable of the card is that property.
    linked = {key: f"{name}_{key}" for key in PROPERTIES if f"{name}_{key}" in parameters}
    for key, parameter in linked.items():
        if table.entries.get(key, parameter) != parameter:
            raise table.error(f"the parameter {parameter} already sets this property", key)
    table = replace(table, entries={**table.entries, **linked})
    return Material(name, {key: _number_or_parameter(table, key, PROPERTIES[key].range, parameters)
                           for key in PROPERTIES if key in table})


def _with_defaults(material: Material, experiments: tuple[Experiment, ...]) -> Material:
    """Completes the material from the card that the user's scripts include, where they agree."""
    texts = [ScriptText(each.inputs.folder / each.inputs.script, {**each.fixed, **each.fitted})
             for each in experiments]
    fitted = {name for each in experiments for name in each.fitted.values()}
    properties = dict(material.properties)
    for key in PROPERTIES.keys() - properties.keys():
        # In the card of an earlier calibration, a default may refer to another variable.
        defaults = {text.patterns(word)[0] for text in texts
                    if (word := text.default(f"{material.name}_{key}"))}
        if len(defaults) == 1 and ((default := defaults.pop()) in fitted or _NUMBER.fullmatch(default)):
            properties[key] = default if default in fitted else float(default)
    return Material(material.name, {key: properties[key] for key in PROPERTIES if key in properties})


def _search(table: Table, dimensions: int) -> Search:
    table.allow("first_round", "rounds", "round_size", "confirmations", "seed")
    return Search(first_round=table.count("first_round", 8 * dimensions, 2 * dimensions + 3, 1000),
                  rounds=table.count("rounds", 3, 0, 50),
                  round_size=table.count("round_size", 4 * dimensions, 1, 1000),
                  confirmations=table.count("confirmations", 4, 1, 1000),
                  seed=table.count("seed", 1, 1, 10000))


def _sbatch_options(table: Table) -> tuple[str, ...]:
    table.allow("options")
    options = table.texts("options")
    for option in options:
        if not option.startswith("--"):
            raise table.error(f"write each option in its long form, as in --time=30, not '{option}'",
                              "options")
        if reserved_option(option):
            raise table.error(f"'{option}' would interfere with the way that trials are submitted", "options")
    return options


@dataclass(frozen=True)
class _ExperimentReader:
    parameters: Mapping[str, Parameter]
    material: Material | None
    measured: bool

    def read(self, name: str, table: Table) -> Experiment:
        if "test" in table and "script" in table:
            raise table.error("give either a ready test or a script, not both")
        if "test" not in table and "script" not in table:
            table.allow(*dict.fromkeys(_TEST_KEYS + _SCRIPT_KEYS))
            raise table.error("give a ready test, as test = \"repose\", or a script, as script = \"heap.in\"")
        experiment = self._ready_test(name, table) if "test" in table else self._script(name, table)
        if self.parameters and not experiment.fitted:
            raise table.error(f"it uses none of the parameters ({', '.join(self.parameters)})")
        return experiment

    def _ready_test(self, name: str, table: Table) -> Experiment:
        table.allow(*_TEST_KEYS)
        test_name = table.text("test")
        if test_name not in READY_TESTS:
            raise table.error(f"unknown test '{test_name}'{alternatives(test_name, READY_TESTS)}", "test")
        test, settings = READY_TESTS[test_name], table.table("settings")
        settings.allow(*test.settings)
        table.table("targets").allow(*test.measures)
        values = self._grains(table)
        diameter = _extremes(values["diameter"], self.parameters)[1]
        for key in settings:
            values[key] = _number_or_parameter(settings, key, test.settings[key], self.parameters)
            if round(_extremes(values[key], self.parameters)[0] / diameter, 6) < LEAST_SIZES.get(key, 0):
                raise settings.error(f"must be at least {LEAST_SIZES[key]} particle diameters", key)
        corners = _corners(values, self.parameters)
        grains = _grain_count(test, settings, corners)
        if "rpm" in settings:
            _check_drum_speed(settings, corners)
        text = ScriptText(SCRIPTS / f"{test_name}.asx", {})
        fixed, fitted = _split(values)
        return Experiment(name, Inputs.of(text, []), fixed, fitted, "seed",
                          self._targets(name, table, text, values), _timeout(table), grains)

    def _grains(self, table: Table) -> dict[str, Value]:
        values: dict[str, Value] = {key: each.default for key, each in PROPERTIES.items()
                                    if each.default is not None}
        values |= self.material.properties if self.material else {}
        if missing := [key for key in PROPERTIES if key not in values]:
            raise table.error(f"a ready test needs these properties in [material]: {', '.join(missing)}")
        return values

    def _script(self, name: str, table: Table) -> Experiment:
        table.allow(*_SCRIPT_KEYS)
        script = table.file.parent / table.text("script")
        if not script.is_file():
            raise table.error(f"there is no file {script}", "script")
        own = table.table("variables")
        given = {key: own.value(key) for key in own.names()}
        text = ScriptText(script, given)
        shared: dict[str, Value] = {key: key for key in self.parameters}
        if self.material:
            prefix = self.material.name
            shared |= {f"{prefix}_{key}": value for key, value in self.material.properties.items()}
        targets = self._targets(name, table, text, {**shared, **given})
        in_formulas = used_variables(" ".join(target.formula for target in targets))

        def is_used(variable: str) -> bool:
            return text.uses(variable) or variable in in_formulas or not text.complete

        for key in given:
            if key in shared or (self.material and key in (f"{self.material.name}_{p}" for p in PROPERTIES)):
                raise own.error("this variable belongs to [parameters] or [material]", key)
            if not is_used(key):
                raise own.error(f"{script} does not use this variable", key)
        fixed, fitted = _split({key: value for key, value in shared.items() if is_used(key)})
        fixed |= given
        seed = _seed_variable(table, text, {*fixed, *fitted})
        for variable in (*fixed, *fitted, *([seed] if seed else [])):
            _require_index_style(text, variable)
        inputs = Inputs.of(text, _extra_files(table, script.parent))
        return Experiment(name, inputs, fixed, fitted, seed, targets, _timeout(table))

    def _targets(self, name: str, table: Table, text: ScriptText,
                 given: Mapping[str, Value]) -> tuple[Target, ...]:
        tables = table.table("targets")
        if not tables.entries:
            raise table.error("it needs a target, such as targets.angle = { value = 30, uncertainty = 1 }")
        targets = []
        for key in tables.names():
            entry = tables.table(key)
            entry.allow("value", "uncertainty", *(["formula"] if "script" in table else []))
            formula = entry.text("formula", f"v_{key}")
            for match in _REFERENCE.finditer(formula):
                if match[0] != "id_time" and match[1] not in given and not text.may_define(match[1]):
                    raise entry.error(f"{match[0]} cannot be evaluated, because {text.script} defines "
                                      f"nothing with the name '{match[1]}'")
            value = entry.number("value") if self.measured else math.nan
            uncertainty = entry.positive("uncertainty") if self.measured else math.nan
            targets.append(Target(name, key, formula, value, uncertainty))
        return tuple(targets)


def _split(values: Mapping[str, Value]) -> tuple[dict[str, Value], dict[str, str]]:
    """Separates numbers from the names of parameters."""
    return ({key: value for key, value in values.items() if not isinstance(value, str)},
            {key: value for key, value in values.items() if isinstance(value, str)})


def _timeout(table: Table) -> float | None:
    return table.positive("timeout") if "timeout" in table else None


def _extra_files(table: Table, folder: Path) -> list[str]:
    files = []
    for pattern in table.texts("files"):
        if not (matches := matching_files(pattern, folder)):
            raise table.error(f"no file in {folder.resolve()} matches '{pattern}'", "files")
        files += matches
    return files


def _seed_variable(table: Table, text: ScriptText, taken: set[str]) -> str | None:
    if "seed_variable" not in table:
        settable = all(command.words[2] == "index" for command in text.definitions("seed"))
        return "seed" if text.uses("seed") and settable and "seed" not in taken else None
    name = table.checked_name(table.text("seed_variable"))
    if name in taken:
        raise table.error(f"the study gives '{name}' a value already", "seed_variable")
    if text.complete and not text.uses(name):
        raise table.error(f"{text.script} does not use the variable '{name}'", "seed_variable")
    return name


def _require_index_style(text: ScriptText, variable: str) -> None:
    for command in text.definitions(variable):
        if command.words[2] != "index":
            raise CalibrationError(f"{command.place}: the study sets '{variable}', so the script may only "
                                   f"give it a default, as 'variable {variable} index VALUE'")
