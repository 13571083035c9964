"""Reaching the configurations of a scope without listing them."""

import math
import random
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from lzy_tui.study.scope import Point, Scope

USED_UP = "every configuration has been tried"


class Lattice:
    """Numbers the different configurations from 0, with the last parameter changing fastest."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._roots = [axis for axis, parameter in enumerate(scope.parameters) if not parameter.condition]
        self._opened: dict[tuple[int, str], list[int]] = {}
        for axis, parameter in enumerate(scope.parameters):
            if condition := parameter.condition:
                for value in set(condition.values):
                    self._opened.setdefault((scope.axis[condition.name], value), []).append(axis)
        self._starts: dict[int, list[int]] = {}

    def _starts_of(self, axis: int) -> list[int]:
        """The number at which each value's share begins, counting the parameters that it opens; then the total."""
        if axis not in self._starts:
            shares = [
                math.prod(self._starts_of(child)[-1] for child in self._opened.get((axis, value), ()))
                for value in self._scope.parameters[axis].values
            ]
            self._starts[axis] = [0, *accumulate(shares)]
        return self._starts[axis]

    def _fill(self, point: list[str], axes: list[int], number: int) -> None:
        for axis in reversed(axes):
            starts = self._starts_of(axis)
            number, digit = divmod(number, starts[-1])
            place = bisect_right(starts, digit) - 1
            point[axis] = self._scope.parameters[axis].values[place]
            if children := self._opened.get((axis, point[axis])):
                self._fill(point, children, digit - starts[place])

    def __getitem__(self, number: int) -> Point:
        point = [parameter.values[0] for parameter in self._scope.parameters]
        self._fill(point, self._roots, number)
        return tuple(point)

    def in_order(self) -> Iterator[Point]:
        return map(self.__getitem__, range(self._scope.size))

    def scattered(self, seed: int) -> Iterator[Point]:
        """Each configuration once, in long strides."""
        size = self._scope.size
        stride = size * 618_034 // 1_000_000
        while math.gcd(stride, size) != 1:
            stride += 1
        first = dice(seed, "first").randrange(size)
        return (self[(first + turn * stride) % size] for turn in range(size))


def dice(seed: int, occasion: object) -> random.Random:
    """Draws that depend on nothing but the seed and the occasion, so that a restart changes none of them."""
    return random.Random(f"{seed}/{occasion}")


def random_point(scope: Scope, draws: random.Random) -> Point:
    return scope.resolve([draws.choice(parameter.values) for parameter in scope.parameters])
