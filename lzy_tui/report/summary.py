"""The summary of a study: at the end of a run, and in full for `lzy-tui summary`."""

import time

from lzy_tui.report.confidence import spread_of, verdict
from lzy_tui.report.contenders import contender_rows
from lzy_tui.report.status import status_lines
from lzy_tui.report.values import ValueTable, unread_hints
from lzy_tui.report.view import StudyView
from lzy_tui.report.words import score_text, table_text, telling_values, time_text, values_text
from lzy_tui.study.ledger import Arena, Entry, Ledger
from lzy_tui.study.state import Phase
from lzy_tui.study.trial import Status
lazy from lzy_tui.report.importance import importance  # numpy is slow to import, and the closing lines do without

_LEADERS = 5
_VALUES_SHOWN = 25


def closing_lines(view: StudyView) -> list[str]:
    ledger, lines = view.ledger, status_lines(view.glance())
    lines += (f"note    {hint}" for hint in unread_hints(ledger))
    for row in contender_rows(ledger, view.state, time.time()) if ledger.plan.war else ():
        if row.last_error and not row.best:
            lines.append(f"note    {row.name} has no score: {row.last_error.note}")
    failures = [trial for trial in ledger.attempts.values() if trial.note and trial.status is not Status.DONE]
    if failures and (view.state.phase is Phase.HALTED or not ledger.top()):
        lines.append(f"log     {view.paths.attempt(failures[-1]).log}")
    elif ledger.counts[Status.FAILED] > ledger.counts[Status.DONE] > 0:
        lines.append(
            f"note    most trials failed. If not through their values: lzy-tui retry {view.paths.typed} --failed"
        )
    if confirmed := ledger.confirmed():
        lines += ["", "Finalists, on fresh seeds", *_ranking(ledger, confirmed)]
    elif (top := ledger.top()) and ledger.plan.settings.repeats > 1:
        lines.append(f"spread  {spread_of(ledger, top)}")
    return [*lines, *filter(None, [verdict(ledger)])]


def summary_lines(view: StudyView) -> list[str]:
    ledger, lines = view.ledger, closing_lines(view)
    if ledger.plan.war:
        lines += ["", "Contenders", *_contenders(view)]
    if leaders := ledger.leaders(_LEADERS):
        lines += ["", "Leaders of the search", *_ranking(ledger, leaders, fresh=False)]
    for arena in ledger.arenas:
        if arena.scope.tuned and arena.entries:
            whose = f" of {', '.join(c.name for c in arena.contenders)}" if len(ledger.arenas) > 1 else ""
            lines += ["", f"Values{whose}", *_values(ledger, arena)]
    if history := ledger.history():
        lines += ["", f"{len(history):,} more ran other code or values: lzy-tui collect {view.paths.typed} --all"]
    return lines


def _ranking(ledger: Ledger, entries: list[Entry], fresh: bool = True) -> list[str]:
    rows = [
        [
            entry.trial.short,
            str(spread_of(ledger, entry, fresh)),
            "" if entry.trial.status is Status.DONE else entry.trial.status.value,
            entry.trial.contender if ledger.plan.war else "",
            values_text(telling_values(ledger.plan, entry.trial)),
        ]
        for entry in entries
    ]
    return table_text(rows)


def _contenders(view: StudyView) -> list[str]:
    rows = [["name", "time", "share", "ended", "weight", "best", "values"]]
    for row in contender_rows(view.ledger, view.state, time.time()):
        best = row.best and row.best.trial
        status = f" {best.status}" if best and best.status is not Status.DONE else ""
        values = values_text(telling_values(view.plan, best)) if best else row.standing.out
        counts = time_text(row.seconds), f"{row.share:.0%}", f"{row.ended:,}", f"{row.standing.weight:g}"
        rows.append([row.name, *counts, f"{row.spread or '-'}{status}", values])
    return table_text(rows, right=range(1, 5))


def _values(ledger: Ledger, arena: Arena) -> list[str]:
    table, shares = ValueTable(arena), importance(ledger, arena)
    rows = [["name", "importance", "value", "best", "trials", ""]]
    for parameter in arena.scope.tuned:
        cells, best, edge = table.cells[parameter.name], table.best_value(parameter.name), table.edge(parameter)
        head = [parameter.name, f"{shares[parameter.name]:.0%}" if shares else "-"]
        ranked = sorted(cells, key=lambda v: entry.rank if (entry := cells[v].best) else (False, -1e999), reverse=True)
        for value in sorted(ranked[:_VALUES_SHOWN], key=parameter.index.__getitem__):
            cell = cells[value]
            mark = ("best" + (f", and the {edge}: try a wider range" if edge else "")) * (value == best)
            rows.append([*head, value, score_text(cell.best.score if cell.best else None), f"{cell.trials:,}", mark])
            head = ["", ""]
        if len(cells) > _VALUES_SHOWN:
            rows.append(["", "", f"and {len(cells) - _VALUES_SHOWN:,} more", "", "", ""])
    return table_text(rows, right=(1, 3, 4))
