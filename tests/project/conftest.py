import pytest

from explorer.project.cache import RESULT_CACHE


@pytest.fixture(autouse=True)
def empty_result_cache():
    RESULT_CACHE.clear()
