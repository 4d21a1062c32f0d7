"""What the process of a trial takes over from the calibration: its Python, its variables and its cores."""

import ctypes
import importlib
import os
import sys

from .errors import CalibrationError

# A trial that inherited these would try to join the MPI job of a calibration that srun or mpirun has started.
_LAUNCHER_VARIABLES = ("OMPI_", "PMI_", "PMIX_", "ALPS_APP_PE", "MPI_LOCAL", "SLURM_STEP", "SLURM_LOCALID")
# With these, every trial would bind its threads to the same cores.
_BINDING_VARIABLES = ("OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY")


def python_command(module: str) -> list[str]:
    """Runs a module with this Python's search path. In PYTHONPATH, that would reach `shell python3` too."""
    path = [os.path.abspath(entry) for entry in sys.path]
    return [sys.executable, "-P", "-u", "-c",
            f"import runpy, sys; sys.path[:] = {path!a}; runpy.run_module({module!a}, run_name='__main__')"]


def trial_environment(threads: int) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items()
                 if not name.startswith(_LAUNCHER_VARIABLES + _BINDING_VARIABLES)}
    return inherited | {"OMP_NUM_THREADS": str(threads)}


def available_cores() -> int:
    """Not every cluster confines a job to the cores that it has asked for."""
    cores = len(os.sched_getaffinity(0))
    return min(cores, int(os.environ.get("SLURM_CPUS_ON_NODE", cores)))


def load_engine() -> None:
    try:
        engine = importlib.import_module("scree._core")
    except ImportError as error:
        raise CalibrationError(f"trials need the compiled module of the package: {error}") from None
    # Under OMP_PROC_BIND, OpenMP has bound this thread to one place, which every trial would inherit.
    os.sched_setaffinity(0, os.sched_getaffinity(0) | _cores_in_places(ctypes.CDLL(engine.__file__)))


def _cores_in_places(openmp: ctypes.CDLL) -> set[int]:
    cores: set[int] = set()
    # A build for GPUs may have no OpenMP.
    for place in range(openmp.omp_get_num_places() if hasattr(openmp, "omp_get_num_places") else 0):
        numbers = (ctypes.c_int * openmp.omp_get_place_num_procs(place))()
        openmp.omp_get_place_proc_ids(place, numbers)
        cores.update(numbers)
    return cores
