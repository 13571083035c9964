"""How each value of each parameter has done."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from lzy_tui.study.ledger import Arena, Entry, Ledger
from lzy_tui.study.scope import Parameter
from lzy_tui.study.trial import Status

_RECENT = 500


@dataclass(slots=True)
class Cell:
    trials: int = 0
    """Configurations with this value, where the parameter is searched."""
    best: Entry | None = None


class ValueTable:
    """Of one arena. `update` costs what has changed, unless a best score has fallen."""

    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self._recount()

    def _recount(self) -> None:
        self.cells = {parameter.name: {v: Cell() for v in parameter.values} for parameter in self.arena.scope.tuned}
        self._ranks: dict[Entry, tuple[bool, float]] = {}
        self._add(list(self.arena.entries.values()))

    def update(self, entries: Iterable[Entry]) -> None:
        ours = [entry for entry in entries if entry.arena is self.arena]
        fallen = {entry for entry in ours if entry.rank < self._ranks.get(entry, entry.rank)}
        if fallen and any(cell.best in fallen for cells in self.cells.values() for cell in cells.values()):
            self._recount()
        else:
            self._add(ours)

    def _add(self, entries: list[Entry]) -> None:
        """A column at a time, so that the work on 20,000 entries is done inside Python's own containers."""
        scope = self.arena.scope
        new = [entry.point for entry in entries if entry not in self._ranks]
        scored = sorted((entry for entry in reversed(entries) if entry.score is not None), key=lambda e: e.rank)
        self._ranks.update((entry, entry.rank) for entry in entries)
        for axis, column in enumerate(zip(*new, strict=True)):
            if cells := self.cells.get(scope.names[axis]):
                searched = [p[axis] for p in new if scope.active(p, axis)] if axis in scope.conditional else column
                for value, count in Counter(searched).items():
                    cells[value].trials += count
        for axis, column in enumerate(zip(*(entry.point for entry in scored), strict=True)):
            if cells := self.cells.get(scope.names[axis]):
                pairs: Iterable[tuple[str, Entry]] = zip(column, scored, strict=True)
                if axis in scope.conditional:
                    pairs = (pair for pair in pairs if scope.active(pair[1].point, axis))
                for value, entry in dict(pairs).items():
                    if not (best := cells[value].best) or entry.rank > best.rank:
                        cells[value].best = entry

    def best_value(self, name: str) -> str | None:
        scored = {value: cell.best for value, cell in self.cells[name].items() if cell.best}
        return max(scored, key=lambda value: (scored[value].rank, -scored[value].trial.number), default=None)

    def edge(self, parameter: Parameter) -> str | None:
        """`lowest` or `highest` if that one of three or more numbers is the best, and beats its neighbour, so that a
        wider range may do better still. A lowest value of 0 is as far as most parameters go."""
        cells, best = self.cells[parameter.name], self.best_value(parameter.name)
        if not parameter.numbers or len(cells) < 3 or best is None:
            return None
        order = sorted(cells, key=float)
        for word, end, neighbour in (("lowest", order[0], order[1]), ("highest", order[-1], order[-2])):
            ours, theirs = cells[end].best, cells[neighbour].best
            if end == best and ours and theirs and ours.rank > theirs.rank and (float(end) or word == "highest"):
                return word
        return None


def unread(arena: Arena) -> list[str]:
    """The parameters that the program may not read: changing only them has never changed the score."""
    recent = islice(reversed(arena.entries.values()), _RECENT)
    done = [entry for entry in recent if entry.score is not None and entry.trial.status is Status.DONE]
    if len({entry.score for entry in done}) == len(done):
        return []
    scope, names = arena.scope, []
    sums = [sum(map(hash, enumerate(entry.point))) for entry in done]
    for parameter in scope.tuned:
        axis = scope.axis[parameter.name]
        lines: dict[int, list[float | None]] = {}
        for entry, total in zip(done, sums, strict=True):
            lines.setdefault(total - hash((axis, entry.point[axis])), []).append(entry.score)
        enough = max(map(len, lines.values())) >= min(len(parameter.values), 4)
        if enough and all(len(set(scores)) == 1 for scores in lines.values()):
            names.append(parameter.name)
    return names


def unread_hints(ledger: Ledger) -> list[str]:
    names = dict.fromkeys(name for arena in ledger.arenas for name in unread(arena))
    return [f"every value of {name} gave the same score: the program may not read that name" for name in names]
