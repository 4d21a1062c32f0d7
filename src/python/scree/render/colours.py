"""The colours of parts, and the maps from values to colours."""
from dataclasses import dataclass
from typing import Any

from scree.render.environment import vtk
from scree.render.survey import Colouring
from scree.render.ticks import round_ticks

Colour = tuple[float, float, float]

INK = (0.1, 0.1, 0.1)
PLAIN = {"grains": (0.85, 0.68, 0.42), "walls": (0.55, 0.57, 0.6), "contacts": (0.22, 0.45, 0.72),
         "grid": (0.15, 0.15, 0.15), "box": (0.35, 0.35, 0.35)}
MESHES = [(0.66, 0.42, 0.74), (0.25, 0.58, 0.62), (0.88, 0.5, 0.2), (0.45, 0.62, 0.22), (0.85, 0.35, 0.45),
          (0.32, 0.45, 0.82), (0.58, 0.42, 0.28), (0.75, 0.68, 0.15)]
COOL = [(0.15, 0.22, 0.55), (0.16, 0.52, 0.72), (0.45, 0.76, 0.62), (0.98, 0.85, 0.35), (0.86, 0.24, 0.14)]
WARM = [(0.93, 0.92, 0.88), (0.96, 0.66, 0.35), (0.75, 0.2, 0.3), (0.27, 0.05, 0.33)]
STATES = [(0.22, 0.45, 0.72), (0.95, 0.45, 0.15), (0.3, 0.65, 0.35), (0.95, 0.8, 0.25), (0.6, 0.35, 0.7),
          (0.5, 0.5, 0.5)]


@dataclass
class ColourScale:
    """With `has_states`, each tick has a colour of its own, and there are no values between them."""

    name: str
    ticks: list[float]
    has_states: bool
    colours: Any  # a vtkColorTransferFunction


def colour_scale(colouring: Colouring, is_first: bool) -> ColourScale:
    low, high = (0, 1) if colouring.name == "sliding" else (colouring.range.low, colouring.range.high)
    stops = COOL if is_first else WARM
    is_uniform = high - low <= 1e-9 * abs(high)
    is_label = colouring.name in ("sliding", "type", "type1", "type2", "wall") or high - low == 1
    has_states = (colouring.is_whole and is_label and high - low < len(STATES)
                  and not colouring.has_given_range)
    if has_states or is_uniform:
        ticks = [low + number for number in range(1 if is_uniform else round(high - low) + 1)]
        places, stops = ticks, STATES if has_states else stops
    else:
        ticks = round_ticks(low, high, not colouring.has_given_range,
                            colouring.is_whole and not colouring.has_given_range)
        if not colouring.has_given_range:
            low, high = ticks[0], ticks[-1]
        places = [low + (high - low) * index / (len(stops) - 1) for index in range(len(stops))]
    colours = vtk.ColorTransferFunction()
    for place, stop in zip(places, stops):
        colours.AddRGBPoint(place, *stop)
    return ColourScale(colouring.name, ticks, has_states or is_uniform, colours)


def darker(colour: Colour) -> Colour:
    return 0.55 * colour[0], 0.55 * colour[1], 0.55 * colour[2]
