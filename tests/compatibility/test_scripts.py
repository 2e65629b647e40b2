import runpy

import pytest

from tests.compatibility.snapshot import FIXTURE_DIRECTORY, MEAN_PATTERN

PROJECT_ROOT = FIXTURE_DIRECTORY.parents[2]
SCRIPT_PATHS = sorted(FIXTURE_DIRECTORY.glob("scripts/*/script.py.txt"))
DOC_EXAMPLE_PATHS = sorted(FIXTURE_DIRECTORY.glob("doc_examples/*.py.txt"))


@pytest.mark.parametrize("path", SCRIPT_PATHS, ids=lambda path: path.parent.name)
def test_exported_script_prints_released_output(path, monkeypatch, capsys):
    monkeypatch.chdir(path.parent)
    runpy.run_path(str(path))
    output, expected = capsys.readouterr().out, path.with_name("stdout.txt").read_text("utf-8")
    assert MEAN_PATTERN.sub("", output) == MEAN_PATTERN.sub("", expected)
    # The fixtures have unrounded means.
    means, expected_means = (list(map(float, MEAN_PATTERN.findall(text))) for text in (output, expected))
    assert means == pytest.approx(expected_means, abs=5e-4)


@pytest.mark.parametrize("path", DOC_EXAMPLE_PATHS, ids=lambda path: path.name.removesuffix(".py.txt"))
def test_released_doc_example_runs(path, monkeypatch):
    monkeypatch.chdir(PROJECT_ROOT)
    runpy.run_path(str(path))
