"""The course of a calibration: a round over all of the bounds, rounds near the fit, and confirmation."""

from collections.abc import Callable, Sequence
from dataclasses import astuple
from pathlib import Path

import numpy as np

from .card import write_cards
from .fit import Data, first_points, fit, next_points
from .plots import write_plots
from .report import write_report, write_trials
from .result import Result, judge
from .runs import Point, Run, Runner
from .study import Study, digest
from .surrogate import Array
from .trial import read_json, write_json

_SAMPLES_FOR_A_ROUND, _SAMPLES_FOR_THE_RESULT = 500, 4000
# Each search.seed has a block of seeds for the scripts, of which the confirmation runs take the end. The
# first block is for evaluations.
_SEED_BLOCK = 100_000
_FIRST_CONFIRMATION = 90_000


class Calibration:
    """Each step depends only on the study and on earlier outcomes, so to resume is to run it again."""

    def __init__(self, study: Study, folder: Path, runner: Runner) -> None:
        self._study = study
        self._folder = folder
        self._runner = runner
        self._runs: list[Run] = []
        self._rounds: dict[str, list[Run]] = {}

    def run(self) -> Result:
        study, search = self._study, self._study.search
        self._run_round(0, lambda: first_points(len(study.parameters), search.first_round, self._rng()))
        for number in range(1, search.rounds + 1):
            self._run_round(number, self._next_points)
        data = self._data()
        final = fit(study.targets, data, _SAMPLES_FOR_THE_RESULT, self._rng())
        best = self._decided("best", lambda: final.best()[None])[0]
        count = search.confirmations if any(each.seed_variable for each in study.experiments) else 1
        confirmations = self._runner.run("Confirmation", self._points([best] * count, _FIRST_CONFIRMATION))
        result = judge(study, final, best, self._runs, confirmations, self._folder)
        write_trials(study, {**self._rounds, "confirmation": confirmations}, self._folder)
        write_cards(study, result)
        write_plots(study, data, final, best, result)
        write_report(study, result)
        return result

    def _run_round(self, number: int, choose: Callable[[], Array]) -> None:
        search = self._study.search
        positions = self._decided(f"{search.round_size if number else search.first_round} points", choose)
        runs = self._runner.run(f"Round {number + 1} of {search.rounds + 1}",
                                self._points(list(positions), len(self._runs)), is_first=number == 0)
        self._runs += runs
        self._rounds[str(number + 1)] = runs
        write_trials(self._study, self._rounds, self._folder)

    def _next_points(self) -> Array:
        data, rng = self._data(), self._rng()
        current = fit(self._study.targets, data, _SAMPLES_FOR_A_ROUND, rng)
        return next_points(current, data, self._study.search.round_size, rng)

    def _decided(self, what: str, choose: Callable[[], Array]) -> Array:
        """Keeps each choice of points. Another processor or SciPy could choose others, and waste trials."""
        study = self._study
        grounds = [what, study.search.seed, [astuple(each) for each in study.parameters]]
        if self._runs:
            grounds += [[astuple(each) for each in study.targets], self._data().responses.tolist()]
        file = self._folder / "rounds" / f"{digest(grounds)}.json"
        if not file.exists():
            file.parent.mkdir(exist_ok=True)
            write_json(file, choose().tolist())
        return np.array(read_json(file))

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng([self._study.search.seed, len(self._runs)])

    def _points(self, positions: Sequence[Array], first_seed: int) -> list[Point]:
        parameters, block = self._study.parameters, self._study.search.seed * _SEED_BLOCK
        return [Point({each.name: each.value(at) for each, at in zip(parameters, position)}, block + seed)
                for seed, position in enumerate(positions, first_seed)]

    def _data(self) -> Data:
        parameters = self._study.parameters
        points = [[each.position(run.point.values[each.name]) for each in parameters] for run in self._runs]
        return Data(np.array(points), np.array([run.responses(self._study) for run in self._runs]))
