"""The main screen: the header, one view at a time, and the footer."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Region
from textual.screen import Screen

from lzy_tui.study.state import OVER
from lzy_tui.ui.chrome.dialogs import Choice
from lzy_tui.ui.chrome.footer import Footer
from lzy_tui.ui.chrome.header import Header
from lzy_tui.ui.chrome.help import Help, Topics
from lzy_tui.ui.chrome.notices import Notices
from lzy_tui.ui.contenders import ContendersView, ContenderTable
from lzy_tui.ui.drawing.canvas import Keys, Navigable, key
from lzy_tui.ui.drawing.tiles import Tiling
from lzy_tui.ui.live.view import LiveView
from lzy_tui.ui.machine import GpuTable, MachineView
from lzy_tui.ui.plots.view import PlotsView
from lzy_tui.ui.session import Session
from lzy_tui.ui.steering import Steering
from lzy_tui.ui.table import SortedTable
from lzy_tui.ui.trials.table import TrialTable
from lzy_tui.ui.trials.view import TrialsView
from lzy_tui.ui.values.table import ScoreTable
from lzy_tui.ui.values.view import ValuesView
from lzy_tui.ui.view import View, ZoomIn
from lzy_tui.ui.zoom.log import LogPane
from lzy_tui.ui.zoom.view import ZoomView

_VIEWS = (LiveView, TrialsView, ValuesView, PlotsView, MachineView, ContendersView)


class Deck(Steering):
    DEFAULT_CSS = "Deck { width: 100%; height: 100%; }"

    def __init__(self, session: Session) -> None:
        self.views: list[View] = [kind(session) for kind in _VIEWS]
        self.zoom = ZoomView(session)
        self.view = self.tab = self.views[0]
        self._header, self._notices, self._footer = Header(session, self._tabs), Notices(session), Footer(session)
        super().__init__(session, self._header, self._notices, *self.views, self.zoom, self._footer)

    def _tabs(self) -> list[tuple[int, str, bool]]:
        return [(at, view.TITLE, view is self.tab) for at, view in enumerate(self.views, 1) if view.offered]

    def tile(self, area: Region) -> Tiling:
        header, rest = area.split_horizontal(2)
        notices, rest = rest.split_horizontal(len(self._notices.draw(area.width, 0)))
        view, footer = rest.split_horizontal(rest.height - max(1, len(self._footer.flash_lines(area.width))))
        return {self._header: header, self._notices: notices, self.view: view, self._footer: footer}

    def show(self, view: View) -> None:
        self.view, self.tab = view, self.tab if view is self.zoom else view
        self.session.changed()


class Cockpit(Screen[None]):
    AUTO_FOCUS = ""
    BLANK = True
    BINDINGS: ClassVar[Keys] = [
        *(
            key(str(at), f"view({at})", kind.TITLE, f"{kind.TITLE} view", show=False)
            for at, kind in enumerate(_VIEWS, 1)
        ),
        key("tab", "tab(1)", "pane", "The next pane"),
        key("shift+tab", "tab(-1)", "pane", "The previous pane", show=False),
        key("b", "best", "best", "Open the best trial", show=False),
        key("t", "app.next_theme", "theme", "The next theme", show=False),
        key("question_mark", "help", "help", "Show every key"),
        key("q", "leave", "quit", "Quit: leave the study running, or stop it"),
        Binding("ctrl+c", "leave", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.deck = session, Deck(session)

    def compose(self) -> ComposeResult:
        yield self.deck

    def sync(self) -> int:
        """Behind a dialog the screen stands still."""
        return self.deck.sync() if self.is_active and self.deck.is_mounted else 0

    def on_screen_resume(self) -> None:
        self._session.changed()

    def on_zoom_in(self, event: ZoomIn) -> None:
        self.deck.zoom.open(event.trial)
        self.deck.show(self.deck.zoom)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "view":
            return any(view.offered for at, view in enumerate(self.deck.views, 1) if (at,) == parameters)
        if action == "tab":
            return len(self.deck.view.stops()) > 1
        return bool(self._session.glance.best) if action == "best" else True

    def action_view(self, number: int) -> None:
        self.deck.show(self.deck.views[number - 1])

    def action_back(self) -> None:
        self.deck.show(self.deck.tab)

    def action_tab(self, step: int) -> None:
        stops = self.deck.view.stops()
        self.deck.view.focus_on(stops[(stops.index(self.focused) + step) % len(stops) if self.focused in stops else 0])

    def action_best(self) -> None:
        if best := self._session.glance.best:
            self.on_zoom_in(ZoomIn(best))

    def action_help(self) -> None:
        self.app.push_screen(Help(TOPICS))

    def action_leave(self) -> None:
        session = self._session
        if session.view.state.phase in OVER:
            self.app.exit()
            return

        def stop() -> None:
            session.say("Stopping the trials…")
            session.order(session.control.stop, self.app.exit)

        text = (
            "The study can go on without this screen. To come back:\n"
            f"lzy-tui {session.paths.typed}\n\n"
            "Stopping ends the running trials; the next start runs them again."
        )
        self.app.push_screen(Choice("Quit?", text, {"Leave it running": self.app.exit, "Stop": stop}))


TOPICS: Topics = {
    "The screen": (Cockpit,),
    "The study": (Steering,),
    "The trial under the cursor": (View,),
    "Moving": (Navigable,),
    "Score table": (ScoreTable,),
    "Trials": (TrialTable, TrialsView, SortedTable),
    "Zoom": (ZoomView, LogPane),
    "Plots": (PlotsView,),
    "Contenders": (ContenderTable, SortedTable),
    "GPUs": (GpuTable,),
}
