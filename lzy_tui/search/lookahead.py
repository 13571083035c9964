"""What a classic walk is likely to need next, found by playing it forward on guessed scores."""

import random
import statistics
from collections import defaultdict
from collections.abc import Sequence

from lzy_tui.search.course import Course, Position
from lzy_tui.search.ledger import NO_SCORE, Ledger
from lzy_tui.study.scope import Point

DOUBTS = (0.05, 0.1, 0.1, 0.2, 0.2, 0.3, 0.3, 0.5, 0.5, 1.0, 1.0, 3.0)
"""A playout for each: how wrong its guesses are, in spreads of the parameter's effect."""
MAX_STEPS = 60
PATIENCE = 0.9
"""What a point's vote is worth for each point that is needed before it."""


class Lookahead:
    def __init__(self, course: Course, ledger: Ledger, slots: int, seed: int) -> None:
        self._course, self._ledger, self._slots = course, ledger, slots
        self._draws = random.Random(seed)
        self._effects: defaultdict[int, dict[int, float]] = defaultdict(dict)
        """For each turn of a sweep, how its values scored against each other when last seen side by side."""

    def learn(self, turn: int, line: Sequence[Point]) -> None:
        merits, effects = self._ledger.merits, self._effects[turn]
        scored = {place: merits[p] for place, p in enumerate(line) if merits.get(p, NO_SCORE) > NO_SCORE}
        if len(scored) > 1:
            level = self._level(effects, scored)
            effects.update((place, merit - level) for place, merit in scored.items())

    @staticmethod
    def _level(effects: dict[int, float], scored: dict[int, float]) -> float:
        return sum(merit - effects.get(place, 0.0) for place, merit in scored.items()) / max(1, len(scored))

    def likely(self, at: Position) -> list[Point]:
        """Untried points, the most wanted last."""
        votes: defaultdict[Point, float] = defaultdict(float)
        spreads = {turn: max(e.values()) - min(e.values()) for turn, e in self._effects.items() if e}
        for doubt in DOUBTS:
            for place, point in enumerate(self._play(at, doubt, spreads)):
                votes[point] += PATIENCE**place
        return sorted(votes, key=votes.__getitem__)

    def _play(self, at: Position, doubt: float, spreads: dict[int, float]) -> list[Point]:
        merits = self._ledger.merits
        guesses: dict[Point, float] = {}
        needed: list[Point] = []
        usual = statistics.median(spreads.values()) if spreads else 1.0

        def merit(point: Point) -> float:
            return merits[point] if point in merits else guesses.get(point, NO_SCORE)

        for _ in range(MAX_STEPS):
            line = self._course.line(at.here, at.turn)
            if unknown := [(place, p) for place, p in enumerate(line) if p not in merits and p not in guesses]:
                needed += [point for _, point in unknown if point not in self._ledger]
                if len(needed) >= self._slots:
                    break
                self.learn(at.turn, line)
                effects, spread = self._effects[at.turn], spreads.get(at.turn, usual)
                level = self._level(effects, {place: m for place, p in enumerate(line) if (m := merit(p)) > NO_SCORE})
                for place, point in unknown:
                    error = spread * (doubt if place in effects else max(doubt, 0.4))
                    guesses[point] = self._draws.gauss(level + effects.get(place, 0.0), error)
            if (at := self._course.step(at, merit)).ended:
                break
        return needed[: 2 * self._slots]
