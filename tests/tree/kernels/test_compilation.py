import os
import shutil
import subprocess
import sys

import pytest

from explorer.tree.kernels import compilation
from tests.tree.helpers import PROJECT_ROOT

KERNEL_DIRECTORY = PROJECT_ROOT / "explorer/tree/kernels"


def test_only_kernel_directory_compiles_functions():
    decorators = ("compile_kernel", "compile_subroutine", "compile_inline", "compile_ir_inline")
    for path in (PROJECT_ROOT / "explorer").rglob("*.py"):
        if any(decorator in path.read_text(encoding="utf-8") for decorator in decorators):
            assert path.is_relative_to(KERNEL_DIRECTORY)


def test_cache_key_changes_with_every_kernel_file(tmp_path):
    for path in KERNEL_DIRECTORY.glob("*.py"):
        shutil.copy(path, tmp_path)
    keys = [compilation.compute_cache_key(tmp_path)]
    assert keys[0] == compilation._CACHE_KEY
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes() + b"\n")
        keys.append(compilation.compute_cache_key(tmp_path))
    assert len(set(keys)) == len(keys)


@pytest.mark.skipif(sys.platform != "linux", reason="Numba's user cache directory depends on the platform")
@pytest.mark.parametrize("has_home", [True, False])
def test_kernels_compile_in_read_only_installation(tmp_path, has_home):
    for directory in ("explorer", "data"):
        shutil.copytree(PROJECT_ROOT / directory, tmp_path / directory, ignore=shutil.ignore_patterns("__pycache__"))
    # A file in place of a directory prevents writes even by root.
    (tmp_path / "explorer/tree/kernels/__pycache__").touch()
    home = tmp_path / "home"
    if has_home:
        home.mkdir()
    else:
        home.touch()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "XDG_"))}
    # One small kernel is enough to locate the cache; a fit would compile for seconds.
    script = (
        "import numpy; from explorer.tree.kernels.best_split import find_best_index; "
        "print(find_best_index(numpy.arange(3.0), 1.0, False))"
    )
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={**environment, "HOME": str(home)},
        capture_output=True,
        text=True,
    )
    assert (result.stdout, result.stderr) == ("1\n", "")
    assert any(tmp_path.rglob("*.nbi")) == has_home
