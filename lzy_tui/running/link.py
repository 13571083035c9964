"""Lines between a runner and a keeper, over a socket pair that has no name and so no other listener."""

import socket
import sys

ACKNOWLEDGE_LINKS = sys.platform == "darwin"
"""On macOS the sender must keep a descriptor open until it has arrived, as multiprocessing does."""


class Link:
    def __init__(self, channel: socket.socket) -> None:
        self.channel = channel
        self.open = True
        self._received = self._unsent = b""

    def fileno(self) -> int:
        return self.channel.fileno()

    def receive(self) -> list[bytes]:
        """The whole lines that have come. Waits if nothing has."""
        try:
            data = self.channel.recv(1 << 18)
        except OSError:
            data = b""
        self.open = bool(data)
        *lines, self._received = (self._received + data).split(b"\n")
        return [line for line in lines if line]

    def send(self, line: str) -> None:
        """A peer that has gone shows in `receive`, not here."""
        try:
            self.channel.sendall(self._unsent + line.encode() + b"\n")
        except OSError:
            return
        self._unsent = b""

    def offer(self, line: str) -> bool:
        """Send without waiting. Returns False, and drops the line, if the peer has not read an earlier one."""
        taken = not self._unsent
        if taken:
            self._unsent = line.encode() + b"\n"
        self.channel.setblocking(False)  # not MSG_DONTWAIT, which is not portable for sending
        try:
            self._unsent = self._unsent[self.channel.send(self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent = b""
        self.channel.setblocking(True)
        return taken
