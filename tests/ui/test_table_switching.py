import io
from dataclasses import dataclass

import pandas as pd
import pytest

from explorer.project import actions
from explorer.project.state import SourceFile
from explorer.project.view_state import TableViewState
from explorer.tables.edits import SetCell
from explorer.ui.loading import open_source
from explorer.ui.server import SESSION_STORE
from explorer.ui.session import _ActionQueue
from explorer.ui.widgets.controls import shorten_labels
from tests.ui.driver import AppTestDriver

CSV = b"x,class\n1,a\n2,b\n3,b\n"


@dataclass
class PageNumber(TableViewState):
    value: int = 1


def dispatch_action(driver, action):
    driver.session.get_view(_ActionQueue).actions.append(action)
    return driver.run_script()


def upload_file(driver, data, name="table.csv"):
    return dispatch_action(driver, lambda analysis: open_source(analysis, SourceFile(name, data)))


def edit_first_cell(driver):
    return dispatch_action(driver, lambda analysis: actions.add_edit(analysis.project, SetCell(1, 0, "9")))


def test_user_table_and_pin_outlast_a_corrected_upload_and_a_sample():
    driver = edit_first_cell(upload_file(AppTestDriver(), CSV))
    edited = dispatch_action(driver, lambda analysis: actions.pin_tree(analysis.project)).session.project
    assert upload_file(driver, CSV + b"4,a\n").session.project.pinned == edited.pinned
    assert driver.set_value("selectbox", "Table", "iris").session.project.pinned == edited.pinned
    assert driver.find_widget("selectbox", "Table").options[:2] == ["table.csv (2)", "table.csv"]
    assert driver.set_value("selectbox", "Table", edited.id).session.project == edited


def test_each_sheet_keeps_its_work():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        for name in ("First", "Second"):
            pd.read_csv(io.BytesIO(CSV)).to_excel(writer, sheet_name=name, index=False)
    driver = edit_first_cell(upload_file(AppTestDriver(), buffer.getvalue(), "book.xlsx"))
    edited = driver.set_value("radio", "Criterion", "entropy").session.project
    assert driver.set_value("selectbox", "Sheet", "Second").session.project.state.table.edits == ()
    assert driver.set_value("selectbox", "Sheet", "First").session.project == edited


def test_table_view_state_outlasts_an_edit_but_not_a_new_table():
    driver = upload_file(AppTestDriver(), CSV)
    driver.session.get_view(PageNumber).value = 5
    assert edit_first_cell(driver).session.get_view(PageNumber).value == 5
    assert upload_file(driver, CSV + b"4,a\n").session.get_view(PageNumber).value == 1


def test_upload_is_refused_above_the_limit_for_all_tabs(monkeypatch):
    driver = AppTestDriver()
    monkeypatch.setattr(SESSION_STORE, "max_connected_bytes", 1)
    assert "this file does not fit" in upload_file(driver, CSV + b"5,a\n").text
    assert driver.session.project.state.table.source.sample_key == "tennis"
    assert driver.set_value("selectbox", "Table", "wine").session.project.state.table.source.sample_key == "wine"


@pytest.mark.parametrize(
    "labels",
    [
        ["How satisfied were you with the food", "How satisfied were you with the service", "age"],
        [f"measurement_of_sensor_{sensor}_in_the_north_wing_at_{hour}" for sensor in "ab" for hour in (9, 10)],
        ["x" * 40, "x" * 41],
    ],
)
def test_long_labels_differ_within_their_visible_part(labels):
    shortened = shorten_labels(dict(enumerate(labels))).values()
    assert len({label[:28] for label in shortened}) == len(labels)
