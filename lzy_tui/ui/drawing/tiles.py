"""Placing children by a function of the size, in one pass of layout."""

from collections.abc import Callable
from itertools import pairwise

from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget

type Tiling = dict[Widget, Region]


class Tiles(Layout):
    """Children that the function leaves out are not shown."""

    name = "tiles"

    def __init__(self, tile: Callable[[Region], Tiling]) -> None:
        self._tile, self._area = tile, Region()
        self.placed: Tiling = {}

    def arrange(self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True) -> ArrangeResult:
        self._area = size.region
        self.placed = self.wanted()
        return [WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, child) for child, region in self.placed.items()]

    def wanted(self) -> Tiling:
        return {child: region for child, region in self._tile(self._area).items() if min(region.size) > 0}


def shares(total: int, count: int) -> list[int]:
    """`total` in `count` whole parts, as even as they can be."""
    return [end - start for start, end in pairwise(total * at // count for at in range(count + 1))]
