import csv
import io

from playwright.sync_api import expect

import explorer
from tests.support.projects import SPECIAL_CHARACTER_CLASSES, SPECIAL_CHARACTER_CSV


def test_new_table_is_filled_by_keyboard(app):
    app.open_path().click_button("New table").expect_text("New table: 0 rows and 3 columns")
    for column_index, values in ((0, ["1", "9"]), (2, ["low", "high"])):
        app.select_cell(0, column_index)
        for value in values:
            app.page.keyboard.type(value, delay=120)
            app.press_keys("Enter")
    app.click_button("Change column").fill_input("Name", "Hours").press_keys("Escape").expect_text("Hours", "≥ 9")
    app.click_button("Add column").fill_input("Name of the new column", "Mood").press_keys("Escape")
    app.expect_text("4 columns").select_first_row()
    app.page.wait_for_timeout(200)
    app.press_keys("Delete").expect_text("1 row and 4 columns", "only one class, “high”")


def test_appended_row_is_kept_after_column_rename(app):
    app.open_path().edit_cell(0, 1, "Rain")
    app.click_grid(150, 441).wait_until_idle()  # The trailing row, which appends a row.
    app.press_keys("Escape").edit_cell(14, 0, "Maybe").expect_text("15 rows")
    app.click_button("Change column").fill_input("Name", "Play").press_keys("Escape")
    assert explorer.read_table(app.download_file("Download"))["Play"].tolist()[-2:] == ["No", "Maybe"]


def test_pasted_table_reports_invalid_cell_and_keeps_edit_after_header_change(app):
    lines = [f"{'unknown-ish' if index == 3 else index * 1.5}\t{'a' if index < 10 else 'b'}\n" for index in range(30)]
    app.open_path().click_button("Paste").page.get_by_label("Copy cells").fill("size\tclass\n" + "".join(lines))
    app.click_button("Read it").expect_text("Pasted table.txt: 30 rows", "“unknown-ish” in row 3", "≥ 15")
    app.click_button("Treat them as missing").expect_no_text("unknown-ish")
    app.edit_cell(0, 1, "b").click_option("How it was read")
    app.select_option("Header row", "No header").expect_text("31 rows")
    assert app.click_option("Table").download_file("Download").decode().count('"b"') == 21


def test_special_characters_are_shown_literally_on_every_page(app):
    app.open_path().upload_file("R&D $x$.csv", SPECIAL_CHARACTER_CSV)
    app.expect_text("R&D $x$.csv", "to predict <b>class</b>").click_option("ID3")
    rows = list(csv.reader(io.StringIO(app.download_file("Download").decode("utf-8-sig"))))
    assert not any(cell.startswith("=") for row in rows for cell in row)

    app.open_page("Steps").click_button("Next").expect_text("“R&D?” gains")
    for text in (*SPECIAL_CHARACTER_CLASSES, "<i>a</i>", "&lt;"):
        expect(app.main.locator(".stage")).to_contain_text(text)
    expect(app.main.locator(".formulas")).to_contain_text("![p](http://127.0.0.1:9/p.png)")
    app.click_button("Rows").expect_text(*SPECIAL_CHARACTER_CLASSES, "*x* $y$", "![p](http://127.0.0.1:9/p.png)")
    app.click_option("Guess first").expect_text("*x* $y$")

    app.open_page("Tree").expect_text("R&D?", *SPECIAL_CHARACTER_CLASSES)
    app.open_page("Accuracy").select_option("Test rows", "random share").expect_text(*SPECIAL_CHARACTER_CLASSES)
    app.select_option("Test rows", "No test rows")  # a held-out class would have no leaf
    app.open_page("Predict").expect_text("R&D", "*x* $y$", "<b>class</b> =")
    for title in ("Compare", "Export"):
        app.open_page(title).expect_text("R&D", *SPECIAL_CHARACTER_CLASSES)
