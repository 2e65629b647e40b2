import pytest

from tests.export.databases import Database


@pytest.fixture(scope="session", params=["sqlite", "duckdb", "postgresql", "mysql"])
def database(request):
    database = Database(request.param)
    yield database
    database.connection.close()
