"""Input size limits."""

from explorer.errors import TableError

MAX_FILE_BYTES = 500 * 2**20
MAX_UNCOMPRESSED_BYTES = 1_000 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 150_000_000
MAX_SHEET_CELLS = 30_000_000
MAX_CLASSES = 1_000


def check_file_size(byte_count: int) -> None:
    if byte_count > MAX_FILE_BYTES:
        raise TableError(f"The file is larger than the limit of {MAX_FILE_BYTES / 2**20:,.0f} MB; keep fewer rows.")


def check_uncompressed_size(byte_count: int) -> None:
    if byte_count > MAX_UNCOMPRESSED_BYTES:
        raise TableError(
            f"The file unpacks to more than the limit of {MAX_UNCOMPRESSED_BYTES / 2**20:,.0f} MB; "
            "keep fewer rows or save the table as CSV."
        )


def check_shape(row_count: int, column_count: int) -> None:
    if row_count > MAX_ROWS:
        raise TableError(f"The table has more than the limit of {MAX_ROWS:,} rows; keep a sample of them.")
    if column_count > MAX_COLUMNS:
        raise TableError(f"The table has more than the limit of {MAX_COLUMNS:,} columns; keep those you need.")
    if row_count * column_count > MAX_CELLS:
        raise TableError(f"The table has more than the limit of {MAX_CELLS:,} cells; keep fewer rows or columns.")


def check_sheet_size(row_count: int, column_count: int) -> None:
    if row_count * column_count > MAX_SHEET_CELLS:
        raise TableError(
            f"A sheet reaches row {row_count:,} and column {column_count:,}, "
            f"more than the limit of {MAX_SHEET_CELLS:,} cells; "
            "delete any stray cells far from the table, or save it as CSV."
        )
