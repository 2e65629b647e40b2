"""Chooses where a tab's work is saved: in the user's data directory, in the operator's directory, or in memory."""

import os
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
import streamlit as st

from explorer.storage.autosave import AutosaveStore

# Names the directory. If it is set but empty, nothing is written to disk.
DATA_DIRECTORY_VARIABLE = "TREE_EXPLORER_DATA_DIRECTORY"
LOOPBACK_HOSTS = frozenset(("localhost", "127.0.0.1", "::1"))
MEMORY_STORE = AutosaveStore(None, max_bytes=256 * 2**20)

_COMMUNITY_CLOUD_HOSTS = "*.streamlit.app"  # in the bundled config.toml
_PROXY_HEADER_PREFIXES = ("forwarded", "x-forwarded-", "x-real-ip", "via")


def select_store() -> AutosaveStore:
    directory = os.environ.get(DATA_DIRECTORY_VARIABLE)
    if directory is None and is_local_request():
        directory = platformdirs.user_data_dir("decision-tree-explorer", appauthor=False)
    return _open_store(Path(directory).expanduser()) if directory else MEMORY_STORE


def is_local_request() -> bool:
    """Return whether the server accepts only this computer, and the browser reaches it without a proxy.

    A proxy may add no header and rewrite Host, but the URL in the browser then has another host or port.
    """
    url = urlsplit(st.context.url or "")
    allowed_hosts = set(st.get_option("server.allowedHosts")) - {_COMMUNITY_CLOUD_HOSTS}
    return (
        bool(allowed_hosts)
        and LOOPBACK_HOSTS.issuperset((st.get_option("server.address"), *allowed_hosts, url.hostname))
        and (url.scheme, url.port or 80) == ("http", st.get_option("server.port"))
        and not any(name.lower().startswith(_PROXY_HEADER_PREFIXES) for name in st.context.headers)
    )


@cache
def _open_store(directory: Path) -> AutosaveStore:
    return AutosaveStore(directory)
