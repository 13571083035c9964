"""Dask as we run it: mutual TLS, one named address, no HTTP port, and none of its busy monitors."""

import asyncio
import contextlib
import ipaddress
import logging
import socket
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import dask.config
from distributed import Scheduler, Security, Worker
from distributed.comm.addressing import unparse_host_port
from distributed.utils import get_ip_interface

LOOPBACK = "127.0.0.1"
_DISCARD_PORT = 9
_CONFIGURATION = {
    "admin.system-monitor.interval": "1h",
    "admin.system-monitor.gil.enabled": False,
    "admin.tick.interval": "1s",
    "admin.tick.cycle": "1h",
    "admin.tick.limit": "1h",
    "diagnostics.nvml": False,
    "scheduler.active-memory-manager.start": False,
    "scheduler.contact-address": None,
    "scheduler.http.routes": [],
    "scheduler.idle-timeout": None,
    "scheduler.reuse-broadcast-comm": True,
    "scheduler.work-stealing": False,
    "worker.http.routes": [],
    "worker.memory.monitor-interval": "1h",
    "worker.profile.enabled": False,
}


@dataclass(frozen=True)
class Invitation:
    """All that a worker needs to join. It holds the key, so it goes by pipe or in a file that only the user reads."""

    address: str
    certificate: str
    key: str = field(repr=False)

    @property
    def security(self) -> Security:
        roles = ("client", "scheduler", "worker")
        pairs = {f"tls_{role}_cert": self.certificate for role in roles} | {f"tls_{r}_key": self.key for r in roles}
        return Security(require_encryption=True, tls_ca_file=self.certificate, **pairs)


def configure(scratch: str | Path, log: logging.Handler) -> None:
    """In this process alone: through the environment it would reach trials that use Dask themselves."""
    dask.config.set({f"distributed.{key}": value for key, value in _CONFIGURATION.items()})
    dask.config.set({"temporary-directory": str(scratch)})
    log.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
    for name in ("distributed", "tornado", "tornado.application", "asyncio"):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [log], False
        logger.setLevel(logging.WARNING)


async def start_scheduler(host: str, port: int) -> tuple[Scheduler, Invitation]:
    """With a new key, which only this process has."""
    security = Security.temporary()
    scheduler = Scheduler(
        host=unparse_host_port(host), port=port, security=security, dashboard=False, dashboard_address=f"{LOOPBACK}:0"
    )
    close_http(scheduler)
    await scheduler
    return scheduler, Invitation(scheduler.address, security.tls_worker_cert, security.tls_worker_key)


def close_http(server: Scheduler | Worker) -> None:
    """Dask opens a port without authentication even when it has no dashboard."""
    server.http_server.stop()


def route_to(host: str) -> str:
    """This machine's address on the way to `host`. Connecting a UDP socket sends nothing. Raises OSError."""
    family, kind, _, _, address = _resolve(host)
    with socket.socket(family, kind) as probe:
        probe.connect(address)
        return str(probe.getsockname()[0])


def own_address(host: str | None, interface: str | None) -> str:
    """What the user chose, or else what this machine's name stands for. Raises OSError."""
    if not interface:
        return str(_resolve(host or socket.gethostname())[4][0])
    try:
        return str(get_ip_interface(interface))
    except ValueError as error:
        raise OSError(str(error)) from None


async def address_towards(hosts: Iterable[str]) -> str | None:
    """An address at which the hosts can reach us: loopback only if they are all this machine."""
    found = []
    for host in hosts:
        with contextlib.suppress(OSError):
            found.append(await asyncio.to_thread(route_to, host))
    return min(found, key=is_loopback, default=None)


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def _resolve(host: str) -> tuple[int, int, int, str, tuple[str | int | bytes, ...]]:
    """IPv4 first, as in Dask."""
    found = socket.getaddrinfo(host, _DISCARD_PORT, type=socket.SOCK_DGRAM)
    return min(found, key=lambda entry: entry[0] != socket.AF_INET)
