"""The results as scripts to include: the parameters alone, and a material card."""

import textwrap
from collections.abc import Mapping

from .material import PROPERTIES
from .report import columns, estimate_texts
from .result import Result
from .study import Material, Study
from .tables import Value
from .trial import write_whole


def write_cards(study: Study, result: Result) -> None:
    heading = _heading(result)
    parameters: dict[str, Value] = {name: name for name in result.parameters}
    write_whole(result.folder / "parameters.inc", f"{heading}\n{_variables(parameters, result)}\n")
    if material := study.material:
        variables = {f"{material.name}_{key}": value for key, value in material.properties.items()}
        parts = [heading + _contact_laws(study), _variables(variables | parameters, result),
                 _properties(material)]
        write_whole(result.folder / f"{material.name}.inc", "\n".join(parts).rstrip() + "\n")


def _comment(text: str) -> str:
    return "".join(f"# {line}\n" for line in textwrap.wrap(text, 108, break_on_hyphens=False))


def _heading(result: Result) -> str:
    targets = ", ".join(f"{label} = {each.measured:.12g} +- {each.uncertainty:g}"
                        for label, each in result.targets.items())
    paragraphs = [f"Written by scree calibrate, for the targets {targets}.", *result.remarks]
    return "".join(map(_comment, paragraphs))


def _contact_laws(study: Study) -> str:
    tests = [experiment for experiment in study.experiments if experiment.is_ready_test]
    if not tests:
        return ""
    cohesion = "" if tests[0].fixed.get("cohesion") == 0 else " cohesion sjkr"
    return _comment("The values hold for these sizes, this modulus, and the contact laws "
                    f"hertz tangential history{cohesion} rolling_friction epsd2.")


def _variables(variables: Mapping[str, Value], result: Result) -> str:
    rows = []
    for name, value in variables.items():
        if isinstance(value, str):
            estimate = result.parameters[value]
            # All digits, because a rounded value could be off a narrow ridge of good fits.
            rows.append((f"variable {name}", f"index {estimate.value:.12g}",
                         f"# 95% interval: {estimate_texts(estimate)[1]}"))
        else:
            rows.append((f"variable {name}", f"index {value:.12g}", ""))
    return columns(rows) + "\n"


def _properties(material: Material) -> str:
    settings = [f"{PROPERTIES[key].keyword} ${{{material.name}_{key}}}" for key in material.properties
                if PROPERTIES[key].keyword]
    return " &\n  ".join([f"material_properties {material.name}", *settings]) if settings else ""
