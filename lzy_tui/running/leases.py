"""Leases on GPUs, among all of one user's studies on a machine.

A lease is a lock on a file, held by the trial's keeper: it outlasts the engine, and cannot outlast the keeper.
"""

import fcntl
import os
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lzy_tui.running.gpus import Gpu, GpuWatch


def _folder() -> Path:
    folder = Path(tempfile.gettempdir()) / f"lzy-tui-{os.geteuid()}-gpus"
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.geteuid():
        raise PermissionError(f"{folder} belongs to another user")
    return folder


@contextmanager
def _tenants() -> Iterator[dict[str, dict[int, str]]]:
    """The study in each held seat of each device. Nobody else takes a seat until the block ends."""
    folder = _folder()
    with (folder / "turn").open("a") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        tenants: dict[str, dict[int, str]] = {}
        for seat in folder.glob("*.*"):
            with seat.open() as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    tenants.setdefault(seat.stem, {})[int(seat.suffix[1:])] = file.read()
        yield tenants


@dataclass
class Lease:
    names: list[str]
    _locks: list[int]

    def release(self) -> None:
        while self._locks:
            os.close(self._locks.pop())


def lease(devices: Mapping[str, str], per_gpu: int, count: int, study: str) -> Lease | None:
    """Seats on `count` of the least shared devices (name to identity), or None if there are too few now."""
    with _tenants() as tenants:
        seats = {name: tenants.get(identity, {}) for name, identity in devices.items()}
        open_ = [name for name, held in seats.items() if len(held) < per_gpu and set(held.values()) <= {study}]
        names = sorted(open_, key=lambda name: len(seats[name]))[:count]
        if len(names) < min(count, len(devices)):
            return None
        taken = Lease(names, [])
        for name in names:
            seat = min(set(range(per_gpu)) - seats[name].keys())
            fd = os.open(_folder() / f"{devices[name]}.{seat}", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
            taken._locks.append(fd)
            fcntl.flock(fd, fcntl.LOCK_EX)
            os.write(fd, study.encode(errors="replace"))
        return taken


@dataclass(frozen=True)
class Offer:
    ours: tuple[Gpu, ...]
    """Not in use by other work. Drained devices are among them."""
    free: dict[str, str]
    """Those to lease from, name to identity."""
    reason: str
    """Why some are missing."""


class GpuPool:
    """The devices that one study may lease on this machine."""

    def __init__(self, study: str) -> None:
        self._study, self._watch = study, GpuWatch()
        self._last_ours: dict[str, float] = {}

    def offer(self, setting: str, drained: Sequence[str] = ()) -> Offer | None:
        """None where there are no GPUs to hand out."""
        if (chosen := self._watch.chosen(setting)) is None:
            return None
        if not chosen:
            return Offer((), {}, "")
        ours, reasons = [], []
        with _tenants() as tenants:
            for gpu in chosen:
                studies = set(tenants.get(gpu.identity, {}).values())
                if self._study in studies:
                    self._last_ours[gpu.name] = time.monotonic()
                # What NVML said may be seconds old, and then the busy process is our own last trial.
                just_ours = time.monotonic() - self._last_ours.get(gpu.name, -60) < 5
                if studies - {self._study}:
                    reasons.append(f"GPU {gpu.name} is leased by another study")
                elif setting == "idle" and gpu.busy and not just_ours:
                    reasons.append(f"GPU {gpu.name} is busy (--gpus all uses it anyway, --gpus none needs none)")
                else:
                    ours.append(gpu)
        free = {gpu.name: gpu.identity for gpu in ours if gpu.name not in drained}
        reasons[:0] = [f"GPU {gpu.name} is drained" for gpu in ours if gpu.name in drained]
        return Offer(tuple(ours), free, reasons[0] if reasons else "")
