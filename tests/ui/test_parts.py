"""The logic behind the screen, without a screen."""

import base64
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lzy_tui.report.charts import without_outliers
from lzy_tui.report.listing import listed
from lzy_tui.report.logs import Log
from lzy_tui.report.outlook import outlook
from lzy_tui.report.plots import Chart, Series, as_text
from lzy_tui.report.slots import set_apart, why_empty
from lzy_tui.report.view import Glance
from lzy_tui.report.vitals import suspicion
from lzy_tui.study.ledger import Ledger
from lzy_tui.study.lineage import Lineage
from lzy_tui.study.lock import Heartbeat
from lzy_tui.study.plan import Plan
from lzy_tui.study.settings import Settings
from lzy_tui.study.state import Phase, State
from lzy_tui.study.trial import Goal, Status, Trial
from lzy_tui.ui.clipboard import through_multiplexer
from lzy_tui.ui.drawing.ansi import coloured
from lzy_tui.ui.drawing.lines import fit, frame, length
from lzy_tui.ui.drawing.marks import lined_up, sparkline, trace
from lzy_tui.ui.live.grid import grid_shape
from lzy_tui.ui.themes import load_palettes


def ledger_of(*results, **settings):
    """Each result is lr, opt, a status and a score. Every trial has run for 10 s."""
    plan = Plan(Settings("run {}", strategy="grid", **settings), {"": "lr,0.1,1e-2,3\nopt,sgd,adam\n"}, ".")
    trials = [
        Trial(n, f"{n}abc", 1, "v", ("lr", "opt"), (lr, opt), slot=n, status=Status(status), last=score, seconds=10)
        for n, (lr, opt, status, score) in enumerate(results, 1)
    ]
    return Ledger(plan, Lineage({"grid": "v"}), trials)


@pytest.fixture(scope="module")
def palette(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        return load_palettes()[0]["dark"]


RESULTS = [("0.1", "sgd", "done", 0.5), ("1e-2", "sgd", "failed", None), ("3", "adam", "done", 0.7)]
RUNNING = ("3", "sgd", "running", 0.9)


@pytest.mark.parametrize(
    ("query", "sort", "numbers"),
    [
        ("", "number", [4, 3, 2, 1]),
        ("", "score", [3, 1, 4, 2]),
        ("", "=lr", [2, 1, 4, 3]),
        ("lr=0.01", "number", [2]),
        ("opt!=sgd", "number", [3]),
        ("SGD !failed score<0.8", "number", [1]),
        ("3ab", "number", [3]),
        ("opt>1", "number", []),
    ],
)
def test_trials_are_filtered_and_sorted(query, sort, numbers):
    assert listed(ledger_of(*RESULTS, RUNNING), query, sort, False, False) == numbers


def test_time_left_is_by_the_trials_or_the_budget_and_only_where_it_can_be_known():
    state = State(Phase.RUNNING, slots=2, usable=2, elapsed=55, updated=100)
    ahead = outlook(ledger_of(*RESULTS), state, 100)
    assert (ahead.ended, ahead.total, ahead.share, ahead.left) == (3, 6, 0.5, 15)
    assert outlook(ledger_of(*RESULTS, budget="1m"), state, 100).left == 5
    assert outlook(ledger_of(*RESULTS[:1]), state, 100).left is None
    assert outlook(ledger_of(*RESULTS), State(Phase.PAUSED, usable=2), 100).left is None


def test_a_slot_says_what_sets_its_trial_apart_or_why_it_has_none():
    ledger = ledger_of(*RESULTS, RUNNING)
    best, trial = ledger.attempts[3], ledger.attempts[4]._replace(width=2, contender="wide")
    glance = Glance(None, ledger.plan, State(Phase.RUNNING, slots=2), Heartbeat(), best, [trial])
    values, differing = set_apart(glance, trial)
    assert (list(values), differing) == (["opt", "lr"], {"opt"})
    assert (why_empty(glance, 2), why_empty(glance, 3)) == ("taken by a wide trial of wide", "given up")


def test_only_a_running_trial_that_is_quiet_or_far_slower_is_suspected():
    trial = ledger_of(RUNNING).attempts[1]._replace(seconds=600)
    assert suspicion(trial, 0, 0, 60) == "its peers take 1m00s"
    assert suspicion(trial, 0, 300, None) == "silent for 5m00s, using no CPU"
    assert not suspicion(trial, 0, 30, 200)
    assert not suspicion(trial._replace(status=Status.PAUSED), 0, 300, 60)


@given(st.lists(st.sampled_from([b"", b"a", b"b" * 5000]), min_size=1, max_size=12), st.booleans(), st.integers(1, 6))
def test_a_log_is_read_alike_from_either_end(tmp_path_factory, lines, whole, count):
    path = tmp_path_factory.getbasetemp() / "log"
    path.write_bytes(b"\n".join(lines) + b"\n" * (whole or not lines[-1]))
    rows = [(sum(len(line) + 1 for line in lines[:at]), line[:4096]) for at, line in enumerate(lines)]
    log = Log(path)
    assert log.before(log.size(), count) == rows[-count:]
    for at, (start, _) in enumerate(rows):
        assert log.after(start, count) == rows[at : at + count]
        assert log.before(start, count) == rows[:at][-count:]


def test_a_huge_log_without_line_ends_is_read_in_pieces(tmp_path):
    with (path := tmp_path / "log").open("wb") as file:
        file.seek(2**33)
        file.write(b"\r10%\r\x1b[1m20%\x1b[0m\r\x1b[K")
    log = Log(path)
    assert [text for _, text in log.before(log.size(), 30)] == [b"\x1b[1m20%\x1b[0m"]
    assert 0 < log.after(0, 2)[1][0] < 2**22
    assert Log(tmp_path / "missing").before(0, 5) == Log(tmp_path / "missing").after(0, 5) == []


def test_a_search_sees_through_colours_and_across_blocks(tmp_path):
    filler = b"." * 99 + b"\n"
    (path := tmp_path / "log").write_bytes(filler * 2621 + b"." * 40 + b"Loss \x1b[31mNaN\n" + filler * 9000)
    log = Log(path)
    assert log.find("loss nan", 0, False) == log.find("Loss NaN", log.size(), True) == 262_100
    assert log.find("LOSS", 0, False) is log.find("loss", 262_100, True) is None


def test_colours_are_kept_and_other_escapes_dropped():
    output = b"\x1b[2J\x1b[1;31ma\x1b[22;38;5;200mb\x1b[0m\tc\x1b[38;2;1;2;3;44md\x1b]0;title\x07"
    assert coloured(output) == [("a", "bold bad"), ("b", "color(200)"), ("      c", ""), ("d", "background on primary")]


@given(
    st.lists(
        st.one_of(st.binary(max_size=6), st.from_regex(rb"\x1b\[([345]8?;|2;|[0-9:]{0,5};){0,5}m", fullmatch=True))
    )
)
def test_any_output_can_be_drawn(palette, pieces):
    line = coloured(b"".join(pieces).replace(b"\n", b""))
    assert not any("\x1b" in text for text, _ in line)
    assert all(palette.style(look) for _, look in line)


@given(st.text("a 中é", max_size=20), st.integers(6, 30))
def test_lines_have_the_width_asked_for(text, width):
    line = [(text, ""), (text, "bold")]
    assert {length(each) for each in [fit(line, width), *frame([line], width, 3, (line, line), (line, []))]} == {width}


@pytest.mark.parametrize(
    "ys", [[1, math.nan, 2], [math.inf, 0], [1e308, -1e308], [5, 5], [0], [1e-320, 2e-320], [1, 1 + 1e-15]]
)
def test_no_score_breaks_a_plot(ys):
    assert len(as_text(Chart("t", "x", [Series("s", list(enumerate(ys)))]), 40, 10, False).splitlines()) == 10
    finite = list(filter(math.isfinite, ys))
    assert len(sparkline(finite, 8)) <= 8
    assert [len(row) for row in trace(finite, 8, 2)] == [8, 8]


def test_a_wild_loss_does_not_flatten_a_plot():
    chart = Chart("", "", [Series("", list(enumerate([1.0, 2.0, 1.5, 1.2, 1e9])))])
    assert without_outliers(chart, Goal(minimize=True)).series[0].points == list(enumerate([1.0, 2.0, 1.5, 1.2, 12.0]))


def test_scores_line_up():
    assert [lined_up(score, 0.93) for score in (0.5, 12, None, 1e9)] == ["0.5000", "12.0000", "-", "1000000000"]
    assert (lined_up(93.5, 93.5), lined_up(2e-5, 1e-5)) == ("93.500", "2e-05")


def test_the_grid_fits_the_slots_and_the_terminal():
    assert [grid_shape(*case) for case in ((1, 80, 12), (8, 80, 12), (8, 200, 29), (4, 120, 20))] == [
        (1, 1),
        (2, 4),
        (4, 2),
        (2, 2),
    ]


def test_the_clipboard_escape_is_wrapped_for_tmux_and_screen():
    escape = f"\x1b]52;c;{base64.b64encode(b'x' * 200).decode()}\a"
    assert through_multiplexer("x" * 200, {"TERM": "xterm"}) == ""
    assert through_multiplexer("x" * 200, {"TMUX": "on", "TERM": "screen"}) == f"\x1bPtmux;\x1b{escape}\x1b\\"
    pieces = through_multiplexer("x" * 200, {"STY": "on"}).split("\x1b\\")
    assert len(pieces) > 2 and "".join(piece.removeprefix("\x1bP") for piece in pieces) == escape


@pytest.mark.parametrize("text", ["= 1", "colors = 1", "shades = []", "selected = 'on'", "[colors]\nbakground = 'red'"])
def test_a_broken_theme_is_left_out_with_its_reason(tmp_path, monkeypatch, text):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "lzy-tui/themes").mkdir(parents=True)
    (tmp_path / "lzy-tui/themes/mine.toml").write_text(text)
    palettes, problems = load_palettes()
    assert list(palettes) == ["dark", "high-contrast", "light", "terminal"]
    assert len(problems) == 1 and "mine.toml" in problems[0]
