"""What a cluster that we start shows to the other users of its machines."""

import socket
import ssl

import psutil
import pytest

from tests.cluster.parts import processes_of

SECRET = "hunter2-of-the-environment"


def greeting(port, context):
    """Dask speaks first, to a peer that it accepts."""
    with socket.create_connection(("127.0.0.1", port), timeout=60) as plain, context.wrap_socket(plain) as channel:
        return channel.recv(1)


def test_only_tls_ports_listen_and_they_refuse_a_client_with_no_certificate(lab):
    lab.scope("gate,never\n")
    lab.start("--cluster", "local:1", env={"TOKEN": SECRET})
    lab.scoring(1)
    listening = {
        process.pid: [each.laddr for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
        for process in processes_of(lab, "hub") + processes_of(lab, "worker")
    }
    assert [[address.ip for address in addresses] for addresses in listening.values()] == [["127.0.0.1"]] * 2

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    for (address,) in listening.values():
        with pytest.raises((ssl.SSLError, ConnectionError)):
            greeting(address.port, context) or pytest.fail("closed without a TLS alert")
        with socket.create_connection(address, timeout=60) as plain:
            plain.sendall(b"GET /health HTTP/1.0\r\n\r\n")
            try:
                assert b"HTTP" not in plain.recv(100)
            except ConnectionResetError:
                continue

    shown = [" ".join(process.cmdline()) for process in processes_of(lab, "hub") + processes_of(lab, "worker")]
    shown += [path.read_text(errors="replace") for path in lab.paths.folder.rglob("[!.]*") if path.is_file()]
    assert not [text for text in shown if "PRIVATE KEY" in text or SECRET in text]
