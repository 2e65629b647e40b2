import os
import subprocess
import sys
import urllib.request
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.support.server import ROOT, serve


def test_wheel_contains_app_and_runs_from_any_directory(tmp_path):
    (wheel_path,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site_directory = tmp_path / "site"
    with zipfile.ZipFile(wheel_path) as archive:
        archive.extractall(site_directory)
        names = {name for name in archive.namelist() if "dist-info" not in name}
    app_files = [ROOT / "app.py", ROOT / ".streamlit/config.toml", *ROOT.glob("pages/*.py"), *ROOT.glob("data/*")]
    assert {f"explorer/{path.relative_to(ROOT).as_posix()}" for path in app_files} <= names
    assert {"explorer/web/static/tree_viewer.js", "explorer/export/handout.html"} <= names
    assert not [name for name in names if "__pycache__" in name or not name.startswith("explorer/")]

    popen_kwargs = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site_directory)}}
    command = [sys.executable, "-c", "from explorer.cli import APP_DIRECTORY; print(APP_DIRECTORY)"]
    assert subprocess.check_output(command, text=True, **popen_kwargs).strip() == str(site_directory / "explorer")
    with serve(**popen_kwargs) as (url, _):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert b"plotly.js" in opener.open(f"{url}/assets/plotly.min.js").read(200)
