"""Work that is too slow for the event loop."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future


async def off_loop[T](work: Callable[[], T]) -> T:
    """On a daemon thread, since quitting must not wait for a busy store or a silent engine."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


class Chore[T]:
    """A result that is worked out again when it is out of date, but within a `share` of one core."""

    def __init__(self, first: T, lock: asyncio.Lock | None, share: float = 0.03, rest: float = 0.5) -> None:
        self.result = first
        self._lock, self._share, self._rest = lock, share, rest
        self._asked: tuple[object, object] | None = None
        self._rested_at = 0.0
        self._last_cost = 0.0
        self.working = False

    def due(self, choice: object, stamp: object) -> bool:
        """A new `choice` is the user's, who is waiting for it. A new `stamp` is the study's, and may wait."""
        if self.working or self._asked == (choice, stamp):
            return False
        if self._asked and self._asked[0] == choice and time.monotonic() < self._rested_at:
            return False
        self._asked, self.working = (choice, stamp), True
        return True

    async def do(self, work: Callable[[], T]) -> None:
        def timed() -> tuple[T, float]:
            began = time.thread_time()
            return work(), time.thread_time() - began

        async with self._lock or contextlib.nullcontext():
            self.result, cost = await off_loop(timed)
        # The lesser of two costs, since one may include an import.
        self._rested_at = time.monotonic() + max(self._rest, min(cost, self._last_cost) / self._share)
        self._last_cost, self.working = cost, False
