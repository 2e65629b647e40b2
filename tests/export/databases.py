"""Run a SQL expression on typed rows in each database. PostgreSQL and MariaDB are started by .ci/run."""

import os
import sqlite3
from contextlib import closing
from datetime import date, time

import duckdb
import psycopg
import pymysql
import pytest

_TYPE_NAMES = {
    "mysql": {
        "REAL": "FLOAT",
        "TIMESTAMP": "DATETIME(6)",
        "TIMESTAMPTZ": "DATETIME(6)",
        "TEXT": "TEXT CHARSET utf8mb4",
    },
}


def connect_database(dialect):
    if dialect == "sqlite":
        return sqlite3.connect(":memory:")
    if dialect == "duckdb":
        return duckdb.connect()
    variable = {"postgresql": "TEST_POSTGRESQL_PORT", "mysql": "TEST_MARIADB_PORT"}[dialect]
    if variable not in os.environ:
        pytest.skip(f"{variable} is not set")
    port = int(os.environ[variable])
    if dialect == "postgresql":
        return psycopg.connect(host="127.0.0.1", port=port, user="postgres", autocommit=True)
    return pymysql.connect(host="127.0.0.1", port=port, user="root", database="test", autocommit=True)


class Database:
    def __init__(self, dialect):
        self.dialect, self.connection = dialect, connect_database(dialect)

    def evaluate(self, expression, rows, column_types=None):
        """`column_types` gives a column's SQL type, which otherwise follows its dtype."""
        types = {name: _infer_type(column) for name, column in rows.items()} | (column_types or {})
        quote = "`" if self.dialect == "mysql" else '"'
        names = _TYPE_NAMES.get(self.dialect, {})
        columns = ", ".join(
            f"{quote}{name.replace(quote, quote * 2)}{quote} {names.get(types[name], types[name])}" for name in rows
        )
        placeholders = ", ".join(["%s" if self.dialect in ("postgresql", "mysql") else "?"] * (len(types) + 1))
        records = rows.astype(object).where(rows.notna(), None).itertuples(index=False)
        values = [(index, *map(self._convert_value, record)) for index, record in enumerate(records)]
        with closing(self.connection.cursor()) as cursor:
            if self.dialect in ("postgresql", "duckdb"):
                cursor.execute("SET TIME ZONE 'Asia/Tokyo'")
            cursor.execute(f"CREATE TEMPORARY TABLE scored (row_index INTEGER, {columns})")
            try:
                cursor.executemany(f"INSERT INTO scored VALUES ({placeholders})", values)
                cursor.execute(f"SELECT {expression} FROM scored ORDER BY row_index")
                return [value for (value,) in cursor.fetchall()]
            finally:
                cursor.execute("DROP TABLE scored")

    def _convert_value(self, value):
        if self.dialect == "sqlite" and isinstance(value, date | time):
            return value.isoformat().removesuffix("+00:00")
        return value.to_pydatetime() if hasattr(value, "to_pydatetime") else value


def _infer_type(column):
    return {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP"}.get(column.dtype.kind, "TEXT")
