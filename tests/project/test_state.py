from explorer.project.samples import open_sample
from explorer.project.state import SourceFile


def test_source_files_are_compared_by_content():
    assert len({SourceFile("a.csv", b"x,y"), SourceFile("a.csv", b",".join([b"x", b"y"]))}) == 1
    assert SourceFile("a.csv", b"x,y") != SourceFile("a.csv", b"x,z")


def test_fingerprint_distinguishes_ids_with_equal_hashes():
    first, second = (open_sample("tennis").replace_state(target_id=target_id) for target_id in (-1, -2))
    assert first.state.fingerprint != second.state.fingerprint
