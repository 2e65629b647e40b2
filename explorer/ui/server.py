"""Process-wide services: the session store, the Plotly route, kernel warm-up and periodic cleanup."""

import asyncio
import ctypes
import gc
import os
import platform
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import pyarrow as pa
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from explorer.evaluation.comparison import compute_mcnemar_p_value
from explorer.project.session_store import DEFAULT_MAX_CONNECTED_BYTES, SESSION_TTL_SECONDS, SessionStore
from explorer.tables.limits import MAX_FILE_BYTES
from explorer.tree import interpretation, warm_up
from explorer.ui.autosave import MEMORY_STORE
from explorer.web.assets import PLOTLY_ROUTE, Component, compress_plotly_script, get_plotly_path, read_script

MAX_MEGABYTES_VARIABLE = "TREE_EXPLORER_MAX_MEGABYTES"
SESSION_STORE = SessionStore(
    max_connected_bytes=int(os.environ.get(MAX_MEGABYTES_VARIABLE, 0)) * 2**20 or DEFAULT_MAX_CONNECTED_BYTES
)
IS_COMPILING = threading.Event()

_CLEANUP_INTERVAL_SECONDS = 20
_PACKAGE_PARENT = Path(__file__).parents[2]


def _serve_plotly(request: Request) -> Response:
    headers = {"Cache-Control": "max-age=86400"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return FileResponse(get_plotly_path(), headers=headers)
    # Streamlit's middleware would compress the 5 MB bundle again for each browser.
    headers |= {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(compress_plotly_script(), headers=headers, media_type="text/javascript")


async def _serve_component(request: Request) -> Response:
    if (name := request.path_params["name"]) not in Component:
        return Response(status_code=404)
    # The URL has a digest of the script.
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(read_script(Component(name)), headers=headers, media_type="text/javascript")


ROUTES = [
    Route(PLOTLY_ROUTE, _serve_plotly),
    Route("/{prefix:path}assets/components/{digest}/{name:path}.js", _serve_component),
]


@asynccontextmanager
async def manage_lifespan(_app: object) -> AsyncIterator[None]:
    # By default, Starlette writes an upload larger than 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_FILE_BYTES
    threading.Thread(target=_warm_up_process, daemon=True).start()
    cleanup_task = asyncio.create_task(_run_cleanup_loop())
    yield
    cleanup_task.cancel()


def _warm_up_process() -> None:
    """Load the kernels from Numba's cache while the browser is starting. On the first start, fill that cache first."""
    if interpretation.is_cache_empty():
        # In another process, because compiling holds the GIL.
        IS_COMPILING.set()
        with interpretation.interpret_kernels():
            subprocess.run([sys.executable, "-m", warm_up.__name__], cwd=_PACKAGE_PARENT, check=False)
        IS_COMPILING.clear()
    warm_up.warm_up_kernels()
    compute_mcnemar_p_value(1, 2)  # imports scipy.stats
    compress_plotly_script()
    # The objects loaded so far live as long as the process, so later collections can skip them.
    gc.collect()
    gc.freeze()


async def _run_cleanup_loop() -> None:
    while True:
        await asyncio.sleep(_CLEANUP_INTERVAL_SECONDS)
        SESSION_STORE.evict_expired()
        await asyncio.to_thread(MEMORY_STORE.delete_older_than, SESSION_TTL_SECONDS)
        await asyncio.to_thread(_release_memory)


def _release_memory() -> None:
    """Allocators retain freed memory, so one large table would otherwise raise the resident size permanently."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
