"""A Dask worker of a cluster that we start. Its invitation comes on standard input, never on the command line."""

import argparse
import asyncio
import logging
import os
import signal
import stat
import sys
import tempfile

from distributed import Worker
from distributed.comm.addressing import get_address_host, unparse_host_port

from lzy_tui.running.cluster.layout import OPTIONS
from lzy_tui.running.cluster.network import LOOPBACK, Invitation, close_http, configure, route_to
from lzy_tui.study import records

_JOIN_SECONDS = 60


async def _work(name: str, invitation: Invitation) -> None:
    """Until the scheduler has gone, or whoever started us has, or we are told to end."""
    loop, leave = asyncio.get_running_loop(), asyncio.Event()
    loop.add_signal_handler(signal.SIGTERM, leave.set)
    if not stat.S_ISREG(os.fstat(0).st_mode):
        loop.add_reader(0, leave.set)

    async def serve() -> None:
        worker = Worker(
            invitation.address,
            name=name,
            host=unparse_host_port(route_to(get_address_host(invitation.address))),
            security=invitation.security,
            nthreads=1,
            memory_limit=0,
            dashboard_address=f"{LOOPBACK}:0",
            death_timeout=_JOIN_SECONDS,
        )
        await worker
        close_http(worker)
        await worker.finished()

    serving = asyncio.create_task(serve())
    await asyncio.wait([serving, asyncio.create_task(leave.wait())], return_when=asyncio.FIRST_COMPLETED)
    if serving.done() and (error := serving.exception()):
        hint = f"host or interface under {OPTIONS} chooses its address"
        print(f"could not reach the scheduler at {invitation.address} ({error}); {hint}", file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--name", required=True)
    name = parser.parse_known_args()[0].name  # dask-jobqueue adds options that are meant for Dask's own worker
    invitation = records.loads(Invitation, sys.stdin.buffer.readline())
    with tempfile.TemporaryDirectory(prefix="lzy-tui-") as scratch:
        configure(scratch, logging.StreamHandler())
        asyncio.new_event_loop().run_until_complete(_work(name, invitation))
    os._exit(0)  # nothing is left to save, and Dask's own shutdown waits for peers that have gone


if __name__ == "__main__":
    main()
