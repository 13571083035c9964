import psutil

from lzy_tui.running.job import Job
from lzy_tui.running.keepers import Keepers
from lzy_tui.study import records
from lzy_tui.study.trial import LIVE, Report


def started_by(action):
    before = set(psutil.Process().children())
    action()
    return set(psutil.Process().children()) - before


def test_a_hatchery_that_was_never_needed_is_not_left_behind(tmp_path):
    keepers = Keepers(tmp_path)
    (hatchery,) = started_by(keepers.warm_up)
    assert not started_by(keepers.warm_up)
    keepers.close()
    assert not hatchery.is_running()


def test_a_keeper_that_was_asked_for_runs_its_job_though_the_hatchery_is_closed_at_once(tmp_path):
    keepers = Keepers(tmp_path)
    keeper = keepers.hatch()
    keepers.close()
    job = Job(1, str(tmp_path / "trial"), str(tmp_path), "id", "echo laozhongyi_0.5", {}, str(tmp_path))
    with keeper.channel, keeper.channel.makefile("rb") as lines:
        keeper.send(records.dumps(job))
        reports = (records.loads(Report, line) for line in lines)
        assert next(report for report in reports if report.status not in LIVE).last == 0.5
