"""The manual's page on Python, and its worked example."""
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def run(folder, *arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    assert done.returncode == 0 and "WARNING" not in done.stdout, done.stdout
    return done.stdout


def test_the_blocks_of_the_page_run_as_one_program(folder):
    page = (ROOT / "docs/guides/python.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    assert len(blocks) >= 8
    assert run(folder, "-c", "\n".join(blocks)).endswith("mine 2\n")


def test_the_example_balances_its_forces_and_swells_when_unloaded(folder):
    output = run(folder, ROOT / "examples/python/compaction.py", "--count", "500")
    lid, weight, base, side = map(float, re.findall(r"([\d.]+) N", output))
    assert lid == pytest.approx(50, abs=0.5)
    assert base + side == pytest.approx(lid + weight, abs=0.1)
    loaded, unloaded, further = map(float, re.findall(r"void ratio is ([\d.]+)", output))
    assert further < loaded < unloaded
    assert (folder / "post/compaction.png").is_file()
