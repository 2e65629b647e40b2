import io

import pandas as pd
from playwright.sync_api import expect

from tests.export.test_report import generate_campaign


def drag_handle(app, x_offset, y_offset):
    box = app.main.locator(".handle").bounding_box()
    app.page.mouse.move(box["x"] + 10, box["y"] + 10)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 10 + x_offset, box["y"] + 10 + y_offset, steps=3)
    app.page.mouse.up()
    app.wait_until_idle()


def test_upload_to_report_and_cutoff(app):
    app.open_path().upload_file("campaign.csv", generate_campaign().to_csv(index=False)).open_page("Segments")
    app.expect_text("Take the top 10% of rows")
    app.main.get_by_role("slider").focus()
    app.press_keys("ArrowRight").expect_text("Take the top 11% of rows")
    report = app.download_file("Download report").decode()
    assert "Take the top 11% of rows" in report
    report_page = app.context.new_page()
    report_page.set_content(report)
    assert report_page.pdf(format="Letter").count(b"/Type /Page\n") == 1
    report_page.close()

    segment = app.main.locator("[data-segment]").nth(1)
    segment.press("Enter")
    expect(app.get_node(segment.get_attribute("data-segment"))).to_contain_class("highlighted")
    button_name = app.main.get_by_role("button", name=" rows").filter(has_text="Download").inner_text()
    rows = pd.read_csv(io.BytesIO(app.download_file(button_name)))
    expect(segment).to_contain_text(f"{(rows['set'] == 'training').sum():,} rows")
    expect(segment).to_contain_text(f"{(rows['set'] == 'test').sum():,} test")

    app.open_page("Accuracy").fill_input("Seed", "20240101123").expect_text(
        "the largest is 2147483648", "Test accuracy"
    )
    app.click_option("Cut-off").expect_text("The default cut-off")
    drag_handle(app, 600, -300)
    app.expect_text("finds 100% of “yes”", "Reset")
