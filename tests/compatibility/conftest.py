import pyarrow as pa
import pytest
from pandas.core.arrays.arrow.extension_types import ArrowPeriodType


@pytest.fixture(autouse=True)
def unregistered_period_type():
    """Match the app's process, where `pandas.period` is not registered with Arrow.

    Any call to `DataFrame.to_parquet` registers it, after which the reader returns a period column as text.
    """
    pa.unregister_extension_type("pandas.period")
    yield
    pa.register_extension_type(ArrowPeriodType("D"))
