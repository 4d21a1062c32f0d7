"""Calibrates study.toml, and checks the result against the values from which its targets were simulated.

    python3 recover.py [FOLDER]

The results go to FOLDER, or else to study.calibration. The exit status is 0 if both values are recovered.
"""
import sys
import time
from pathlib import Path

from scree.calibration import calibrate

KNOWN = {"sand_friction": 0.4, "sand_rolling": 0.1}

start = time.monotonic()
result = calibrate(Path(__file__).with_name("study.toml"), output=sys.argv[1] if sys.argv[1:] else None,
                   resume=True)
print("\n" + (result.folder / "report.txt").read_text())

recovered = result.targets_met
for name, known in KNOWN.items():
    estimate = result.parameters[name]
    is_found = estimate.determined and estimate.low <= known <= estimate.high
    print(f"The known {name} of {known} is {'recovered' if is_found else 'NOT recovered'}.")
    recovered &= is_found
print(f"This took {(time.monotonic() - start) / 60:.1f} minutes.")
sys.exit(0 if recovered else 1)
