"""Colour maps, their bars, and the caption."""
from typing import Any

from rendering.environment import vtk
from rendering.survey import Colouring

COOL = [(0.15, 0.22, 0.55), (0.16, 0.52, 0.72), (0.45, 0.76, 0.62), (0.98, 0.85, 0.35), (0.86, 0.24, 0.14)]
WARM = [(0.93, 0.92, 0.88), (0.96, 0.66, 0.35), (0.75, 0.2, 0.3), (0.27, 0.05, 0.33)]
# A bar of two colours takes its second from the middle of the range.
TWO_STATES = [(0.22, 0.45, 0.72), (0.95, 0.45, 0.15), (0.95, 0.45, 0.15)]
BAR_SHARE = 0.17  # of the picture's width


def has_two_states(colouring: Colouring) -> bool:
    return colouring.is_whole and (colouring.name == "sliding" or colouring.range.width() == 1)


def colour_map(colouring: Colouring, is_first: bool) -> Any:
    low, high = (0, 1) if colouring.name == "sliding" else (colouring.range.low, colouring.range.high)
    high = high if high > low else low + (abs(low) or 1)
    stops = TWO_STATES if has_two_states(colouring) else COOL if is_first else WARM
    colours = vtk.ColorTransferFunction()
    for index, stop in enumerate(stops):
        colours.AddRGBPoint(low + (high - low) * index / (len(stops) - 1), *stop)
    return colours


def set_font(text: Any, size: tuple[int, int]) -> None:
    text.SetColor(0.1, 0.1, 0.1)
    text.SetFontSize(max(9, sum(size) // 88))
    text.BoldOff()
    text.ItalicOff()
    text.ShadowOff()


def label(words: str, x: float, y: float, size: tuple[int, int]) -> Any:
    actor = vtk.TextActor()
    actor.SetInput(words)
    actor.SetDisplayPosition(round(x * size[0]), round(y * size[1]))
    set_font(actor.GetTextProperty(), size)
    return actor


def colour_bar(colouring: Colouring, colours: Any, slot: int, slots: int, size: tuple[int, int]) -> list[Any]:
    """A bar and its title, in one of the slots down the right edge."""
    left, top = 1 - BAR_SHARE, 0.92 - 0.86 * slot / slots
    height = 0.2 if has_two_states(colouring) else min(0.6, 0.86 / slots - 0.1)
    bar = vtk.ScalarBarActor()
    bar.SetLookupTable(colours)
    bar.SetMaximumNumberOfColors(2 if has_two_states(colouring) else 64)
    bar.SetNumberOfLabels(2 if has_two_states(colouring) else 5)
    # VTK 9.6 has changed from printf's formats to those of std::format.
    bar.SetLabelFormat(" %.3g" if "%" in bar.GetLabelFormat() else " {:.3g}")
    bar.SetPosition(left, top - 0.03 - height)
    bar.SetPosition2(0.12, height)
    bar.SetBarRatio(0.2)
    bar.UnconstrainedFontSizeOn()
    set_font(bar.GetLabelTextProperty(), size)
    title = label(colouring.name, left, top, size)
    # A long name moves left to stay in the picture.
    length = 0.55 * title.GetTextProperty().GetFontSize() * len(colouring.name) / size[0]
    title.SetDisplayPosition(round(min(left, 0.99 - length) * size[0]), round(top * size[1]))
    return [bar, title]
