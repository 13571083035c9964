"""What runs next: the user's requests, then what is owed, then what a contender proposes."""

import random
import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any

from lzy_tui.engine import agenda
from lzy_tui.engine.advisor import Advice, Advisor, Question, result_of
from lzy_tui.engine.agenda import Why, Wish
from lzy_tui.engine.books import Books
from lzy_tui.search.strategy import End, Proposal, Wait
from lzy_tui.search.war import Rival, odds
from lzy_tui.study.gauge import Gauge
from lzy_tui.study.ledger import Entry, Ledger
from lzy_tui.study.scope import Point
from lzy_tui.study.state import Standing
from lzy_tui.study.trial import Status, Trial

_REVIEW_SECONDS = 0.25
"""How often a strategy may stop a trial that has printed nothing new."""
_PROTECTED = frozenset(Why)


class Planner:
    def __init__(self, books: Books, wake: Callable[[], None]) -> None:
        self._books, self._wake = books, wake
        self._thread = ThreadPoolExecutor(1, "search")
        self._advisor: Advisor | None = None
        self._pending: Future[Advice] | None = None
        self._news: dict[Entry, None] = {}
        self._resting: dict[str, Wait | End] = {}
        self._gauges: dict[str, Gauge | None] = {}
        self._consulted = 0.0
        self._slots = 0
        self._draw = random.Random(books.next_number())
        self.ready: deque[Wish] = deque()
        self.heat = 1.0
        self.weights: dict[str, float] = {}
        self.barred: Collection[str] = ()
        """The contenders whose program is being tested, or is broken."""
        self.out_of_time = False

    @property
    def _ledger(self) -> Ledger:
        return self._books.ledger

    def restart(self, requested: Iterable[Wish]) -> None:
        """Forget all that was planned under an earlier ledger."""
        self.ready = deque([*requested, *agenda.owed(self._ledger)])
        self._advisor, self._pending, self._news, self._resting = None, None, {}, {}

    def hear(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._news[entry] = None
            for contender in entry.arena.contenders:
                self._resting.pop(contender.name, None)

    def collect(self) -> list[tuple[Trial, str]]:
        """Take the strategies' advice, if it has come. Returns the trials to stop, with why."""
        if not (self._pending and self._pending.done()):
            return []
        advice, self._pending, ledger = self._pending.result(), None, self._ledger
        outdated = {entry.arena for entry in self._news}
        for name, answer in advice.answers:
            if isinstance(answer, Proposal):
                self.ready += (Wish(name, answer.point, seed, answer.reason) for seed in ledger.plan.search_seeds)
            elif ledger.arena_of[name] not in outdated and self.heat == 1:
                self._resting[name] = answer
        self._gauges = advice.gauges
        self._books.put("engine.search", advice.states)
        stops = [(ledger.arena_of[name].entries[point].trial, why) for name, point, why in advice.stops]
        return [(trial, why) for trial, why in stops if trial.live]

    def consult(self, free: int, slots: int) -> None:
        """Send the strategies the news, and ask for enough to fill the free slots."""
        if self._pending:
            return
        if not self._advisor or slots != self._slots:
            if self._advisor:  # its proposals would be news to the next one
                self.restart(wish for wish in self.ready if wish.beyond_limits)
            states: dict[str, Any] = self._books.get("engine.search", dict) or {}
            self._advisor, self._slots, self._news, self._consulted = Advisor(self._ledger, slots, states), slots, {}, 0
        if self.heat != 1:
            self._resting = {}
        wanted, running = self._wanted(free), self._stoppable()
        due = (running and time.monotonic() - self._consulted > _REVIEW_SECONDS) or not self._consulted
        if wanted or self._news or self.heat != 1 or due:
            news = [(entry.arena, result_of(entry, self._ledger)) for entry in self._news]
            self._pending = self._thread.submit(self._advisor.consult, Question(news, running, wanted, self.heat))
            self._pending.add_done_callback(lambda _: self._wake())
            self._news, self.heat, self._consulted = {}, 1.0, time.monotonic()

    def take(self, free: int, usable: int) -> Wish | None:
        """The next trial, if it fits. A wide one keeps its place, so narrow ones cannot pass it for ever."""
        while wish := self.upcoming():
            if self.width(wish.contender, usable) > free:
                return None
            self.ready.remove(wish)
            if self._still_wanted(wish):
                return wish
        return None

    def upcoming(self) -> Wish | None:
        return next(filter(self._may_start, self.ready), None)

    def width(self, contender: str, usable: int) -> int:
        return max(1, min(self._ledger.plan.contenders[contender].width, usable))

    @property
    def thinking(self) -> bool:
        return bool(self._pending or self._news or self.heat != 1 or not self._advisor)

    def exhausted(self, contender: str) -> str:
        """Why this contender will propose nothing more, if so."""
        settings, limit = self._ledger.plan.settings, self._ledger.plan.contenders[contender].max_trials
        if self.out_of_time:
            return f"the budget of {settings.budget} is spent"
        if not self._has_room(self._ledger.held, settings.max_trials):
            return f"the limit of {settings.max_trials} trials is reached"
        if not self._has_room(self._ledger.launched[contender], limit):
            return f"{contender} has had its {limit} trials"
        answer = self._resting.get(contender)
        return answer.reason if answer and (isinstance(answer, End) or not self._ledger.live) else ""

    def idle_reason(self) -> str:
        """Why nobody has anything for a free slot, if that is so."""
        waiting = {name: answer.reason for name, answer in self._resting.items()}
        reasons = [self.exhausted(name) or waiting.get(name, "") for name in self._ledger.plan.contenders]
        return reasons[0] if all(reasons) else ""

    def standings(self, errors: dict[str, str]) -> dict[str, Standing]:
        names = self._ledger.plan.contenders
        out = {name: errors.get(name) or self.exhausted(name) for name in names}
        chances = self._odds([name for name in names if not out[name]], Counter())
        return {n: Standing(self._weight(n), round(chances.get(n, 0), 3), out[n], self._gauges.get(n)) for n in names}

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _may_start(self, wish: Wish) -> bool:
        if wish.contender in self.barred and wish.reason not in (Why.TEST, Why.RETRY):
            return False
        limit = self._ledger.plan.settings.max_trials
        full = limit and self._ledger.held >= limit and not wish.probe
        return wish.beyond_limits or not (self.out_of_time or full)

    def _still_wanted(self, wish: Wish) -> bool:
        entry = self._ledger.arena_of[wish.contender].entries.get(wish.point)
        if wish.probe:
            return wish.contender in self.barred
        if not entry or not (trial := entry.trials.get(wish.repeat)):
            return True
        if trial.status in (Status.INTERRUPTED, Status.STOPPED) or (wish.reason == Why.RETRY and not trial.live):
            return True
        self.hear([entry])  # whoever proposed it had not heard of it
        return False

    def _has_room(self, held: int, limit: int | None) -> bool:
        """For one more configuration, with all its repeats."""
        return not limit or not held or held + self._ledger.plan.settings.repeats <= limit

    def _wanted(self, free: int) -> list[str]:
        ledger, wanted = self._ledger, list[str]()
        planned = Counter(wish.contender for wish in islice(filter(self._may_start, self.ready), max(0, free)))
        repeats = ledger.plan.settings.repeats
        while sum(ledger.plan.contenders[name].width * count for name, count in planned.items()) < free:
            if self.out_of_time or not self._has_room(ledger.held + planned.total(), ledger.plan.settings.max_trials):
                break
            names = [
                name
                for name, contender in ledger.plan.contenders.items()
                if name not in self._resting
                and name not in self.barred
                and self._has_room(ledger.launched[name] + planned[name], contender.max_trials)
            ]
            if not (chances := self._odds(names, planned)):
                break
            wanted += self._draw.choices(list(chances), list(chances.values()))
            planned[wanted[-1]] += repeats
        return wanted

    def _odds(self, names: list[str], planned: Counter[str]) -> dict[str, float]:
        if len(names) <= 1:
            return dict.fromkeys(names, 1.0)
        ledger, rivals = self._ledger, {}
        for name in names:
            top, warm_up = ledger.top(name), ledger.plan.contenders[name].warm_up
            rivals[name] = Rival(
                self._weight(name), top.rank[1] if top else None, ledger.launched[name] + planned[name], warm_up
            )
        leader = max(names, key=lambda name: (rivals[name].best is not None, rivals[name].best or 0))
        recent = islice(reversed(ledger.arena_of[leader].entries.values()), 40)
        return odds(rivals, [e.rank[1] for e in recent if e.score is not None and e.trial.contender in names])

    def _weight(self, name: str) -> float:
        return self.weights.get(name, self._ledger.plan.contenders[name].weight)

    def _stoppable(self) -> dict[str, dict[Point, float]]:
        running: dict[str, dict[Point, float]] = {}
        ledger, now = self._ledger, time.time()
        for trial in ledger.live.values():
            entry = ledger.current.get(trial.number)
            ours = entry and ledger.arena_of.get(trial.contender) is entry.arena
            if entry and ours and trial.status is Status.RUNNING and trial.reason not in _PROTECTED:
                running.setdefault(trial.contender, {})[entry.point] = trial.age(now)
        return running
