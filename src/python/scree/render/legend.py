"""The column at the right of a picture: colour bars, the key to the walls, the axes and a scale bar."""
from typing import Any

from scree.render.colours import INK, Colour, ColourScale, darker
from scree.render.environment import numpy, vtk
from scree.render.parts import AXES
from scree.render.shapes import poly_data
from scree.render.ticks import round_below, tick_labels
from scree.render.units import Units

AXIS_COLOURS = [(0.8, 0.15, 0.15), (0.1, 0.55, 0.15), (0.15, 0.3, 0.8)]
LONGEST_KEY = 10  # rows
LONGEST_NAME = 18  # letters
BAR_STEPS = 48
# These are in heights of the font.
ROW = 1.45
AXES_HEIGHT = 9.5
LETTER_WIDTH = 0.56


def bar_title(scale: ColourScale, units: Units) -> list[str]:
    """Its lines."""
    unit = units.of_array(scale.name)
    if unit and len(scale.name) + len(unit) > 12:
        return [scale.name, f"({unit})"]
    return [f"{scale.name} ({unit})" if unit else scale.name]


class Legend:
    """`props` has the actors. Positions are in pixels from the lower left corner."""

    def __init__(self, size: tuple[int, int], units: Units, scales: list[ColourScale],
                 key: list[tuple[str, Colour, float]], has_axes: bool) -> None:
        """The key has the name, the colour and the opacity of each kind of surface."""
        self.size, self.units = size, units
        self.font = max(9, sum(size) // 92)
        self.props: list[Any] = []
        rows = [(name if len(name) <= LONGEST_NAME else name[:LONGEST_NAME - 2] + "...", colour, opacity)
                for name, colour, opacity in key[:LONGEST_KEY]]
        letters = [len(line) for scale in scales for line in bar_title(scale, units)]
        letters += [len(row[0]) + 3 for row in rows] + [13] * (has_axes or bool(scales))
        self.width = min(0.4 * size[0], self.font * (LETTER_WIDTH * max(letters) + 1)) if letters else 0
        self.left = size[0] - self.width
        self.top = size[1] - 1.2 * self.font
        free = self.top / self.font - AXES_HEIGHT * has_axes - ROW * (len(rows) + 1)
        for scale in scales:
            self.add_scale(scale, self.font * min(20, max(4, free / len(scales) - 3 * ROW)))
        for row in rows:
            self.add_swatch(*row)
        if len(key) > len(rows):
            self.add_row(f"and {len(key) - len(rows)} more", 0)

    def text(self, words: str, x: float, y: float, colour: Colour = INK, is_centred: bool = False) -> Any:
        actor = vtk.TextActor()
        actor.SetInput(words.encode("utf-8", "replace").decode())
        actor.SetDisplayPosition(round(x), round(y))
        style = actor.GetTextProperty()
        style.SetColor(*colour)
        style.SetFontSize(self.font)
        style.SetVerticalJustificationToCentered()
        if is_centred:
            style.SetJustificationToCentered()
        return actor

    def add_polygon(self, corners: Any, colour: Colour, opacity: float = 1) -> None:
        mapper = vtk.PolyDataMapper2D()
        mapper.SetInputData(poly_data(numpy().array([[(x, y, 0) for x, y in corners]], dtype=float)))
        actor = vtk.Actor2D()
        actor.SetMapper(mapper)
        actor.GetProperty().SetColor(*(1 - opacity * (1 - part) for part in colour))
        self.props.append(actor)

    def add_rectangle(self, left: float, bottom: float, right: float, top: float, colour: Colour,
                      opacity: float = 1) -> None:
        self.add_polygon([(left, bottom), (right, bottom), (right, top), (left, top)], colour, opacity)

    def add_row(self, words: str, indent: float) -> None:
        self.props.append(self.text(words, self.left + indent * self.font, self.top))
        self.top -= ROW * self.font

    def add_swatch(self, name: str, colour: Colour, opacity: float) -> None:
        x, y, half = self.left + self.font / 2, self.top, self.font / 2
        self.add_rectangle(x - half, y - half, x + half, y + half, darker(colour))
        half *= 0.8
        self.add_rectangle(x - half, y - half, x + half, y + half, colour, min(1, 2 * opacity))
        self.add_row(name, 1.5)

    def add_scale(self, scale: ColourScale, height: float) -> None:
        labels = tick_labels(scale.ticks)
        if scale.name == "sliding" and scale.has_states:
            labels = ["no", "yes"]
        for line in bar_title(scale, self.units):
            self.add_row(line, 0)
        if scale.has_states:
            for tick, label in zip(scale.ticks, labels):
                self.add_swatch(label, scale.colours.GetColor(tick), 1)
            self.top -= ROW * self.font / 2
            return
        self.top -= 0.3 * self.font
        low, high = scale.colours.GetRange()
        bottom, right, step = self.top - height, self.left + self.font, height / BAR_STEPS
        for k in range(BAR_STEPS):
            colour = scale.colours.GetColor(low + (high - low) * (k + 0.5) / BAR_STEPS)
            self.add_rectangle(self.left, bottom + k * step, right, bottom + (k + 1) * step, colour)
        # A short bar has no room for every label.
        for tick, label in list(zip(scale.ticks, labels))[::1 + int(len(labels) * self.font / height)]:
            y = bottom + height * (tick - low) / (high - low)
            self.add_rectangle(right, y - self.font / 25, right + 0.3 * self.font, y + self.font / 25, INK)
            self.props.append(self.text(label, right + 0.55 * self.font, y))
        self.top = bottom - 1.5 * ROW * self.font

    def add_axes(self, camera_axes: Any, pixel: float) -> None:
        """`pixel` is the length that one covers."""
        np, font = numpy(), self.font
        origin = np.array([self.left + 3.5 * font, 6 * font])
        for name, colour, seen in zip(AXES, AXIS_COLOURS, camera_axes[:2].T):
            length = np.linalg.norm(seen)
            if length < 0.15:
                continue
            along, across = font * seen / length, font * np.array([-seen[1], seen[0]]) / length
            tip = origin + 2.4 * length * along
            neck = tip - 0.55 * along
            self.add_polygon([origin - across / 16, neck - across / 16, neck + across / 16,
                              origin + across / 16], colour)
            self.add_polygon([neck - across / 4, tip, neck + across / 4], colour)
            x, y = tip + 0.55 * along
            self.props.append(self.text(name, x, y, colour, is_centred=True))
        span = round_below(6.5 * font * pixel)
        half = span / pixel / 2
        self.add_rectangle(origin[0] - half, 2 * font, origin[0] + half, 2.2 * font, INK)
        words = f"{span:g} {self.units.of_dimension('length')}".strip()
        self.props.append(self.text(words, origin[0], 1.1 * font, is_centred=True))

    def time_label(self, time: float) -> Any:
        words = f"t = {time:.4g} {self.units.of_dimension('time')}".strip()
        return self.text(words, self.font, self.size[1] - 1.2 * self.font)
