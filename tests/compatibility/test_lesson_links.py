from urllib.parse import parse_qsl

import pytest

from explorer.project.analysis import Analysis
from explorer.storage.lesson_links import LINK_PARAMETER_NAMES, decode_link, encode_link
from tests.compatibility.snapshot import FIXTURE_DIRECTORY, build_link_snapshot, read_json

LINKS = {path.stem: read_json(path) for path in sorted(FIXTURE_DIRECTORY.glob("**/links/*.json"))}


def decode_query(query):
    return decode_link(dict(parse_qsl(query, keep_blank_values=True)))


@pytest.mark.parametrize("name", LINKS)
def test_link_matches_released_snapshot(name):
    assert build_link_snapshot(decode_query(LINKS[name]["query"])) == LINKS[name]["expected"]


@pytest.mark.parametrize("name", LINKS)
def test_link_encodes_to_released_parameters(name):
    project = decode_query(LINKS[name]["query"])
    assert encode_link(Analysis(project)) == LINKS[name]["canonical_parameters"]


def test_every_link_parameter_has_non_default_value_in_some_fixture():
    # A canonical link holds only the parameters that differ from its sample's defaults.
    non_default_names = {name for link in LINKS.values() for name in link["canonical_parameters"]}
    assert {name for name in non_default_names if not name.startswith("view.")} == LINK_PARAMETER_NAMES
