"""What is said about a cluster's settings, before anything starts."""

import subprocess
import sys

import dask.config
import pytest

from lzy_tui.running.cluster.layout import layout_of
from lzy_tui.running.runners import check_runner
from lzy_tui.study.errors import InputError
from lzy_tui.study.settings import Settings
from tests.cluster.parts import stand_in
from tests.lab import TRAIN

JOB = {"cores": 2, "memory": "1GB", "walltime": "12:00"}
WITHOUT_DASK = """
import sys
sys.modules.update(dict.fromkeys(["dask", "distributed", "dask_jobqueue"]))
from lzy_tui.cli.main import main
main()
"""


@pytest.fixture
def commands(lab, monkeypatch):
    """dask-jobqueue writes its default configuration to `dask.config.PATH` when it is first imported."""
    monkeypatch.setattr(dask.config, "PATH", str(lab.folder / "home"))
    monkeypatch.setenv("PATH", str(lab.folder / "bin"))
    for name in ("ssh", "qsub", "bsub"):
        stand_in(lab, name, "exit 1")


@pytest.mark.parametrize(
    ("cluster", "options", "hosts", "words"),
    [
        ("slrum", {}, {}, "--cluster: slrum is not a cluster. Try: slurm"),
        ("gpu1,gpu2", {}, {}, "ssh:host1,host2"),
        ("slurm:4", {}, {}, "is not a cluster"),
        ("local", {}, {}, "Try: local:4"),
        ("local:0", {}, {}, "from 1 to 64 workers"),
        ("ssh:", {}, {}, "'' is not the name of a host"),
        ("ssh:-oProxyCommand=x", {}, {}, "is not the name of a host"),
        ("ssh:a:2222", {}, {}, "ssh_options"),
        ("ssh:a,a", {}, {}, "a is named twice"),
        ("tcp://:8786", {}, {}, "is not a cluster"),
        ("tcp://0.0.0.0:8786", {}, {}, "is not a cluster"),
        ("tls://127.0.0.1:8786", {}, {}, "needs certificates"),
        ("127.0.0.1:8786", {"tls_ca_file": __file__}, {}, "Try: tls://127.0.0.1:8786"),
        ("tls://127.0.0.1:8786", {"tls_cert": "/no/such"}, {}, "tls_cert must be a file that exists"),
        ("ssh:a", {"host": "0.0.0.0"}, {}, "not all of them"),
        ("ssh:a", {"host": "::"}, {}, "not all of them"),
        ("ssh:a", {"host": "here:80"}, {}, "without a port"),
        ("ssh:a", {"host": "here", "interface": "lo"}, {}, "only one of them"),
        ("ssh:a", {"pyton": "python3"}, {}, "pyton is not an option of --cluster ssh:a. Try: python"),
        ("ssh:a", {"ssh_options": "-p 22"}, {}, "must be a list of texts. Try: ssh_options = ['-p', '2222']"),
        ("local:1", {"cores": 4}, {}, "cores is not an option"),
        ("ssh:a", {}, {"b": {}}, "[hosts.b]: b is not a host of --cluster ssh:a. Try: one of a"),
        ("ssh:a", {}, {"a": 4}, "a must be a table"),
        ("ssh:a", {}, {"a": {"slots": 0}}, "[hosts.a]: slots must be a whole number"),
        ("ssh:a", {}, {"a": {"gpus": "first"}}, "gpus must be GPU numbers"),
        ("ssh:a", {}, {"a": {"working_dir": "project"}}, "starts with / or ~"),
        ("pbs", {}, {}, "a job needs its cores, memory, walltime. Try: cores = 4, memory = '16GB'"),
        ("lsf", {"cores": 2, "memory": "1GB"}, {}, "a job needs its walltime"),
        ("sge", JOB | {"waltime": "1:00"}, {}, "Try: walltime"),
        ("pbs", JOB | {"security": False}, {}, "security is not an option"),
        ("pbs", JOB | {"memory": "lots"}, {}, "dask-jobqueue refuses them"),
        ("pbs", JOB | {"job_extra_directives": "-V"}, {}, "must be a list of texts"),
        ("slurm", JOB, {}, "sbatch is not on the PATH"),
    ],
)
def test_a_mistake_is_told_with_its_fix(commands, cluster, options, hosts, words):
    with pytest.raises(InputError) as raised:
        check_runner(Settings(cluster=cluster, cluster_options=options, hosts=hosts))
    assert words in str(raised.value)


@pytest.mark.parametrize("cluster", ["pbs", "sge", "lsf"])
def test_the_other_queues_take_the_options_of_dask_jobqueue(commands, cluster):
    check_runner(Settings(cluster=cluster, cluster_options=JOB | {"queue": "night"}))


def test_a_hosts_table_holds_for_its_short_name_and_inherits_the_rest():
    hosts = {"gpu1": {"gpus": [0, 2]}}
    settings = Settings(cluster="ssh:me@gpu1.lab, gpu2", slots_per_host=3, cluster_options={"python": "p"}, hosts=hosts)
    layout = layout_of(settings)
    assert [(o.slots, o.gpus, o.python) for o in map(layout.options_of, layout.members)] == [
        (3, "0,2", "p"),
        (3, None, "p"),
    ]


def test_without_the_extra_a_local_study_runs_and_a_cluster_says_what_to_install(lab):
    def run(*options):
        command = [sys.executable, "-c", WITHOUT_DASK, "scope.config", "-c", TRAIN, "-strategy", "grid", *options]
        return subprocess.run(command, cwd=lab.folder, env=lab.env, capture_output=True, text=True)

    lab.scope("x,1,2\n")
    refused = run("--cluster", "local:2")
    assert refused.returncode == 2 and 'pip install ".[cluster]"' in refused.stderr
    assert not lab.paths.folder.exists()
    assert run().returncode == 0
    assert len(lab.trials("done")) == 2
