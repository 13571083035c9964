"""What a classic walk is likely to need next, found by playing it forward on guessed scores."""

from collections import defaultdict
from collections.abc import Sequence

from lzy_tui.search.course import Course, Position
from lzy_tui.search.ledger import NO_SCORE, Ledger
from lzy_tui.study.scope import Point

MAX_STEPS = 60
HOPES = (0.0, 0.1, 0.3, 1.0)
"""What is added to each guess, in spreads of the parameter's effect. If the plain guesses end the walk with nothing
left to run, more hopeful ones find where it would go if they were wrong."""


class Lookahead:
    def __init__(self, course: Course, ledger: Ledger, slots: int) -> None:
        self._course, self._ledger, self._slots = course, ledger, slots
        self._effects: defaultdict[int, dict[int, float]] = defaultdict(dict)
        """For each turn of a sweep, how its values scored against each other when last seen side by side."""
        self._foreseen: dict[Point, tuple[int, Sequence[Point]]] = {}
        """The step that each point was wanted for. Its score tells of that parameter, even if the walk turns away."""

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
        self._review()
        for hope in HOPES:
            if needed := self._play(at, hope):
                return needed[: 2 * self._slots][::-1]
        return []

    def _play(self, at: Position, hope: float) -> list[Point]:
        merits = self._ledger.merits
        guesses: dict[Point, float] = {}
        needed: list[Point] = []

        def merit(point: Point) -> float:
            return merits[point] if point in merits else guesses.get(point, NO_SCORE)

        for _ in range(MAX_STEPS):
            line = self._course.line(at.here, at.turn)
            if unknown := [(place, p) for place, p in enumerate(line) if p not in merits and p not in guesses]:
                untried = [point for _, point in unknown if point not in self._ledger]
                self._foreseen |= dict.fromkeys(untried, (at.turn, line))
                needed += untried
                if len(needed) >= self._slots:
                    break
                self.learn(at.turn, line)
                effects = self._effects[at.turn]
                level = self._level(effects, {place: m for place, p in enumerate(line) if (m := merit(p)) > NO_SCORE})
                level += hope * (max(effects.values()) - min(effects.values()) if effects else 1.0)
                guesses |= {point: level + effects.get(place, 0.0) for place, point in unknown}
            if (at := self._course.step(at, merit)).ended:
                break
        return needed

    def _review(self) -> None:
        """Learn from the foreseen points that have ended, and forget those that were never run."""
        for point, step in list(self._foreseen.items()):
            if point in self._ledger.merits:
                self.learn(*step)
            elif point in self._ledger:
                continue
            del self._foreseen[point]
