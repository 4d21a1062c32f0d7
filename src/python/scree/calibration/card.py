"""The results as scripts to include: the parameters alone, and a material card."""

import textwrap

from .material import PROPERTIES
from .report import columns, estimate_texts
from .result import Result
from .study import Material, Study
from .trial import write_whole


def write_cards(study: Study, result: Result) -> None:
    heading = _heading(result)
    parameters = _parameter_rows(result)
    write_whole(result.folder / "parameters.inc", f"{heading}\n{columns(parameters)}\n\n")
    if material := study.material:
        variables = columns(parameters + _property_rows(material))
        parts = [heading + _contact_laws(study), variables + "\n", _properties(material)]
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


def _parameter_rows(result: Result) -> list[tuple[str, str, str]]:
    # All digits, because a rounded value could be off a narrow ridge of good fits.
    return [(f"variable {name}", f"index {each.value:.12g}", f"# 95% interval: {estimate_texts(each)[1]}")
            for name, each in result.parameters.items()]


def _property_rows(material: Material) -> list[tuple[str, str, str]]:
    """A fitted property refers to its parameter, so that -var on the parameter changes both."""
    variables = {f"{material.name}_{key}": value for key, value in material.properties.items()}
    texts = {name: f"${{{value}}}" if isinstance(value, str) else f"{value:.12g}"
             for name, value in variables.items() if value != name}
    return [(f"variable {name}", f"index {text}", "") for name, text in texts.items()]


def _properties(material: Material) -> str:
    settings = [f"{PROPERTIES[key].keyword} ${{{material.name}_{key}}}" for key in material.properties
                if PROPERTIES[key].keyword]
    return " &\n  ".join([f"material_properties {material.name}", *settings]) if settings else ""
