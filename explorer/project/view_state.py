"""Base classes for the state of a page's widgets, which is neither saved nor undone.

A subclass is a mutable dataclass with a default for every field. `Session.get_view` holds one instance of each.
"""


class ViewState:
    """Survives a reload, by deep copy, so it must not reference a table or a tree."""


class TransientViewState(ViewState):
    """Discarded on a reload, and soon after the tab disconnects."""


class TableViewState(ViewState):
    """Discarded when another table or sheet is opened. Combine it with `TransientViewState` for both behaviours."""
