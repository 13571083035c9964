"""A real pty with a program in it, and an emulator that says what a user would see there."""

import contextlib
import fcntl
import os
import re
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

KEYS = {
    "enter": "\r",
    "tab": "\t",
    "escape": "\x1b[27u",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    "ctrl+p": "\x10",
    "ctrl+s": "\x13",
}
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[(?:[<>]\d*u|\?\d+\$p)")
_TAKE_THE_TERMINAL = (
    "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); os.execvp(sys.argv[1], sys.argv[1:])"
)


class Terminal:
    """One that is not `controlling` sends no SIGHUP when it goes."""

    def __init__(self, command, folder, env, size=(120, 35), controlling=True):
        self.fd, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        env = {k: v for k, v in env.items() if k not in ("COLUMNS", "LINES", "TMUX", "STY", "COLORFGBG")}
        env |= {"TERM": "xterm-256color", "COLORTERM": "truecolor", "XDG_CONFIG_HOME": f"{folder}/config"}
        command = [sys.executable, "-S", "-c", _TAKE_THE_TERMINAL, *command] if controlling else command
        self.process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
        )
        os.close(theirs)
        self.output = bytearray()
        self._screen, self._fed = pyte.Screen(*size), 0
        self._stream = pyte.ByteStream(self._screen)

    def read(self, seconds):
        """What comes next, as soon as anything does."""
        data = b""
        if select.select([self.fd], [], [], seconds)[0]:
            with contextlib.suppress(OSError):
                data = os.read(self.fd, 1 << 20)
            if not data:  # the program has gone
                time.sleep(min(seconds, 0.02))
        self.output += data
        return data

    def drain(self, seconds):
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self.read(left)

    @property
    def screen(self):
        while self.read(0.01):
            pass
        self._stream.feed(_UNKNOWN_TO_PYTE.sub(b"", bytes(self.output[self._fed :])))
        self._fed = len(self.output)
        return self._screen

    def text(self):
        return "\n".join(self.screen.display)

    def press(self, *keys):
        for key in keys:
            os.write(self.fd, KEYS.get(key, key).encode())

    def see(self, *texts, seconds=60):
        deadline = time.monotonic() + seconds
        while not all(map((shown := self.text()).__contains__, texts)):
            assert time.monotonic() < deadline, f"{texts} never appeared in:\n{shown}"
            self.read(0.1)

    def wait(self, seconds=60):
        """The exit code."""
        deadline = time.monotonic() + seconds
        while self.read(0.05) or self.process.poll() is None:
            assert time.monotonic() < deadline, f"it never ended:\n{self.text()}"
        return self.process.returncode

    def hang_up(self):
        if self.fd is not None:
            os.close(self.fd)
            self.fd = None

    def close(self):
        self.hang_up()
        self.process.kill()
        self.process.wait()
