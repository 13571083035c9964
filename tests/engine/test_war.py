import random
from collections import Counter

import pytest

from lzy_tui.engine.control import Control
from lzy_tui.search.war import Rival, odds
from tests.lab import TRAIN, until


def contenders(lab, *tables, head=""):
    lab.write("scope.config.toml", head + "".join(f"\n[[contender]]\nstrategy = 'random'\n{t}\n" for t in tables))


def chosen(lab):
    return Counter(trial["contender"] for trial in lab.collect())


def test_odds_grow_with_score_and_weight_at_any_scale_and_none_starves():
    def chances(scale, shift, weight=1.0):
        bests = {"a": 0.9, "b": 0.88, "c": 0.1}
        rivals = {n: Rival(weight if n == "b" else 1, s * scale + shift, 30, 20) for n, s in bests.items()}
        return odds(rivals | {"d": Rival(1, None, 30, 20)}, [s * scale + shift for s in (0.9, 0.8, 0.7)])

    plain = chances(1, 0)
    assert plain["a"] > plain["b"] > plain["c"] >= plain["d"] > 0.02 and sum(plain.values()) == pytest.approx(1)
    assert chances(1e9, -5e9) == pytest.approx(plain) == chances(1e-6, 0)
    assert chances(1, 0, weight=5)["b"] > 1.5 * plain["b"]


def test_odds_are_a_distribution_whatever_the_scores():
    draw = random.Random(0)
    for _ in range(300):
        scores = [draw.choice([None, 0.0, -1e300, 1e300, draw.random()]) for _ in range(3)]
        found = odds({str(n): Rival(1, s, draw.randrange(4), 2) for n, s in enumerate(scores)}, [])
        assert sum(found.values()) == pytest.approx(1) and min(found.values()) >= 0


@pytest.mark.parametrize(("direction", "winner"), [("--maximize", "high"), ("--minimize", "low")])
def test_after_an_even_warm_up_the_better_contender_gets_most_slots(lab, direction, winner):
    lab.scope("x,@int 100 999")
    lab.write("other.config", "z,@int 100 999")
    contenders(
        lab,
        "name = 'high'\nwarm_up = 6\ncommand = 'echo laozhongyi_-1{x}'",
        "name = 'low'\nwarm_up = 6\ncommand = 'echo laozhongyi_-9{z}'\nscope = 'other.config'",
    )
    said = lab.lzy("scope.config", "-pc", "2", "--max-trials", "60", direction)
    assert "edited by hand" in said.stdout and f", {winner}, one run" in said.stdout
    assert Counter(trial["contender"] for trial in lab.collect()[:12]) == {"high": 6, "low": 6}
    assert chosen(lab)[winner] > 40
    assert {"high", "low"} <= {line.split()[0] for line in lab.do("summary").splitlines() if line.strip()}
    assert "high" in lab.do("plot") and "low" in lab.do("plot")


def test_an_exhausted_or_broken_contender_drops_out_alone(lab):
    lab.scope("x,@int 1 30")
    contenders(
        lab,
        "name = 'broken'\ncommand = 'sh missing.sh {x}'",
        "name = 'capped'\nmax_trials = 3\ncommand = 'echo laozhongyi_9{x}'",
        "name = 'plain'",
        head="command = 'echo laozhongyi_{x}'\nslots = 3\n",
    )
    assert "broken has no score" in lab.lzy("scope.config").stdout
    assert Counter(t["contender"] for t in lab.collect() if t["status"] == "done") == {"capped": 3, "plain": 30}
    assert not lab.trials("failed") and "missing.sh" in lab.view().state.standings["broken"].out


def test_a_contender_that_has_scored_is_waited_for_through_a_spell(lab):
    lab.scope("x,@int 1 12")
    head = "command = 'test ! -e broken && echo laozhongyi_{x}'\n"
    contenders(lab, "name = 'a'\nmax_trials = 1\ncommand = 'echo laozhongyi_{x}'", "name = 'b'", head=head)
    lab.lzy("scope.config", "--max-trials", "2")
    lab.write("broken", "")
    engine = lab.start(command=None)
    until(lambda: "holding" in lab.output())
    (lab.folder / "broken").unlink()
    assert engine.wait() == 0 and len(lab.trials("done")) == 13


def test_a_removed_contender_s_results_never_pass_for_another_s(lab):
    lab.scope("x,1,2")
    head = "command = 'echo laozhongyi_{x}'\n"
    contenders(lab, "name = 'net'", "name = 'forest'\ncommand = 'echo laozhongyi_9{x}'", head=head)
    lab.lzy("scope.config")
    contenders(lab, "name = 'net'", head=head)
    assert "best    2 " in lab.lzy("scope.config", "--reuse").stdout


def test_our_own_strategies_share_their_results(lab):
    lab.scope("x,@int 1 5\ny,@int 1 5")
    lab.run("-pc", "4", strategy="war")
    assert list(lab.starts().values()) == [1] * 25 and len(chosen(lab)) >= 3


def test_a_wide_trial_gets_its_slots_among_narrow_ones(lab):
    lab.scope("x,@int 1 40")
    contenders(
        lab, "name = 'wide'\nslots = 3\nmax_trials = 4\ncommand = 'sleep 0.05; echo laozhongyi_{x}'", "name = 'narrow'"
    )
    lab.lzy("scope.config", "-pc", "3", "-c", "echo laozhongyi_{x}")
    trials = lab.trials()
    wide = [trial for trial in trials if trial.contender == "wide"]
    assert len(wide) == 4 and wide[-1].number < 20
    assert not any(w.started < t.started < w.updated for w in wide for t in trials)


def test_a_weight_changes_live_and_is_remembered_until_the_file_says_otherwise(lab):
    lab.scope("x,@int 1 9\ngate,open")
    contenders(lab, "name = 'a'", "name = 'b'", head=f"command = '''{TRAIN}'''\nslots = 1\n")
    engine = lab.start(command=None)
    lab.scoring(1)
    Control(lab.paths).weigh("b", 3)
    lab.do("stop")
    engine.wait()
    lab.start(command=None)
    lab.scoring(1)
    assert lab.view().state.standings["b"].weight == 3
    contenders(lab, "name = 'a'", "name = 'b'\nweight = 0.5", head=f"command = '''{TRAIN}'''\nslots = 1\n")
    until(lambda: lab.view().state.standings["b"].weight == 0.5)
