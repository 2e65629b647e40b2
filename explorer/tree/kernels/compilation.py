"""The decorators that compile kernels."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np

# Numba compiles one specialization for each integer width, so narrow integers are widened before a call.
int64 = cast(Callable[[Any], int], np.int64)

# Fibonacci hashing: 2⁶⁴ divided by the golden ratio, as a signed integer.
HASH_MULTIPLIER = 0x9E3779B97F4A7C15 - 2**64

IS_BOUNDS_CHECKED = bool(numba.config.BOUNDSCHECK)  # type: ignore[attr-defined]

# Reference counting (`_nrt`) is off, because it would cost more than the search at a small node.
_NUMBA_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def compute_cache_key(directory: Path) -> str:
    """Hash what Numba's own cache key omits: the source of a kernel's callees, and `NUMBA_BOUNDSCHECK`."""
    sources = b"".join(path.read_bytes() for path in sorted(directory.rglob("*.py")))
    return hashlib.sha256(sources + bytes([IS_BOUNDS_CHECKED])).hexdigest()[:8]


_CACHE_KEY = compute_cache_key(Path(__file__).parent)


def compile_kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile and cache a function that Python calls."""
    function.__qualname__ += f"_{_CACHE_KEY}"
    # Numba raises RuntimeError if no cache directory is writable. Every process then has to compile.
    with suppress(RuntimeError):
        return _compile_function(function, cache=True)
    return _compile_function(function)


def compile_subroutine[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that only kernels call."""
    return _compile_function(function, no_cpython_wrapper=True)


def compile_inline[F: Callable[..., Any]](function: F) -> F:
    """Compile a small function that LLVM inlines into its callers."""
    return _compile_function(function, no_cpython_wrapper=True, forceinline=True)


def compile_ir_inline[F: Callable[..., Any]](function: F) -> F:
    """Inline a large function into its only caller's Numba IR, so that its loops are optimized only once."""
    return _compile_function(function, inline="always")


def _compile_function[F: Callable[..., Any]](function: F, **options: Any) -> F:
    return cast(F, numba.njit(**_NUMBA_OPTIONS, **options)(function))
