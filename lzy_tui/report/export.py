"""Trials as JSON, CSV or a spreadsheet."""

import csv
import io
import json
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any

lazy import xlsxwriter

from lzy_tui.report.view import StudyView
from lzy_tui.study.ranges import spell
from lzy_tui.study.scope import as_number
from lzy_tui.study.trial import Trial

type _Record = dict[str, Any]
_LEADING = ("id", "status", "score")


def export(view: StudyView, form: str, history: bool) -> bytes:
    """The current trials, oldest first; with `history`, those of other versions and scopes too."""
    trials = view.ledger.trials()
    if history:
        trials = sorted(trials + view.ledger.history(), key=lambda trial: trial.number)
    now = time.time()
    return FORMATS[form]([_record(view, trial, now) for trial in trials])


def _record(view: StudyView, trial: Trial, now: float) -> _Record:
    ledger, folder = view.ledger, view.paths.attempt(trial).path
    entry = ledger.current.get(trial.number)
    return {
        "id": trial.id,
        "status": trial.status.value,
        "score": ledger.goal.shown(trial),
        "values": ledger.plan.assumed(trial, entry.arena.scope) if entry else trial.config,
        "peak": ledger.goal.peak(trial),
        "mean": entry.score if entry else None,
        "seconds": round(trial.age(now), 3),
        "started": datetime.fromtimestamp(trial.started, UTC).isoformat(timespec="seconds"),
        "repeat": trial.repeat,
        "contender": trial.contender,
        "version": ledger.lineage.resolve(trial.version),
        "current": entry is not None,
        "exit_code": trial.exit_code,
        "host": trial.host,
        "gpus": trial.gpus,
        "reason": trial.reason,
        "note": trial.note,
        "config": f"{folder}/config",
        "log": f"{folder}/log",
    }


def _json(records: list[_Record]) -> bytes:
    lines = ",\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    return f"[\n{lines}\n]\n".encode(errors="backslashreplace")


def _rows(records: list[_Record]) -> Iterator[list[Any]]:
    """A header, then a row a trial, with a column for each parameter after the score."""
    names = list({name: None for record in records for name in record["values"]})
    rest = [key for key in (records[0] if records else ()) if key not in (*_LEADING, "values")]
    yield [*_LEADING, *(f"values.{name}" if name in (*_LEADING, *rest) else name for name in names), *rest]
    for record in records:
        yield [*map(record.get, _LEADING), *map(record["values"].get, names), *map(record.get, rest)]


def _csv(records: list[_Record]) -> bytes:
    def inert(cell: Any) -> Any:
        """A spreadsheet runs text that starts like a formula, even in quotes, unless an apostrophe comes first."""
        formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) and as_number(cell) is None
        return f"'{cell}" if formula else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in _rows(records))
    return text.getvalue().encode(errors="backslashreplace")


def _xlsx(records: list[_Record]) -> bytes:
    data, numbers = io.BytesIO(), dict[str, float | None]()
    with xlsxwriter.Workbook(data, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("trials")
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for at, row in enumerate(_rows(records)):
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write(at, column, cell)
                    continue
                if cell not in numbers:  # a number that sorts and charts, where it would read back as it was typed
                    number = as_number(cell)
                    numbers[cell] = number if number is not None and spell(number) == cell else None
                if numbers[cell] is not None:
                    sheet.write_number(at, column, numbers[cell])
                elif cell:
                    sheet.write_string(at, column, cell.encode(errors="backslashreplace").decode())
        sheet.autofilter(0, 0, at, column)
    return data.getvalue()


FORMATS: dict[str, Callable[[list[_Record]], bytes]] = {"csv": _csv, "json": _json, "xlsx": _xlsx}
