import pandas as pd
import pytest

from explorer.project import actions, table_actions
from explorer.project.analysis import Analysis
from explorer.project.state import SourceFile
from explorer.tables.edits import Bins, FilterRows, SetCategoryOrder
from explorer.tables.reader import ReadOptions
from explorer.ui.navigation import PageId
from tests.support.projects import analyze_edits, analyze_sample, analyze_upload
from tests.ui.driver import AppTestDriver


@pytest.mark.parametrize(
    ("label", "value", "expected_options"),
    [
        ("Header row", 1, ReadOptions(header_row=1)),
        ("Separator", ";", ReadOptions(separator=";")),
        ("Encoding", "cp1251", ReadOptions(encoding="cp1251")),
        ("Decimal mark", ",", ReadOptions(decimal=",")),
        ("Dates", False, ReadOptions(day_first=False)),
    ],
)
def test_read_option_control_sets_and_clears_its_override(label, value, expected_options):
    driver = AppTestDriver(analyze_upload("x;y\n1;a\n2;b\n3;a\n").project).open_page("data")
    driver.select_pane("How it was read").set_value("selectbox", label, value)
    assert driver.session.project.state.table.options == expected_options
    driver.set_value("selectbox", label, "auto")
    assert driver.session.project.state.table.options == ReadOptions()


def open_prepare_pane(analysis):
    return AppTestDriver(analysis.project).open_page("data").select_pane("Prepare")


def get_frame(driver):
    return Analysis(driver.session.project).table.frame


def test_logarithm_of_the_target_becomes_the_target_and_is_undone():
    driver = open_prepare_pane(analyze_sample("diabetes")).click_button("Add the column")
    assert "to predict log progression" in driver.text
    assert "“progression” (the source of the target)" in driver.text
    assert "to predict progression" in driver.click_button("Undo").text


def test_threshold_typed_just_before_the_click_is_used():
    driver = open_prepare_pane(analyze_sample("diabetes")).set_value("selectbox", "Method", "Threshold")
    driver.find_widget("text_input", "Threshold").set_value("300")
    frame = get_frame(driver.click_button("Add the column"))
    assert frame["progression at least 300"].eq("yes").tolist() == frame["progression"].ge(300).tolist()


def test_values_are_grouped_filtered_and_ordered():
    driver = open_prepare_pane(analyze_sample("tennis")).set_value("selectbox", "Column", 2)
    driver.set_value("multiselect", "Values of group 1", ["Sunny", "Overcast"])
    driver.set_value("text_input", "Name of group 1", "Dry").click_button("Add the column")
    assert get_frame(driver)["Outlook group"].value_counts().to_dict() == {"Dry": 9, "Rain": 5}
    driver.set_value("radio", "Operation", "Filter rows").set_value("multiselect", "Values", ["Rain", "Sunny"])
    assert "4 rows filtered out" in driver.click_button("Apply the filter").text
    driver.set_value("radio", "Operation", "Order categories")
    driver.set_value("multiselect", "From lowest to highest", ["Sunny", "Overcast"]).click_button("Set the order")
    assert "“Outlook” is ordered: Sunny < Overcast < Rain." in driver.text
    for _ in range(3):
        driver.click_button("Remove")
    pd.testing.assert_frame_equal(get_frame(driver), analyze_sample("tennis").table.frame)


def test_every_page_renders_a_prepared_table():
    analysis = analyze_edits(analyze_sample("penguins"), SetCategoryOrder(0, ("Dream", "Biscoe")), FilterRows(1, "36"))
    analysis = Analysis(table_actions.derive_column(analysis, "flipper", 3, Bins(("190", "210"))))
    project = table_actions.derive_column(analysis, "mass", 4, Bins(("3500", "4500")), is_target=True)
    driver = AppTestDriver(project)
    page_texts = {page: driver.open_page(page).text for page in PageId}
    assert "The tree predicts mass =" in page_texts["predict"]


def test_count_of_test_rows_excludes_missing_targets():
    table = pd.DataFrame({"x": [row % 7 + row / 100 for row in range(80)], "y": [None, "a", "b", "a"] * 20})
    analysis = analyze_upload(table)
    assert f"with {analysis.test_rows['y'].count()} kept" in AppTestDriver(analysis.project).open_page("data").text


def test_total_row_and_words_among_numbers_have_choices():
    rows = "".join(f"firm {index},{index * 3 + 1},{index % 2}\n" for index in range(30))
    driver = AppTestDriver(analyze_upload(f"firm,sales,y\n{rows}late,12 min,1\nTotal,7,0\n").project).open_page("data")
    assert "“12 min” in row 30" in driver.text
    assert get_frame(driver)["firm"].iloc[-1] == "Total"
    assert get_frame(driver.click_button("Drop as a total"))["firm"].iloc[-1] == "late"
    assert get_frame(driver.click_button("Read the column as text"))["sales"].iloc[30] == "12 min"


def test_test_table_has_its_own_read_options():
    analysis = analyze_upload("day,late\n2023-01-20,no\n2023-05-20,no\n2023-10-20,yes\n2023-12-20,yes\n")
    project = actions.open_test_table(analysis, SourceFile("test.csv", b"day,late\n05/11/2023,yes\n"))
    driver = AppTestDriver(project).open_page("accuracy").select_pane("Test table").click_button("Read the day first")
    assert Analysis(driver.session.project).test_rows["day"].tolist() == [pd.Timestamp("2023-11-05")]


def test_long_feature_names_stay_distinct():
    prefix = "Customer satisfaction survey, question about the delivery "
    driver = AppTestDriver(analyze_upload(f"{prefix}time;{prefix}cost;y\n1;5;a\n2;5;b\n1;6;a\n").project)
    driver.open_page("data")
    assert [option[-5:] for option in driver.app.main.multiselect[0].options] == ["…time", "…cost"]
    assert [option[-5:] for option in driver.find_widget("selectbox", "Column").options] == ["…time", "…cost", "y"]
    assert "Customer satisfacti\\u2026elivery time" in driver.app.main.dataframe[0].proto.columns
