"""A whole study on workers that we start, and what they show to the other users of their machine."""

import contextlib
import socket
import ssl

import psutil
import pytest

from tests.cluster.parts import processes_of, wait_until_released
from tests.lab import TRAIN

SECRET = "hunter2-of-the-environment"


def assert_refuses_strangers(address):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with (
        socket.create_connection(address, timeout=60) as plain,
        pytest.raises((ssl.SSLError, ConnectionError)),
        context.wrap_socket(plain) as channel,
    ):
        channel.recv(1)  # Dask greets a peer that it accepts
    with socket.create_connection(address, timeout=60) as plain, contextlib.suppress(ConnectionResetError):
        plain.sendall(b"GET /health HTTP/1.0\r\n\r\n")
        assert b"HTTP" not in plain.recv(100)


def test_a_study_runs_on_two_workers_that_refuse_a_client_with_no_certificate(lab):
    lab.scope("x,1,2,3,4,5,6\ngate,open\n")
    command = f"echo $LZY_TRIAL > {{dir}}/model; {TRAIN}"
    engine = lab.start("--cluster", "local:2", "-pc", "4", command=command, env={"TOKEN": SECRET})
    assert sorted(trial.host for trial in lab.scoring(4)) == ["local-1", "local-1", "local-2", "local-2"]

    cluster = processes_of(lab, "hub") + processes_of(lab, "worker")
    ports = [each.laddr for p in cluster for each in p.net_connections() if each.status == psutil.CONN_LISTEN]
    assert [address.ip for address in ports] == ["127.0.0.1"] * 3
    for address in ports:
        assert_refuses_strangers(address)
    assert not [word for process in cluster for word in process.cmdline() if "PRIVATE KEY" in word or SECRET in word]
    assert not psutil.Process(engine.pid).net_connections()

    lab.write("open", "")
    assert engine.wait() == 0
    assert not processes_of(lab, "hub") and not processes_of(lab, "worker")
    wait_until_released(lab)
    assert sorted(trial.last for trial in lab.trials("done")) == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
    assert set(lab.starts().values()) == {1}
    for trial in lab.trials():
        assert (lab.paths.attempt(trial).files / "model").read_text() == f"{trial.id}\n"
    assert not any((lab.folder / "home").iterdir())
    for path in filter(lambda path: path.is_file(), lab.paths.folder.rglob("*")):
        assert b"PRIVATE KEY" not in path.read_bytes() and SECRET.encode() not in path.read_bytes()
