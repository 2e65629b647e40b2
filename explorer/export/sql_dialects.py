"""How each database spells names, literals and exact comparisons in its default mode."""

from dataclasses import dataclass
from typing import Any, Literal

from explorer.errors import ExportError
from explorer.formatting import format_value

type DialectName = Literal["sqlite", "postgresql", "duckdb", "mysql", "sqlserver"]

# Longer decimals are written with an exponent, which makes them floats: a cast from DECIMAL can change the last bit.
_MAX_DECIMAL_DIGITS = 15


@dataclass(frozen=True)
class Dialect:
    """The defaults are standard SQL. Each template takes one formatted value."""

    title: str
    identifier_quotes: str = '""'
    string_prefix: str = ""
    string_escapes: tuple[tuple[str, str], ...] = ()
    boolean_literals: tuple[str, str] = ("FALSE", "TRUE")
    text_column: str = "{}"  # makes `=` sensitive to case and accents
    time_column: str = "{}"
    timestamp_column: str = "{}"
    timestamp_literal: str | None = None  # None if dates may be stored as text
    has_float32: bool = True
    max_case_depth: int = 16  # SQLite's parser stack overflows slightly above this

    def quote_identifier(self, name: Any) -> str:
        opening, closing = self.identifier_quotes[0], self.identifier_quotes[1]
        return opening + _check_text(str(name)).replace(closing, closing * 2) + closing

    def quote_string(self, text: str) -> str:
        text = _check_text(text).replace("'", "''")
        for sequence, replacement in self.string_escapes:
            text = text.replace(sequence, replacement)
        return f"{self.string_prefix}'{text}'"

    def format_literal(self, value: Any) -> str:
        if value is None:
            return "NULL"
        if isinstance(value, bool):
            return self.boolean_literals[value]
        return (
            format_number_literal(value) if isinstance(value, int | float) else self.quote_string(format_value(value))
        )


def format_number_literal(value: float) -> str:
    text = repr(value)
    is_long_decimal = "." in text and "e" not in text and sum(map(str.isdigit, text)) > _MAX_DECIMAL_DIGITS
    return f"{text}e0" if is_long_decimal else text


def _check_text(text: str) -> str:
    if "\0" in text:
        raise ExportError(f"SQL cannot hold the NUL character in {text!r}. Take it out of the table.")
    return text


STANDARD_DIALECT = Dialect("Standard SQL")

# An untyped literal takes the column's type, and its offset then matters only for a column with a time zone.
_UNTYPED_UTC_LITERAL = "'{}+00'"

DIALECTS: dict[DialectName, Dialect] = {
    "postgresql": Dialect("PostgreSQL", timestamp_literal=_UNTYPED_UTC_LITERAL),
    "sqlite": Dialect("SQLite", time_column="TIME({})", timestamp_column="REPLACE({}, 'T', ' ')", has_float32=False),
    "duckdb": Dialect("DuckDB", timestamp_literal=_UNTYPED_UTC_LITERAL),
    "mysql": Dialect(
        "MySQL or MariaDB",
        identifier_quotes="``",
        string_escapes=(("\\", "\\\\"),),
        text_column="CAST(CONVERT({} USING utf8mb4) AS BINARY)",
        time_column="TIME({})",
        timestamp_literal="TIMESTAMP '{}'",
    ),
    "sqlserver": Dialect(
        "SQL Server",
        identifier_quotes="[]",
        string_prefix="N",
        # A backslash before a line break continues the line, and both would be removed.
        string_escapes=(("\\\n", "\\' + N'\n"), ("\\\r", "\\' + N'\r")),
        boolean_literals=("CAST(0 AS BIT)", "CAST(1 AS BIT)"),
        text_column="CAST({} AS NVARCHAR(MAX)) COLLATE Latin1_General_100_BIN2",
        timestamp_literal="CAST('{}' AS DATETIME2)",
        max_case_depth=10,
    ),
}
