"""A Gaussian process that stands in for one simulated response, and tells its trend from its scatter."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve, solve_triangular
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

Array = NDArray[np.float64]

# The variance of the coefficients of the linear trend, which is large enough to leave them free.
_TREND_VARIANCE = 10.0
# Log-normal priors, as (median, deviation of the logarithm), and bounds. A few dozen trials alone cannot fix
# these. Lengths are in units of the cube, and the others in standard deviations of the response.
_LENGTH, _AMPLITUDE, _SCATTER = (1.0, 1.0), (1.0, 1.5), (0.2, 2.0)
_LENGTH_BOUNDS, _AMPLITUDE_BOUNDS, _SCATTER_BOUNDS = (0.03, 100.0), (0.01, 30.0), (1e-4, 2.0)


class Surrogate:
    """A linear trend, a Matérn 5/2 process with a length scale for each parameter, and independent noise.

    Points are in the unit cube. `resolution` is a difference in the response that is too small to matter.
    """

    def __init__(self, points: Array, responses: Array, resolution: float) -> None:
        self._points = points
        self._offset = float(responses.mean())
        self._scale = max(float(responses.std()), resolution)
        scaled = (responses - self._offset) / self._scale
        hyperparameters = _most_probable_hyperparameters(points, scaled)
        self._lengths, (self._amplitude, noise) = hyperparameters[:-2], hyperparameters[-2:]
        identity = np.eye(len(points))
        factor = np.linalg.cholesky(self._covariance(points) + noise**2 * identity)
        self._whitening: Array = solve_triangular(factor, identity, lower=True)
        precision = self._whitening.T @ self._whitening
        self._weights = precision @ scaled
        # The standard deviation of runs that differ only in their seed.
        self.scatter = float(noise * self._scale)
        # The error in predicting each response from all the others, in units of its expected size.
        self.residuals: Array = self._weights / np.sqrt(np.diag(precision))

    def predict(self, points: Array) -> tuple[Array, Array]:
        """The mean response at each point, and the standard error of that mean."""
        covariance = self._covariance(points)
        prior = self._amplitude**2 + _TREND_VARIANCE * (1 + ((points - 0.5)**2).sum(axis=1))
        variance = prior - ((covariance @ self._whitening.T)**2).sum(axis=1)
        mean = self._offset + self._scale * (covariance @ self._weights)
        return mean, self._scale * np.sqrt(variance.clip(0))

    def _covariance(self, points: Array) -> Array:
        distances = cdist(points / self._lengths, self._points / self._lengths)
        covariance: Array = self._amplitude**2 * _matern(distances) + _trend(points, self._points)
        return covariance


def _matern(distances: Array) -> Array:
    r = np.sqrt(5) * distances
    correlation: Array = (1 + r + r * r / 3) * np.exp(-r)
    return correlation


def _trend(first: Array, second: Array) -> Array:
    covariance: Array = _TREND_VARIANCE * (1 + (first - 0.5) @ (second - 0.5).T)
    return covariance


def _most_probable_hyperparameters(points: Array, responses: Array) -> Array:
    """The length scales, the amplitude and the scatter."""
    dimensions = points.shape[1]
    medians, deviations = np.array([_LENGTH] * dimensions + [_AMPLITUDE, _SCATTER]).T
    bounds = np.log([_LENGTH_BOUNDS] * dimensions + [_AMPLITUDE_BOUNDS, _SCATTER_BOUNDS])
    squares = (points[:, None] - points[None])**2
    trend, identity = _trend(points, points), np.eye(len(points))

    def cost_and_gradient(logarithms: Array) -> tuple[float, Array]:
        values = np.exp(2 * logarithms)
        inverse_squares, (signal, noise) = 1 / values[:-2], values[-2:]
        distances = np.sqrt(squares @ inverse_squares)
        smooth = signal * _matern(distances)
        factor = cho_factor(smooth + trend + noise * identity, lower=True)
        precision = cho_solve(factor, identity)
        weights = cho_solve(factor, responses)
        from_prior = (logarithms - np.log(medians)) / deviations
        cost = responses @ weights / 2 + np.log(np.diag(factor[0])).sum() + from_prior @ from_prior / 2

        # The derivative by any hyperparameter is the sum of this matrix times that of the covariance.
        sensitivity = (precision - np.outer(weights, weights)) / 2
        r = np.sqrt(5) * distances
        slopes = signal * 5 / 3 * (1 + r) * np.exp(-r)
        by_length = np.tensordot(sensitivity * slopes, squares) * inverse_squares
        by_others = [2 * (sensitivity * smooth).sum(), 2 * noise * np.trace(sensitivity)]
        return float(cost), np.concatenate([by_length, by_others]) + from_prior / deviations

    # The data can often be read either as smooth and noisy or as exact and wavy, so start from both.
    starts = [np.log([1.0] * dimensions + [1.0, 0.3]), np.log([0.4] * dimensions + [1.0, 0.01])]
    fits = [minimize(cost_and_gradient, at, jac=True, method="L-BFGS-B", bounds=bounds) for at in starts]
    hyperparameters: Array = np.exp(min(fits, key=lambda fit: float(fit.fun)).x)
    return hyperparameters
