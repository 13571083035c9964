"""This machine's cores and disk."""

import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
_RESERVE_BYTES = 32_000_000


def allowed_cpus() -> set[int]:
    return os.sched_getaffinity(0) if sys.platform == "linux" else set(range(os.cpu_count() or 1))


@cache
def usable_cores() -> int:
    """The cores that affinity and cgroup quotas leave us."""
    return max(1, int(min([len(allowed_cpus()), *cgroup_quotas(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))])))


def cgroup_quotas(membership: Path, root: Path) -> Iterator[float]:
    """The CPU quota, in cores, of each cgroup that we are in and of its parents."""
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, name = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        for group in (Path(name.lstrip("/")), *Path(name.lstrip("/")).parents):
            try:
                quota, period = " ".join((root / controllers / group / file).read_text() for file in files).split()
            except OSError:
                continue
            if quota not in ("max", "-1"):
                yield int(quota) / int(period)


def thread_variables(environment: Mapping[str, str], cores: int, slots: int, width: int) -> dict[str, str]:
    """A trial's share of the cores, unless the user has chosen for any of the libraries."""
    if any(name in environment for name in THREAD_VARIABLES):
        return {}
    return dict.fromkeys(THREAD_VARIABLES, str(max(1, cores * width // max(slots, width))))


def disk_is_low(path: str | Path) -> bool:
    try:
        disk = os.statvfs(path)
    except OSError:
        return False
    free = disk.f_bfree if os.geteuid() == 0 else disk.f_bavail
    no_inodes = disk.f_files > 0 and disk.f_ffree < 16
    return no_inodes or free * disk.f_frsize < min(_RESERVE_BYTES, disk.f_blocks * disk.f_frsize // 20)
