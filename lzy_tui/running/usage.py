"""The CPU and memory that trials use on this machine."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Usage:
    cores: float | None
    """CPU use since the last measurement, where 1 is one busy core. None at the first."""
    memory: int
    """Resident bytes, summed over the processes."""
    processes: int


class Meter:
    """Measures by keeper (`Trial.keeper`), whose own counters take in every descendant that has ended."""

    def __init__(self) -> None:
        self._before: dict[int, tuple[float, float]] = {}

    def measure(self, keepers: Iterable[int]) -> dict[int, Usage]:
        """One pass over the process table, however many keepers there are. Those that have gone are left out."""
        children: dict[int, list[psutil.Process]] = defaultdict(list)
        for process in psutil.process_iter(["ppid"]):
            children[process.info["ppid"]].append(process)
        now, usages, after = time.monotonic(), {}, {}
        for keeper in keepers:
            try:
                own = psutil.Process(keeper).cpu_times()
            except psutil.Error:
                continue
            cpu, memory, members = own.children_user + own.children_system, 0, children.pop(keeper, [])
            for member in members:
                members += children.pop(member.pid, [])
                with contextlib.suppress(psutil.Error), member.oneshot():
                    cpu += sum(member.cpu_times()[:4])
                    memory += member.memory_info().rss
            after[keeper], before = (now, cpu), self._before.get(keeper)
            cores = max(0.0, (cpu - before[1]) / (now - before[0])) if before and now > before[0] else None
            usages[keeper] = Usage(cores, memory, len(members))
        self._before = after
        return usages
