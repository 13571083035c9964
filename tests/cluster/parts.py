"""Finding a lab's cluster, and standing in for the commands that start one."""

import contextlib

import psutil

from tests.lab import until


def processes_of(lab, module):
    """`module` is `hub` or `worker`."""
    found = []
    for process in lab.processes():
        with contextlib.suppress(psutil.Error):
            if f"lzy_tui.running.cluster.{module}" in process.cmdline():
                found.append(process)
    return found


def worker_of(lab, host):
    return next(worker for worker in processes_of(lab, "worker") if worker.cmdline()[-1].startswith(f"{host}."))


def wait_for_reason(lab, *words):
    return until(lambda: (view := lab.view()) and all(word in view.state.reason for word in words))


def wait_until_released(lab):
    until(lambda: not lab.processes())


def stand_in(lab, name, script):
    lab.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")
    (lab.folder / "bin" / name).chmod(0o755)
