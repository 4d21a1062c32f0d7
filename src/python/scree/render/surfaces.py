"""The geometry of triangle meshes: cutting them, wrapping them into a periodic box, and their outlines."""
import math
from dataclasses import replace
from typing import Any

from scree.render.environment import numpy
from scree.render.parts import Part
from scree.readers.scene_file import Description

CREASE = math.radians(30)
# A mesh that was drawn one period long may have come out this much longer.
PERIOD_TOLERANCE = 1e-3


def joined(pieces: list[Part]) -> Part:
    np = numpy()
    arrays = {name: np.concatenate([piece.arrays[name] for piece in pieces]) for name in pieces[0].arrays}
    return replace(pieces[0], corners=np.concatenate([piece.corners for piece in pieces]), arrays=arrays)


def clipped(part: Part, normal: Any, least: float) -> Part:
    """The part of a surface whose product with the normal is at least so large."""
    np = numpy()

    def crossing(kept: Any, lost: Any) -> Any:
        # Two triangles with this edge get exactly the same point.
        above, below = ((end * normal).sum(axis=1) - least for end in (kept, lost))
        return kept + (above / (above - below))[:, None] * (lost - kept)

    is_kept = (part.corners * normal).sum(axis=2) >= least
    pieces = [part.where(is_kept.all(axis=1))]
    for first in range(3):
        for count in (1, 2):
            # Corner `first` is alone on its side.
            cut = part.where((is_kept.sum(axis=1) == count) & (is_kept[:, first] == (count == 1)))
            a, b, c = (cut.corners[:, (first + k) % 3] for k in range(3))
            triangles = ([(a, crossing(a, b), crossing(a, c))] if count == 1 else
                         [(crossing(b, a), b, c), (crossing(b, a), c, crossing(c, a))])
            pieces += [replace(cut, corners=np.stack(corners, axis=1)) for corners in triangles]
    return joined(pieces)


def wrapped(part: Part, repeats: list[str], box: Description) -> Part:
    """The periodic images of a mesh that lie in the box, along the axes at which the particles meet them."""
    np = numpy()
    edges = np.array(box["edges"], dtype=float)
    for axis in (2, 1, 0):
        if repeats[axis] == "none" or not len(part.corners):
            continue
        normal = np.linalg.inv(edges)[:, axis]
        start = normal @ box["origin"]

        def between(piece: Part, low: float, high: float) -> Part:
            return clipped(clipped(piece, normal, start + low), -normal, -start - high)

        periods = part.corners @ normal - start
        low, high = periods.min(), periods.max()
        if repeats[axis] == "end":
            low = min(max(low, 0), high - 1)
            high = low + 1
            part = between(part, low, high)
        first = math.floor(low + PERIOD_TOLERANCE)
        last = max(first, math.floor(high - PERIOD_TOLERANCE))
        images = [replace(part, corners=part.corners - turns * edges[axis])
                  for turns in range(first, last + 1)]
        part = images[0] if first == last else joined([between(image, 0, 1) for image in images])
    return part


def unit_vectors(vectors: Any) -> Any:
    return vectors / numpy().maximum(numpy().linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def outline(corners: Any, to_camera: Any) -> Any:
    """The two ends of each edge that is a border, a crease, or a part of the silhouette."""
    np = numpy()
    points = corners.reshape(-1, 3)
    grain = 1e-6 * np.ptp(points, axis=0).max() or 1
    _, firsts, numbers = np.unique(((points - points.min(axis=0)) / grain).round().astype("int64"), axis=0,
                                   return_index=True, return_inverse=True)
    points, faces = points[firsts], numbers.reshape(-1, 3)
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    # Each row has the ends of an edge, and the third corner of its triangle.
    edges = np.concatenate([np.roll(faces, k, axis=1) for k in range(3)])
    edges[:, :2].sort(axis=1)
    keys = edges[:, 0] * len(points) + edges[:, 1]
    edges = edges[keys.argsort()]
    _, starts, counts = np.unique(np.sort(keys), return_index=True, return_counts=True)
    pairs = starts[counts == 2]
    start = points[edges[pairs, 0]]
    along = points[edges[pairs, 1]] - start
    # These normals are opposite where the two triangles lie in one plane.
    one, other = (unit_vectors(np.cross(along, points[edges[pairs + k, 2]] - start)) for k in (0, 1))
    is_crease = (one * other).sum(axis=1) > -math.cos(CREASE)
    # The small turn decides for triangles that are seen exactly from the side.
    direction = to_camera + (1.3e-3, 0.7e-3, 1.9e-3)
    is_silhouette = ((one @ direction) * (other @ direction) > 0) & ((one * other).sum(axis=1) > -0.99999)
    return points[edges[np.concatenate([starts[counts != 2], pairs[is_crease | is_silhouette]]), :2]]


def sample(rows: Any, count: int) -> Any:
    return rows[numpy().linspace(0, len(rows) - 1, min(count, len(rows))).astype(int)]


def is_shell(corners: Any) -> bool:
    """Whether much of a mesh lies on its convex hull, as that of a plate, a drum or a trough does."""
    np = numpy()
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1).cumsum()
    chosen = areas.searchsorted(np.linspace(0.001, 0.999, 200) * areas[-1])
    points, normals = sample(corners, 2000).reshape(-1, 3), unit_vectors(normals[chosen])
    heights = points @ normals.T - (corners[chosen, 0] * normals).sum(axis=1)
    beyond = np.minimum(heights.max(axis=0), -heights.min(axis=0))
    return bool((beyond <= 0.05 * np.ptp(heights, axis=0) + 1e-5 * np.ptp(points, axis=0).max()).mean() > 0.4)


def hidden_fraction(corners: Any, points: Any, camera_axes: Any) -> float:
    """How many of the points lie behind the triangles."""
    np = numpy()
    seen = corners @ camera_axes.T
    low, high = seen.min(axis=1), seen.max(axis=1)
    hidden = []
    for point in sample(points, 200) @ camera_axes.T:
        near = seen[((low[:, :2] <= point[:2]) & (point[:2] <= high[:, :2])).all(axis=1)] - point
        # These are the barycentric coordinates of the point, times a common factor.
        weights = np.cross(near[:, :, 0], near[:, :, 1])
        weights *= np.sign(weights.sum(axis=1, keepdims=True))
        hidden.append(((weights >= 0).all(axis=1) & ((weights * near[:, :, 2]).sum(axis=1) > 0)).any())
    return float(np.mean(hidden)) if hidden else 0
