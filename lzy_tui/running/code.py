"""Which files make up the user's program: its code, and never its data, its notes or its results."""

import contextlib
import glob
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
_NOT_CODE_FOLDERS = re.compile(
    r"\..*|site-packages|node_modules|wandb|mlruns|multirun|runs|outputs?|results|work_dirs?|\w*logs|checkpoints?(-\d+)?"
)
_CODE_FOLDERS = frozenset({"src", "lib", "include", "scripts", "utils", "conf", "config", "configs"})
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


def code_files(command: str, directory: Path, values: Iterable[str], idle_since: float) -> dict[str, Kind]:
    """By absolute path. `idle_since` is when the last trial ended."""
    tracked = {path: kind for path in _git(directory, "--cached", "--recurse-submodules") if (kind := _kind(path))}
    found = dict(tracked)
    for path, role in [*_named(command, directory), *((directory / value, _Role.NONE) for value in values)]:
        if not os.path.isfile(path) or not (kind := _kind(path, role)):  # noqa: PTH113 (Path raises on a long name)
            continue
        found[path := Path(os.path.normpath(path))] = kind
        if kind is Kind.SCRIPT and path.suffix.lower() in _SOURCE and path not in tracked:
            siblings = path.parent.glob(f"*{path.suffix}")  # without Git, these are what a script imports
            found = {sibling: kind for sibling in siblings if (kind := _kind(sibling))} | found
    found = dict(_untracked(directory, found, idle_since)) | found
    return {str(path): kind for path, kind in found.items()}


def _untracked(directory: Path, code: dict[Path, Kind], idle_since: float) -> Iterator[tuple[Path, Kind]]:
    """Most of what Git does not track is output, so a file must lie where code does. Configuration must also have been
    saved while no trial ran, and outside a folder made for it, be mentioned by the code."""
    folders, text = {directory, *(path.parent for path in code)}, None
    for path in _git(directory, "--others", "--exclude-standard"):
        made_for_code = not _CODE_FOLDERS.isdisjoint(path.relative_to(directory).parts[:-1])
        with contextlib.suppress(OSError):
            if not (made_for_code or path.parent in folders or path.with_name("__init__.py").exists()):
                continue
            if (kind := _kind(path)) is Kind.OTHER and not made_for_code:
                sources = [source for source in code if code[source] is not Kind.OTHER][:500]
                text = text if text is not None else b"".join(each.read_bytes() for each in sources if each.exists())
                kind = kind if os.fsencode(path.stem) in text else None
            if kind and (kind is Kind.SOURCE or path.stat().st_ctime > idle_since):
                yield path, kind


def executables(command: str, search_path: str | None) -> list[str]:
    """What the command finds through PATH, the system's own tools apart: another environment is another program."""
    verbs = {verb for verb, _, _ in _words(command) if verb and "/" not in verb}
    found = filter(None, (shutil.which(verb, path=search_path) for verb in verbs))
    return sorted(path for path in found if not path.startswith(_SYSTEM))


def digest(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def _words(command: str) -> Iterator[tuple[str, str, str]]:
    """Each word, after the first word of its simple command (once that has come) and the word before it."""
    lexer = shlex.shlex(command.replace("\n", " ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    verb = previous = ""
    with contextlib.suppress(ValueError):
        for word in (part for token in lexer for part in token.split()):  # the inner split opens up sh -c '…'
            if word[0] in ";&|()":
                verb = previous = ""
                continue
            verb = verb or ("" if "=" in word or word in ("exec", "env", "nice", "time") else word)
            yield verb, previous, word
            previous = word


def _named(command: str, directory: Path) -> Iterator[tuple[Path, _Role]]:
    """Each word as a path. Of each simple command, the first source file is the one that it runs."""
    ran = False
    for verb, previous, word in _words(command):
        name = os.path.expandvars(os.path.expanduser(word.rpartition("=")[2]))  # noqa: PTH111 (Path may raise)
        role, flag, ran = _Role.NONE, word.partition("=")[0] if "=" in word else previous, ran and bool(previous)
        if previous == "cd":
            directory /= name
        elif previous == "-m":
            module = directory / name.replace(".", "/")
            yield from ((path, _Role.RUN) for path in (Path(f"{module}.py"), module / "__main__.py"))
        elif verb in _WRITERS or previous.endswith(">") or previous == "-o":
            role = _Role.WRITTEN
        elif re.match(r"-(?!.*(save|dump|out|write)).*(conf|cfg)", flag):
            role = _Role.CONFIGURATION
        elif not (ran or "=" in word) and Path(name).suffix.lower() in (*_SOURCE, ".ipynb"):
            role, ran = _Role.RUN, True
        yield directory / name, role
        if re.fullmatch(r"[^{}]+/[^{}/]*\{[^{}]+\}[^{}/]*\.\w+", name) and role is not _Role.WRITTEN:
            choices = re.sub(r"\{[^{}]+\}", "*", glob.escape(str(directory / name)))  # conf/{model}.yaml
            yield from ((Path(path), role) for path in glob.glob(choices)[:100])  # noqa: PTH207 (it may be absolute)


def _git(directory: Path, *which: str) -> list[Path]:
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", *which]
    try:
        listed = subprocess.run(command, cwd=directory, capture_output=True, stdin=subprocess.DEVNULL, timeout=10)
    except OSError, subprocess.TimeoutExpired:
        return []
    names = list(filter(_may_be_code, os.fsdecode(listed.stdout).split("\0")))
    names.sort(key=lambda name: "." not in name)  # thousands of files with no ending are data
    return [directory / name for name in names[:MAX_FILES]]


def _may_be_code(name: str) -> bool:
    suffix = name[name.rfind(".") :].lower() if "." in name.rpartition("/")[2] else ""
    listed = suffix in _SOURCE or suffix in _CONFIGURATION or suffix in _BUILT
    if not name or not (listed or not suffix or (suffix == ".json" and _CONFIGURATION_WORD.search(name))):
        return False
    *folders, file = name.split("/")
    return not file.startswith(".") and not any(map(_NOT_CODE_FOLDERS.fullmatch, folders))


def _kind(path: Path, role: _Role = _Role.NONE) -> Kind | None:
    suffix = path.suffix.lower()
    if role is _Role.NONE and re.match(r"best[_.-]", path.name):
        return None  # written only at an improvement, which would look like an edit
    if suffix in _SOURCE or path.name == "Makefile" or role is _Role.RUN:
        return {_Role.RUN: Kind.SCRIPT, _Role.WRITTEN: Kind.OTHER}.get(role, Kind.SOURCE)
    json_configuration = suffix == ".json" and _CONFIGURATION_WORD.search("/".join(path.parts[-2:]))
    scope = path.name.removesuffix(".toml")
    if suffix in _CONFIGURATION and (scope.endswith(".config") or (path.parent / ".lzy" / scope).exists()):
        return None  # a study's scope or settings
    if role is _Role.CONFIGURATION:
        return Kind.OTHER
    if suffix in _CONFIGURATION or json_configuration:
        return None if _RESULT_NAME.search(path.stem.lower()) else Kind.OTHER
    if suffix in _BUILT:
        return Kind.OTHER
    with contextlib.suppress(OSError):
        if (not suffix or os.access(path, os.X_OK)) and path.is_file():
            with path.open("rb") as file:
                return Kind.OTHER if file.read(4).startswith(_EXECUTABLE_STARTS) else None
    return None
