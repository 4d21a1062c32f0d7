"""One task of a job array: python -m scree.calibration.slurm_task FOLDER

The trial runs in a further process, so that its crash or timeout is recorded as it is on a local machine.
"""

import sys
from pathlib import Path

from .local import run_locally
from .trial import Trial

if __name__ == "__main__":
    _trial = Trial.load(Path(sys.argv[1]))
    # SLURM may run a task again after pre-empting it.
    if _trial.outcome() is None:
        list(run_locally([_trial], workers=1))
