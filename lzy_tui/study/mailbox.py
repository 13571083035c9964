"""Commands to the engine: small files, renamed into place, answered, and void after the run they were meant for."""

import contextlib
import json
import os
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lzy_tui.study import records
from lzy_tui.study.errors import InputError, StudyError
from lzy_tui.study.files import replace_file
from lzy_tui.study.paths import StudyPaths


@dataclass(frozen=True)
class Command:
    verb: str
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Answer:
    message: str = ""
    error: list[Any] | None = None
    """The arguments of the InputError with which the command was refused."""

    @classmethod
    def refusal(cls, error: StudyError) -> Answer:
        return cls(error=list(error.args))

    def unwrap(self) -> str:
        if self.error:
            raise InputError(*self.error)
        return self.message


class Mailbox:
    def __init__(self, paths: StudyPaths, run: str) -> None:
        self._folder, self._run = paths.commands, run

    def post(self, command: Command) -> Path:
        """A command without arguments is an empty file, so that `stop` fits on a full disk."""
        letter = self._folder / f"{time.time_ns()}-{os.urandom(4).hex()}-{command.verb}.{self._run}"
        replace_file(letter, records.dumps(command.arguments).encode() if command.arguments else b"")
        return letter

    def answer_to(self, letter: Path) -> Answer | None:
        reply = letter.with_suffix(".answer")
        try:
            answer = records.loads(Answer, reply.read_bytes())
        except FileNotFoundError:
            return None
        reply.unlink()
        return answer

    def take(self) -> list[tuple[Path, Command]]:
        """The commands for this run, oldest first. Each is handed out once."""
        taken = []
        with contextlib.suppress(OSError):
            for letter in sorted(self._folder.iterdir()):
                if letter.suffix == f".{self._run}" and not letter.name.startswith("."):
                    text = letter.read_bytes()
                    letter.unlink()
                    with contextlib.suppress(ValueError):
                        taken.append((letter, Command(letter.stem.rpartition("-")[2], json.loads(text or "{}"))))
        return taken

    def answer(self, letter: Path, answer: Answer) -> None:
        with contextlib.suppress(OSError):
            replace_file(letter.with_suffix(".answer"), records.dumps(answer).encode())

    def sweep(self) -> None:
        """Remove what earlier runs left, once nobody can be waiting for it."""
        with contextlib.suppress(OSError):
            for letter in self._folder.iterdir():
                if time.time() - letter.stat().st_mtime > 600:
                    letter.unlink()
