"""The interface through which a long computation reports its progress."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from explorer.tree.parallel import ProgressCallback

# Takes the message to display while the context is open. The callback may raise to cancel the computation.
type ProgressReporter = Callable[[str], AbstractContextManager[ProgressCallback | None]]


def ignore_progress(_message: str) -> AbstractContextManager[None]:
    return nullcontext()
