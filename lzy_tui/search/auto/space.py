"""A scope as numbers: which values are ordered, and which are alike."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lzy_tui.study.scope import Parameter, Point, Scope, as_number

type Floats = NDArray[np.floating[Any]]
type Flags = NDArray[np.bool_]
type Codes = NDArray[np.intp]
"""A row a configuration, with the place of each tuned parameter's value."""

ABSENT = -1
"""The code of a parameter that is switched off by its `@if`, or that a hint does not give."""
MAX_LABELS = 24
"""More unrelated values than this share their columns."""
LABEL_SIZE = 0.35
PAIR_SIZE = 0.7
"""Two unrelated values, and the only two of a kind, count as nearer than the ends of a longer range."""
ARCHED = 4
"""A line of at least this many values has an inside to speak of, where its best value tends to lie."""
_DIGITS = re.compile(r"\d+(?:\.\d+)?")


class Axis:
    """Values that differ only in their numbers (`1,2,4`, `[64,64],[128,128]`) are one kind, and lie along a line.

    They are evenly spaced on it, as the user's choice of values already says which scale is natural.
    """

    def __init__(self, parameter: Parameter) -> None:
        self.parameter = parameter
        kinds: dict[str | None, list[tuple[list[float], int]]] = {}
        for code, value in enumerate(parameter.values):
            if (number := as_number(value)) is not None:
                kinds.setdefault(None, []).append(([number], code))
            else:
                kinds.setdefault(_DIGITS.sub("0", value), []).append(([*map(float, _DIGITS.findall(value))], code))
        runs = [[code for _, code in sorted(members)] for members in kinds.values()]
        self.order: Codes = np.concatenate(runs)
        self.rank: Codes = np.argsort(self.order)
        self.size = len(self.order)
        self.ordered, self.one_kind = self.size > 2 * len(runs), len(runs) == 1
        self._numbers = np.array([(numbers[0], code) for numbers, code in kinds.get(None, ())])
        numbers = parameter.numbers
        self.counts = np.array(numbers) if numbers and all(n >= 1 and n.is_integer() for n in numbers) else None
        """The values, if they could be numbers of epochs."""

        kind, place, arch = np.zeros(self.size, np.intp), np.full(self.size, 0.5), np.zeros(self.size)
        for label, run in enumerate(runs):
            kind[run] = label
            if len(run) > 1:
                place[run] = np.linspace(0, 1, len(run))
                arch[run] = 8 * (place[run].var() - (place[run] - 0.5) ** 2)
        longest = max(map(len, runs))
        plain = [_labels(kind, len(runs)) * LABEL_SIZE] if len(runs) > 1 else []
        if longest > 1:
            plain.append(place[:, None] * (PAIR_SIZE if longest == 2 else 1))
        waves = np.arange(2, min(longest, 6))
        bends = np.where(waves == 2, arch[:, None], np.cos(np.pi * place[:, None] * waves) * (2 / waves) ** 1.5 / 2)
        columns = np.hstack([*plain, bends])
        nth_bend = np.arange(columns.shape[1]) - (columns.shape[1] - len(waves))
        self.bend: Flags = nth_bend >= 0
        """Which columns are a parabola and finer waves along the line, from which a peak or a plateau can be built."""
        self.arch: Flags = (nth_bend == 0) & (longest >= ARCHED)
        """Which column, if any, is the parabola of a long line. It is highest in the middle."""
        self.features = np.vstack([np.zeros(columns.shape[1]), columns - columns.mean(0)]).astype(np.float32)
        """A row for each code, from ABSENT on. That one has the average value."""

    def nearest(self, value: str | None) -> int:
        if value is None:
            return ABSENT
        if value in self.parameter.index:
            return self.parameter.index[value]
        if (number := as_number(value)) is None or not len(self._numbers):
            return ABSENT
        return int(self._numbers[np.abs(self._numbers[:, 0] - number).argmin(), 1])


def _labels(kind: Codes, count: int) -> Floats:
    if count <= MAX_LABELS:
        return np.eye(count)[kind]
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (count, MAX_LABELS))
    return np.asarray(signs[kind] / np.sqrt(MAX_LABELS), float)


class Space:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.axes = [Axis(parameter) for parameter in scope.tuned]
        self.sizes = np.array([axis.size for axis in self.axes], np.intp)
        self.owner = np.array([column for column, axis in enumerate(self.axes) for _ in axis.bend], np.intp)
        """The axis that each feature belongs to."""
        self.bend = np.array([*axis.bend for axis in self.axes], bool)
        self.arch = np.array([*axis.arch for axis in self.axes], bool)
        self._table = np.concatenate([np.empty(0, np.float32), *(axis.features.T.ravel() for axis in self.axes)])
        self._starts = np.cumsum(self.sizes[self.owner] + 1) - self.sizes[self.owner]
        """Where the table has each feature's value for code 0."""
        self.places = [scope.axis[parameter.name] for parameter in scope.tuned]
        """Where each axis stands in a point."""
        self.twins = self._twins()
        """For axes with the same values, such as two layers' widths: arrays with their matching features in columns."""
        self._gates = [gate for column in range(len(self.axes)) for gate in self._gates_of(column)]

    def _twins(self) -> list[Codes]:
        alike: dict[tuple[str, ...], list[Codes]] = {}
        for column, axis in enumerate(self.axes):
            alike.setdefault(axis.parameter.values, []).append(np.flatnonzero(self.owner == column))
        counts = sorted({len(group) for group in alike.values()} - {1})
        return [np.hstack([group for group in alike.values() if len(group) == count]) for count in counts]

    def _gates_of(self, column: int) -> list[tuple[int, int, Flags]]:
        """(column, a column that it depends on, the codes there that switch it on), up the chain of `@if`."""
        gates, parameter = [], self.axes[column].parameter
        while condition := parameter.condition:
            parameter = self.scope[condition.name]
            if parameter.tuned:
                opens = [value in condition.values for value in parameter.values]
                gates.append((column, self.places.index(self.scope.axis[parameter.name]), np.array([*opens, True])))
            elif parameter.values[0] not in condition.values:
                gates.append((column, column, np.zeros(self.sizes[column] + 1, bool)))
        return gates

    def codes(self, point: Point) -> list[int]:
        return [axis.parameter.index[point[place]] for axis, place in zip(self.axes, self.places, strict=True)]

    def nearest(self, values: Mapping[str, str]) -> list[int]:
        return [axis.nearest(values.get(axis.parameter.name)) for axis in self.axes]

    def point(self, codes: Codes) -> Point:
        values = [parameter.values[0] for parameter in self.scope.parameters]
        for axis, place, code in zip(self.axes, self.places, codes.tolist(), strict=True):
            values[place] = axis.parameter.values[code]
        return self.scope.resolve(values)

    def searched(self, codes: Codes) -> Codes:
        """With ABSENT for the parameters that are switched off."""
        searched = codes.copy()
        for column, parent, opens in self._gates:
            searched[~opens[codes[:, parent]], column] = ABSENT
        return searched

    def features(self, codes: Codes) -> Floats:
        return self._table.take(self.searched(codes).take(self.owner, 1) + self._starts)

    def damped(self, bends: float) -> Floats:
        """A weight for each feature: 1, but `bends` for the waves."""
        weights: Floats = np.where(self.bend, bends, 1.0)
        return weights
