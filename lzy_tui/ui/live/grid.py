"""The slots, in a grid that fits their number and the terminal."""

import math
import time

from textual.geometry import Region

from lzy_tui.report.slots import slot_count
from lzy_tui.study.trial import Trial
from lzy_tui.ui.drawing.ansi import coloured
from lzy_tui.ui.drawing.canvas import within
from lzy_tui.ui.drawing.lines import Line, fit, side_by_side
from lzy_tui.ui.drawing.tiles import shares
from lzy_tui.ui.live.slot import Box, value_parts
from lzy_tui.ui.panes import CursorPane
from lzy_tui.ui.session import Session

PAGE = 8
_GOOD_WIDTH, _GOOD_HEIGHT = 48, 8
_LEAST_WIDTH, _LEAST_HEIGHT = 36, 3


def grid_shape(count: int, width: int, height: int) -> tuple[int, int]:
    """The columns and rows that leave a slot least short of room. A gap in the last row counts against them."""

    def worth(shape: tuple[int, int]) -> float:
        columns, rows = shape
        room = min(width / columns / _GOOD_WIDTH, height // rows / _GOOD_HEIGHT)
        legible = 2 * (height // rows >= _LEAST_HEIGHT) + (width // columns >= _LEAST_WIDTH)
        return legible + room * math.pow(0.7, columns * rows - count)

    return max(((columns, math.ceil(count / columns)) for columns in range(1, count + 1)), key=worth)


class SlotGrid(CursorPane):
    TICKS = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.slot = 1
        self._columns = 1
        self._places: dict[int, Region] = {}
        self._values: tuple[object, dict[int, list[Line]]] = None, {}
        self._tails: dict[int, tuple[tuple[int, int], list[Line]]] = {}
        """By trial: the log's size and the lines asked for, and those lines."""

    @property
    def trial(self) -> Trial | None:
        """An empty slot stands for its last trial, which may have ended just as the user reached for it."""
        live = (trial for trial in self.session.glance.live if trial.slot == self.slot)
        return next(live, None) or self.session.last_in_slot.get(self.slot)

    def move(self, across: int, down: int) -> None:
        count = slot_count(self.session.glance)
        # A step up from the first row, or down from the last, goes nowhere.
        if abs(down) != 1 or 1 <= self.slot + down * self._columns <= count + -count % self._columns:
            self.slot = 1 + within(self.slot - 1 + across + down * self._columns, count)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * PAGE, 0)

    def point(self, x: int, y: int) -> None:
        self.slot = next((slot for slot, place in self._places.items() if place.contains(x, y)), self.slot)

    def draw(self, width: int, height: int) -> list[Line]:
        glance, now = self.session.glance, time.time()
        count, trials = slot_count(glance), {trial.slot: trial for trial in glance.live}
        self.slot = min(self.slot, count)
        first, height = (self.slot - 1) // PAGE * PAGE + 1, height - (count > PAGE)
        slots = list(range(first, min(count + 1, first + PAGE)))
        self._columns, rows = grid_shape(min(PAGE, count), width, height)
        self._tails = {t.number: self._tails[t.number] for t in glance.live if t.number in self._tails}
        lines, focused, self._places = list[Line](), self.in_focus, {}
        for row, high in enumerate(shares(height, rows)):
            blocks, here, x = [], slots[row * self._columns :][: self._columns], 0
            for slot, wide in zip(here, shares(width, max(1, len(here))), strict=False):
                self._places[slot], x = Region(x, len(lines), wide, high), x + wide
                box = Box(self.session, slot, wide, max(2, high), focused and slot == self.slot)
                if trial := trials.get(slot):
                    blocks.append(box.running(trial, now, self._values_of(trial), self._tail(trial, high - 2)))
                else:
                    blocks.append(box.empty())
            lines += side_by_side(blocks) or [[]] * high
        return lines + [self._pages(count, slots, trials, width)] * (count > PAGE)

    def _values_of(self, trial: Trial) -> list[Line]:
        glance = self.session.glance
        if self._values[0] != (setting := (glance.plan, glance.best, tuple(self.session.ledger.live))):
            self._values = setting, {}
        if trial.number not in (known := self._values[1]):
            known[trial.number] = value_parts(glance, trial)
        return known[trial.number]

    def _tail(self, trial: Trial, count: int) -> list[Line]:
        log, size = self.session.log_of(trial)
        asked = (size, count)
        if (known := self._tails.get(trial.number)) is None or known[0] != asked:
            known = self._tails[trial.number] = asked, [coloured(text[:1024]) for _, text in log.before(*asked)]
        return known[1]

    def _pages(self, count: int, slots: list[int], trials: dict[int, Trial], width: int) -> Line:
        """A mark for each slot, so that those on other pages are not out of mind."""
        line = [(f" slots {slots[0]}–{slots[-1]} of {count}, {len(trials)} busy ", ""), ("pgup pgdn  ", "muted")]
        for first in range(1, count + 1, PAGE) if count + count // PAGE < width - 42 else ():
            marks = "".join("■" if slot in trials else "·" for slot in range(first, min(count + 1, first + PAGE)))
            line.append((f"{marks} ", "primary" if first == slots[0] else "muted"))
        return fit(line, width)
