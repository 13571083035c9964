"""Hosts reached through a stand-in for ssh, which runs the command here, in a home of the host's own."""

import shutil

import pytest

from tests.cluster.parts import stand_in, wait_for_reason, wait_until_released
from tests.lab import until

SSH = """
for word; do host=$command; command=$word; done
case " $* " in *" -G "*) echo "hostname 127.0.0.1"; exit;; esac
cd "$LZY_TEST_LAB/hosts/$host" 2>/dev/null || { echo "ssh: connect to host $host: No route to host" >&2; exit 255; }
HOME=$PWD exec sh -c "exec $command"
"""


@pytest.fixture
def lab(lab):
    stand_in(lab, "ssh", SSH)
    return lab


def add_host(lab, name, with_program):
    """It appears whole, or not at all."""
    (project := lab.folder / "hosts" / ".new" / "project").mkdir(parents=True)
    (project / "ledger").symlink_to(lab.folder / "ledger")
    if with_program:
        shutil.copy(lab.folder / "trainer.py", project)
    return project.parent.rename(lab.folder / "hosts" / name)


def test_a_host_that_lacks_the_program_is_reported_and_its_trials_go_to_one_that_joins_late(lab):
    lab.scope(f"x,1,2,3\ngate,{lab.folder}/open\n")
    options = "working_dir = '~/project'\ntrial_dir = '~/trials'\n[hosts.good]\nslots = 2\n"
    lab.write("scope.config.toml", f"cluster = 'ssh:bare,me@good'\nslots_per_host = 1\n[cluster_options]\n{options}")
    add_host(lab, "bare", with_program=False)
    home = add_host(lab, "me@good", with_program=True)
    stand_in(lab, "ssh", f'case "$*" in *"good "*) until [ -e late ]; do sleep 0.05; done;; esac\n{SSH}')
    engine = lab.start(command="touch {dir}/model; python3 -S trainer.py {}")
    wait_for_reason(lab, "bare lacks trainer.py", "1 worker is starting")
    lab.write("late", "")
    until(lambda: len(lab.ledger("start")) == 2)
    lab.write("open", "")
    assert engine.wait() == 0
    trials = list(lab.view().ledger.attempts.values())
    assert [(trial.status, trial.host) for trial in trials] == [("done", "me@good")] * 3
    for trial in trials:
        host, folder = (lab.paths.attempt(trial).files / "elsewhere.txt").read_text().strip().split(":")
        assert host == "me@good" and folder.startswith(f"{home}/trials/")
        assert [path.name for path in (lab.folder / folder).parent.rglob("*")] == ["files", "model"]
    wait_until_released(lab)


def test_a_study_whose_only_host_lacks_the_working_directory_halts_and_blames_no_values(lab):
    lab.scope("x,1,2\n")
    lab.write("scope.config.toml", "cluster = 'ssh:bare'\n[hosts.bare]\nworking_dir = '/no/such/project'\n")
    add_host(lab, "bare", with_program=True)
    said = lab.run(code=1).stderr
    assert "bare cannot run the command" in said and "/no/such/project" in said
    assert [trial.excused for trial in lab.trials()] == [True, True]
    wait_until_released(lab)


def test_it_halts_with_each_hosts_reason_if_none_can_be_used(lab):
    lab.scope("x,1,2\n")
    add_host(lab, "small", with_program=True)
    stand_in(lab, "ssh", f"export CUDA_VISIBLE_DEVICES=0\n{SSH}")
    said = lab.run("--cluster", "ssh:down,small", "--gpus", "0,1", code=1, env={"CUDA_VISIBLE_DEVICES": "7"}).stderr
    assert "down: ssh: connect to host down: No route to host" in said
    assert "small: GPU 1 is not among CUDA_VISIBLE_DEVICES=0" in said
    assert not lab.trials()
    wait_until_released(lab)
