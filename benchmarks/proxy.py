"""Two server instances behind nginx, configured as in docs/hosting.md: python -m benchmarks.proxy [USERS]"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.datasets import make_numeric_dataset
from benchmarks.harness import print_table
from tests.support.browser import AppDriver, launch_chromium
from tests.support.server import ROOT, find_free_port, serve, wait_until_healthy

USER_COUNT = 8

# Chromium resolves every name under localhost to loopback.
_HOST_NAME = "trees.localhost"
_DOCUMENTED_UPSTREAMS = ("127.0.0.1:8501", "127.0.0.1:8502")


def run_benchmark(user_count: int = USER_COUNT) -> None:
    with (
        tempfile.TemporaryDirectory() as directory_name,
        serve("--allow-host", _HOST_NAME, variables=_get_variables(directory_name)) as (first_url, _),
        serve("--allow-host", _HOST_NAME, variables=_get_variables(directory_name)) as (second_url, _),
        launch_chromium() as browser,
    ):
        directory = Path(directory_name)
        port = find_free_port()
        proxy_address = f"127.0.0.1:{port}"
        upstreams = [url.removeprefix("http://") for url in (first_url, second_url)]
        config_path = _write_nginx_config(directory, proxy_address, upstreams)
        with subprocess.Popen(["nginx", "-e", "stderr", "-c", config_path]) as nginx:
            try:
                wait_until_healthy(f"http://{proxy_address}", nginx)
                for user_index in range(user_count):
                    _check_upload_persists(AppDriver(browser, f"http://{_HOST_NAME}:{port}"), 30_000 + user_index)
            finally:
                nginx.terminate()
        assert not (directory / "data").exists(), "A hosted copy wrote to the user's data directory."
        access_log = (directory / "access.log").read_text()
    upload_counts = [str(access_log.count(f"PUT {upstream}")) for upstream in upstreams]
    header = ["Users who kept their table through a reload", "Uploads to the first instance", "To the second"]
    print_table("Two instances behind nginx", header, [[str(user_count), *upload_counts]])


def _get_variables(directory_name: str) -> dict[str, str | None]:
    return {"TREE_EXPLORER_DATA_DIRECTORY": None, "XDG_DATA_HOME": f"{directory_name}/data"}


def _write_nginx_config(directory: Path, proxy_address: str, upstreams: list[str]) -> Path:
    (site_config,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text(), re.DOTALL)
    site_config = site_config.replace("listen 80", f"listen {proxy_address}").replace("trees.example.edu", _HOST_NAME)
    site_config += f"server {{ listen {proxy_address} default_server; return 200 'The default site'; }}"
    for documented_upstream, upstream in zip(_DOCUMENTED_UPSTREAMS, upstreams, strict=True):
        site_config = site_config.replace(documented_upstream, upstream)
    log_config = f'log_format upstreams "$request_method $upstream_addr"; access_log {directory}/access.log upstreams;'
    config_path = directory / "nginx.conf"
    config_path.write_text(
        f"daemon off; master_process off; pid {directory}/pid; events {{}} http {{ {log_config} {site_config} }}"
    )
    return config_path


def _check_upload_persists(app: AppDriver, row_count: int) -> None:
    csv_text = make_numeric_dataset(row_count, 5).table.to_csv(index=False)
    app.open_path().upload_file("upload.csv", csv_text).expect_text(f"{row_count:,} rows")
    app.open_page("Steps").click_button("Next").reload_page().expect_text("Step 2 of")
    app.open_page("Data").expect_text(f"{row_count:,} rows")
    app.context.close()


if __name__ == "__main__":
    run_benchmark(*map(int, sys.argv[1:2]))
