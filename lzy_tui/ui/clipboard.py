"""The clipboard of the machine that the user sits at, which only the terminal can reach (OSC 52)."""

import base64
import contextlib
import os
import subprocess
import threading
from collections.abc import Mapping
from typing import Any

from textual.app import App

_SCREEN_CHUNK = 76
"""GNU screen drops a long string, and passes it in pieces."""


def copy(app: App[Any], text: str) -> None:
    app.copy_to_clipboard(text)
    if app._driver and (wrapped := through_multiplexer(text, os.environ)):
        app._driver.write(wrapped)
    if "TMUX" in os.environ and not app.is_headless:
        threading.Thread(target=_through_tmux, args=(text,), daemon=True).start()


def through_multiplexer(text: str, environment: Mapping[str, str]) -> str:
    """The escape, wrapped so that tmux or screen passes it on to the terminal. Empty outside them."""
    escape = f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a"
    if "TMUX" in environment or environment.get("TERM", "").startswith("tmux"):
        return f"\x1bPtmux;\x1b{escape}\x1b\\"
    if "STY" in environment or environment.get("TERM", "").startswith("screen"):
        return "".join(f"\x1bP{escape[at : at + _SCREEN_CHUNK]}\x1b\\" for at in range(0, len(escape), _SCREEN_CHUNK))
    return ""


def _through_tmux(text: str) -> None:
    """As it comes, tmux ignores both forms of the escape, and will send its own buffer to the terminal."""
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(["tmux", "load-buffer", "-w", "-"], input=text.encode(), capture_output=True, timeout=5)
