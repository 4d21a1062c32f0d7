"""Finds the parameters that agree with the targets, from the trials so far, and chooses the next trials.

All points are positions between the bounds, in the unit cube.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.stats import qmc

from .errors import CalibrationError
from .sampling import sample
from .study import Target
from .surrogate import Array, Surrogate

_MOST_ZOOMS = 3
_SPREAD_POINTS = 8


@dataclass(frozen=True)
class Data:
    points: Array
    # A row for each point and a column for each target. A trial that failed has NaN.
    responses: Array

    @property
    def failed(self) -> NDArray[np.bool_]:
        failed: NDArray[np.bool_] = np.isnan(self.responses).any(axis=1)
        return failed


@dataclass(frozen=True)
class Box:
    low: Array
    high: Array

    def inward(self, points: Array) -> Array:
        """To the coordinates in which the box is the unit cube."""
        return (points - self.low) / (self.high - self.low)

    def outward(self, points: Array) -> Array:
        return self.low + points * (self.high - self.low)

    def holds(self, points: Array) -> NDArray[np.bool_]:
        inside: NDArray[np.bool_] = ((points >= self.low) & (points <= self.high)).all(axis=1)
        return inside


class Model:
    """Surrogates of all responses within a box, and the likelihood of the targets that they imply."""

    def __init__(self, targets: Sequence[Target], data: Data, box: Box) -> None:
        self.box = box
        self._data = data
        self._measured = np.array([target.value for target in targets], dtype=float)
        self.uncertainty = np.array([target.uncertainty for target in targets], dtype=float)
        usable = box.holds(data.points) & ~np.isnan(data.responses).T
        self._surrogates = [
            Surrogate(box.inward(data.points[rows]), _tamed(column, target)[rows], 1e-3 * target.uncertainty)
            for target, column, rows in zip(targets, data.responses.T, usable)]
        self.scatter = np.array([surrogate.scatter for surrogate in self._surrogates])
        names = np.array([target.experiment for target in targets])
        self._groups = [np.flatnonzero(names == name) for name in dict.fromkeys(names)]
        self._correlations = [_correlation([self._surrogates[i] for i in group]) for group in self._groups]

    def predict(self, points: Array) -> tuple[Array, Array]:
        """The mean responses and their standard errors, with a column for each target."""
        means, errors = zip(*(surrogate.predict(self.box.inward(points)) for surrogate in self._surrogates))
        return np.column_stack(means), np.column_stack(errors)

    def misfit(self, responses: Array, deviations: Array) -> tuple[Array, Array]:
        """For each row of responses with these deviations: chi-squared, and ln det of the covariance."""
        residuals = (responses - self._measured) / self.uncertainty
        deviations = deviations / self.uncertainty
        chi_squared, log_determinant = np.zeros(len(responses)), np.zeros(len(responses))
        for group, correlation in zip(self._groups, self._correlations):
            r, s = residuals[:, group], deviations[:, group]
            if len(group) == 1:
                variance = 1 + s[:, 0]**2
                chi_squared += r[:, 0]**2 / variance
                log_determinant += np.log(variance)
            else:
                covariance = np.eye(len(group)) + s[:, :, None] * correlation * s[:, None, :]
                chi_squared += (r * np.linalg.solve(covariance, r[:, :, None])[:, :, 0]).sum(axis=1)
                log_determinant += np.linalg.slogdet(covariance)[1]
        return chi_squared, log_determinant

    def log_likelihood(self, points: Array) -> Array:
        """A measurement counts as one more run of the simulation, with the error of measurement added."""
        means, errors = self.predict(points)
        chi_squared, log_determinant = self.misfit(means, np.hypot(errors, self.scatter))
        return np.where(self._would_fail(points), -np.inf, -(chi_squared + log_determinant) / 2)

    def draw(self, count: int, rng: np.random.Generator, power: float = 1) -> Array:
        """Samples the posterior. A power below 1 widens it."""
        start = rng.random((count, len(self.box.low)))
        # Where most trials fail, random points could all miss the region in which they do not.
        succeeded = self._data.points[self.box.holds(self._data.points) & ~self._data.failed]
        start[0] = self.box.inward(succeeded[0])
        samples = sample(lambda points: power * self.log_likelihood(self.box.outward(points)), start, rng)
        return self.box.outward(samples)

    def _would_fail(self, points: Array) -> NDArray[np.bool_]:
        """Whether the two nearest trials both failed. One failure alone may be bad luck."""
        failed = self._data.failed
        if failed.sum() < 2:
            return np.zeros(len(points), dtype=bool)
        distances = cdist(points, self._data.points)
        second_failure = np.partition(distances[:, failed], 1, axis=1)[:, 1]
        would_fail: NDArray[np.bool_] = second_failure < distances[:, ~failed].min(axis=1)
        return would_fail


def _tamed(responses: Array, target: Target) -> Array:
    """Bounds the responses that miss the target by far more than is typical, as those of a nearly unstable
    run do. They would swamp the others, and all that matters is that they miss."""
    misses = responses - target.value
    # The first points are spread over all of the bounds, whereas later ones gather near the target.
    typical = np.median(np.abs(misses[~np.isnan(misses)][:_SPREAD_POINTS]))
    fence = 4 * max(typical, 5 * target.uncertainty)
    excess = (np.abs(misses) - fence).clip(0)
    bounded = target.value + np.sign(misses) * fence * (1 + np.tanh(excess / fence))
    return np.where(excess > 0, bounded, responses)


def _correlation(surrogates: Sequence[Surrogate]) -> Array:
    """Of the errors of responses from the same runs, which would otherwise count as independent evidence."""
    residuals = np.array([surrogate.residuals for surrogate in surrogates])
    # The ridge keeps the matrix regular, and gives a constant response no correlation.
    products = residuals @ residuals.T + np.eye(len(surrogates))
    norms = np.sqrt(np.diag(products))
    correlation: Array = products / np.outer(norms, norms)
    return correlation


@dataclass(frozen=True)
class Fit:
    # Over all of the bounds, and near the posterior.
    overview: Model
    model: Model
    samples: Array

    def best(self) -> Array:
        """The most likely point. Along a direction that the targets leave open, it is near the middle."""
        middle = np.median(self.samples, axis=0)
        widths = np.ptp(self.samples, axis=0) + 1e-12

        def cost(points: Array) -> Array:
            costs: Array = (((points - middle) / widths)**2).sum(axis=1) - self.model.log_likelihood(points)
            return costs

        box = self.model.box
        start = box.inward(self.samples[np.argmin(cost(self.samples))])
        found = minimize(lambda point: cost(box.outward(point[None]))[0], start, method="Nelder-Mead",
                         bounds=[(0, 1)] * len(start), options={"xatol": 1e-6, "fatol": 1e-6})
        return box.outward(found.x)


def first_points(dimensions: int, count: int, rng: np.random.Generator) -> Array:
    """A Halton sequence, which fills the cube evenly at every length: a larger round extends a smaller."""
    points: Array = qmc.Halton(dimensions, seed=rng).random(count)
    return points


def fit(targets: Sequence[Target], data: Data, sample_count: int, rng: np.random.Generator) -> Fit:
    """Fits all trials, and then those near the posterior, so that a cliff elsewhere does no harm."""
    dimensions = data.points.shape[1]
    succeeded = data.points[~data.failed]
    if len(succeeded) < dimensions + 3:
        raise CalibrationError(f"only {len(succeeded)} of {len(data.points)} points gave results in every "
                               "experiment, which is too few; narrow the bounds, or raise search.first_round")
    overview = model = Model(targets, data, Box(np.zeros(dimensions), np.ones(dimensions)))
    samples = model.draw(sample_count, rng)
    for _ in range(_MOST_ZOOMS):
        box = _surroundings(samples, succeeded)
        if box.holds(succeeded).sum() > 0.9 * model.box.holds(succeeded).sum():
            break
        model = Model(targets, data, box)
        samples = model.draw(sample_count, rng)
    return Fit(overview, model, samples)


def _surroundings(samples: Array, points: Array) -> Box:
    """A box with a wide margin round the samples, and with enough points in it to estimate the scatter."""
    low, high = samples.min(axis=0), samples.max(axis=0)
    margin = (high - low) / 2 + 1e-6
    needed = min(len(points), 10 + 6 * points.shape[1])
    while (box := Box((low - margin).clip(0, 1), (high + margin).clip(0, 1))).holds(points).sum() < needed:
        margin *= 1.2
    return box


def next_points(current: Fit, data: Data, count: int, rng: np.random.Generator) -> Array:
    """Points spread over twice the width of the posterior, in the gaps that earlier trials have left."""
    cloud = current.model.draw(max(500, 10 * count), rng, power=1 / 4)
    # The whole cloud would offer its farthest outliers.
    candidates = cloud[:8 * count]
    widths = cloud.std(axis=0) + 1e-12
    gaps = cdist(candidates / widths, data.points / widths).min(axis=1)
    chosen = []
    for _ in range(count):
        chosen.append(candidates[np.argmax(gaps)])
        gaps = np.minimum(gaps, np.linalg.norm((candidates - chosen[-1]) / widths, axis=1))
    return np.array(chosen)
