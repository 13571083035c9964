"""`--cooperate`: giving up slots while other people's work needs the CPU or memory."""

import time
from collections import deque

import psutil

from lzy_tui.running.machine import allowed_cpus, usable_cores
from lzy_tui.running.usage import Meter

SAMPLE_SECONDS = 2.0
_SAMPLES_TO_YIELD, _SAMPLES_TO_RETURN = 3, 8
_LOW_MEMORY, _AMPLE_MEMORY = 0.10, 0.20


class Allowance:
    """Falls after a few samples in a row and rises after many, so that it does not flap."""

    def __init__(self) -> None:
        self._samples: deque[int] = deque(maxlen=_SAMPLES_TO_RETURN)
        self.slots: int | None = None

    def observe(self, fitting: int, slots: int) -> None:
        self._samples.append(max(1, min(fitting, slots)))
        now = slots if self.slots is None else self.slots
        if len(self._samples) >= _SAMPLES_TO_YIELD:
            now = min(now, max(list(self._samples)[-_SAMPLES_TO_YIELD:]))
        now = max(now, min(self._samples))
        self.slots = None if now >= slots else now


class Cooperation:
    def __init__(self) -> None:
        self._meter, self._allowance = Meter(), Allowance()
        self._sampled, self._busy = 0.0, 0.0
        self._appetite = 0.0
        self.keepers: set[int] = set()
        self.reason = ""

    def usable(self, slots: int, occupied: int) -> int:
        if time.monotonic() - self._sampled >= SAMPLE_SECONDS:
            self._sample(slots, occupied)
        return min(slots, self._allowance.slots or slots)

    def _sample(self, slots: int, occupied: int) -> None:
        now, cpus = time.monotonic(), allowed_cpus()
        times = [each for cpu, each in enumerate(psutil.cpu_times(percpu=True)) if cpu in cpus]
        busy = sum(each.user + each.nice + each.system for each in times) - time.process_time()
        usages = self._meter.measure(self.keepers)
        self.keepers = set(usages)
        first, load = not self._sampled, (busy - self._busy) / (now - self._sampled)
        self._sampled, self._busy = now, busy
        if first:
            return
        ours = sum(usage.cores or 0 for usage in usages.values())
        others = max(0.0, load - ours)
        # A trial that has to share a core shows less than it would take, so remember what it took before.
        self._appetite = max(0.98 * self._appetite, ours / max(1, occupied), min(1, usable_cores() / slots))
        fitting = int(min(usable_cores(), len(cpus) - others) / self._appetite + 0.5) if others > 0.4 else slots
        if fitting < slots:
            self.reason = f"cooperating: other work is using {others:.1f} of {len(cpus)} cores"
        memory = psutil.virtual_memory()
        if (spare := memory.available / memory.total) < _AMPLE_MEMORY:
            fitting = min(fitting, occupied - 1 if spare < _LOW_MEMORY else self._allowance.slots or slots)
            self.reason = f"cooperating: {spare:.0%} of the memory is free" if fitting < slots else self.reason
        self._allowance.observe(fitting, slots)
