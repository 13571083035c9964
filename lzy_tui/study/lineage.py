"""Which versions of the program there have been, and which of them count as one."""

from dataclasses import dataclass, field

CHANGING = ">"
"""Joins two versions, for a trial that was starting up while the code changed from one to the other."""


@dataclass(frozen=True)
class Lineage:
    current: dict[str, str] = field(default_factory=dict)
    """Each contender's version now."""
    merged: dict[str, str] = field(default_factory=dict)
    """Versions whose results count as another's: the user said so, or only files that trials write differ."""

    def resolve(self, version: str) -> str:
        """The version that results made under `version` belong to."""
        if CHANGING not in version:
            return self.merged.get(version, version)
        sides = {self.resolve(side) for side in version.split(CHANGING)}
        return sides.pop() if len(sides) == 1 else version

    def extends(self, earlier: Lineage) -> bool:
        """Whether every earlier result stays where it was."""
        return self.current == earlier.current and self.merged.items() >= earlier.merged.items()
