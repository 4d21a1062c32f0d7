"""Round numbers for colour bars and the scale bar."""
import math


def round_below(value: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that does not exceed the value."""
    power = 10.0 ** math.floor(math.log10(value * (1 + 1e-9)))
    return max(factor * power for factor in (1, 2, 5) if factor * power <= value * (1 + 2e-9))


def round_ticks(low: float, high: float, widens: bool, whole: bool = False) -> list[float]:
    """Three to ten multiples of a round step: around the range if it `widens`, and otherwise within it."""
    step = max(round_below((high - low) / 3), 1 if whole else 0)
    # A value just beyond a tick, such as noise below zero, is not worth another one.
    first, last = ((math.floor(low / step + 0.05), math.ceil(high / step - 0.05)) if widens
                   else (math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)))
    return [number * step for number in range(first, last + 1)]


def tick_labels(ticks: list[float]) -> list[str]:
    """All have the same form, and no more digits than it takes to tell them apart."""
    largest = max(abs(tick) for tick in ticks)
    step = ticks[1] - ticks[0] if len(ticks) > 1 else 0
    if not step:
        return [f"{tick:.4g}" for tick in ticks]
    last_place = math.floor(math.log10(step * (1 + 1e-3)))
    if 1e-3 <= largest < 1e6:
        return [f"{tick:.{max(0, -last_place)}f}" if tick else "0" for tick in ticks]
    exponent = math.floor(math.log10(largest * (1 + 1e-9)))
    return [f"{tick / 10.0 ** exponent:.{exponent - last_place}f}e{exponent}" if tick else "0"
            for tick in ticks]
