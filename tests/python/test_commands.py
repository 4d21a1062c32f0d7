"""The methods that stand for the commands of the keyword dialect."""
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scree
from scree.simulation.commands import KeywordCommands
from scree.simulation.methods import all_methods
from scree.simulation.signature import python_name

ROOT = Path(__file__).resolve().parents[2]
METHODS = {method.name: method for method in all_methods()}


class Recorder(KeywordCommands):
    def _give(self, line, method):
        self.line = line


def line_of(name, *values, **keywords):
    recorder = Recorder()
    getattr(recorder, name)(*values, **keywords)
    return recorder.line


def test_each_page_of_the_manual_has_a_method_that_hides_nothing():
    assert {page.stem for page in (ROOT / "docs/commands/keyword").glob("*.md")} <= set(METHODS)
    assert not set(METHODS) & set(vars(scree.Simulation))


def test_a_method_has_the_commands_help_and_keywords():
    method = scree.Simulation.mesh_module_servo
    printed = subprocess.run([os.environ["SCREE"], "help", "mesh_module", "servo"], text=True,
                             stdout=subprocess.PIPE, check=True).stdout
    assert "maximum_velocity <speed>" in method.__doc__ and method.__doc__ in printed
    assert {"id", "axis", "target_val"} <= set(inspect.signature(method).parameters)


@pytest.mark.parametrize("name, values, keywords, line", [
    ("materials", [["a", "b"]], {}, "materials {a, b}"),
    ("materials", ["a"], {}, "materials {a}"),
    ("simulation_timestep", [np.float64(0.1) + 0.2], {}, "simulation_timestep 0.30000000000000004"),
    ("simulate", [], {"time_steps": 1e5, "time": None}, "simulate time_steps 100000"),
    ("calculate_sum", [], {"quantities": ("x", "y")}, "calculate sum quantities {x, y}"),
    ("region_block", [], {"high": np.ones(3), "id": "r", "low": (0, "v_y", 0)},
     "region r block low (0, v_y, 0) high (1, 1, 1)"),
    ("region_intersect", ["r"], {"regions": ["a", "b"]}, "region r intersect regions {a, b}"),
    ("mesh", [], {"file": Path("my #1 $part.stl"), "solid": np.False_},
     'mesh file "my #1 $part.stl" solid no'),
    ("mesh", [], {"translate": (1, 0, 0), "rotate": {"axis": (0, 0, 1), "angle": 90}, "scale": 2},
     "mesh translate (1, 0, 0) rotate axis (0, 0, 1) angle 90 scale 2"),
    ("viscous", [], {"scale": [("a", 2), ("b", 3)]}, "viscous scale a 2 scale b 3"),
    ("create_particles", [], {"mode": ("on_lattice", "r")}, "create_particles mode on_lattice r"),
    ("write_to_file", [], {"string": 'a "b"'}, """write_to_file string 'a "b"'"""),
    ("disable_command", [], {"id": "x"}, "disable_command id x"),
])
def test_values_become_words(name, values, keywords, line):
    assert line_of(name, *values, **keywords) == line


@pytest.mark.parametrize("name, values, keywords, error, cause", [
    ("mesh", [], {"fille": "a"}, TypeError, "mesh\\(\\): there is no keyword 'fille'; did you mean 'file'"),
    ("mesh", [], {"scale": "big"}, TypeError, "the form is: scale <factor>"),
    ("mesh", [], {"scale": (1, 2, 3)}, TypeError, "'scale' cannot be"),
    ("mesh", [], {"file": "a\nshell rm b"}, ValueError, "line break"),
    ("materials", [["a,b"]], {}, ValueError, "comma"),
    ("region_block", ["r"], {"high": (1, 1, 1)}, TypeError, "'low' is missing"),
    ("material_properties", [], {"density": 1}, TypeError, "'material' is missing"),
    ("status_style", ["all", ["step"]], {}, TypeError, "write all="),
    ("enable_gravity", [9.81], {}, TypeError, "too many"),
])
def test_bad_arguments_are_refused(name, values, keywords, error, cause):
    with pytest.raises(error, match=cause):
        line_of(name, *values, **keywords)


def as_value(word):
    if word[:1] in ("(", "{"):
        return [as_value(part) for part in re.findall(r"[^\s,(){}]+", word)]
    try:
        return float(word)
    except ValueError:
        return word


def values_in(command):
    return [as_value(word.strip('"')) for word in re.findall(r'"[^"]*"|\([^)]*\)|\{[^}]*\}|\S+', command)]


def calls_for(form, words):
    """Every way to cut the words into the form's arguments and keywords."""
    if words == form.head[:1]:
        yield [], {}
    if len(words) < len(form.head) or any(isinstance(item, str) and item != word
                                          for item, word in zip(form.head, words)):
        return
    values = [word for item, word in zip(form.head, words) if not isinstance(item, str)]

    def keywords_in(rest):
        if not rest:
            yield []
            return
        name = python_name(str(rest[0]))
        for count in {len(places) for _, places, _ in form.keywords.get(name, [])}:
            value = True if count == 0 else rest[1] if count == 1 else rest[1:count + 1]
            yield from ([(name, value), *later] for later in keywords_in(rest[count + 1:]))

    for pairs in keywords_in(words[len(form.head):]):
        uses = {name: [value for key, value in pairs if key == name] for name, _ in pairs}
        yield values, {name: use[0] if len(use) == 1 else use for name, use in uses.items()}


def commands_of_the_examples():
    first_words = {form.head[0] for method in METHODS.values() for form in method.forms}
    for script in sorted((ROOT / "examples/commands").rglob("*.asx")):
        for line in re.sub("#.*", "", script.read_text()).replace("&\n", " ").splitlines():
            if line.split()[:1] and line.split()[0] in first_words and "$" not in re.sub('"[^"]*"', "", line):
                yield line


def can_be_given(command):
    words = values_in(command)
    for method in METHODS.values():
        for values, keywords in (call for form in method.forms for call in calls_for(form, words)):
            try:
                if values_in(line_of(method.name, *values, **keywords)) == words:
                    return True
            except TypeError:
                continue
    return False


def test_the_commands_of_all_examples_can_be_given_as_methods():
    commands = list(commands_of_the_examples())
    assert len(commands) > 250
    assert [command for command in commands if not can_be_given(command)] == []


def test_a_set_up_by_methods_has_the_bits_of_its_script(bed, simulate):
    sim = simulate("")
    sim.simulation_domain(low=(-0.05, -0.05, -0.01), high=(0.05, 0.05, 0.1))
    sim.simulation_timestep(1e-5)
    sim.materials(["glass", "steel"])
    common = dict(youngsModulus=1e7, poissonsRatio=0.25, coefficientRestitution=0.5)
    sim.material_properties("glass", density=2500, coefficientFriction=0.5, **common)
    sim.material_properties("steel", density=7800, coefficientFriction=0.3, **common)
    sim.material_interaction_properties("glass", "steel", coefficientRestitution=0.5, coefficientFriction=0.3)
    sim.particle_contact_model(normal="hertz", tangential="history")
    sim.wall_contact_model(normal="hertz", tangential="history")
    sim.particle_template(id="bead", material="glass", radius=0.005)
    sim.define_lattice(mode="sc", scale=0.00999, origin=(0.5, 0.5, 0.5))
    sim.region_block("pile", low=(-0.03, -0.03, 0), high=(0.03, 0.03, 0.03))
    sim.create_particles(template="bead", mode=("on_lattice", "pile"))
    sim.primitive_wall(id="floor", material="steel", type="plane", normal_axis="z", offset=0)
    sim.enable_gravity()
    with pytest.raises(scree.SimulationError, match="no 'wood'"):
        sim.particle_template(id="other", material="wood", radius=1)
    sim.run(time=0.002)
    bed.command("simulate time 0.002")
    assert np.array_equal(sim.particles["velocity"], bed.particles["velocity"])


def test_a_type_checker_knows_the_methods(tmp_path):
    (tmp_path / "user.py").write_text(
        "import scree\nsim = scree.Simulation()\n"
        "sim.region_block('r', low=(0, 0, 0), high=[1, 1, 'v_z'], side='out')\n"
        "step: int = sim.step\nsim.mesh(fille='a.stl')\nsim.mesh(scale='big')\n")
    checked = subprocess.run([sys.executable, "-m", "mypy", "--strict", "user.py"], cwd=tmp_path, text=True,
                             stdout=subprocess.PIPE)
    assert re.findall(r"^(\S+:\d+): error", checked.stdout, re.MULTILINE) == ["user.py:5", "user.py:6"]
