"""Reads the scene file of a series, and gives its box and its primitive walls a geometry."""
import json
import math
from pathlib import Path
from typing import Any, Optional

Point = tuple[float, ...]
Polygon = list[Point]
Description = dict[str, Any]
CIRCLE_SIDES = 72


def read_scene_file(series: Path) -> list[Description]:
    """The descriptions in the order of their times; none if the series has no scene file."""
    path = series.with_name(series.name + ".scene")
    descriptions = []
    for line in path.read_text("utf-8-sig", "surrogateescape").split("\n") if path.is_file() else []:
        try:
            description = json.loads(line)
        except ValueError:  # A running job may have written only a part of its last line.
            continue
        if isinstance(description, dict) and "time" in description and "box" in description:
            descriptions.append(description)
    return descriptions


def description_at(descriptions: list[Description], time: float) -> Optional[Description]:
    """Each description holds until the next. Nothing is known of the time before the first."""
    # Some builds of ParaView have Python 3.9, whose `bisect` takes no key.
    low, high = -1, len(descriptions)
    while high - low > 1:
        middle = (low + high) // 2
        is_past = descriptions[middle]["time"] <= time + 1e-12 * abs(time)
        low, high = (middle, high) if is_past else (low, middle)
    return descriptions[low] if low >= 0 else None


def moved(point: Point, *steps: tuple[float, Point]) -> Point:
    """The point plus a sum of factors times vectors."""
    return tuple(point[k] + sum(factor * vector[k] for factor, vector in steps) for k in range(3))


def dot(a: Point, b: Point) -> float:
    return sum(x * y for x, y in zip(a, b))


def cross(a: Point, b: Point) -> Point:
    return tuple(a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3))


def unit(vector: Point) -> Point:
    return tuple(x / math.hypot(*vector) for x in vector)


def perpendiculars(axis: Point) -> tuple[Point, Point]:
    first = unit(cross(axis, (1, 0, 0) if abs(unit(axis)[0]) < 0.5 else (0, 1, 0)))
    return first, unit(cross(axis, first))


def box_corners(box: Description) -> list[Point]:
    """Bit k of a corner's number tells whether it is at the far end of edge k."""
    return [moved(box["origin"], *((number >> k & 1, box["edges"][k]) for k in range(3)))
            for number in range(8)]


def box_lines(box: Description) -> list[Polygon]:
    corners = box_corners(box)
    return [[corners[number], corners[number | bit]]
            for number in range(8) for bit in (1, 2, 4) if not number & bit]


def clipped(polygon: Polygon, normal: Point, least: float) -> Polygon:
    """The part whose product with the normal is at least so large."""
    kept = []
    for a, b in zip(polygon, polygon[1:] + polygon[:1]):
        above_a, above_b = dot(a, normal) - least, dot(b, normal) - least
        if above_a >= 0:
            kept.append(a)
        if above_a * above_b < 0:
            fraction = above_a / (above_a - above_b)
            kept.append(moved(a, (fraction, b), (-fraction, a)))
    return kept


def within_box(polygon: Polygon, wall: Description, box: Description) -> Polygon:
    edges = box["edges"]
    for k in range(3):
        normal = unit(cross(edges[k - 2], edges[k - 1]))
        is_along_wall = (abs(dot(normal, wall["normal"])) > 0.999 if wall["shape"] == "plane"
                         else abs(dot(normal, wall["axis"])) < 0.001)
        # A wall often lies in a face of the box, or just outside a face that shrinks onto the particles.
        margin = 0.1 * max(math.hypot(*edge) for edge in edges) if is_along_wall else 0
        low = dot(box["origin"], normal)
        polygon = clipped(polygon, normal, low - margin)
        polygon = clipped(polygon, moved((0, 0, 0), (-1, normal)), -low - dot(edges[k], normal) - margin)
    return polygon


def band(axis: Point, first: tuple[Point, float], second: tuple[Point, float]) -> list[Polygon]:
    """The surface between two circles about an axis, each given by its centre and radius."""
    u, v = perpendiculars(axis)
    angles = [2 * math.pi * k / CIRCLE_SIDES for k in range(CIRCLE_SIDES)]
    a, b = ([moved(centre, (radius * math.cos(angle), u), (radius * math.sin(angle), v)) for angle in angles]
            for centre, radius in (first, second))
    return [[a[k - 1], a[k], b[k], b[k - 1]] if second[1] else [a[k - 1], a[k], b[k]]
            for k in range(CIRCLE_SIDES)]


def is_endless(wall: Description) -> bool:
    return wall["shape"] in ("plane", "cylinder")


def wall_polygons(wall: Description, box: Description) -> list[Polygon]:
    """Convex polygons that cover a primitive wall. An endless wall is cut off at the box."""
    shape, point = wall["shape"], wall["point"]
    if shape == "rectangle":
        u, v = wall["sides"]
        return [[moved(point, (i, u), (j, v)) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))]]
    if shape == "disk":
        return band(wall["normal"], (point, wall["radius"]), (point, wall["inner_radius"]))
    if shape == "tube":
        return band(wall["axis"], (point, wall["radius"]), (moved(point, (1, wall["axis"])), wall["radius"]))
    if not dot(box["edges"][0], cross(*box["edges"][1:])) > 0:
        return []
    far = 2 * max(math.dist(point, corner) for corner in box_corners(box))
    if shape == "plane":
        u, v = perpendiculars(wall["normal"])
        whole = [[moved(point, (i * far, u), (j * far, v)) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))]]
    elif shape == "cylinder":
        ends = [(moved(point, (side * far, wall["axis"])), wall["radius"]) for side in (-1, 1)]
        whole = band(wall["axis"], *ends)
    else:  # A later release may have more shapes.
        return []
    return [part for part in (within_box(polygon, wall, box) for polygon in whole) if len(part) >= 3]
