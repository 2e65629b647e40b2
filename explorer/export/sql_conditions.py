"""A branch's predicate as a SQL condition that selects the same rows whatever type the column is stored as."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from explorer.export.sql_dialects import Dialect, format_number_literal
from explorer.formatting import format_value
from explorer.tables.schema import FALSE_SPELLINGS, TRUE_SPELLINGS, match_boolean
from explorer.tree.dataset.features import FeatureEncoder
from explorer.tree.model.predicate import Comparison, Predicate

_MICROSECOND = pd.Timedelta(1, "us")
_MAX_FLOAT32_INTEGER = 2**24
_BOOLEAN_SPELLINGS = (*TRUE_SPELLINGS, *FALSE_SPELLINGS)


def format_condition(predicate: Predicate, encoder: FeatureEncoder, column: str, dialect: Dialect) -> str:
    """`column` is the feature's SQL expression. The result needs parentheses only as an operand of AND."""
    match predicate.comparison, predicate.value:
        case Comparison.IS_MISSING, _:
            return f"{column} IS NULL"
        case Comparison.IS_NOT_MISSING, _:
            return f"{column} IS NOT NULL"
        case Comparison.IN | Comparison.NOT_IN, _:
            condition = _format_membership(predicate, encoder, column, dialect)
        case _, pd.Timestamp():
            condition = _format_date_comparison(predicate, column, dialect)
        case comparison, hours if encoder.schema.is_clock_time:
            time = (datetime.min + timedelta(hours=hours)).time()
            condition = f"{dialect.time_column.format(column)} {comparison} '{time.isoformat()}'"
        case _:
            condition = _format_number_comparison(predicate, column, dialect)
    return f"{column} IS NULL OR {condition}" if predicate.matches_missing else condition


def _format_membership(predicate: Predicate, encoder: FeatureEncoder, column: str, dialect: Dialect) -> str:
    if any(match_boolean(value, encoder.categories) for value in (True, False)):
        # As text, a boolean is 'true' or '1', according to the database.
        column = f"LOWER(CAST({column} AS CHAR(8)))"
        spellings = (text for text in _BOOLEAN_SPELLINGS if match_boolean(text, encoder.categories) in predicate.value)
        values = sorted({*spellings, *map(str.lower, predicate.value)})
    else:
        column, values = dialect.text_column.format(column), predicate.value
    literals, is_negated = ", ".join(map(dialect.quote_string, values)), predicate.comparison is Comparison.NOT_IN
    if len(values) == 1:
        return f"{column} {'<>' if is_negated else '='} {literals}"
    return f"{column} {'NOT IN' if is_negated else 'IN'} ({literals})"


def _format_number_comparison(predicate: Predicate, column: str, dialect: Dialect) -> str:
    """A 4-byte column stores 0.7 as 0.699999988, which must still count as equal to a threshold of 0.7."""
    threshold = predicate.value
    condition = f"{column} {predicate.comparison} {format_number_literal(threshold)}"
    if not dialect.has_float32 or abs(threshold) >= _MAX_FLOAT32_INTEGER:
        return condition
    stored = np.float32(threshold)
    if float(stored) == threshold or float(str(stored)) != threshold:
        return condition
    if ((float(stored) > threshold) == predicate.is_lower_bound) == predicate.is_inclusive:
        return condition
    literal = np.format_float_scientific(float(stored), exp_digits=1)
    if predicate.is_inclusive:
        return f"{condition} OR {column} = {literal}"
    return f"{condition} AND {column} <> {literal}"


def _format_date_comparison(predicate: Predicate, column: str, dialect: Dialect) -> str:
    """Beside a DATE column, a literal may lose its time of day. That changes the result only for >= and <."""
    date, is_after = predicate.value, predicate.is_lower_bound
    starts_range = predicate.comparison in (Comparison.GE, Comparison.LT)
    if dialect.timestamp_literal:
        comparison = predicate.comparison
        if starts_range and date != date.normalize():
            date, comparison = date - _MICROSECOND, Comparison.GT if is_after else Comparison.LE
        return f"{column} {comparison} {dialect.timestamp_literal.format(date)}"
    # As text, "2020-01-01" sorts before "2020-01-01 00:00:00". Only >= and < give the same result for both.
    start = date if starts_range else date + _MICROSECOND
    day, operator = format_value(start.normalize()), ">=" if is_after else "<"
    if start == start.normalize():
        return f"{column} {operator} '{day}'"
    text = format_value(start).rstrip("0") if start.microsecond else format_value(start)
    condition = f"{dialect.timestamp_column.format(column)} {operator} '{text}'"
    return f"{condition} AND {column} <> '{day}'" if is_after else f"{condition} OR {column} = '{day}'"
