"""The cluster that the settings describe: `--cluster`, `[cluster_options]` and `[hosts.NAME]`, checked."""

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from lzy_tui.study import checks
from lzy_tui.study.errors import InputError
from lzy_tui.study.settings import MAX_SLOTS, Settings

OPTIONS = "[cluster_options]"
QUEUES = ("slurm", "pbs", "sge", "lsf")
_FORMS = "local:4, ssh:host1,host2, slurm, pbs, sge, lsf, or tls://HOST:PORT for a scheduler that is running"
_MOST_LOCAL_WORKERS = 64


class Kind(StrEnum):
    LOCAL = "local"
    SSH = "ssh"
    QUEUE = "queue"
    ADDRESS = "address"


def _remote_path(value: Any) -> str:
    if not checks.text(value).startswith(("/", "~")):
        raise ValueError("must be a path that starts with / or ~")
    return str(value)


def _file(value: Any) -> str:
    if not Path(_remote_path(value)).expanduser().is_file():
        raise ValueError("must be a file that exists")
    return str(Path(value).expanduser())


def _words(value: Any) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(word, str) for word in value):
        raise ValueError("must be a list of texts")
    return value


def _named_address(value: Any) -> str:
    if not re.fullmatch(r"[\w.:-]+", checks.text(value)):
        raise ValueError("must be one name or address of this machine")
    try:
        wildcard = ipaddress.ip_address(value).is_unspecified
    except ValueError:
        wildcard = not value.strip("0.")
        if ":" in value:
            raise ValueError("must be a name or an address, without a port") from None
    if wildcard:
        raise ValueError("must be one address of this machine, not all of them")
    return str(value)


@dataclass(frozen=True)
class _Key:
    check: checks.Check
    example: str
    kinds: tuple[Kind, ...] = tuple(Kind)


_STARTED = (Kind.SSH, Kind.QUEUE)
_EITHER_TABLE = {
    "python": _Key(checks.text, "'~/venv/bin/python'", _STARTED),
    "working_dir": _Key(_remote_path, "'/scratch/me/project'"),
    "trial_dir": _Key(_remote_path, "'/scratch/me/trials'"),
    "environment": _Key(checks.one_of("study", "host"), "'host'"),
}
_HOST_KEYS = _EITHER_TABLE | {
    "python": replace(_EITHER_TABLE["python"], kinds=(Kind.SSH,)),
    "slots": _Key(checks.whole(1, MAX_SLOTS), "4"),
    "gpus": _Key(checks.devices, "'0,1'"),
}
_CLUSTER_KEYS = _EITHER_TABLE | {
    "host": _Key(_named_address, "'login1'", _STARTED),
    "interface": _Key(checks.text, "'ib0'", _STARTED),
    "port": _Key(checks.whole(1, 65535), "8786", _STARTED),
    "ssh_options": _Key(_words, "['-p', '2222']", (Kind.SSH,)),
    "shared_temp_directory": _Key(_remote_path, "'~/scratch'", (Kind.QUEUE,)),
    "tls_ca_file": _Key(_file, "'~/dask/ca.pem'", (Kind.ADDRESS,)),
    "tls_cert": _Key(_file, "'~/dask/client.pem'", (Kind.ADDRESS,)),
    "tls_key": _Key(_file, "'~/dask/client.key'", (Kind.ADDRESS,)),
    "release_after": _Key(checks.span, "'5m'"),
}


@dataclass(frozen=True)
class HostOptions:
    slots: int | None = None
    gpus: str | None = None
    python: str | None = None
    working_dir: str | None = None
    trial_dir: str | None = None
    environment: str = "study"


@dataclass(frozen=True)
class Layout:
    kind: Kind
    where: str
    """`--cluster` as it was typed."""
    members: tuple[str, ...]
    """The hosts or local workers to start."""
    every_host: HostOptions
    hosts: dict[str, HostOptions]
    queue_options: dict[str, Any]
    """For dask-jobqueue, which checks them."""
    host: str | None = None
    interface: str | None = None
    port: int = 0
    ssh_options: list[str] = field(default_factory=list)
    shared_temp_directory: str | None = None
    tls_ca_file: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    release_after: str = "1m"

    def options_of(self, host: str) -> HostOptions:
        return next((self.hosts[name] for name in _aliases(host) if name in self.hosts), self.every_host)


def _aliases(host: str) -> tuple[str, ...]:
    machine = host.rpartition("@")[2]
    return host, machine, machine.partition(".")[0]


def layout_of(settings: Settings) -> Layout:
    """Raises InputError."""
    where = (settings.cluster or "").strip()
    kind, members = _parse(where)
    # What we do not know is dask-jobqueue's to judge.
    theirs = {k: v for k, v in settings.cluster_options.items() if kind is Kind.QUEUE and k not in _CLUSTER_KEYS}
    ours = {key: value for key, value in settings.cluster_options.items() if key not in theirs}
    options = _checked(ours, _CLUSTER_KEYS, OPTIONS, kind, where)
    # A prologue is there to load modules, which the study's own PATH would undo.
    common = {"environment": "host"} if theirs.get("job_script_prologue") else {}
    common |= {key: options.pop(key) for key in _EITHER_TABLE if key in options}
    every_host, hosts = HostOptions(settings.slots_per_host, **common), {}
    for name, table in settings.hosts.items():
        place = f"[hosts.{name}]"
        if not isinstance(table, dict):
            raise InputError("[hosts]", f"{name} must be a table", "[hosts.gpu1], and under it slots = 4")
        if members and not any(name in _aliases(member) for member in members):
            raise InputError(place, f"{name} is not a host of --cluster {where}", f"one of {', '.join(members)}")
        hosts[name] = replace(every_host, **_checked(table, _HOST_KEYS, place, kind, where))
    layout = Layout(kind, where, members, every_host, hosts, theirs, **options)
    _check_together(layout)
    return layout


def _parse(where: str) -> tuple[Kind, tuple[str, ...]]:
    form, _, rest = where.partition(":")
    if where in QUEUES:
        return Kind.QUEUE, ()
    if form == "local":
        if not re.fullmatch(r"[0-9]{1,4}", rest) or not 1 <= int(rest) <= _MOST_LOCAL_WORKERS:
            raise InputError("--cluster", f"{where} needs from 1 to {_MOST_LOCAL_WORKERS} workers", "local:4")
        return Kind.LOCAL, tuple(f"local-{number + 1}" for number in range(int(rest)))
    if form == "ssh":
        hosts = tuple(host.strip() for host in rest.split(","))
        for host in hosts:
            if not re.fullmatch(r"\w[\w.@-]*", host):
                fix = f"ssh:host1,me@host2, with any port in ~/.ssh/config or in ssh_options under {OPTIONS}"
                raise InputError("--cluster", f"{host!r} is not the name of a host", fix)
            if hosts.count(host) > 1:
                raise InputError("--cluster", f"{host} is named twice", "once, and --slots-per-host for more trials")
        return Kind.SSH, hosts
    found = re.fullmatch(r"(?:(?:tcp|tls)://)?([\w.-]+|\[[\da-fA-F:]+\]):([0-9]{1,5})", where)
    if found and found[1].strip("0.[:]") and 0 < int(found[2]) < 65536 and found[1] not in QUEUES:
        return Kind.ADDRESS, ()
    raise InputError("--cluster", f"{where} is not a cluster", checks.nearest(where.lower(), QUEUES) or _FORMS)


def _checked(table: Mapping[str, Any], keys: Mapping[str, _Key], place: str, kind: Kind, where: str) -> dict[str, Any]:
    values = {}
    for key, value in table.items():
        if key not in keys or kind not in keys[key].kinds:
            known = [name for name in keys if kind in keys[name].kinds]
            fix = checks.nearest(key, known) or f"one of {', '.join(known)}"
            raise InputError(place, f"{key} is not an option of --cluster {where}", fix)
        try:
            values[key] = keys[key].check(value)
        except ValueError as error:
            raise InputError(place, f"{key} {error}", f"{key} = {keys[key].example}") from None
    return values


def _check_together(layout: Layout) -> None:
    if layout.host and layout.interface:
        raise InputError(OPTIONS, "host and interface both choose the scheduler's address", "only one of them")
    files = layout.tls_ca_file, layout.tls_cert, layout.tls_key
    if layout.where.startswith("tls://") and not all(files[:2]):
        fix = f"tls_ca_file, tls_cert and tls_key under {OPTIONS} in the settings file"
        raise InputError("--cluster", "a tls:// scheduler needs certificates", fix)
    if any(files) and not layout.where.startswith("tls://"):
        fix = f"tls://{layout.where.rpartition('/')[2]}"
        raise InputError("--cluster", "there are certificates, but the address does not use them", fix)
