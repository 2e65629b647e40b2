"""The three column types."""

from typing import Literal, get_args

import numpy as np
import pandas as pd

type ColumnType = Literal["number", "date", "text"]

COLUMN_TYPES: tuple[ColumnType, ...] = get_args(ColumnType.__value__)

_TYPES_BY_DTYPE_KIND: dict[str, ColumnType] = {"i": "number", "u": "number", "f": "number", "M": "date"}


def get_column_type(column: pd.Series) -> ColumnType:
    return get_type_of_dtype(column.dtype)


def get_type_of_dtype(dtype: np.dtype | pd.api.extensions.ExtensionDtype) -> ColumnType:
    return _TYPES_BY_DTYPE_KIND.get(dtype.kind, "text")
