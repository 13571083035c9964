"""The scope: which parameters there are, and which values each may take."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

type Point = tuple[str, ...]
"""A configuration: one value for each of a scope's parameters, fixed ones too, in file order."""


@dataclass(frozen=True)
class Condition:
    """`@if name=a|b`."""

    name: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Parameter:
    name: str
    values: tuple[str, ...]
    condition: Condition | None = None
    line: int = 0

    @property
    def tuned(self) -> bool:
        return len(self.values) > 1

    @cached_property
    def index(self) -> dict[str, int]:
        """Where each value stands in `values`."""
        return {value: place for place, value in enumerate(self.values)}

    @cached_property
    def numbers(self) -> tuple[float, ...] | None:
        """The values as numbers, if all of them are."""
        numbers = tuple(n for value in self.values if (n := as_number(value)) is not None)
        return numbers if len(numbers) == len(self.values) else None


@dataclass(frozen=True)
class Scope:
    parameters: tuple[Parameter, ...]

    @classmethod
    def of(cls, values: Mapping[str, Sequence[str]]) -> Scope:
        return cls(tuple(Parameter(name, tuple(choices)) for name, choices in values.items()))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @cached_property
    def axis(self) -> dict[str, int]:
        """Where each name stands in a point."""
        return {name: axis for axis, name in enumerate(self.names)}

    @cached_property
    def tuned(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.parameters if parameter.tuned)

    @cached_property
    def conditional(self) -> tuple[int, ...]:
        """The axes of the parameters that have an `@if`."""
        return tuple(axis for axis, parameter in enumerate(self.parameters) if parameter.condition)

    def __getitem__(self, name: str) -> Parameter:
        return self.parameters[self.axis[name]]

    def active(self, point: Sequence[str], axis: int) -> bool:
        """Whether the parameter on `axis` is searched at `point`: its `@if` holds, and so does that one's."""
        while condition := self.parameters[axis].condition:
            axis = self.axis[condition.name]
            if point[axis] not in condition.values:
                return False
        return True

    def resolve(self, values: Sequence[str]) -> Point:
        """The point that is really run: parameters that are not searched there take their first value."""
        point = list(values)
        for axis in self.conditional:
            if not self.active(values, axis):
                point[axis] = self.parameters[axis].values[0]
        return tuple(point)

    def holds(self, point: Point) -> bool:
        """Whether every value of `point` is one that the scope lists."""
        return all(map(dict.__contains__, self._indexes, point, strict=True))

    @cached_property
    def _indexes(self) -> tuple[dict[str, int], ...]:
        return tuple(parameter.index for parameter in self.parameters)

    @cached_property
    def size(self) -> int:
        """How many different configurations there are. They are counted, never listed."""
        children: dict[str | None, list[Parameter]] = {}
        for parameter in self.parameters:
            children.setdefault(parameter.condition.name if parameter.condition else None, []).append(parameter)

        def count(parent: Parameter) -> int:
            below = [(c.condition.values, count(c)) for c in children.get(parent.name, ()) if c.condition]
            return sum(math.prod(n for wanted, n in below if value in wanted) for value in parent.values)

        return math.prod(count(root) for root in children.get(None, ()))


def as_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
