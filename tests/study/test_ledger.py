from hypothesis import given
from hypothesis import strategies as st

from lzy_tui.report.values import ValueTable
from lzy_tui.study.ledger import Ledger
from lzy_tui.study.lineage import Lineage
from lzy_tui.study.plan import Plan
from lzy_tui.study.settings import Settings
from lzy_tui.study.trial import LIVE, Status, Trial

ENDINGS = [status for status in Status if status not in LIVE]


def ledger(scope="x,1,2,3", trials=(), **settings):
    plan = Plan(Settings(command="t {}", strategy="grid", **settings), {"": scope}, "/")
    return Ledger(plan, Lineage({"grid": "v"}), trials)


def trial(number, x, status=Status.RUNNING, last=None, repeat=0, **more):
    values = {"x": x, **more}
    return Trial(number, f"{values}{repeat}", 1, "v", *zip(*values.items(), strict=True), repeat, "grid")._replace(
        status=status, last=last
    )


@given(
    st.lists(
        st.tuples(st.sampled_from("1234"), st.integers(0, 1), st.sampled_from(ENDINGS), st.none() | st.integers(-2, 2))
    )
)
def test_a_ledger_kept_as_trials_run_equals_one_read_back_after_a_crash(events):
    kept = ledger(repeats=2)
    table = ValueTable(kept.arenas[0])
    for number, (x, repeat, status, last) in enumerate(events, 1):
        for news in (trial(number, x, repeat=repeat), trial(number, x, status, last, repeat)):
            table.update(kept.record(news))
            kept.headline()
    read = ledger(trials=kept.attempts.values(), repeats=2)
    assert (kept.trials(), kept.held, kept.launched) == (read.trials(), read.held, read.launched)
    assert kept.headline() == read.headline()
    ranks = [{v: c.best and c.best.rank for v, c in t.cells["x"].items()} for t in (table, ValueTable(read.arenas[0]))]
    assert ranks[0] == ranks[1]


def test_a_retry_that_is_cut_short_loses_no_result():
    for status, last in ((Status.INTERRUPTED, 0.9), (Status.KILLED, 0.1), (Status.FAILED, None), (Status.FAILED, 0.1)):
        books = ledger(trials=[trial(1, "1", Status.DONE, 0.5), trial(2, "1"), trial(2, "1", status, last)])
        assert books.headline().score == 0.5
    assert ledger(trials=[trial(1, "1", Status.DONE, 0.5), trial(2, "1", Status.DONE, 0.4)]).headline().score == 0.4


def test_a_stopped_trial_is_never_the_best_and_a_missing_repeat_ranks_below():
    done = [trial(1, "1", Status.STOPPED, 9), trial(2, "2", Status.DONE, 5), trial(3, "3", Status.DONE, 1)]
    assert ledger(trials=done).headline().best == 2
    done += [trial(4, "2", Status.FAILED, repeat=1), trial(5, "3", Status.DONE, 2, repeat=1)]
    assert ledger(trials=done, repeats=2).headline().score == 1.5


def test_a_new_condition_keeps_the_best_of_the_results_that_it_makes_one():
    done = [trial(n, "1", Status.DONE, score, m=m) for n, (m, score) in enumerate((("a", 1), ("b", 3), ("c", 2)), 1)]
    books = ledger("x,1,2\nm,a,b,c,@if x=2", done)
    assert (books.held, books.headline().best) == (1, 2)
