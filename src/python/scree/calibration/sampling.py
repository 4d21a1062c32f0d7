"""Draws from a posterior by sequential Monte Carlo, which copes with narrow ridges and several peaks."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq

from .surrogate import Array

_MOVES = 8
_MOST_STAGES = 60


def sample(log_likelihood: Callable[[Array], Array], start: Array, rng: np.random.Generator) -> Array:
    """Turns points that are uniform in the unit cube into as many from the posterior, under a uniform prior.

    The likelihood is raised to a power that grows from 0 to 1. Each stage resamples and moves the points.
    """
    points, scores, power = start, log_likelihood(start), 0.0
    for stage in range(1, _MOST_STAGES + 1):
        step = 1 - power if stage == _MOST_STAGES else _longest_step(scores, 1 - power)
        is_last = step == 1 - power
        power += step
        weights = np.exp(step * (scores - scores.max()))
        chosen = rng.choice(len(points), len(points), p=weights / weights.sum())
        points, scores = points[chosen], scores[chosen]
        for _ in range(_MOVES * (2 if is_last else 1)):
            _move(log_likelihood, points, scores, power, rng)
        if is_last:
            break
    return points


def _longest_step(scores: Array, most: float) -> float:
    """The step in the power after which half of the points still count."""
    finite = scores[np.isfinite(scores)] - scores.max()

    def surplus(log_step: float) -> float:
        weights = np.exp(np.exp(log_step) * finite)
        return float(weights.sum()**2 / (weights**2).sum() - len(finite) / 2)

    if surplus(np.log(most)) >= 0:
        return most
    return min(most, float(np.exp(brentq(surplus, -200, np.log(most), xtol=0.01))))


def _move(log_likelihood: Callable[[Array], Array], points: Array, scores: Array, power: float,
          rng: np.random.Generator) -> None:
    """One Metropolis step, in place. Steps are differences of points, so they follow the cloud's shape."""
    count, dimensions = points.shape
    # Short steps are for a curved ridge, which is much thinner than the cloud.
    lengths = 10**rng.uniform(-1.5, 0.2, (count, 1)) / np.sqrt(dimensions)
    proposals = points + lengths * (points[rng.permutation(count)] - points[rng.permutation(count)])
    inside = ((proposals >= 0) & (proposals <= 1)).all(axis=1)
    new_scores = np.full(count, -np.inf)
    new_scores[inside] = log_likelihood(proposals[inside])
    accepted = -rng.exponential(size=count) < power * (new_scores - scores)
    points[accepted], scores[accepted] = proposals[accepted], new_scores[accepted]
