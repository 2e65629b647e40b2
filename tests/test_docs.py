import re

import pytest

from explorer.project.samples import SAMPLES
from tests.support.server import ROOT

PAGES = {path.name: path for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))}
EXAMPLES = {
    f"{name} {number}": code
    for name, path in PAGES.items()
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.DOTALL), 1)
}


def list_anchors(path):
    headings = re.findall(r"^#+ (.*)$", path.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_runs(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(EXAMPLES[name], {})


@pytest.mark.parametrize("name", PAGES)
def test_relative_links_resolve(name):
    page = PAGES[name]
    for file_name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / file_name if file_name else page
        assert target.exists(), file_name
        assert not anchor or anchor in list_anchors(target), anchor


def test_architecture_page_names_existing_paths():
    paths = re.findall(r"`(\w+/[\w/]*(?:\.py|\.js)?)`", PAGES["architecture.md"].read_text("utf-8"))
    assert len(paths) > 20
    assert [path for path in paths if not (ROOT / path).exists() and not (ROOT / "explorer" / path).exists()] == []


def test_ci_runs_readme_test_command():
    (command,) = re.findall(r".*/pytest$", PAGES["README.md"].read_text("utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text("utf-8")


def test_teaching_page_lists_every_sample():
    section = PAGES["teaching.md"].read_text("utf-8").split("## The samples")[1]
    assert re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE) == list(SAMPLES)
