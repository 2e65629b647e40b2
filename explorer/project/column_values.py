"""The values that a control offers for a column."""

import pandas as pd

from explorer.project.cache import cached
from explorer.tables.derived_columns import to_texts
from explorer.tables.edited_table import EditedTable
from explorer.tables.schema import get_column_schema

_MAX_OPTION_COUNT = 1_000


@cached
def list_values(table: EditedTable, name: str) -> list[str]:
    """Return the column's most frequent values before any filter, as text in display order."""
    column = table.unfiltered_frame[name]
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.categories[:_MAX_OPTION_COUNT].tolist()
    is_frequent = column.isin(column.value_counts().index[:_MAX_OPTION_COUNT])
    return get_column_schema(column).sort_categories(to_texts(column[is_frequent].drop_duplicates()))
