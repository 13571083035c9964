"""Where a study keeps its files."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lzy_tui.study.attempt import Attempt
from lzy_tui.study.errors import StudyError
from lzy_tui.study.trial import Trial


@dataclass(frozen=True)
class StudyPaths:
    scope: Path
    typed: str
    """The scope file as the user named it, for messages."""

    @classmethod
    def of(cls, typed: str | Path) -> StudyPaths:
        path = Path(typed).expanduser().absolute()
        return cls(path.parent.resolve() / path.name, str(typed))

    @cached_property
    def folder(self) -> Path:
        return self.scope.parent / ".lzy" / self.scope.name

    @property
    def settings(self) -> Path:
        return self.scope.with_name(self.scope.name + ".toml")

    @property
    def store(self) -> Path:
        return self.folder / "store.sqlite"

    @cached_property
    def commands(self) -> Path:
        return self.folder / "commands"

    @cached_property
    def trials(self) -> Path:
        return self.folder / "trials"

    def scope_file(self, name: str) -> Path:
        """A contender's scope file, as the settings name it. The study's own is the empty name."""
        return self.scope.parent / Path(name).expanduser() if name else self.scope

    def place(self, name: str) -> str:
        """`scope_file(name)` for messages."""
        return str(Path(self.typed).parent / name) if name else self.typed

    def attempt(self, trial: Trial) -> Attempt:
        return Attempt(self.trials / f"{trial.id[:16]}/{trial.attempt}")

    def create(self) -> None:
        """Make the folder: closed to other users, and out of Git's sight."""
        try:
            self.folder.parent.mkdir(exist_ok=True)
            if not (ignore := self.folder.parent / ".gitignore").exists():
                ignore.write_text("*\n")
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self.commands.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            fix = "keep the scope file in a folder of your own that has room"
            raise StudyError(str(self.folder), f"cannot be written ({error.strerror})", fix) from None
        # Whoever can write here chooses the commands that we run, so compare with a file that is surely ours.
        if self.folder.stat().st_uid != os.geteuid() and not self._owner_is_mapped():
            raise StudyError(str(self.folder), "belongs to another user", "copy the scope file to a folder of your own")

    def _owner_is_mapped(self) -> bool:
        """Whether our own new files get the folder's owner, as on SMB shares and squashed NFS mounts."""
        ours = self.commands / f".owner.{os.getpid()}"
        try:
            ours.touch(exist_ok=False)
            return ours.stat().st_uid == self.folder.stat().st_uid
        except OSError:
            return False
        finally:
            ours.unlink(missing_ok=True)
