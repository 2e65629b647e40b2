"""Runs the kernels as plain Python, so that a small table need not wait for their first compilation."""

import importlib
import pkgutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from explorer.tree import kernels

# Interpreting a call on larger arrays could take longer than the compilation.
MAX_INTERPRETED_ARRAY_SIZE = 30_000


def is_cache_empty() -> bool:
    """Return whether there is a writable cache directory, and it holds none of the current kernels."""
    cached_kernels = [kernel for kernel in _list_kernels() if kernel.stats.cache_path]
    return bool(cached_kernels) and not any(
        any(Path(kernel.stats.cache_path).glob(f"*.{kernel.py_func.__qualname__}-*.nbi")) for kernel in cached_kernels
    )


@contextmanager
def interpret_kernels() -> Iterator[None]:
    """Within the block, a call that is not compiled yet is interpreted. One on large arrays waits for the block's end.

    Numba looks up `_compile_for_args` only if it has no specialization, so compiled calls cost nothing more.
    """
    has_ended = threading.Event()

    def select_implementation(kernel: Any, *args: Any, **kwargs: Any) -> Callable[..., Any]:
        if _get_max_array_size(args) <= MAX_INTERPRETED_ARRAY_SIZE:
            return get_interpreted_kernel(kernel)
        has_ended.wait()
        return kernel._compile_for_args(*args, **kwargs)

    for kernel in _list_kernels():
        kernel._compile_for_args = partial(select_implementation, kernel)
    try:
        yield
    finally:
        for kernel in _list_kernels():
            del kernel._compile_for_args
        has_ended.set()


def get_interpreted_kernel(kernel: Any) -> Callable[..., Any]:
    # As in compiled code, hashes wrap around and a division by zero gives an infinity.
    @np.errstate(all="ignore")
    def call_function(*args: Any) -> Any:
        return _convert_result(_copy_functions()[kernel](*map(_convert_argument, args)))

    return call_function


class _WideningArray(np.ndarray):
    """Numba does integer arithmetic in 64 bits, but NumPy does it in the width of the element."""

    def __getitem__(self, key: Any) -> Any:
        return _widen_integer(super().__getitem__(key))

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


class _WideningRecord(np.record):  # type: ignore[misc]
    def __getitem__(self, key: Any) -> Any:
        return _widen_integer(super().__getitem__(key))


def _widen_integer(value: Any) -> Any:
    return np.int64(value) if isinstance(value, np.integer) and value.itemsize < 8 else value


def _convert_argument(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_convert_argument, value))
    if isinstance(value, np.ndarray | np.void) and value.dtype.names:
        value = value.view((_WideningRecord, value.dtype))
    return value.view(_WideningArray) if isinstance(value, np.ndarray) else _widen_integer(value)


def _convert_result(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_convert_result, value))
    return value.item() if isinstance(value, np.number | np.bool_) else value


@cache
def _list_namespaces() -> list[dict[str, Any]]:
    modules = pkgutil.walk_packages(kernels.__path__, f"{kernels.__name__}.")
    return [vars(importlib.import_module(module.name)) for module in modules]


@cache
def _list_kernels() -> set[Any]:
    return {value for namespace in _list_namespaces() for value in namespace.values() if hasattr(value, "py_func")}


@cache
def _copy_functions() -> dict[Any, FunctionType]:
    """Copy the source function of each kernel, with globals in which every callee is such a copy too."""
    namespaces = {namespace["__name__"]: dict(namespace) for namespace in _list_namespaces()}
    copies = {}
    for kernel in _list_kernels():
        function = kernel.py_func
        namespace = namespaces[function.__module__]
        copies[kernel] = FunctionType(function.__code__, namespace, None, function.__defaults__, function.__closure__)
    for namespace in namespaces.values():
        namespace |= {name: copies[value] for name, value in namespace.items() if hasattr(value, "py_func")}
    return copies


def _get_max_array_size(value: object) -> int:
    if isinstance(value, tuple):
        return max(map(_get_max_array_size, value), default=0)
    return value.size if isinstance(value, np.ndarray) else 0
