"""Opens HDF5 files."""
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scree.readers.errors import ReadError, require


@contextmanager
def open_hdf5(path: Path, kind: str) -> Iterator[Any]:
    """A dataset that is missing or damaged becomes a `ReadError`."""
    h5py = require("h5py", f"reading {path}", "h5py", "python3-h5py")
    path.open("rb").close()  # Python words a missing file or permission more plainly than HDF5 does.
    try:
        # A lock could stand in the way of the run that writes the file.
        with h5py.File(path, "r", locking=False) as file:
            yield file
    except ReadError:
        raise
    except (OSError, LookupError, RuntimeError, ValueError) as error:
        raise ReadError(path, f"the file is damaged, or is not {kind}: {error}") from error
