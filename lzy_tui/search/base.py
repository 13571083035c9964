"""`base`: coordinate descent."""

from lzy_tui.search.course import best_value
from lzy_tui.search.walk import Walk


class Base(Walk):
    rule = best_value
    anneals = False
