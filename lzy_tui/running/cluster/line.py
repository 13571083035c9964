"""The hub's line to the station on one worker."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from distributed import Client

from lzy_tui.running.cluster.messages import SILENCE_SECONDS, Charter, Chunk, Instructions, News, Order, Terms
from lzy_tui.running.cluster.mirror import Mirror
from lzy_tui.running.cluster.station import handler_name, open_station
from lzy_tui.running.job import Capacity, Job
from lzy_tui.study import records

_QUIET_SECONDS = 15.0
_PARTING_SECONDS = 10.0
"""Time for a station that has given up on us to end its trials, before they run again elsewhere."""
_CLOSE_SECONDS = 2.0


class Line:
    """No call is tried twice: if one fails, the worker's trials are lost, and a new line ends what is left of them."""

    def __init__(self, client: Client, address: str, worker: str, host: str, identity: str) -> None:
        self._client, self._address, self._handler = client, address, handler_name(identity)
        self.worker, self.host = worker, host
        self.mirrors: dict[int, Mirror] = {}
        self.capacity: Capacity | None = None
        self.refusal = ""
        self._next = Instructions(Terms())
        self._due = asyncio.Event()
        self._heard = time.monotonic()

    @property
    def quiet(self) -> bool:
        return time.monotonic() - self._heard > _QUIET_SECONDS

    def instruct(
        self,
        terms: Terms | None = None,
        jobs: tuple[Job, ...] = (),
        orders: tuple[Order, ...] = (),
        lost: tuple[str, ...] = (),
    ) -> None:
        was = self._next
        self._next = Instructions(terms or was.terms, was.jobs + jobs, was.orders + orders, was.lost + lost)
        if self._next != was or not (self.capacity or self.refusal):
            self._due.set()

    async def open(self, charter: Charter) -> None:
        await self._client.run(open_station, records.dumps(charter), workers=[self._address])

    async def serve(self, hear: Callable[[Line, News, list[Chunk]], None]) -> None:
        """Until the worker is lost."""
        tasks = [asyncio.create_task(self._speak()), asyncio.create_task(self._listen(hear))]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        for task in done:
            with contextlib.suppress(ConnectionError):
                task.result()

    async def close(self) -> None:
        with contextlib.suppress(ConnectionError):
            await self._call("close", seconds=_CLOSE_SECONDS)

    async def _speak(self) -> None:
        while await self._due.wait():
            self._due.clear()
            instructions, self._next = self._next, replace(self._next, jobs=(), orders=(), lost=())
            await self._call("tell", records.dumps(instructions))

    async def _listen(self, hear: Callable[[Line, News, list[Chunk]], None]) -> None:
        while answer := await self._call("listen"):
            news, self._heard = records.loads(News, answer[0]), time.monotonic()
            self.capacity, self.refusal = news.capacity, news.refusal
            hear(self, news, answer[1])

    async def _call(self, verb: str, text: str = "", seconds: float = SILENCE_SECONDS + _PARTING_SECONDS) -> Any:
        scheduler, message = self._client.scheduler, {"op": self._handler, "verb": verb, "text": text}
        try:
            assert scheduler
            return await asyncio.wait_for(scheduler.proxy(msg=message, worker=self._address), seconds)
        except Exception as error:  # Dask passes on whatever was raised on the way, as it was
            raise ConnectionError(self._address) from error
