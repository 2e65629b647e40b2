import csv
import io

import pytest
from playwright.sync_api import expect

import explorer

_CLIPBOARD_PERMISSIONS = ["clipboard-read", "clipboard-write"]


@pytest.fixture
def app(create_app):
    return create_app(permissions=_CLIPBOARD_PERMISSIONS).open_path()


def paste_cells(app, row_index, column_index, text):
    app.select_cell(row_index, column_index).page.evaluate("text => navigator.clipboard.writeText(text)", text)
    app.page.wait_for_timeout(300)  # the grid updates its accessible cells, which name the selection, after a delay
    return app.press_keys("ControlOrMeta+v")


def test_cells_are_entered_in_the_format_of_the_file(app):
    app.upload_file("t.csv", "price;day;mass;sold\n1,5;20/01/2024;100 g;no\n2,5;21/02/2024;900 g;yes\n")
    paste_cells(app, 0, 0, "62,94\t25/03/2024\t2 kg").edit_cell(1, 0, "1e3")
    app.edit_cell(1, 2, "heavy").expect_text("“heavy” is not a number in g")
    paste_cells(app, 0, 2, "1\t2\t3").expect_text("Nothing was pasted", "only 2 can be edited")
    table = explorer.read_table(app.download_file("Download"))
    assert (table["price"].tolist(), table["mass"].tolist()) == ([62.94, 1000], [2000, 900])
    assert table["day"].dt.month.tolist() == [3, 2]


def test_pasted_headings_name_the_columns_and_double_click_deletes_one(app):
    app.click_button("New table")
    paste_cells(app, 0, 0, "sky\twind\theat\tmood\tplay\nsun\t3\t20\tgood\tyes\nrain\t9\t11\tbad\tno\n")
    app.expect_text("2 rows and 5 columns, to predict play").click_button("Change column")
    app.page.get_by_role("button", name="Delete column").dblclick(delay=150)
    app.wait_until_idle().expect_text("4 columns")
    assert list(explorer.read_table(app.download_file("Download")).columns) == ["wind", "heat", "mood", "play"]


def test_pager_takes_a_click_after_a_cell_and_resets_with_the_table(app):
    rows = "x,y\n" + "".join(f"{index % 7},{index % 2}\n" for index in range(1_500))
    page_input = app.upload_file("long.csv", rows).main.get_by_label("Page", exact=True)
    app.click_grid(150, 50).page.wait_for_timeout(400)
    box = app.main.get_by_test_id("stNumberInputStepUp").bounding_box()
    app.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page_input).to_have_value("2")
    app.wait_until_idle().expect_text("1,500 rows").upload_file("other.csv", rows + "1,1\n")
    expect(page_input).to_have_value("1")


def test_refused_file_is_read_with_other_options(app):
    app.upload_file("t.csv", "kind,y\na,same\nb,same\nc,same\n").expect_text("only one class", "another way")
    app.select_option("Header row", "No header").expect_text("t.csv: 4 rows").expect_no_text("another way")
    app.upload_file("cz.csv", "město,hrát\nPlzeň,ano\nDéšť,ne\n".encode("cp1250")).expect_text("another encoding")
    app.select_option("Encoding", "Central").expect_text("cz.csv: 2 rows", "město")


def test_file_to_score_has_read_controls_and_keeps_its_cells(app):
    app.upload_file("t.csv", "day,late\n2023-01-20,no\n2023-05-20,no\n2023-10-20,yes\n2023-12-20,yes\n")
    app.open_page("Predict")
    expect(app.main.get_by_label("day", exact=True)).to_have_value("2023-01-20")
    app.click_option("A table").upload_file("new.csv", "code,day\n00042,05/11/2023\n").click_button(
        "Read the day first"
    )
    (row,) = csv.DictReader(io.StringIO(app.download_file("Download the scored table").decode("utf-8-sig")))
    assert (row["predicted late"], row["code"], row["day"]) == ("yes", "00042", "05/11/2023")
