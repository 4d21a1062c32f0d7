"""How the program hands over to the tools that are written in Python."""
import os
import shutil
import subprocess

import pytest


def run(program, *arguments, **options):
    return subprocess.run([program, *arguments], text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          **options)


@pytest.mark.parametrize("tool", ["calibrate", "plot", "render"])
def test_a_tool_starts_unless_a_script_has_its_name(tool, tmp_path):
    assert f"{tool} [" in run(os.environ["SCREE"], tool, "--help", cwd=tmp_path).stdout
    (tmp_path / tool).write_text("print 'from the script'")
    assert "from the script" in run(os.environ["SCREE"], tool, cwd=tmp_path).stdout


def test_a_tool_gets_all_cores_and_a_missing_one_is_named(tmp_path):
    program = shutil.copy(os.environ["SCREE"], tmp_path)
    missing = run(program, "calibrate", cwd=tmp_path)
    assert missing.returncode == 1 and f"cannot start '{tmp_path}/scree-calibrate'" in missing.stdout
    (tmp_path / "scree-calibrate").write_text("#!/bin/sh\ngrep Cpus_allowed_list /proc/self/status\n")
    (tmp_path / "scree-calibrate").chmod(0o755)
    bound = run(program, "calibrate", cwd=tmp_path, env=os.environ | {"OMP_PROC_BIND": "true"})
    assert bound.stdout == run(tmp_path / "scree-calibrate").stdout
