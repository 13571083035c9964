"""The form that asks for the command, and tries it."""

import threading
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Button, Input, Label

from lzy_tui.engine.request import Request, revise
from lzy_tui.report.words import score_text, time_text
from lzy_tui.running.scores import MARKER
from lzy_tui.study.errors import InputError, StudyError
from lzy_tui.study.paths import StudyPaths
from lzy_tui.study.plan import Plan
from lzy_tui.study.settings import Settings, declarations
from lzy_tui.study.settings_file import read_settings
from lzy_tui.study.trial import LIVE, Report, Status
from lzy_tui.ui.chrome.dialogs import Words
from lzy_tui.ui.chrome.fields import Field
from lzy_tui.ui.drawing.ansi import coloured
from lzy_tui.ui.drawing.canvas import Canvas, Keys, plain
from lzy_tui.ui.drawing.lines import Line, centred, frame
from lzy_tui.ui.first.rehearsal import rehearse
from lzy_tui.ui.themed import ThemedApp

# A setting, its label, and what an empty field means.
_FIELDS = (
    ("command", "Command", "python3 train.py {}"),
    ("score", "Score", f"the last {MARKER}NUMBER; or a pattern such as val_loss=(\\S+)"),
    ("slots", "Slots", "one per idle GPU, else per core, at most 8"),
    ("gpus", "GPUs", "idle; or all, none, 0,1"),
    ("run_time", "Limit", "none; or the minutes that one trial may take"),
)
_DIRECTIONS = {False: "↑ Higher is better", True: "↓ Lower is better"}


class Output(Canvas):
    lines: tuple[bytes, ...] = ()

    def draw(self, width: int, height: int) -> list[Line]:
        body = [coloured(line) for line in self.lines[-max(1, height - 2) :]]
        empty = centred("The output of the trial appears here.", width - 4, height - 2)
        return frame(body or empty, width, height, ([("Output", "bold")], []))


class FirstStart(ThemedApp[Request]):
    """It exits with the request to start the study with, or with None."""

    ENABLE_COMMAND_PALETTE = False
    CSS = (
        ThemedApp.CSS
        + """
    Screen { align: center middle; }
    #form {
        width: 104; max-width: 100%; height: 34; max-height: 100%; padding: 1 1 0 1;
        border: round $primary; border-title-color: $foreground; border-title-style: bold;
        border-subtitle-color: $muted;
    }
    Horizontal { height: 1; }
    Label { width: 11; }
    Horizontal:focus-within Label { color: $primary; text-style: bold; }
    Input { width: 1fr; }
    #fields { height: auto; margin: 1 0; }
    #buttons { margin: 0 0 1 11; }
    Button { margin-right: 2; }
    Output { height: 1fr; }
    """
    )
    BINDINGS: ClassVar[Keys] = [
        Binding("escape,ctrl+c", "quit", priority=True),
        Binding("ctrl+s", "start"),
        Binding("down", "focus_next"),
        Binding("up", "focus_previous"),
    ]

    def __init__(self, paths: StudyPaths, request: Request) -> None:
        super().__init__()
        self._paths, self._request = paths, request
        self._known = read_settings(paths.settings, f"{paths.typed}.toml") | request.options
        self._minimize = bool(self._known.get("minimize"))
        self._verdict, self._output, self._cancelled = Words(), Output(), threading.Event()

    def compose(self) -> ComposeResult:
        with Vertical(id="form") as form:
            form.border_title = Content(plain(f"lzy-tui: the first start of {self._paths.typed}"))
            form.border_subtitle = "enter tries, ctrl+s starts, esc quits"
            yield Words("Which command runs one trial? {} is its config file, and {NAME} a parameter's value.")
            with Vertical(id="fields"):
                for name, label, meaning in _FIELDS:
                    yield Horizontal(Label(label), Field(str(self._known.get(name) or ""), meaning, name))
                    if name == "score":
                        direction = Button(_DIRECTIONS[self._minimize], id="direction", compact=True)
                        yield Horizontal(Label("Direction"), direction)
            with Horizontal(id="buttons"):
                yield Button("Try one trial", id="try", compact=True)
                yield Button("Start the study", id="start", compact=True)
            yield self._verdict
            yield self._output

    def on_input_submitted(self) -> None:
        self._try()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "direction":
            self._minimize = not self._minimize
            event.button.label = _DIRECTIONS[self._minimize]
        elif event.button.id == "try":
            self._try()
        else:
            self.action_start()

    def action_start(self) -> None:
        if filled := self._filled():
            self.exit(filled[0])

    def on_unmount(self) -> None:
        self._cancelled.set()

    def _filled(self) -> tuple[Request, Plan] | None:
        """None, having said what is wrong, unless the fields make a study."""
        options = {**self._request.options, "minimize": self._minimize}
        try:
            for name, label, _ in _FIELDS:
                declared, field = declarations(Settings)[name], self.query_one(f"#{name}", Input)
                try:
                    if field.value.strip() or name == "command":
                        options[name] = declared.check(field.value.strip())
                    elif name in self._known:
                        options[name] = None
                except ValueError as error:
                    field.focus()
                    raise InputError(label, str(error), declared.example) from None
            request = replace(self._request, options=options)
            return request, revise(self._paths, None, request, starting=True)
        except StudyError as error:
            self._verdict.set(f"✗ {error}", "bad")
            return None

    def _try(self) -> None:
        if filled := self._filled():
            self._cancelled.set()
            self._cancelled = threading.Event()
            self._told(self._cancelled, Report(Status.RUNNING), [])
            self.run_worker(partial(self._rehearse, filled[1], self._cancelled), thread=True)

    def _rehearse(self, plan: Plan, cancelled: threading.Event) -> None:
        def tell(report: Report, lines: list[bytes]) -> None:
            self.call_later(self._told, cancelled, report, lines)

        try:
            rehearse(plan, cancelled, tell)
        except (StudyError, OSError) as error:
            tell(Report(Status.INTERRUPTED, note=str(error)), [])

    def _told(self, cancelled: threading.Event, report: Report, lines: list[bytes]) -> None:
        if cancelled.is_set():
            return
        self._output.lines, score = tuple(lines), score_text(report.last, 10)
        self._output.redraw()
        if report.status in LIVE:
            waiting = "Running each parameter's first value, and waiting for a score…"
            text, look = (waiting, "") if report.last is None else (f"✓ It reads the score {score}, so far.", "good")
        elif report.last is None:
            text, look = f"✗ No score ({report.status}): {report.note}", "bad"
        else:
            ending = f" It ended as {report.status}: {report.note}" * (report.status is not Status.DONE)
            text, look = (
                f"✓ It read the score {score} in {time_text(report.seconds)}.{ending}",
                "warn" if ending else "good",
            )
            self.query_one("#start").focus()
        if text != self._verdict.text:
            self._verdict.set(text, look)
