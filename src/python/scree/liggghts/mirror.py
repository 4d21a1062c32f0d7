"""The memory behind a live pointer."""
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scree.liggghts.pointers import aim, pointer_to

# Programs make NumPy views before they insert particles, as LIGGGHTS has room for this many from the start.
FIRST_ROWS = 10_000


@dataclass(frozen=True)
class Write:
    """What a program has assigned through a pointer. The places count along the rows."""

    places: NDArray[np.intp]
    values: NDArray[Any]


def bits_of(values: NDArray[Any]) -> NDArray[Any]:
    """NaN would differ from itself."""
    return values.reshape(-1).view(f"u{values.itemsize}")


class Mirror:
    """A copy of a field, which the program reads and writes through `pointer`.

    A block that the particles outgrow is still kept up to date, since a NumPy array may look at it. Each
    block is at least twice the one before, so all of them together cost little more than the last.
    """

    def __init__(self, values: NDArray[Any]) -> None:
        self._blocks = [self._block_for(values)]
        self.pointer = pointer_to(self._blocks[0])
        self.show(values)

    def show(self, values: NDArray[Any]) -> None:
        self.values = values
        if len(values) > len(self._blocks[-1]):
            self._blocks.append(self._block_for(values))
            aim(self.pointer, self._blocks[-1])
        for block in self._blocks:
            block[:len(values)] = values[:len(block)]

    def writes(self) -> list[Write]:
        """Those since `show`."""
        found = []
        for block in self._blocks:
            now = block[:len(self.values)]
            places = np.flatnonzero(bits_of(now) != bits_of(self.values[:len(block)]))
            if places.size:
                found.append(Write(places, now.reshape(-1)[places]))
        return found

    @staticmethod
    def _block_for(values: NDArray[Any]) -> NDArray[Any]:
        return np.zeros((max(2 * len(values), FIRST_ROWS), *values.shape[1:]), values.dtype)
