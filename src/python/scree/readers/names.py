"""The names of columns."""
from collections.abc import Iterable


def distinct(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number, as in pandas: a, a.1, a.2."""
    taken: dict[str, None] = {}
    for name in names:
        own, number = name, 0
        while own in taken:
            number += 1
            own = f"{name}.{number}"
        taken[own] = None
    return list(taken)


def numbered(count: int) -> list[str]:
    """For the columns that a file does not name."""
    return [str(number) for number in range(1, count + 1)]
