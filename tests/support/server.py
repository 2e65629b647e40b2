"""Starts the app's server on a loopback port, for the tests, the benchmarks and the screenshots."""

import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]

_STARTUP_TIMEOUT_SECONDS = 120


@contextmanager
def serve(*arguments, command=(sys.executable, "-m", "explorer.cli"), port=None, variables=None, **popen_kwargs):
    """Yield the server's URL and its process, and kill the process on exit.

    The user's data directory is temporary. `variables` adds environment variables, or removes those that are None.
    """
    port = port or find_free_port()
    popen_kwargs = {"cwd": ROOT, "stdout": subprocess.DEVNULL, **popen_kwargs}
    command = [*command, *arguments, "--port", str(port), "--no-browser"]
    with tempfile.TemporaryDirectory() as directory:
        defaults = {"TREE_EXPLORER_DATA_DIRECTORY": directory, "XDG_DATA_HOME": directory}
        environment = {**popen_kwargs.pop("env", os.environ), **defaults, **(variables or {})}
        environment = {name: str(value) for name, value in environment.items() if value is not None}
        url = f"http://127.0.0.1:{port}/{environment.get('STREAMLIT_SERVER_BASE_URL_PATH', '')}".rstrip("/")
        with subprocess.Popen(command, env=environment, **popen_kwargs) as process:
            try:
                wait_until_healthy(url, process)
                yield url, process
            finally:
                process.kill()


def find_free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until_healthy(url, process):
    deadline = time.monotonic() + _STARTUP_TIMEOUT_SECONDS
    while not _is_healthy(url):
        if process.poll() is not None:
            raise RuntimeError(f"The server for {url} exited with code {process.returncode}.")
        if time.monotonic() > deadline:
            raise TimeoutError(f"{url} did not pass its health check within {_STARTUP_TIMEOUT_SECONDS} seconds.")
        time.sleep(0.05)


def _is_healthy(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"{url}/_stcore/health", timeout=5) as response:
            return response.status == 200
    except OSError:
        return False
