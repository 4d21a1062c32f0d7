"""The statistics of a calibration, on responses that are formulas."""

import numpy as np
import pytest
from scree.calibration import diagnosis
from scree.calibration.fit import Data, first_points, fit, next_points
from scree.calibration.sampling import sample
from scree.calibration.study import Parameter, Target
from scree.calibration.surrogate import Surrogate


def targets(values, uncertainty, experiments=None):
    names = experiments or [f"experiment{i}" for i in range(len(values))]
    return [Target(name, "response", "", value, uncertainty) for name, value in zip(names, values)]


def searched(respond, wanted, dimensions, rng, rounds=2, samples=2000):
    points = first_points(dimensions, 8 * dimensions, rng)
    data = Data(points, respond(points))
    for _ in range(rounds):
        points = next_points(fit(wanted, data, 200, rng), data, 4 * dimensions, rng)
        data = Data(np.vstack([data.points, points]), np.vstack([data.responses, respond(points)]))
    return fit(wanted, data, samples, rng)


def remarks(found):
    parameters = [Parameter(name, 0, 1) for name in "abc"[:found.samples.shape[1]]]
    return diagnosis.remarks(parameters, found.samples, found.best())


def test_the_sampler_reproduces_a_narrow_correlated_gaussian():
    rng = np.random.default_rng(1)
    covariance = 1e-6 * np.array([[1, 1.8], [1.8, 4]])

    def log_likelihood(points):
        offsets = points - [0.3, 0.8]
        return -(offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1) / 2

    samples = sample(log_likelihood, rng.random((4000, 2)), rng)
    assert samples.mean(axis=0) == pytest.approx([0.3, 0.8], abs=2e-4)
    assert np.cov(samples.T) == pytest.approx(covariance, rel=0.12)


def test_the_surrogate_tells_scatter_from_trend():
    rng = np.random.default_rng(2)
    points, probes = rng.random((150, 2)), rng.random((200, 2))
    surrogate = Surrogate(points, np.sin(4 * points[:, 0]) + rng.normal(0, 0.1, 150), 1e-6)
    means, errors = surrogate.predict(probes)
    assert surrogate.scatter == pytest.approx(0.1, rel=0.2)
    assert np.median(errors) < 0.04
    assert np.all(np.abs(means - np.sin(4 * probes[:, 0])) < 4 * errors)


@pytest.mark.parametrize("scatter, uncertainty", [(0, 0.02), (0.04, 0.001), (0.03, 0.04)])
def test_the_interval_of_a_straight_line_combines_scatter_and_uncertainty(scatter, uncertainty):
    rng = np.random.default_rng(3)
    points = first_points(1, 80, rng)
    data = Data(points, 2 * points + rng.normal(0, scatter, points.shape))
    low, high = diagnosis.interval(fit(targets([1], uncertainty), data, 2000, rng).samples[:, 0])
    assert high - low == pytest.approx(1.96 * np.hypot(scatter, uncertainty), rel=0.25)
    assert (low + high) / 2 == pytest.approx(0.5, abs=0.01)


def test_the_intervals_hold_the_truth_about_as_often_as_they_claim():
    hits, widths = [], []
    for seed in range(60):
        rng = np.random.default_rng(seed)

        def respond(points):
            return np.tanh(2 * points) + points**2 + rng.normal(0, 0.05, points.shape)

        truth = rng.random((1, 1))
        wanted = targets(respond(truth)[0] + rng.normal(0, 0.02), 0.02)
        low, high = diagnosis.interval(searched(respond, wanted, 1, rng, samples=500).samples[:, 0])
        hits.append(low <= truth[0, 0] <= high)
        widths.append(high - low)
    # Honest 95% intervals miss more than 8 of 60 three times in a thousand. The exact width is about 0.11.
    assert sum(hits) >= 52
    assert np.median(widths) < 0.14


def test_two_targets_that_share_their_scatter_are_not_counted_twice():
    rng = np.random.default_rng(4)
    points = first_points(1, 40, rng)
    response = points + rng.normal(0, 0.05, points.shape)
    once = fit(targets([0.5], 1e-3), Data(points, response), 3000, rng)
    twice = fit(targets([0.5, 0.5], 1e-3, ["same", "same"]), Data(points, np.tile(response, 2)), 3000, rng)
    assert twice.samples.std() == pytest.approx(once.samples.std(), rel=0.15)


def test_a_well_determined_fit_has_no_remarks():
    found = searched(lambda p: np.c_[np.exp(p[:, 0]), p[:, 1]], targets([np.exp(0.4), 0.7], 0.01), 2,
                     np.random.default_rng(5))
    assert found.best() == pytest.approx([0.4, 0.7], abs=0.002)
    assert remarks(found) == []


def test_a_curved_ridge_and_an_idle_parameter_are_named():
    def product(points):
        return (points[:, :1] + 0.2) * (points[:, 1:2] + 0.2)

    found = searched(product, targets([0.6], 0.005), 3, np.random.default_rng(6), rounds=1)
    text = " ".join(remarks(found))
    assert "do not determine c" in text
    assert "a combination of a and b much better than each alone: a higher a with a lower b" in text
    assert product(found.best()[None])[0, 0] == pytest.approx(0.6, abs=0.005)


def test_two_solutions_are_reported_and_the_best_is_one_of_them():
    found = searched(lambda p: (p - 0.5)**2, targets([0.09], 0.002), 1, np.random.default_rng(7))
    assert "separate ranges of a" in remarks(found)[0]
    assert abs(found.best()[0] - 0.5) == pytest.approx(0.3, abs=0.005)


def test_a_best_value_on_a_bound_is_reported():
    found = searched(lambda p: p, targets([1.01], 0.01), 1, np.random.default_rng(8))
    assert remarks(found) == ["The best value of a is on its upper bound, 1. A better one may lie beyond it."]


def test_a_region_in_which_trials_fail_is_left_out():
    rng = np.random.default_rng(9)
    found = searched(lambda p: np.where(p > 0.6, np.nan, p), targets([0.9], 0.01), 1, rng)
    assert 0.55 < found.best()[0] < 0.65


def test_wild_responses_far_from_the_fit_do_not_widen_it():
    rng = np.random.default_rng(10)

    def respond(points):
        return points + np.where(points > 0.8, rng.normal(5e6, 2e6, points.shape), 0)

    low, high = diagnosis.interval(searched(respond, targets([0.3], 0.01), 1, rng, rounds=4).samples[:, 0])
    assert (low, high) == pytest.approx((0.28, 0.32), abs=0.005)


@pytest.mark.parametrize("parameter", [Parameter("e", 1e6, 1e9, log=True), Parameter("x", 1000, 1000.001)])
def test_values_keep_their_position_between_the_bounds(parameter):
    assert (parameter.value(0), parameter.value(1)) == (parameter.low, parameter.high)
    assert parameter.position(parameter.value(0.123456)) == pytest.approx(0.123456, abs=2e-6)
