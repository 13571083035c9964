"""Optuna as a careful user would run it on a program: a journal file, and a thread for each slot."""

import argparse
import re
import subprocess
import time
from pathlib import Path

import optuna

from lzy_tui.study.attempt import Attempt
from lzy_tui.study.scope_file import parse_scope
from lzy_tui.study.template import command_line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scope", type=Path)
    parser.add_argument("command", help="with the placeholders of lzy-tui")
    parser.add_argument("--sampler", default="RandomSampler")
    parser.add_argument("--pruner", default="NopPruner")
    parser.add_argument("--slots", type=int, default=8)
    parser.add_argument("--trials", type=int)
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    scope = parse_scope(options.scope.read_text(), str(options.scope))

    def objective(trial: optuna.Trial) -> float:
        values, score = {}, float("nan")
        for each in scope.parameters:
            places = range(len(each.values))
            # Numbers are an ordered axis, as they are to lzy-tui.
            at = (
                trial.suggest_int(each.name, 0, places[-1])
                if each.numbers
                else trial.suggest_categorical(each.name, places)
            )
            values[each.name] = each.values[at]
        attempt = Attempt(Path(f"trial-{trial.number}"))
        if "{}" in options.command:
            attempt.prepare(values, 0)
        command = command_line(options.command, attempt, values, 0)
        with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE, text=True) as program:
            scores = (float(found[1]) for line in program.stdout if (found := re.search(r"laozhongyi_(\S+)", line)))
            for step, score in enumerate(scores):
                if options.pruner != "NopPruner":
                    trial.report(score, step)
                    if trial.should_prune():
                        program.kill()
                        raise optuna.TrialPruned
        return score

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        storage=optuna.storages.JournalStorage(optuna.storages.journal.JournalFileBackend("journal.log")),
        sampler=getattr(optuna.samplers, options.sampler)(seed=options.seed),
        pruner=getattr(optuna.pruners, options.pruner)(),
        direction="maximize",
    )
    began = time.time()
    study.optimize(objective, options.trials, options.seconds, options.slots)
    for trial in study.get_trials(deepcopy=False, states=[optuna.trial.TrialState.COMPLETE]):
        print(trial.datetime_complete.timestamp() - began, trial.value)


if __name__ == "__main__":
    main()
