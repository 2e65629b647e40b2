import os

import pytest

from tests.support.browser import CHROMIUM_PATH, AppDriver, launch_chromium
from tests.support.server import serve


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM_PATH:
        reason = "Browser tests need Chromium on PATH."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="package")
def server_url(browser):
    with serve() as (url, _):
        yield url


@pytest.fixture
def create_app(browser, server_url):
    """Each driver is a separate user. The test fails on any JavaScript error or request to another origin."""
    drivers = []

    def create_driver(base_url=server_url, **context_options):
        driver = AppDriver(browser, base_url, **context_options)
        drivers.append(driver)
        return driver

    yield create_driver
    for driver in drivers:
        driver.context.close()
        assert driver.page_errors == []
        assert [url for url in driver.request_urls if not url.startswith((driver.base_url, "blob:", "data:"))] == []


@pytest.fixture
def app(create_app):
    return create_app()
