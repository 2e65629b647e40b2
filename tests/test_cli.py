import sys

import pytest

from explorer import cli


@pytest.mark.parametrize(
    ("arguments", "expected_flags"),
    [
        ([], []),
        (["--port", "9000", "--no-browser"], ["--server.port=9000", "--server.headless=true"]),
        (
            ["--allow-host", "a.test"],
            [f"--server.allowedHosts={name}" for name in ("127.0.0.1", "::1", "localhost", "a.test")],
        ),
        (["--host", "localhost"], ["--server.address=localhost"]),
        (
            ["--host", "0.0.0.0"],
            ["--server.address=0.0.0.0", "--server.allowedHosts=*", "--browser.serverAddress=0.0.0.0"],
        ),
    ],
)
def test_only_non_loopback_host_allows_remote_clients(arguments, expected_flags, monkeypatch):
    monkeypatch.setattr(cli.streamlit_cli, "main", lambda: None)
    monkeypatch.setattr(sys, "argv", [])
    cli.main(arguments)
    assert sys.argv[3:] == expected_flags


def test_missing_file_is_rejected_before_server_starts(capsys):
    with pytest.raises(SystemExit):
        cli.main(["no-such.csv"])
    assert "cannot open no-such.csv: No such file" in capsys.readouterr().err
