"""A user at the screen: Pilot on the real app, with a real engine and real trials behind it."""

import asyncio
import contextlib
import functools
import time

from lzy_tui.engine.host import Host
from lzy_tui.engine.request import Request
from lzy_tui.report.view import StudyView
from lzy_tui.ui.app import Tuner
from lzy_tui.ui.session import Session
from tests.lab import TRAIN

GATED = "x,1,2,3\ny,1,2\ngate,open\n"
"""Each trial prints a first score, and then waits for a file called `open`."""


def piloted(test):
    @functools.wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


class Seat:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def view(self):
        return self.app.session.view

    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def style_at(self, text):
        return self.app.screen.get_style_at(*self._place(text))

    def _place(self, text):
        return next((line.index(text), y) for y, line in enumerate(self.text().splitlines()) if text in line)

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def enter(self, text):
        await self.until(lambda: self.app.screen.focused and hasattr(self.app.screen.focused, "value"))
        self.app.screen.focused.value = text
        await self.press("enter")

    async def click(self, text, **how):
        await self.see(text)
        await self.pilot.click(offset=self._place(text), **how)

    async def until(self, condition, what="the condition", seconds=60):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert self.app.is_running, "the app has ended"
            assert time.monotonic() < deadline, f"waited in vain for {what}:\n{self.text()}"
            await asyncio.sleep(0.03)
        return value

    async def see(self, *texts):
        await self.until(lambda: all(map(self.text().__contains__, texts)), texts)

    async def lose(self, text):
        await self.until(lambda: text not in self.text(), f"{text} to go")

    async def running(self, count):
        """The trials in the slots, in the slots' order, once so many are there with a score."""

        def ready():
            live = sorted(self.app.session.glance.live, key=lambda trial: trial.slot)
            return len(live) == count and all(trial.last is not None for trial in live) and live

        return await self.until(ready, f"{count} trials")


@contextlib.asynccontextmanager
async def seated(lab, scope=None, size=(120, 35), **options):
    """With a scope it starts a study, and without one it resumes or attaches."""
    if scope:
        lab.scope(scope)
        options = {"command": TRAIN, "strategy": "grid", "slots": 2, "gpus": "none"} | options
    host = Host(lab.paths)
    host.open(Request(options))
    app = Tuner(Session(host, StudyView(lab.paths)))
    try:
        async with app.run_test(size=size) as pilot:
            seat = Seat(pilot)
            await seat.until(lambda: app.session.tables)
            yield seat
    finally:
        await asyncio.to_thread(app.hand_over)
