"""The exceptions and warnings of the public API."""


class TableError(ValueError):
    """A table cannot be read or fitted. The message gives the cause, the location and the fix."""


class TableWarning(UserWarning):
    """A table was read, but the file is ambiguous and the reader had to choose an interpretation."""


class ExportError(ValueError):
    """A tree cannot be written in the requested language without changing its predictions."""
