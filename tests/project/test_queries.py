from explorer.explanation.timeline import LAST_OFFSET
from explorer.project import queries
from explorer.tables.edits import AddRow, SetCell
from tests.project.helpers import create_two_class_table
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload


def test_missing_target_count_excludes_empty_rows():
    analysis = analyze_edits(analyze_sample("tennis"), AddRow(-1), AddRow(-2), SetCell(-1, 2, "Sunny"))
    assert (queries.count_nonempty_rows(analysis), queries.count_missing_targets(analysis)) == (15, 1)


def test_only_added_rows_count_as_added_after_split():
    analysis = analyze_sample("iris")
    assert not queries.has_rows_added_after_split(analyze_edits(analysis, SetCell(1, 0, "5")))
    assert queries.has_rows_added_after_split(analyze_edits(analysis, AddRow(-1)))
    assert not queries.has_rows_added_after_split(analyze_edits(analyze_sample("tennis"), AddRow(-1)))


def test_copy_of_target_is_a_leaking_feature():
    table = create_two_class_table(200).sort_values("class", ignore_index=True)
    table.insert(0, "copy", table["class"])
    assert queries.get_leaking_features(analyze_upload(table)) == ["copy"]


def test_step_is_cached_and_ends_with_the_node_split():
    analysis = analyze_sample("tennis")
    step = queries.get_step(analysis, analysis.tree.root, LAST_OFFSET)
    assert step.split.split == analysis.tree.root.split
    assert queries.get_step(analyze_sample("tennis"), analysis.tree.root, LAST_OFFSET) is step
