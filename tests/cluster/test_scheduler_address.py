"""A scheduler and a worker that are not ours: Dask's own commands, with certificates of their own."""

import json
import subprocess
import sys

from distributed import Security

from tests.cluster.parts import wait_for_reason
from tests.lab import TRAIN, until

NAMED = ("--host", "127.0.0.1", "--protocol", "tls", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
TLS = ("--tls-ca-file", "cert.pem", "--tls-cert", "cert.pem", "--tls-key", "key.pem")


def dask(lab, *arguments):
    command = [sys.executable, "-m", f"distributed.cli.dask_{arguments[0]}", *arguments[1:], *NAMED, *TLS]
    return subprocess.Popen(command, cwd=lab.folder, env=lab.env, stderr=subprocess.DEVNULL)


def test_a_worker_may_join_late_and_both_go_on_after_the_study(lab):
    security = Security.temporary()
    lab.write("cert.pem", security.tls_client_cert)
    lab.write("key.pem", security.tls_client_key)
    scheduler = dask(lab, "scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
    described = lab.folder / "scheduler.json"
    until(lambda: described.exists() and described.read_text().endswith("\n}"))
    address = json.loads(described.read_text())["address"]

    files = {"tls_ca_file": "cert.pem", "tls_cert": "cert.pem", "tls_key": "key.pem"}
    lab.write(
        "scope.config.toml", "[cluster_options]\n" + "".join(f"{k} = '{lab.folder / v}'\n" for k, v in files.items())
    )
    lab.scope("x,1,2,3\n")
    engine = lab.start("--cluster", address, "-pc", "2", command=TRAIN)
    wait_for_reason(lab, "the scheduler has no workers")
    worker = dask(lab, "worker", address, "--no-nanny", "--nthreads", "1")
    assert engine.wait() == 0
    assert sorted(trial.last for trial in lab.trials("done")) == [0.1, 0.2, 0.3]
    until(lambda: {process.pid for process in lab.processes()} == {scheduler.pid, worker.pid})
    for process in (worker, scheduler):
        process.kill()
        process.wait()
