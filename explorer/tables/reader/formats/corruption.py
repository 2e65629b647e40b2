"""Report a corrupt binary file as `TableError`."""

from collections.abc import Iterator
from contextlib import contextmanager

from explorer.errors import TableError


@contextmanager
def translate_parser_errors(message: str) -> Iterator[None]:
    """Raise `TableError(message)` for any parser failure in the block.

    No list of exception classes is complete: each decompressor has its own, and Python versions add decompressors.
    """
    try:
        yield
    except TableError, MemoryError:
        raise
    except BaseException as error:
        # A panic in a Rust parser derives from BaseException, and its class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise TableError(message) from error
        raise
