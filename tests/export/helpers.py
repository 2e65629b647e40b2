"""Execution of the exported Python and SQL."""

import sqlite3
from contextlib import closing

import explorer


def compile_python(tree, **options):
    namespace = {}
    exec(explorer.to_python(tree, **options), namespace)
    return namespace["predict"]


def predict_with_python(tree, rows):
    predict = compile_python(tree)
    return [predict(row) for row in rows.astype(object).where(rows.notna(), None).to_dict("records")]


def evaluate_sql(expression, rows):
    with closing(sqlite3.connect(":memory:")) as connection:
        rows.to_sql("t", connection, index=False)
        return [value for (value,) in connection.execute(f"SELECT {expression} FROM t")]
