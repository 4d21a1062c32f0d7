"""Runs the program for the tests of the readers. The environment variable SCREE names it."""
import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples/commands"

# 108 spheres of radius 0.005 on a plate of two triangles, with a time step of 1e-5.
BED = """
include shared/grains.in
fix plate all mesh/surface/stress file shared/plate.stl type 2
fix floor all wall/gran model hertz tangential history mesh n_meshes 1 meshes plate
fix weight all gravity 9.81 vector 0 0 -1
fix move all nve/sphere
"""


def simulate(folder, script, name="script.in"):
    shutil.copytree(EXAMPLES / "shared", folder / "shared", dirs_exist_ok=True)
    (folder / name).write_text(script)
    done = subprocess.run([os.path.abspath(os.environ["SCREE"]), name], cwd=folder, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env={**os.environ, "OMP_NUM_THREADS": "1"})
    assert done.returncode == 0, done.stdout
    return folder
