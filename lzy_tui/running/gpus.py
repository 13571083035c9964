"""The GPUs of this machine: which there are, how busy they are, and which a study may use."""

import os
import time
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from lzy_tui.study.errors import InputError

VISIBLE = "CUDA_VISIBLE_DEVICES"
_BUSY_MEMORY_SHARE = 0.25
"""A container hides other people's processes, but not the memory that they hold. A desktop holds less than this."""


@dataclass(frozen=True)
class Gpu:
    name: str
    """What stands for it in CUDA_VISIBLE_DEVICES."""
    uuid: str = ""
    model: str = ""
    use: int | None = None
    """Per cent. None, like the memory, where NVML does not say."""
    memory_used: int | None = None
    memory_total: int | None = None
    processes: int = 0

    @property
    def identity(self) -> str:
        """The same for all who see this device, even where a scheduler numbers each job's devices from 0."""
        return (self.uuid or self.name).replace("/", "-")

    @property
    def busy(self) -> bool:
        return bool(self.processes) or (self.memory_used or 0) > _BUSY_MEMORY_SHARE * (self.memory_total or 1)


@cache
def _nvml() -> Any:
    import pynvml

    try:
        pynvml.nvmlInit()
    except pynvml.NVMLError:
        return None
    return pynvml


def _installed() -> list[Gpu]:
    if not (nvml := _nvml()):
        return []

    def ask(question: str, *arguments: object) -> Any:
        try:
            return getattr(nvml, f"nvmlDeviceGet{question}")(*arguments)
        except nvml.NVMLError:  # cards differ in what they support, and one may be off the bus or forbidden
            return None

    found = []
    for index in range(ask("Count") or 0):
        if (card := ask("HandleByIndex", index)) is not None:
            memory, rates = ask("MemoryInfo", card), ask("UtilizationRates", card)
            used, total = (memory.used, memory.total) if memory else (None, None)
            processes = len(ask("ComputeRunningProcesses", card) or ())
            uuid, model = ask("UUID", card) or "", ask("Name", card) or ""
            found.append(Gpu(str(index), uuid, model, rates.gpu if rates else None, used, total, processes))
    return found


def visible_gpus() -> list[Gpu]:
    """The inherited list if there is one, else all that NVML sees. It may take NVML a moment."""
    installed = _installed()
    if VISIBLE not in os.environ:
        return installed
    visible = []
    for name in dict.fromkeys(part.strip() for part in os.environ[VISIBLE].split(",")):
        if not (name.isdigit() or name.startswith(("GPU-", "MIG-"))):
            break  # as CUDA does at -1 or any other entry that it cannot read
        known = next((gpu for gpu in installed if name == gpu.name or gpu.uuid.startswith(name)), Gpu(name))
        visible.append(replace(known, name=name))
    return visible


def chosen_gpus(setting: str) -> list[Gpu] | None:
    """The devices that `--gpus` names, busy or not; None where there are none to hand out."""
    if setting == "none":
        return []
    visible = visible_gpus()
    if setting in ("idle", "all"):
        if setting == "all" and not visible:
            raise InputError("--gpus", "no GPU was found", "--gpus 0,1 to name them, or --gpus none")
        return visible or None
    known = {gpu.name: gpu for gpu in visible} | {gpu.uuid: gpu for gpu in visible}
    if visible or VISIBLE in os.environ:
        for name in setting.split(","):
            if name not in known:
                source = f"{VISIBLE}={os.environ[VISIBLE]}" if VISIBLE in os.environ else "this machine's GPUs"
                fix = f"--gpus {','.join(gpu.name for gpu in visible) or 'none'}"
                raise InputError("--gpus", f"GPU {name} is not among {source}", fix)
    return [known.get(name, Gpu(name)) for name in setting.split(",")]


class GpuWatch:
    """`chosen_gpus`, asked at most every few seconds."""

    def __init__(self) -> None:
        self._asked: tuple[str, float] = ("", 0.0)
        self._gpus: list[Gpu] | None = None

    def chosen(self, setting: str) -> list[Gpu] | None:
        if self._asked[0] != setting or time.monotonic() - self._asked[1] > 3:
            self._gpus, self._asked = chosen_gpus(setting), (setting, time.monotonic())
        return self._gpus
