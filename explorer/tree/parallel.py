"""Thread pools and progress callbacks."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait

# Receives the completed fraction of a job, from 0 to 1. It cancels the job by raising an exception.
type ProgressCallback = Callable[[float], None]

DEFAULT_THREAD_COUNT = min(os.process_cpu_count() or 1, 8)


class WorkerPool(ThreadPoolExecutor):
    """The threads of one job. A pool shared between users would queue a small fit behind a large one."""

    # Below this many values, waking a thread takes longer than the work.
    MIN_PARALLEL_WORK_SIZE = 100_000

    def __init__(self, thread_count: int = DEFAULT_THREAD_COUNT) -> None:
        super().__init__(max(thread_count - 1, 1))
        self.thread_count = thread_count

    def choose_worker_count(self, work_size: int) -> int:
        return self.thread_count if work_size >= self.MIN_PARALLEL_WORK_SIZE else 1

    def run_tasks[Item](self, task: Callable[[int, Item], None], items: Sequence[Item], worker_count: int) -> None:
        """Call `task(worker_index, item)` for every item. The calling thread is worker 0."""
        queue = iter(items)

        def drain_queue(worker_index: int) -> None:
            for item in queue:
                task(worker_index, item)

        futures = [self.submit(drain_queue, index) for index in range(1, min(worker_count, len(items)))]
        drain_queue(0)
        for future in futures:
            future.result()

    def apply_to_items[Item](self, task: Callable[[Item], None], items: Sequence[Item], work_size: int) -> None:
        """Call `task(item)` for every item, in parallel if `work_size` justifies it."""
        self.run_tasks(lambda _worker_index, item: task(item), items, self.choose_worker_count(work_size))


def run_jobs[Job, Result](
    task: Callable[[Job, ProgressCallback | None, int], Result],
    jobs: Sequence[Job],
    on_progress: ProgressCallback | None = None,
    thread_count: int = DEFAULT_THREAD_COUNT,
) -> list[Result]:
    """Return `task(job, on_progress, thread_count)` for every job. `on_progress` runs on the calling thread."""
    if len(jobs) <= 1 or thread_count == 1:
        return [
            task(job, scale_progress(on_progress, index, len(jobs)), thread_count) for index, job in enumerate(jobs)
        ]
    cancelled = threading.Event()

    def check_cancelled(_fraction: float) -> None:
        if cancelled.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(thread_count)
    try:
        futures = [pool.submit(task, job, check_cancelled, 1) for job in jobs]
        while pending := wait(futures, timeout=0.1).not_done:
            if on_progress:
                on_progress(1 - len(pending) / len(jobs))
        return [future.result() for future in futures]
    finally:
        cancelled.set()
        pool.shutdown(wait=False, cancel_futures=True)


def scale_progress(on_progress: ProgressCallback | None, stage_index: int, stage_count: int) -> ProgressCallback | None:
    """Return the callback for one of `stage_count` equal stages of a job."""
    if on_progress is None:
        return None
    return lambda fraction: on_progress((stage_index + fraction) / stage_count)
