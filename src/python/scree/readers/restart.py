"""Reads restart files and checkpoints."""
import zlib
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from scree.readers.errors import ReadError
from scree.readers.frame import Array, Box, Frame
from scree.readers.hdf5 import open_hdf5

NEWEST_FORMAT = 2
FIELDS = "particles/fields/"


def read_datasets(path: Path, file: Any) -> dict[str, Any]:
    tables: dict[str, Any] = {}

    def add(name: str, item: Any) -> None:
        if not hasattr(item, "dtype"):
            return
        values = item[...]
        if zlib.crc32(values) != item.attrs["crc32"]:
            raise ReadError(path, f"the file is damaged: {name} does not have its checksum")
        tables[name] = values.tobytes().decode(errors="replace") if values.dtype == np.uint8 else values

    file.visititems(add)
    return tables


def particles_in(tables: dict[str, Any]) -> tuple[Array, dict[str, Array]]:
    """Takes apart the datasets that hold several quantities."""
    fields = {name.removeprefix(FIELDS): table for name, table in tables.items()
              if name.startswith(FIELDS) and not isinstance(table, str)}
    spheres, motion, spin, load = (fields.pop(name) for name in (
        "position_radius", "velocity_inverse_mass", "omega_type", "force_torque"))
    return spheres[:, None, :3], {
        "id": fields.pop("id"), "type": spin[:, 3].astype(np.int64), "radius": spheres[:, 3],
        "velocity": motion[:, :3], "omega": spin[:, :3], "force": load[:, :3], "torque": load[:, 4:7],
        **fields}


def box_in(tables: dict[str, Any]) -> Box:
    low, high = tables["setup/box"].reshape(2, 3)
    return Box.between(low, high, np.ravel(tables.get("setup/tilt", (0, 0, 0))),
                       [faces.startswith("p") for faces in tables["setup/boundary"].split()])


def read_restart(path: str | PathLike[str]) -> Frame:
    """The particles, with every dataset of the file in `tables` as it is stored."""
    path = Path(path)
    with open_hdf5(path, "a restart file") as file:
        if (version := file.attrs["scree_restart_format"]) > NEWEST_FORMAT:
            raise ReadError(path, f"the file has format {version}, which needs a later release of Scree")
        tables = read_datasets(path, file)
        corners, arrays = particles_in(tables)
        step, first_step, dt, first_time = (tables[f"clock/{name}"].item()
                                            for name in ("step", "epoch_step", "dt", "epoch_time"))
        return Frame(arrays, corners, step, first_time + (step - first_step) * dt, box_in(tables),
                     tables=tables)
