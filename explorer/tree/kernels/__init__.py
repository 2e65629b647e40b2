"""Every Numba function.

Kernels neither allocate nor check bounds, so the caller sizes every buffer: see `buffers`. The cache key hashes this
directory only, so a kernel must not use a function or a constant from outside it.
"""
