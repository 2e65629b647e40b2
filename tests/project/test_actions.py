import pytest

from explorer import TableError
from explorer.evaluation.metrics import compute_training_score
from explorer.explanation.timeline import StepCursor, StepGranularity
from explorer.plotting.collapse import CollapseState
from explorer.project import actions, queries
from explorer.project.analysis import Analysis
from explorer.project.samples import open_sample
from explorer.project.state import SavedView, SourceFile
from explorer.tables.edits import DeleteColumn, RenameColumn, SetCell
from explorer.tree.model.split import Split
from tests.project.helpers import create_two_class_table
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload


def test_upload_of_fifty_rows_gets_holdout_and_automatic_pruning():
    small, large = analyze_upload(create_two_class_table(49)), analyze_upload(create_two_class_table(50))
    assert (len(small.test_rows), small.parameters.ccp_alpha) == (0, 0)
    assert (len(large.test_rows), large.parameters.pruning) == (12, "auto")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "is empty"),
        ("a,b,class\n1,2,x\n3,4,x\n", "“class” has only one class, “x”"),
        ("a,b,label\n1,2,\n3,4,\n", "“label” is missing in every row"),
        ("size,answer\n1,x\n2,x\n", "“answer” has only one class"),
    ],
)
def test_upload_without_usable_target_is_rejected(contents, message):
    with pytest.raises(TableError, match=message):
        analyze_upload(contents)


def test_test_table_without_a_feature_is_rejected():
    with pytest.raises(TableError, match="lacks “diameter”"):
        actions.open_test_table(analyze_sample("fruit"), SourceFile("t.csv", b"color,size,label\nRed,1,Grape\n"))


def test_new_table_has_a_tree_once_cells_are_filled():
    empty = Analysis(actions.create_table(open_sample("fruit")))
    with pytest.raises(TableError, match="missing in every row"):
        _ = empty.tree
    edits = [SetCell(-1, -1, "1"), SetCell(-1, -3, "low"), SetCell(-2, -1, "9"), SetCell(-2, -3, "high")]
    assert analyze_edits(empty, *edits).tree.root.question == "Is A >= 9?"


def test_reset_keeps_columns_of_a_new_table():
    empty = Analysis(actions.create_table(open_sample("fruit")))
    edited = analyze_edits(empty, RenameColumn(-1, "size"), SetCell(-1, -1, "1"))
    frame = Analysis(actions.reset_edits(edited.project)).table.frame
    assert list(frame.columns) == ["size", "B", "Class"]
    assert frame.isna().all(axis=None)


def test_validation_guesses_a_target_if_its_column_is_deleted():
    tennis = analyze_sample("tennis")
    assert actions.validate_project(tennis.project) == tennis.project
    edited = analyze_edits(tennis, DeleteColumn(tennis.state.target_id))
    assert Analysis(actions.validate_project(edited.project)).roles.target in edited.table.frame.columns


def test_new_target_resets_the_view_except_for_granularity():
    view = {"cursor": StepCursor(("Sunny",), 2, StepGranularity.NODE), "collapse": CollapseState(20)}
    project = actions.set_target(open_sample("tennis").replace_view(**view), 0)
    assert project.view == SavedView(StepCursor(granularity=StepGranularity.NODE))


def test_moving_the_cursor_leaves_the_state_unchanged():
    project = open_sample("tennis")
    moved = actions.move_cursor(project, ("Sunny",))
    assert moved.state is project.state
    assert moved.fingerprint != project.fingerprint


def test_chosen_alpha_is_reset_when_impurity_units_change():
    project = analyze_sample("diabetes", ccp_alpha=300.0).project
    for changed in (actions.set_task(project, "classes"), actions.set_parameters(project, algorithm="id3")):
        assert changed.state.parameters.ccp_alpha == "auto"
    assert actions.set_parameters(project, max_depth=2).state.parameters.ccp_alpha == 300


def test_forced_root_split_beats_greedy_search_on_xor():
    greedy = analyze_sample("xor")
    forced = Analysis(actions.force_split(greedy, (), Split("Upstairs", "==", "Up")))
    assert (compute_training_score(greedy.tree), compute_training_score(forced.tree)) == (2 / 3, 1)
    assert queries.get_cross_validation(forced).score > queries.get_cross_validation(greedy).score + 0.2


def test_forced_split_follows_a_rename_and_is_rejected_after_a_deletion():
    forced = Analysis(actions.force_split(analyze_sample("tennis"), (), Split("Wind", "each", ())))
    column_id = forced.table.column_ids_by_name["Wind"]
    renamed = analyze_edits(forced, RenameColumn(column_id, "Breeze")).tree
    assert (renamed.root.question, renamed.rejected_paths) == ("Breeze?", ())
    deleted = analyze_edits(forced, DeleteColumn(column_id)).tree
    assert (deleted.root.question, deleted.rejected_paths) == ("Outlook?", ((),))
