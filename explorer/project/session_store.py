"""Holds every session in memory, so that a reloaded tab can resume its own."""

import threading
import time
from collections.abc import Callable

from explorer.errors import TableError
from explorer.project.cache import RESULT_CACHE
from explorer.project.history import count_source_bytes
from explorer.project.session import Session
from explorer.project.state import SourceFile

# Both are measured from the moment that a tab disconnects.
SESSION_TTL_SECONDS = 2 * 60 * 60
RECONNECT_TIMEOUT_SECONDS = 30

MAX_DISCONNECTED_SESSIONS = 1_000
MAX_DISCONNECTED_BYTES = 2_000 * 2**20
# The files of all connected sessions together. A file that would exceed it is refused.
DEFAULT_MAX_CONNECTED_BYTES = 4_000 * 2**20


class SessionStore:
    def __init__(
        self, clock: Callable[[], float] = time.monotonic, max_connected_bytes: int = DEFAULT_MAX_CONNECTED_BYTES
    ) -> None:
        self.max_connected_bytes = max_connected_bytes
        self._clock = clock
        self._lock = threading.Lock()
        self._sessions: dict[str, Session] = {}
        self._disconnect_times: dict[str, float] = {}

    def __len__(self) -> int:
        return len(self._sessions)

    def __getitem__(self, token: str) -> Session:
        """Does not mark the session as connected, because a script run can outlast its tab."""
        return self._sessions[token]

    def add(self, session: Session) -> None:
        with self._lock:
            self._sessions[session.token] = session

    def connect(self, token: str) -> Session | None:
        with self._lock:
            self._disconnect_times.pop(token, None)
            return self._sessions.get(token)

    def fork(self, token: str) -> Session | None:
        """Return a copy, because a duplicated tab presents the same token as a reloaded one."""
        session = self._sessions.get(token)
        return session.fork() if session else None

    def disconnect(self, token: str) -> None:
        with self._lock:
            if token in self._sessions:
                self._disconnect_times[token] = self._clock()

    def check_capacity(self, new_sources: set[SourceFile]) -> None:
        """Raise `TableError` if `new_sources` would take the connected sessions above `max_connected_bytes`."""
        # All sessions share the samples.
        if not (new_sources := {source for source in new_sources if not source.sample_key}):
            return
        with self._lock:
            sessions = [session for token, session in self._sessions.items() if token not in self._disconnect_times]
        sources = {source for session in sessions for source in session.source_files}
        if not new_sources <= sources and count_source_bytes(sources | new_sources) > self.max_connected_bytes:
            raise TableError(
                f"The open tabs on this server may hold {self.max_connected_bytes / 2**20:,.0f} MB of files together, "
                "and this file does not fit. Close tabs that you do not need, or try a smaller file."
            )

    def evict_expired(self) -> None:
        """Evict disconnected sessions past their TTL or above a limit, oldest first, and then idle results."""
        with self._lock:
            retained_sources: set[SourceFile] = set()
            inactive_count = 0
            newest_first = sorted(self._disconnect_times.items(), key=lambda item: -item[1])
            for rank, (token, disconnect_time) in enumerate(newest_first):
                elapsed, session = self._clock() - disconnect_time, self._sessions[token]
                sources = retained_sources | session.source_files
                if (
                    elapsed > SESSION_TTL_SECONDS
                    or rank >= MAX_DISCONNECTED_SESSIONS
                    or count_source_bytes(sources) > MAX_DISCONNECTED_BYTES
                ):
                    del self._sessions[token], self._disconnect_times[token]
                    continue
                retained_sources = sources
                if elapsed > RECONNECT_TIMEOUT_SECONDS:
                    session.discard_transient_views()
                    inactive_count += 1
            is_server_idle = inactive_count == len(self._sessions)
        if is_server_idle:
            RESULT_CACHE.clear()
        else:
            RESULT_CACHE.expire()
