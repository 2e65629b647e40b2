import itertools
from unittest.mock import Mock

import pytest

from explorer.project import session_store
from explorer.project.analysis import Analysis
from explorer.project.cache import RESULT_CACHE
from explorer.project.samples import open_sample
from explorer.project.session import Session
from explorer.project.session_store import RECONNECT_TIMEOUT_SECONDS, SESSION_TTL_SECONDS, SessionStore
from tests.project.test_session import PlaybackState


def add_session(store, sample_key):
    session = Session(open_sample(sample_key))
    store.add(session)
    return session


def test_store_evicts_disconnected_session_after_ttl():
    clock = Mock(return_value=0)
    store = SessionStore(clock)
    disconnected, connected = add_session(store, "fruit"), add_session(store, "loan")
    store.disconnect(disconnected.token)
    assert store[disconnected.token] is disconnected  # a lookup must not reconnect it
    clock.return_value = SESSION_TTL_SECONDS
    store.evict_expired()
    assert store.fork(disconnected.token).project == disconnected.project
    clock.return_value += 1
    store.evict_expired()
    assert (store.fork(disconnected.token), store.connect(connected.token)) == (None, connected)


def test_store_discards_transient_views_and_results_after_last_disconnect():
    clock = Mock(return_value=0)
    store = SessionStore(clock)
    session = add_session(store, "fruit")
    session.get_view(PlaybackState).is_playing = True
    assert Analysis(session.project).table
    store.disconnect(session.token)
    for elapsed, is_retained in ((RECONNECT_TIMEOUT_SECONDS, True), (RECONNECT_TIMEOUT_SECONDS + 1, False)):
        clock.return_value = elapsed
        store.evict_expired()
        assert (session.get_view(PlaybackState).is_playing, RESULT_CACHE.byte_count > 0) == (is_retained, is_retained)


@pytest.mark.parametrize("limit_name", ["MAX_DISCONNECTED_SESSIONS", "MAX_DISCONNECTED_BYTES"])
def test_store_evicts_oldest_disconnected_session_above_limit(monkeypatch, limit_name):
    store = SessionStore(itertools.count().__next__)
    sessions = [add_session(store, key) for key in ("tennis", "loan", "xor")]
    byte_count = sum(len(session.project.state.table.source.data) for session in sessions[1:])
    monkeypatch.setattr(session_store, limit_name, 2 if limit_name == "MAX_DISCONNECTED_SESSIONS" else byte_count)
    for session in sessions:
        store.disconnect(session.token)
    store.evict_expired()
    assert [store.fork(session.token) is not None for session in sessions] == [False, True, True]
