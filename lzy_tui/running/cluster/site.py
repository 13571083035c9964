"""Bringing up the cluster that a layout describes, and taking it down again."""

import asyncio
import contextlib
import re
from dataclasses import dataclass

from distributed import Client, Security

from lzy_tui.running.cluster import network
from lzy_tui.running.cluster.desk import Desk
from lzy_tui.running.cluster.fleet import Fleet, Launcher
from lzy_tui.running.cluster.launchers import LocalLauncher, SshLauncher, ssh_destination
from lzy_tui.running.cluster.layout import OPTIONS, Kind, Layout
from lzy_tui.study.errors import StudyError

# Importing dask-jobqueue writes a file to ~/.config, so only those who use it do.
lazy from lzy_tui.running.cluster.batch import QueueLauncher, configured_interface

_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 3


@dataclass(frozen=True)
class Site:
    client: Client
    fleet: Fleet | None
    """None for a scheduler that is not ours, whose workers are not ours either."""
    advice: str


async def open_site(desk: Desk, layout: Layout, stack: contextlib.AsyncExitStack) -> Site:
    """`stack` gets what releases it. Raises StudyError."""
    if layout.kind is Kind.ADDRESS:
        files = {
            "tls_ca_file": layout.tls_ca_file,
            "tls_client_cert": layout.tls_cert,
            "tls_client_key": layout.tls_key,
        }
        security = Security(require_encryption=bool(layout.tls_cert), **files)
        return Site(await _connect(layout.where, security, stack), None, "")
    try:
        scheduler, invitation = await network.start_scheduler(await _address(layout), layout.port)
    except (OSError, RuntimeError) as error:
        problem = f"the scheduler cannot listen ({error.__cause__ or error})"
        raise StudyError(layout.where, problem, f"host or interface, and port, under {OPTIONS}") from None
    stack.callback(scheduler.stop)
    client = await _connect(invitation.address, invitation.security, stack)
    launcher = _launcher(desk, layout, invitation, stack)
    fleet = Fleet(launcher)
    stack.push_async_callback(fleet.release)
    return Site(client, fleet, launcher.advice)


async def _address(layout: Layout) -> str:
    if layout.kind is Kind.LOCAL:
        return network.LOOPBACK
    if layout.kind is Kind.QUEUE:
        return network.own_address(layout.host, configured_interface(layout))
    if layout.host or layout.interface:
        return network.own_address(layout.host, layout.interface)
    machines = await asyncio.gather(*(ssh_destination(layout, host) for host in layout.members))
    # If no name is known here, ssh may yet get there through a proxy, or else say so in its own words.
    return await network.address_towards(machines) or network.own_address(None, None)


def _launcher(desk: Desk, layout: Layout, invitation: network.Invitation, stack: contextlib.AsyncExitStack) -> Launcher:
    if layout.kind is Kind.LOCAL:
        return LocalLauncher(desk, invitation)
    if layout.kind is Kind.SSH:
        return SshLauncher(desk, invitation, layout)
    try:
        launcher = QueueLauncher(desk, invitation, layout)
    except OSError as error:
        fix = f"a folder that the nodes share as shared_temp_directory under {OPTIONS}"
        raise StudyError(layout.where, f"the workers' key cannot be written ({error})", fix) from None
    stack.callback(launcher.key_file.unlink, missing_ok=True)
    return launcher


async def _connect(address: str, security: Security, stack: contextlib.AsyncExitStack) -> Client:
    try:
        client = Client(address, security=security, asynchronous=True, set_as_default=False, timeout=_CONNECT_SECONDS)
        await client
    except Exception as error:  # Dask has no one type for a peer that is absent, refuses us, or is no scheduler
        fix = "check the address, that the scheduler runs, and that the certificates are its own"
        why = re.sub(r"in <.*>: ", "", str(error.__cause__ or error))
        raise StudyError(address, f"the scheduler cannot be reached ({why})", fix) from None

    async def close() -> None:
        with contextlib.suppress(OSError):
            await asyncio.wait_for(client.close(), _CLOSE_SECONDS)

    stack.push_async_callback(close)
    return client
