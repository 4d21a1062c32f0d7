"""ctypes pointers to NumPy arrays. Each pointer, and whatever is made from it, keeps its array alive."""
import ctypes
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

DoublePointer = ctypes.POINTER(ctypes.c_double)
if TYPE_CHECKING:
    TablePointerBase = Any
else:
    TablePointerBase = ctypes.POINTER(DoublePointer)


def keep_alive(pointer: object, memory: NDArray[Any]) -> None:
    """Also once the pointer is aimed elsewhere, for the sake of what has been made from it by then."""
    vars(pointer).setdefault("_memories", []).append(memory)


class TablePointer(TablePointerBase):  # type: ignore[misc]
    """A `double**` whose rows lie one after the other.

    The rows that ctypes itself gives would not keep the table alive for a NumPy array made from them.
    """

    _type_ = DoublePointer

    def aim_at(self, table: NDArray[np.float64]) -> None:
        self._bytes = table.data.cast("B")
        self._row_offsets = range(0, table.nbytes, table.strides[0])
        # For C code that is handed this pointer.
        addresses = np.arange(len(table), dtype=np.intp) * table.strides[0] + table.ctypes.data
        TablePointerBase.contents.__set__(self, DoublePointer.from_buffer(addresses.data))
        keep_alive(self, addresses)

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return [self[k] for k in range(len(self._row_offsets))[row]]
        if not 0 <= row < len(self._row_offsets):
            raise IndexError(f"there is no row {row}")
        return DoublePointer(ctypes.c_double.from_buffer(self._bytes, self._row_offsets[row]))

    def __setitem__(self, row: int, values: object) -> None:
        raise TypeError("assign the numbers of a row one by one, as in x[i][0] = 1.0")

    @property
    def contents(self) -> Any:
        return self[0]


def item_type(values: NDArray[Any]) -> Any:
    return np.ctypeslib.as_ctypes_type(values.dtype)


def aim(pointer: Any, memory: NDArray[Any]) -> None:
    keep_alive(pointer, memory)
    if memory.ndim == 2:
        pointer.aim_at(memory)
    else:
        pointer.contents = item_type(memory).from_buffer(memory)


def pointer_to(memory: NDArray[Any]) -> Any:
    """An `int*`, a `double*` or a `double**`. The memory must not be empty."""
    pointer = TablePointer() if memory.ndim == 2 else ctypes.POINTER(item_type(memory))()
    aim(pointer, memory)
    return pointer


def pointer_to_copy(values: NDArray[Any]) -> Any:
    return pointer_to(values.copy() if values.size else np.zeros((1,) * values.ndim))


def array_of_copy(values: NDArray[Any]) -> Any:
    """A flat ctypes array."""
    return (item_type(values) * values.size).from_buffer_copy(values.tobytes())
