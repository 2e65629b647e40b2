"""A load test on loopback, where each user steps through their own table and changes its settings.

python -m benchmarks.concurrent_users [MINUTES] [USERS]
"""

import itertools
import random
import re
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil

from benchmarks.datasets import make_numeric_dataset
from benchmarks.harness import print_table
from benchmarks.streamlit_client import StreamlitClient, connect_client
from explorer.web.assets import Component
from explorer.web.lesson import MAX_PAGE_STEP_COUNT
from tests.support.server import serve

USER_COUNT = 150
ROW_COUNT = 2_000
STEP_INTERVAL_SECONDS = 4.0
STEPS_PER_SESSION = 150
SETTINGS_CHANGE_PROBABILITY = 0.1
SETTINGS = {"Criterion": ["Gini", "Entropy", "Gain ratio"], "Tree size": ["Auto", "Depth"]}
ARRIVAL_SECONDS = 60

_PLAYER = Component.STEPS_PLAYER.value


class LoadGenerator:
    """Each worker repeatedly opens a session, uploads a table, steps through it and disconnects."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._user_ids = itertools.count()
        self._table = make_numeric_dataset(ROW_COUNT, 8).table.round(3).astype({"y": str})
        self.stop_event = threading.Event()
        self.step_latencies: list[float] = []
        self.change_latencies: list[float] = []
        self.session_count = 0
        self.error_count = 0
        self.leak_count = 0

    def run_worker(self, worker_index: int) -> None:
        rng = random.Random(worker_index)
        while not self.stop_event.wait(rng.uniform(0, ARRIVAL_SECONDS)):
            self._run_session(rng)

    def _run_session(self, rng: random.Random) -> None:
        # The class labels start with a unique tag, so another user's tag in a response is a data leak.
        user_tag = f"user{next(self._user_ids)}x"
        table = self._table.assign(y=user_tag + self._table["y"])
        with connect_client(self._url) as client:
            client.upload_file(f"{user_tag}.csv", table.to_csv(index=False).encode())
            client.open_page("steps")
            self.session_count += 1
            for step_number in range(2, STEPS_PER_SESSION + 2):
                if self.stop_event.wait(STEP_INTERVAL_SECONDS * rng.uniform(0.5, 1.5)):
                    return
                if rng.random() < SETTINGS_CHANGE_PROBABILITY:
                    label, options = rng.choice(list(SETTINGS.items()))
                    self.change_latencies.append(client.select_option(label, rng.choice(options)))
                    is_complete = user_tag.encode() in client.last_response
                else:
                    self.step_latencies.append(_report_step(client, step_number))
                    is_complete = client.get_payload(_PLAYER)["requestId"] == str(step_number)
                self.error_count += b"Something went wrong" in client.last_response or not is_complete
                self.leak_count += bool(set(re.findall(rb"user\d+x", client.last_response)) - {user_tag.encode()})


def _report_step(client: StreamlitClient, step_number: int) -> float:
    """Send what the player does: the cursor after each step, and a request for frames after each page of them."""
    payload = client.get_payload(_PLAYER)
    step_numbers = range(step_number, payload["stepCount"] + 1)[:MAX_PAGE_STEP_COUNT]
    request = {
        "id": str(step_number),
        "lessonKey": payload["lessonKey"],
        "stepNumber": min(step_number, payload["stepCount"]),
        "stepNumbers": list(step_numbers) if step_number % MAX_PAGE_STEP_COUNT == 0 else [],
        "resourceKeys": [],
        "action": None,
    }
    return client.set_component_state(_PLAYER, request=request)


def run_benchmark(duration_minutes: int = 10, user_count: int = USER_COUNT) -> None:
    with serve("--no-autosave") as (url, process), ThreadPoolExecutor(user_count) as executor:
        generator, server_process = LoadGenerator(url), psutil.Process(process.pid)
        with connect_client(url):
            # On the first start, a child process compiles the kernels.
            psutil.wait_procs(server_process.children())
        futures = [executor.submit(generator.run_worker, worker_index) for worker_index in range(user_count)]

        def generate_rows() -> Iterator[list[str]]:
            for minute in range(1, duration_minutes + 1):
                yield [f"Minute {minute}", *_measure_minute(generator, server_process)]

        header = ["When", "Steps", "p95 ms", "Changes", "p95 ms", "Users so far", "Errors", "Leaks", "CPU %", "MB"]
        try:
            print_table(f"{user_count} users, each with {ROW_COUNT:,} rows", header, generate_rows())
        finally:
            generator.stop_event.set()
        for future in futures:
            future.result()


def _measure_minute(generator: LoadGenerator, server_process: psutil.Process) -> list[str]:
    """The counts of users, errors and leaks are cumulative."""
    generator.step_latencies, generator.change_latencies = [], []
    cpu_percent = server_process.cpu_percent(60)
    values: list[float] = []
    for latencies in (generator.step_latencies, generator.change_latencies):
        values += [len(latencies), 1000 * float(np.percentile(latencies or [0], 95))]
    values += [generator.session_count, generator.error_count, generator.leak_count]
    return [f"{value:,.0f}" for value in (*values, cpu_percent, server_process.memory_info().rss / 2**20)]


if __name__ == "__main__":
    run_benchmark(*map(int, sys.argv[1:3]))
