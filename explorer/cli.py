"""The tree-explorer command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from streamlit.web import cli as streamlit_cli

from explorer.errors import TableError
from explorer.project.samples import APP_DIRECTORY
from explorer.tables.limits import check_file_size
from explorer.ui.autosave import DATA_DIRECTORY_VARIABLE, LOOPBACK_HOSTS
from explorer.ui.loading import STARTUP_FILE_VARIABLE


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("tree-explorer", description="See why a decision tree makes each split.")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or a saved project to open")
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free one from 8501")
    parser.add_argument("--host", metavar="H", help="default: this computer only; 0.0.0.0 lets the network in")
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a name that a proxy serves it under"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    saving = parser.add_mutually_exclusive_group()
    saving.add_argument("--data-directory", metavar="D", help="save every user's work in this directory")
    saving.add_argument(
        "--no-autosave", dest="data_directory", action="store_const", const="", help="never write work to disk"
    )
    arguments = parser.parse_args(argv)
    if arguments.data_directory is not None:
        os.environ[DATA_DIRECTORY_VARIABLE] = arguments.data_directory
    if arguments.file:
        try:
            with arguments.file.open("rb"):
                check_file_size(arguments.file.stat().st_size)
        except OSError as error:
            parser.error(f"cannot open {arguments.file}: {error.strerror}")
        except TableError as error:
            parser.error(f"cannot open {arguments.file}: {error}")
        os.environ[STARTUP_FILE_VARIABLE] = str(arguments.file.resolve())
    # Only `streamlit run` reads the .streamlit/config.toml next to app.py.
    sys.argv = ["streamlit", "run", str(APP_DIRECTORY / "app.py"), *_build_streamlit_flags(arguments)]
    streamlit_cli.main()


def _build_streamlit_flags(arguments: argparse.Namespace) -> list[str]:
    flags = []
    if arguments.port is not None:
        flags.append(f"--server.port={arguments.port}")
    if arguments.no_browser:
        flags.append("--server.headless=true")
    if arguments.host:
        flags.append(f"--server.address={arguments.host}")
    is_remote = arguments.host not in (None, *LOOPBACK_HOSTS)
    if arguments.allow_host:
        flags += [f"--server.allowedHosts={name}" for name in (*sorted(LOOPBACK_HOSTS), *arguments.allow_host)]
    elif is_remote:
        flags.append("--server.allowedHosts=*")
    if is_remote:
        # This prevents Streamlit's public IP lookup.
        flags.append(f"--browser.serverAddress={arguments.host}")
    return flags


if __name__ == "__main__":
    main()
