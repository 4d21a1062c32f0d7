"""Whole calibrations, of scripts so small that their results have closed forms."""

import csv
import fcntl
import json
import math
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
import scree
from scree.calibration import CalibrationError, calibrate, evaluate, plots
from scree.calibration.cli import main
from scree.calibration.environment import available_cores
from scree.calibration.trial import Outcome, Trial

CARD = """\
variable bead_density     index 2500
variable bead_modulus     index 1e7
variable bead_poisson     index 0.25
variable bead_restitution index 0.5
variable bead_friction    index 0.5
variable bead_rolling     index 0.1
material_properties bead density ${bead_density} youngsModulus ${bead_modulus} &
  poissonsRatio ${bead_poisson} coefficientRestitution ${bead_restitution} &
  coefficientFriction ${bead_friction} coefficientRollingFriction ${bead_rolling}
"""

# A sphere strikes a floor so obliquely that it slides throughout. It has no rolling resistance.
IMPACT = """\
simulation_domain low (-1, -1, -1) high (1, 1, 1)
simulation_timestep 1e-6
materials {bead}
include ../cards/bead.inc
wall_contact_model normal hertz tangential history
primitive_wall id floor material bead type plane normal_axis z offset 0
particle_template id ball material bead radius 0.01
create_particles template ball mode single position (0, 0, 0.01) velocity (20, 0, -1)
dump frames all custom 1000 ../post/frames.txt id x
simulate time 0.004
variable rebound equal vz[1]
print "${rebound}" file rebound.txt
"""

IMPACT_STUDY = """\
[parameters]
bead_restitution = { min = 0.6, max = 0.95 }
bead_friction = { min = 0.1, max = 0.6 }
bead_rolling = { min = 0.01, max = 0.3, log = true }

[material]
name = "bead"
density = 2600

[experiments.impact]
script = "impact.asx"
targets.rebound = { value = 0.85, uncertainty = 0.005 }
targets.slowing = { formula = "20-vx[1]", value = 0.555, uncertainty = 0.01 }

[search]
first_round = 10
rounds = 1
round_size = 4
"""

# Each trial adds a line to the file $TALLY. From the seventh on, it then waits while the file $GATE exists.
LINE = """\
variable x index 0
variable seed index 1
shell sh tally.sh ${seed}
variable y equal 2*v_x+0.01*sin(v_seed^2)
"""

TALLY = """\
echo "$1" >> "$TALLY"
[ -e "$GATE" ] && [ "$1" -ge 100006 ] || exit 0
echo $$ > "$GATE.new" && mv "$GATE.new" "$GATE.pid"
while [ -e "$GATE" ]; do sleep 0.05; done
"""

LINE_STUDY = """\
[parameters]
x = { min = 0, max = 1 }

[search]
first_round = 5
rounds = 1
round_size = 2
confirmations = 1

[experiments.line]
script = "line.in"
targets.y = { value = 0.8, uncertainty = 0.02 }
"""

# Follows the manual of SLURM 22.05. The tasks run when squeue is next called, in reverse order.
MOCK_SLURM = """\
import argparse, json, os, subprocess, sys
from pathlib import Path

queue, parser = Path(__file__).with_name("queue"), argparse.ArgumentParser(allow_abbrev=False)
with Path(__file__).with_name("calls").open("a") as calls:
    print(json.dumps([Path(__file__).name, *sys.argv[1:]]), file=calls)
if Path(__file__).name == "sbatch":
    for option in ("--ntasks", "--cpus-per-task", "--time", "--job-name", "--array", "--chdir", "--output"):
        parser.add_argument(option)
    parser.add_argument("--parsable", action="store_true")
    parser.add_argument("script")
    queue.write_text(json.dumps(vars(parser.parse_args())))
    print("41;cluster")
elif Path(__file__).name == "scancel":
    queue.unlink(missing_ok=True)
elif queue.exists() and f"--name={(job := json.loads(queue.read_text()))['job_name']}" in sys.argv:
    print("41_0")
    lost = Path(__file__).with_name("lose_a_task")
    first, last = map(int, job["array"].partition("%")[0].split("-"))
    for task in range(last, first + lost.exists() - 1, -1):
        name = job["output"].replace("%A", "41").replace("%a", str(task))
        with Path(job["chdir"], name).open("w") as output:
            subprocess.run(["bash", job["script"]], cwd=job["chdir"], stdout=output, stderr=output,
                           env={**os.environ, "PYTHONPATH": "", "SLURM_ARRAY_TASK_ID": str(task)})
    lost.unlink(missing_ok=True)
    queue.unlink()
"""


def write_line_study(folder, monkeypatch):
    folder.mkdir()
    for name, text in {"line.in": LINE, "tally.sh": TALLY, "study.toml": LINE_STUDY}.items():
        (folder / name).write_text(text)
    monkeypatch.setenv("TALLY", str(folder / "tally"))
    monkeypatch.setenv("GATE", str(folder / "gate"))
    return folder / "study.toml"


@pytest.fixture
def study(tmp_path, monkeypatch):
    return write_line_study(tmp_path / "it's a $study", monkeypatch)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """The folder of the study LINE, calibrated by one worker without a stop."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        file = write_line_study(tmp_path_factory.mktemp("reference") / "study", monkeypatch)
        return calibrate(file, workers=1, log=None).folder


@pytest.fixture
def finished(study, reference):
    shutil.copytree(reference, study.with_suffix(".calibration"))
    return study


@pytest.fixture(scope="module")
def impact(tmp_path_factory):
    root = tmp_path_factory.mktemp("impact")
    files = {"cards/bead.inc": CARD, "case/impact.asx": IMPACT, "case/study.toml": IMPACT_STUDY,
             "case/rebound.txt": "mine", "post/frames.txt": "mine"}
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    return root, files, calibrate(root / "case/study.toml", output=root / "results", log=None)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def seeds_run(study):
    tally = study.with_name("tally")
    return tally.read_text().split() if tally.exists() else []


def results(folder):
    return [(folder / name).read_text() for name in ("result.json", "trials.csv", "parameters.inc")]


def trials(folder):
    with (folder / "trials.csv").open() as table:
        return list(csv.DictReader(table))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_restitution_and_friction_are_found_from_an_impact(impact):
    # The rebound speed is e, and the sphere slows by mu (1 + e) = 0.3 * 1.85.
    result = impact[2]
    assert result.targets_met
    for name, truth in (("bead_restitution", 0.85), ("bead_friction", 0.3)):
        estimate = result.parameters[name]
        assert estimate.low < truth < estimate.high
        assert estimate.high - estimate.low < 0.03


def test_a_parameter_without_effect_is_named(impact):
    result = impact[2]
    assert [name for name, each in result.parameters.items() if not each.determined] == ["bead_rolling"]
    for name in ("report.txt", "bead.inc"):
        assert "The targets do not determine bead_rolling" in (result.folder / name).read_text()


def test_trials_leave_the_users_files_alone_and_clear_up(impact):
    root, files, result = impact
    others = [path for path in root.rglob("*") if path.is_file() and result.folder not in path.parents]
    assert {str(path.relative_to(root)): path.read_text() for path in others} == files
    kept = {path.name for path in result.folder.glob("trials/*/*/*")}
    assert kept == {"trial.json", "outcome.json", "log.txt"}
    for plot in ("parameters.png", "targets.png"):
        assert (result.folder / plot).read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("old, new", [
    ("../cards/bead.inc", "results/bead.inc"),
    (IMPACT[:IMPACT.index("bead.inc")],
     "units si\nboundary f f f\nregion box block -1 1 -1 1 -1 1\ncreate_box 1 box\ntimestep 1e-6\n"
     "fix move all nve/sphere\nmaterials {bead}\ninclude results/"),
    ("materials {bead}\ninclude ../cards/",
     "include results/parameters.inc\nvariable bead_density index 2600\nmaterials {bead}\ninclude cards/"),
], ids=["card", "card after create_box", "parameters"])
def test_the_written_scripts_reproduce_the_confirmation_run(impact, tmp_path, old, new):
    root, _, result = impact
    shutil.copytree(root, tmp_path / "copy")
    with scree.Simulation(tmp_path / "copy", log=None) as simulation:
        simulation.run_script(IMPACT.replace(old, new))
        assert simulation.evaluate("20-vx[1]") == result.targets["impact.slowing"].simulated


@pytest.mark.parametrize("fault, cause", [
    ("include blow_up.asx", "blown up"),
    ("shell kill -SEGV '$PPID'", "ended by signal 11"),
    ("variable y equal 1/0", "cannot be evaluated"),
])
def test_a_trial_that_fails_costs_only_itself(study, fault, cause):
    study.with_name("blow_up.asx").write_text(
        IMPACT.replace("include ../cards/bead.inc\n", CARD).replace("1e-6", "0.002").replace("(20, ", "(0, ")
        .replace("0.004", "0.1").replace("0, 0.01)", "0, 0.005)"))
    study.with_name("fault.in").write_text(fault)
    with study.with_name("line.in").open("a") as script:
        script.write('if "$x > 0.8" then "include fault.in"')
    result = calibrate(study, log=None)
    failed = [row for row in trials(result.folder) if row["failure"]]
    assert failed and all(float(row["x"]) > 0.8 and cause in row["failure"] for row in failed)
    assert result.targets_met and result.parameters["x"].value == pytest.approx(0.4, abs=0.01)
    assert f"A trial failed at {len(failed)} of the 8 points" in result.remarks[-1]


def test_a_trial_that_never_ends_is_stopped(study):
    edit(study, "targets.y", "timeout = 0.2\ntargets.y")
    edit(study.with_name("line.in"), "sh tally.sh ${seed}", "sleep 1000")
    with pytest.raises(CalibrationError, match="exceeded the timeout of 0.2 s"):
        evaluate(study, {"x": 0.5}, log=None)


def test_a_trial_that_ran_out_of_time_runs_again_only_under_a_longer_limit(tmp_path):
    trial = Trial(tmp_path, "inputs", "line.in", {}, [], timeout=10, threads=1, keep_files=False)
    trial.record(Outcome(failure="too slow", timeout=10))
    finished = [replace(trial, timeout=limit).outcome() is not None for limit in (5, 10, 20, None)]
    assert finished == [True, True, False, False]


@pytest.mark.parametrize("formula", ["2*(v_y", "sqr(v_y)", "v_y+kee"])
def test_a_misspelt_formula_is_found_before_the_script_runs(study, formula):
    edit(study, "value =", f'formula = "{formula}", value =')
    with pytest.raises(CalibrationError, match="cannot be evaluated"):
        evaluate(study, {"x": 0.5}, log=None)
    assert seeds_run(study) == []


def test_formulas_that_need_the_script_pass_that_check(impact, tmp_path):
    shutil.copytree(impact[0], tmp_path / "copy")
    case = tmp_path / "copy/case"
    edit(case / "impact.asx", "simulate time", "compute com all com\nvariable up atom vz\nsimulate time")
    formulas = ["sum( c_com )-c_com[1]", "xcm(all,z)+id_floor.fz", "1/(v_up[1]-v_rebound+1/c_com[3])",
                "z[1]*count(all)", "v_rebound*0+bound(all,zmax)", "ke*0+time*0+c_com[3]"]
    lines = [f'targets.height{i} = {{ formula = "{formula}" }}\n' for i, formula in enumerate(formulas)]
    edit(case / "study.toml", "[search]", "".join(lines) + "[search]")
    values = {"bead_restitution": 0.8, "bead_friction": 0.3, "bead_rolling": 0.1}
    heights = list(evaluate(case / "study.toml", values, log=None).values())[2:]
    assert heights == [pytest.approx(heights[0])] * len(formulas) and heights[0][0] > 0.01


def test_a_faulty_script_ends_the_calibration_early_and_can_be_corrected(study):
    edit(study, "first_round = 5", "first_round = 50")
    edit(study.with_name("line.in"), "variable y", "tmiestep 1\nvariable y")
    with pytest.raises(CalibrationError, match=r"first 5 trials .* all failed(?s:.*)line.in:4:.*tmiestep"):
        calibrate(study, workers=1, log=None)
    assert len(seeds_run(study)) == 5
    edit(study, "first_round = 50", "first_round = 5")
    edit(study.with_name("line.in"), "tmiestep", "timestep")
    assert calibrate(study, log=None).targets_met


@pytest.mark.parametrize("stop, status", [(signal.SIGINT, 75), (signal.SIGTERM, 75), (signal.SIGKILL, -9)])
def test_a_stopped_calibration_resumes_to_the_same_result(study, reference, stop, status):
    gate, folder = study.with_name("gate"), study.with_suffix(".calibration")
    held = study.with_name("gate.pid")
    gate.touch()
    process = subprocess.Popen([sys.executable, "-m", "scree", "calibrate", study, "--workers", "2"])
    try:
        wait_for(lambda: held.exists() and len(list(folder.glob("trials/*/*/outcome.json"))) == 6)
        process.send_signal(stop)
        assert process.wait() == status
        wait_for(lambda: not is_running(held.read_text().strip()))
    finally:
        process.kill()
        gate.unlink()
    with pytest.raises(CalibrationError, match="continue it with --resume"):
        calibrate(study, log=None)
    calibrate(study, resume=True, workers=3, log=None)
    assert results(folder) == results(reference)
    assert sorted(seeds_run(study)) == [*map(str, range(100000, 100007)), "100006", "190000"]


def test_a_finished_calibration_runs_nothing_again_even_after_a_move(finished, reference):
    assert results(calibrate(finished, resume=True, log=None).folder) == results(reference)
    assert seeds_run(finished) == []


def test_a_new_target_reuses_the_first_round_and_may_be_out_of_reach(finished):
    edit(finished, "value = 0.8", "value = 3")
    result = calibrate(finished, resume=True, log=None)
    assert sorted(seeds_run(finished)) == ["100005", "100006", "190000"]
    assert not result.targets_met
    assert result.remarks[0].startswith("The targets cannot be met within the bounds")
    assert "on its upper bound" in result.remarks[1]


@pytest.mark.parametrize("value, status", [(0.8, 0), (3, 1)])
def test_the_command_fails_if_the_targets_are_not_met(finished, value, status):
    edit(finished, "value = 0.8", f"value = {value}")
    assert main([str(finished), "--resume"]) == status
    written = json.loads(results(finished.with_suffix(".calibration"))[0])
    assert (written["targets"]["line.y"]["measured"], written["targets_met"]) == (value, status == 0)


@pytest.mark.parametrize("value, label", [(0.8, "Values that meet the targets"),
                                          (3, "Closest values (targets not met)")])
def test_the_plot_says_whether_the_targets_are_met(finished, monkeypatch, value, label):
    figures = {}
    monkeypatch.setattr(plots, "_save", lambda figure, file: figures.update({file.name: figure}))
    edit(finished, "value = 0.8", f"value = {value}")
    calibrate(finished, resume=True, log=None)
    assert label in figures["parameters.png"].axes[0].get_legend_handles_labels()[1]


def stop_at_once(line):
    raise KeyboardInterrupt


@pytest.mark.parametrize("old, new", [("value = 0.8", "value = 3"), ('"bead"', '"ball"'),
                                      ("rounds = 1", "rounds = 2")])
def test_a_stop_leaves_results_only_if_they_belong_to_the_study(finished, old, new):
    def left_by_a_stop():
        with pytest.raises(KeyboardInterrupt):
            calibrate(finished, resume=True, log=stop_at_once)
        return {path.name for path in folder.glob("[!.]*.*")}

    edit(finished, "[search]", '[material]\nname = "bead"\n\n[search]')
    folder = calibrate(finished, resume=True, log=None).folder
    assert left_by_a_stop() >= {"report.txt", "bead.inc", "parameters.png"}
    edit(finished, old, new)
    assert left_by_a_stop() == {"calibration.json", "trials.csv"}
    edit(finished, new, old)
    assert calibrate(finished, resume=True, log=None).targets_met and seeds_run(finished) == []


def test_a_property_on_the_card_follows_its_parameter(finished):
    edit(finished, "[search]", '[material]\nname = "bead"\nfriction = "x"\n\n[search]')
    result = calibrate(finished, resume=True, log=None)
    for variables, expected in (({}, result.parameters["x"].value), ({"x": 0.9}, 0.9)):
        with scree.Simulation(result.folder, variables=variables, log=None) as simulation:
            simulation.run_script(IMPACT.partition("include")[0] + "include bead.inc")
            assert simulation.evaluate("v_bead_friction") == expected


def test_a_study_without_parameters_can_be_run_but_not_calibrated(study, capsys):
    study.write_text('[experiments.line]\nscript = "line.in"\nvariables = { x = 2 }\ntargets.y = {}')
    assert main([str(study), "--check"]) == main([str(study), "--at", "--repeats", "2"]) == 0
    assert "/2 line: y 4.0084" in capsys.readouterr().out
    assert evaluate(study, log=None) == {"line.y": [pytest.approx(4 + 0.01 * math.sin(1))]}
    with pytest.raises(CalibrationError, match="needs a parameter.*--at"):
        calibrate(study, log=None)


def test_confirmation_runs_that_contradict_the_surrogate_are_reported(study):
    edit(study.with_name("line.in"), "2*v_x", "2*v_x+(v_seed>=190000)")
    result = calibrate(study, log=None)
    assert not result.targets_met
    assert "The surrogate predicted a better fit" in result.remarks[0]


@pytest.mark.parametrize("name, old, new, what", [
    ("line.in", "2*v_x", "3*v_x", "the file line.in"),
    ("tally.sh", "0.05", "0.06", "the file tally.sh"),
    ("study.toml", "max = 1", "max = 2", "the parameters or their bounds"),
    ("study.toml", "value =", 'formula = "2*v_y", value =', "the targets' formulas"),
])
def test_old_trials_are_not_mixed_with_a_changed_study(finished, name, old, new, what):
    edit(finished.with_name(name), old, new)
    with pytest.raises(CalibrationError, match=f"before a change to {what}"):
        calibrate(finished, resume=True, log=None)


def test_old_trials_are_not_used_after_a_change_to_the_environment(study, monkeypatch):
    edit(study.with_name("line.in"), "variable y equal 2*", "variable k getenv SLOPE\nvariable y equal $k*")
    found = []
    for slope in ("2", "4"):
        monkeypatch.setenv("SLOPE", slope)
        found += evaluate(study, {"x": 0.25}, log=None)["line.y"]
    assert found[1] - found[0] == pytest.approx(0.5)


def test_a_fresh_start_runs_everything_and_keeps_the_users_files(finished):
    notes = finished.with_suffix(".calibration") / "notes.txt"
    notes.write_text("mine")
    edit(finished.with_name("line.in"), "2*v_x", "4*v_x")
    assert calibrate(finished, fresh=True, log=None).parameters["x"].value == pytest.approx(0.2, abs=0.01)
    assert len(seeds_run(finished)) == 8 and notes.read_text() == "mine"


def test_a_folder_that_is_in_use_or_holds_other_files_is_refused(finished):
    with pytest.raises(CalibrationError, match="holds other files"):
        calibrate(finished, output=finished.parent, fresh=True, log=None)
    with (finished.with_suffix(".calibration") / ".calibration.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(CalibrationError, match="another calibration is running"):
            calibrate(finished, fresh=True, log=None)
    assert (finished.with_suffix(".calibration") / "report.txt").exists()


def test_an_evaluation_has_seeds_of_its_own(study):
    expected = [0.5 + 0.01 * math.sin(seed**2) for seed in (1, 2)]
    assert evaluate(study, {"x": 0.25}, repeats=2, log=None) == {"line.y": pytest.approx(expected)}
    with pytest.raises(CalibrationError, match="outside its bounds"):
        evaluate(study, {"x": 2}, log=None)


def test_a_trial_has_all_cores_and_the_users_environment_but_no_launcher(study):
    study.with_name("tally.sh").write_text('{ env; grep Cpus_allowed: /proc/self/status; } > "$TALLY"')
    job = {"OMP_PROC_BIND": "true", "OMP_PLACES": "threads", "OMP_NUM_THREADS": "64",
           "SLURM_STEP_NUM_TASKS": "4"}
    subprocess.run([sys.executable, "-m", "scree", "calibrate", study, "--at", "x=0.5"], check=True,
                   env=os.environ | job)
    *lines, cores = study.with_name("tally").read_text().splitlines()
    seen = dict(line.partition("=")[::2] for line in lines)
    assert cores in Path("/proc/self/status").read_text().splitlines()
    assert {name: seen[name] for name in job if name in seen} == {"OMP_NUM_THREADS": "1"}
    assert seen.get("PYTHONPATH") == os.environ.get("PYTHONPATH")


def test_a_batch_job_uses_only_the_cores_that_it_has_asked_for(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(range(64)))
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "8")
    assert available_cores() == 8


@pytest.mark.parametrize("name", ["TERM", "USR1"])
def test_a_stop_that_reaches_a_trial_first_is_no_failure_of_the_trial(study, name):
    edit(study.with_name("line.in"), "sh tally.sh ${seed}", f"kill -{name} '$PPID'")
    with pytest.raises(KeyboardInterrupt):
        calibrate(study, workers=1, log=None)
    assert not list(study.parent.rglob("outcome.json"))


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    folder = tmp_path / "slurm"
    folder.mkdir()
    for name in ("sbatch", "squeue", "scancel"):
        (folder / name).write_text(f"#!{sys.executable}\n{MOCK_SLURM}")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


def calls(slurm, command):
    made = map(json.loads, (slurm / "calls").read_text().splitlines())
    return [call for call in made if call[0] == command]


def test_slurm_arrays_give_the_same_result_and_a_lost_task_is_submitted_again(study, reference, slurm):
    edit(study, "[search]", '[slurm]\noptions = ["--time=10"]\n\n[search]')
    (slurm / "lose_a_task").touch()
    assert results(calibrate(study, slurm=True, workers=4, log=None).folder) == results(reference)
    submitted = calls(slurm, "sbatch")
    assert all("--time=10" in call for call in submitted)
    arrays = [word for call in submitted for word in call if word.startswith("--array")]
    assert arrays == ["--array=0-4%4", "--array=0-0%4", "--array=0-1%4", "--array=0-0%4"]


def stop_after_submission(line):
    if "Submitted the job array 41 " in line:
        raise KeyboardInterrupt


def test_a_stop_cancels_the_array(study, slurm):
    with pytest.raises(KeyboardInterrupt):
        calibrate(study, slurm=True, log=stop_after_submission)
    name = next(word for word in calls(slurm, "sbatch")[0] if word.startswith("--job-name="))
    assert calls(slurm, "scancel") == [["scancel", name.replace("job-", "")]]


def test_an_array_that_outlives_its_calibration_is_not_submitted_again(study, reference, slurm):
    # Without scancel, a stop leaves what SIGKILL would.
    (slurm / "scancel").write_text("#!/bin/sh\n")
    with pytest.raises(KeyboardInterrupt):
        calibrate(study, slurm=True, log=stop_after_submission)
    assert results(calibrate(study, slurm=True, resume=True, log=None).folder) == results(reference)
    assert len(calls(slurm, "sbatch")) == 3


def test_an_option_that_sbatch_rejects_is_reported(study, slurm):
    edit(study, "[search]", '[slurm]\noptions = ["--tiem=10"]\n\n[search]')
    with pytest.raises(CalibrationError, match="sbatch failed: (?s:.*)--tiem=10"):
        calibrate(study, slurm=True, log=None)
