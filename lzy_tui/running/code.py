"""Which files make up the user's program: its code, and never its data, its notes or its results."""

import contextlib
import hashlib
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from enum import Enum, StrEnum, auto
from pathlib import Path

MAX_FILES = 20_000
# fmt: off
_SOURCE = frozenset({
    ".py", ".pyx", ".pxd", ".sh", ".bash", ".zsh", ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".cu", ".cuh", ".rs",
    ".go", ".java", ".kt", ".scala", ".jl", ".r", ".lua", ".m", ".js", ".mjs", ".ts", ".rb", ".pl", ".f", ".f90",
    ".swift", ".cs", ".hs", ".ml", ".awk", ".mk", ".zig", ".php",
})
_BUILT = frozenset({".jar", ".so", ".dylib", ".dll", ".class", ".pyz"})
_CONFIGURATION = frozenset({".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".gin", ".jsonnet", ".prototxt"})
_NOT_CODE_FOLDERS = frozenset({"site-packages", "node_modules", "wandb", "mlruns", "lightning_logs", "multirun"})
# fmt: on
_EXECUTABLE_STARTS = (b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_RESULT_NAME = re.compile(r"(^|[_.-])(best|results?|metrics?|scores?|out|outputs?|logs?|history|notes?)([_.-]|$)")
_CONFIGURATION_WORD = re.compile(r"conf|cfg|param|setting|args|option|hyper")
_WRITERS = frozenset({"cp", "mv", "ln", "tee", "install", "touch", "rm"})
_SYSTEM = ("/usr/bin/", "/bin/", "/usr/sbin/", "/sbin/")


class Kind(StrEnum):
    SCRIPT = "script"
    """A source file that the command runs."""
    SOURCE = "source"
    OTHER = "other"
    """Configuration and executables, which trials often write."""


class _Role(Enum):
    """What its place in the command says of a file."""

    NONE = auto()
    RUN = auto()
    CONFIGURATION = auto()
    WRITTEN = auto()


def code_files(command: str, directory: Path, values: Iterable[str], first: bool) -> dict[str, Kind]:
    """By absolute path. Configuration that Git does not track is taken only at `first`: later, trials wrote it."""
    found: dict[str, Kind] = {}
    named = [*_named(command, directory), *((directory / value, _Role.NONE) for value in values)]
    tracked, untracked = _git(directory, "--cached"), _git(directory, "--others", "--exclude-standard")
    for path in tracked:
        if kind := _kind(path):
            found[str(path)] = kind
    for path in untracked:
        if len(found) < MAX_FILES and (first or path.suffix.lower() in _SOURCE) and (kind := _kind(path)):
            found[str(path)] = kind
    for path, role in named:
        if not os.path.isfile(path) or not (kind := _kind(path, role)):  # noqa: PTH113 (Path raises on a long name)
            continue
        found[os.path.normpath(path)] = kind
        if kind is Kind.SCRIPT and path.suffix.lower() in _SOURCE and path not in tracked:
            for sibling in path.parent.glob(f"*{path.suffix}"):  # without Git, these are what a script imports
                found.setdefault(os.path.normpath(sibling), Kind.SOURCE)
    return found


def digest(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def _named(command: str, directory: Path) -> Iterator[tuple[Path, _Role]]:
    """Each word as a path. Of each simple command, the first source file is the one that it runs."""
    lexer = shlex.shlex(command.replace("\n", " ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    words: list[str] = []
    with contextlib.suppress(ValueError):
        words.extend(part for word in lexer for part in word.split())  # the inner split opens up sh -c '…'
    verb, previous, ran = "", "", False
    for word in words:
        if word[0] in ";&|()":
            verb, previous, ran = "", "", False
            continue
        name = os.path.expandvars(os.path.expanduser(word.rpartition("=")[2]))  # noqa: PTH111 (Path may raise)
        if previous == "cd":
            directory /= name
        elif previous == "-m":
            module = directory / name.replace(".", "/")
            for path in (Path(f"{module}.py"), module / "__main__.py"):
                yield path, _Role.RUN
        elif not verb and "=" not in word:
            verb = word
            if "/" not in word and (found := shutil.which(word)) and not found.startswith(_SYSTEM):
                yield Path(found), _Role.NONE
        role, flag = _Role.NONE, word.partition("=")[0] if "=" in word else previous
        if verb in _WRITERS or previous.endswith(">") or previous == "-o":
            role = _Role.WRITTEN
        elif re.match(r"-.*(conf|cfg)", flag):
            role = _Role.CONFIGURATION
        elif not (ran or "=" in word) and Path(name).suffix.lower() in (*_SOURCE, ".ipynb"):
            role, ran = _Role.RUN, True
        yield directory / name, role
        previous = word


def _git(directory: Path, *which: str) -> list[Path]:
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", *which]
    try:
        listed = subprocess.run(command, cwd=directory, capture_output=True, stdin=subprocess.DEVNULL, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return []
    names = list(filter(_may_be_code, os.fsdecode(listed.stdout).split("\0")))
    names.sort(key=lambda name: "." not in name)  # thousands of files with no ending are data
    return [directory / name for name in names[:MAX_FILES]]


def _may_be_code(name: str) -> bool:
    suffix = name[name.rfind(".") :].lower() if "." in name.rpartition("/")[2] else ""
    listed = suffix in _SOURCE or suffix in _CONFIGURATION or suffix in _BUILT
    if not name or not (listed or not suffix or (suffix == ".json" and _CONFIGURATION_WORD.search(name))):
        return False
    return not any(part.startswith(".") or part in _NOT_CODE_FOLDERS for part in name.split("/"))


def _kind(path: Path, role: _Role = _Role.NONE) -> Kind | None:
    suffix = path.suffix.lower()
    if suffix in _SOURCE or path.name == "Makefile" or role is _Role.RUN:
        return {_Role.RUN: Kind.SCRIPT, _Role.WRITTEN: Kind.OTHER}.get(role, Kind.SOURCE)
    json_configuration = suffix == ".json" and _CONFIGURATION_WORD.search("/".join(path.parts[-2:]))
    if suffix in _CONFIGURATION or json_configuration or role is _Role.CONFIGURATION:
        a_study_s_own = suffix == ".toml" and path.with_suffix("").exists()
        return None if a_study_s_own or _RESULT_NAME.search(path.stem.lower()) else Kind.OTHER
    if suffix in _BUILT:
        return Kind.OTHER
    with contextlib.suppress(OSError):
        if (not suffix or os.access(path, os.X_OK)) and path.is_file():
            with path.open("rb") as file:
                return Kind.OTHER if file.read(4).startswith(_EXECUTABLE_STARTS) else None
    return None
