"""Every setting, declared once: its option, its key in the settings file, its help and its check."""

from dataclasses import dataclass, field, fields
from typing import Any

from lzy_tui.study import checks
from lzy_tui.study.checks import one_of, or_none, positive, whole

SOLO_STRATEGIES = ("auto", "base", "sa", "vsa", "grid", "random")
STRATEGIES = (*SOLO_STRATEGIES, "war")
MAX_SLOTS = 1024


@dataclass(frozen=True)
class Declaration:
    check: checks.Check
    example: str
    help: str = ""
    option: str = ""
    """As `--help` shows it: `-c --command CMD`, or `--on/--off` for a switch. Empty if only the file has it."""
    choices: tuple[str, ...] = ()


def _setting(default: Any, option: str, check: checks.Check, example: str, help: str = "", *choices: str) -> Any:
    return field(default=default, metadata={"declared": Declaration(check, example, help, option, choices)})


def _choice(default: str | None, option: str, choices: tuple[str, ...], help: str) -> Any:
    return _setting(default, option, one_of(*choices), choices[0], help, *choices)


def _table(example: str) -> Any:
    return field(default_factory=dict, metadata={"declared": Declaration(checks.table, example)})


def declarations(kind: type[Any]) -> dict[str, Declaration]:
    return {item.name: item.metadata["declared"] for item in fields(kind) if item.metadata}


@dataclass(frozen=True)
class ContenderSettings:
    """A `[[contender]]` table. What it leaves out comes from the study."""

    name: str = _setting("", "", checks.name, "forest")
    command: str | None = _setting(None, "", checks.text, "python3 forest.py {}")
    scope: str | None = _setting(None, "", checks.text, "forest.config")
    strategy: str = _setting("auto", "", one_of(*SOLO_STRATEGIES), "auto")
    weight: float = _setting(1.0, "", positive(), "2")
    warm_up: int = _setting(20, "", whole(0), "20")
    max_trials: int | None = _setting(None, "", whole(1), "100")
    slots: int = _setting(1, "", whole(1, MAX_SLOTS), "2")


# fmt: off
@dataclass(frozen=True)
class Settings:
    command: str | None = _setting(
        None, "-c --command CMD", checks.text, "python3 train.py {}",
        "Runs one trial. {} is its config file, {NAME} a value, {dir} its own folder, {seed} its repeat number.")
    working_dir: str | None = _setting(
        None, "-wd --working-dir DIR", or_none(checks.text), ".", "Where the command runs. Default: where -c is given.")
    strategy: str | None = _choice(
        None, "-strategy --strategy NAME", STRATEGIES, f"One of {', '.join(STRATEGIES)}. Default: auto.")
    temperature: float = _setting(
        1.0, "-sat --temperature T", positive(), "1", "First temperature (1). Without -strategy it means sa.")
    cooling: float = _setting(
        0.9, "-sar --cooling R", positive(below=1), "0.9", "Cooling ratio (0.9). Without -strategy it means sa.")
    run_time: float | None = _setting(
        None, "-rt --run-time MINUTES", or_none(positive()), "30", "Limit for one trial, or none.")
    slots: int | None = _setting(
        None, "-pc --slots N", or_none(whole(1, MAX_SLOTS)), "4",
        "Trials at once. Default: one per idle GPU, else per core, at most 8.")
    minimize: bool | None = _setting(
        None, "--minimize/--maximize", checks.switch, "true", "Which scores are better. Default: higher ones.")
    score: str | None = _setting(
        None, "--score REGEX", or_none(checks.pattern), r"val_loss=(\S+)",
        "Read the score from the program's own log, and not from laozhongyi_NUMBER. Needs a direction.")
    take: str = _choice("last", "--take last|best", ("last", "best"), "Which of a trial's scores counts (last).")
    max_trials: int | None = _setting(
        None, "--max-trials N", or_none(whole(1)), "200", "End when the study holds N trials, or none.")
    budget: str | None = _setting(
        None, "--budget TIME", or_none(checks.span), "8h", "End after this much running time (90m, 8h), or none.")
    seed: int = _setting(0, "--seed N", whole(0), "1", "Seed of the search (0).")
    early_stop: bool = _setting(
        True, "--early-stop/--no-early-stop", checks.switch, "false", "Whether auto stops hopeless trials (it does).")
    repeats: int = _setting(
        1, "--repeats N", whole(1, 1000), "5", "Run each configuration with N values of {seed}; rank by the mean.")
    confirm: int | None = _setting(
        None, "--confirm K", whole(0, 100), "3",
        "At the end, repeat the top K on fresh seeds. Default: 3 if the program is given {seed}.")
    gpus: str = _setting(
        "idle", "--gpus 0,1|all|idle|none", checks.devices, "0,1", "The GPUs that trials lease. Default: idle.")
    trials_per_gpu: int = _setting(1, "--trials-per-gpu N", whole(1, 64), "2", "Trials that share one GPU (1).")
    cooperate: bool = _setting(
        False, "--cooperate/--no-cooperate", checks.switch, "true",
        "Give up slots while other work needs the CPU or memory.")
    log_limit: int = _setting(
        64, "--log-limit MB", whole(1, 100_000), "64", "A longer log keeps only its head and its tail (64).")
    on_finish: str | None = _setting(
        None, "--on-finish CMD", or_none(checks.text), "mail -s done me", "Run this when the study ends or halts.")
    cluster: str | None = _setting(
        None, "--cluster WHERE", or_none(checks.text), "ssh:host1,host2",
        "local:N, ssh:HOST1,HOST2, slurm, pbs, sge, lsf, a Dask scheduler's address, or none.")
    slots_per_host: int | None = _setting(
        None, "--slots-per-host N", or_none(whole(1, MAX_SLOTS)), "8", "Slots on each host or job of a cluster.")
    cluster_options: dict[str, Any] = _table("[cluster_options]")
    hosts: dict[str, Any] = _table("[hosts.gpu1]")
    contender: tuple[ContenderSettings, ...] = ()
    # fmt: on

    @property
    def chosen_strategy(self) -> str:
        return self.strategy or ("war" if self.contender else "auto")

    @property
    def limit_seconds(self) -> float | None:
        return self.run_time and self.run_time * 60

    @property
    def budget_seconds(self) -> float | None:
        return checks.span_seconds(self.budget) if self.budget else None
