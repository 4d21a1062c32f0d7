"""Reading a study: the mistakes that are found before any trial runs, and the files that a script needs."""

import subprocess
import sys

import pytest
from scree.calibration import CalibrationError
from scree.calibration.cli import main
from scree.calibration.study_file import read_study

SCRIPT = """\
variable mu index 0.5
variable seed index 1
variable speed index 2
variable angle equal ${mu}*v_speed+0*${seed}   # not ${unused}
"""

STUDY = """\
[parameters]
mu = { min = 0.1, max = 0.9 }

[experiments.tilt]
script = "tilt.in"
variables = { speed = 3 }
targets.angle = { value = 1.5, uncertainty = 0.1 }
"""

READY = """\
[parameters]
sand_friction = { min = 0.1, max = 0.9 }
steel = { min = 0.1, max = 0.5 }

[material]
name = "sand"
diameter = 0.002
spread = 0.2
density = 2650
modulus = 1e7
poisson = 0.25
restitution = 0.5
rolling = 0.1

[experiments.wall]
test = "wall_friction"
settings = { wall_friction = "steel", cell_diameter = 0.03 }
targets.angle = { value = 20, uncertainty = 1 }
"""

DRUM = READY.replace('test = "wall_friction"', 'test = "drum"').replace(
    'wall_friction = "steel", cell_diameter = 0.03', 'drum_diameter = 0.08, rpm = 15, turns = "steel"')


def written(folder, study=STUDY, script=SCRIPT):
    (folder / "tilt.in").write_text(script)
    (folder / "study.toml").write_text(study)
    return folder / "study.toml"


def test_a_script_gets_its_parameters_its_fixed_variables_and_a_seed(tmp_path):
    (experiment,) = read_study(written(tmp_path)).experiments
    assert experiment.variables({"mu": 0.3}, 17) == {"mu": 0.3, "speed": 3, "seed": 17}
    assert [target.formula for target in experiment.targets] == ["v_angle"]


def test_a_ready_test_gets_the_material_and_its_settings(tmp_path):
    (experiment,) = read_study(written(tmp_path, READY)).experiments
    variables = experiment.variables({"sand_friction": 0.6, "steel": 0.2}, 5)
    assert variables == {"diameter": 0.002, "spread": 0.2, "density": 2650, "modulus": 1e7, "poisson": 0.25,
                         "restitution": 0.5, "friction": 0.6, "rolling": 0.1, "cohesion": 0,
                         "wall_friction": 0.2, "cell_diameter": 0.03, "seed": 5}


@pytest.mark.parametrize("study, old, new, message", [
    (STUDY, "[parameters]", "[parameter]", "unknown key 'parameter'; did you mean 'parameters'?"),
    (STUDY, "min = 0.1", "min = 0,1", "not valid TOML: .*line 2"),
    (STUDY, "min = 0.1", "min = 1", "parameters.mu: min must be below max"),
    (STUDY, "min = 0.1", "min = nan", "parameters.mu.min: the number must be finite"),
    (STUDY, "min = 0.1", "min = true", "parameters.mu.min: expected a number"),
    (STUDY, "min = 0.1", "log = true, min = 0", "min must be above zero"),
    (STUDY, "mu =", "unused = { min = 0, max = 1 }\nmu =", "parameters.unused: no experiment uses it"),
    (STUDY, "mu =", "nu =", "experiments.tilt: it uses none of the parameters"),
    (STUDY, "experiments.tilt", 'experiments."../tilt"', "only letters, digits and underscores"),
    (STUDY, "tilt.in", "tlit.in", "there is no file"),
    (STUDY, "script =", "scirpt =", "did you mean 'script'?"),
    (STUDY, "speed = 3", "sped = 3", "variables.sped: .* does not use this variable"),
    (STUDY, "speed = 3", "mu = 3", "variables.mu: this variable belongs to"),
    (STUDY, "variables =", 'files = ["*.stl"]\nvariables =', "no file .* matches"),
    (STUDY, "variables =", 'seed_variable = "sede"\nvariables =', "does not use the variable 'sede'"),
    (STUDY, "targets.angle", "targets.angel", "targets.angel: v_angel cannot be evaluated"),
    (STUDY, "value =", 'formula = "2*f_plate[3]", value =', "f_plate cannot be evaluated"),
    (STUDY, ", uncertainty = 0.1", "", "the key 'uncertainty' is missing"),
    (STUDY, "uncertainty = 0.1", "uncertainty = 0", "uncertainty: must be above zero"),
    (STUDY, "[parameters]", "[search]\nfirst_round = 2\n[parameters]", "first_round: must be from 5"),
    (STUDY, "[parameters]", '[slurm]\noptions = ["--array=1-3"]\n[parameters]', "would interfere"),
    (READY, 'test = "wall_friction"', 'test = "wall_fiction"', "did you mean 'wall_friction'?"),
    (READY, "targets.angle", "targets.slope", "unknown key 'slope'; the choices are angle, shear_stress"),
    (READY, "cell_diameter", "cup_size", "unknown key 'cup_size'"),
    (READY, "cell_diameter = 0.03", "cell_diameter = 0.003", "at least 5 particle diameters"),
    (READY, '"steel"', '"steal"', "did you mean 'steel'?"),
    (READY, "density = 2650\n", "", "needs these properties in .material.: density"),
    (READY, "restitution = 0.5", "restitution = 5", "above 0 and at most 1, but can be 5"),
    (READY, "min = 0.1, max = 0.9", "min = -1, max = 0.9", "material.friction: must be at least 0"),
    (READY, "rolling =", "friction = 0.3\nrolling =", "the parameter sand_friction already sets"),
    (DRUM, "rpm = 15", "rpm = 200", "rpm: 200 rpm .* Froude number of 1.79, .* limit is 0.1, or 47.29 rpm"),
    (DRUM, "drum_diameter = 0.08, rpm = 15", "rpm = 60", "Froude number of 0.121"),
    (DRUM, "0.08, rpm = 15", '"steel", rpm = 20', "Froude number of 0.112"),
    (DRUM, "0.08", "80", r"settings: .* about 2.4e\+09 grains, and the limit is 5,000,000"),
], ids=lambda value: "" if value in (STUDY, READY, DRUM) else value[:24])
def test_a_mistake_is_named_with_its_place(tmp_path, study, old, new, message):
    assert old in study
    with pytest.raises(CalibrationError, match=f"study.toml: .*{message}"):
        read_study(written(tmp_path, study.replace(old, new)))


@pytest.mark.parametrize("line, message", [
    ("variable mu equal 0.4", "the study sets 'mu'"),
    ("variable mu delete", "the study sets 'mu'"),
    ("dump d all custom 100 /data/post/dump.txt id", "every trial would write to /data/post/dump.txt"),
    ('if "1" then "write_restart /data/${speed}.restart"', "every trial would write to /data/3.restart"),
    ("thermo_csv /data/thermo.csv", "every trial would write to /data/thermo.csv"),
    ("info system out overwrite /data/info.txt", "every trial would write to /data/info.txt"),
    ("mesh id a file /cad/a.stl element_exclusion_list write /cad/list", "every .* write to /cad/list"),
    ("shell cd /data", "every trial would write to /data"),
])
def test_a_script_that_cannot_be_calibrated_is_refused_at_its_line(tmp_path, line, message):
    with pytest.raises(CalibrationError, match=f"tilt.in:5: {message}"):
        read_study(written(tmp_path, script=SCRIPT + line))


def test_a_seed_that_the_script_fixes_is_left_alone(tmp_path):
    study = read_study(written(tmp_path, script=SCRIPT.replace("seed index", "seed equal")))
    assert study.experiments[0].seed_variable is None


def test_the_inputs_are_the_files_that_the_script_reads(tmp_path):
    case = tmp_path / "my case"
    inputs = ["../shared/walls.inc", "../shared/a b.stl", "blade_1.stl", "blade_2.stl", "lid.stl", "fit.py",
              "tables/deep/one.csv"]
    for name in [*inputs, "post/old_100.vtk", "means.txt", "notes.txt"]:
        (case / name).resolve().parent.mkdir(parents=True, exist_ok=True)
        (case / name).resolve().write_text("")
    (tmp_path / "shared/walls.inc").write_text('fix a all mesh/surface file "../shared/a b.stl"\n')
    script = SCRIPT + """\
variable folder string ../shared
include ${folder}/walls.inc
variable i loop 2
fix b$i all mesh/surface &
  file blade_$i.stl scale ${mu}   # notes.txt
if "${mu} > 0.5" then "mesh id lid file lid.stl"
shell "python3 fit.py > fit.txt"
dump d all custom/vtk 100 post/old_*.vtk id
fix m all ave/time 1 1 1 v_angle file means.txt
"""
    study = read_study(written(case, STUDY + 'files = ["tables"]\n', script))
    assert set(study.experiments[0].inputs.files) == {"tilt.in", *inputs}


def test_files_as_windows_saves_them_give_the_same_study(tmp_path):
    file = written(tmp_path)
    expected = read_study(file)
    for path in (file, tmp_path / "tilt.in"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().rstrip().replace(b"\n", b"\r\n"))
    assert read_study(file) == expected


def test_the_check_lists_what_would_run_and_writes_nothing(tmp_path, capsys):
    assert main([str(written(tmp_path)), "--check"]) == 0
    listing = capsys.readouterr().out
    assert "v_angle = 1.5 +- 0.1" in listing and "up to 24 times" in listing
    assert sorted(path.name for path in tmp_path.iterdir()) == ["study.toml", "tilt.in"]


def test_the_check_gives_the_number_of_grains(tmp_path, capsys):
    assert main([str(written(tmp_path, READY)), "--check"]) == 0
    assert "Grains   about 880\n" in capsys.readouterr().out


def test_a_property_that_an_included_card_takes_from_a_variable_is_kept(tmp_path):
    card = "variable e index 0.8\nvariable bead_restitution index ${e}\nvariable bead_friction index ${mu}\n"
    study = read_study(written(tmp_path, STUDY + '[material]\nname = "bead"', SCRIPT + card))
    assert study.material.properties == {"restitution": 0.8, "friction": "mu"}


def test_the_command_reports_an_error_in_one_line(tmp_path, capsys):
    assert main([str(tmp_path / "none.toml")]) == 1
    message = f"scree calibrate: error: {tmp_path}/none.toml: No such file or directory\n"
    assert capsys.readouterr().err == message


@pytest.mark.parametrize("package", ["scipy", "matplotlib"])
def test_the_command_says_what_to_install_before_it_runs_anything(tmp_path, package):
    program = f"import sys, scree.calibration.cli as c; sys.modules['{package}'] = None; sys.exit(c.main())"
    done = subprocess.run([sys.executable, "-c", program, written(tmp_path)], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert f"no package {package}" in done.stderr and "pip install scipy matplotlib" in done.stderr
    assert not (tmp_path / "study.calibration").exists()


@pytest.mark.parametrize("options",
                         ["--resume --fresh", "-j 0", "--at mu", "--repeats 2", "--at --check"])
def test_a_mistake_on_the_command_line_has_the_status_2(options):
    with pytest.raises(SystemExit, match="2"):
        main(["study.toml", *options.split()])
