import io

import pandas as pd
import pytest
from playwright.sync_api import expect


def test_viewer_collapses_zooms_and_selects_by_mouse_and_keyboard(app):
    app.open_path("/tree")
    nodes = app.main.locator("[data-node]")
    canvas = app.main.locator(".tree-viewer .canvas")
    toggle = app.get_node(2).locator(".collapse-toggle")
    expect(toggle).to_have_attribute("aria-label", "Collapse")
    toggle.click()
    expect(nodes).to_have_count(6)
    expect(toggle).to_have_attribute("aria-label", "Expand")
    app.wait_until_idle().press_keys("Space")
    expect(nodes).to_have_count(8)
    initial_width = canvas.bounding_box()["width"]
    app.press_keys("+")
    assert canvas.bounding_box()["width"] > 1.2 * initial_width
    app.press_keys("0", "ArrowRight", "Enter").expect_text("Rows where Outlook == Sunny", "“Humidity?” wins")
    app.click_button("See its search").expect_text("Step 13 of 21")


def test_dragging_a_node_pans_without_selecting_it(app):
    root = app.open_path("/tree").get_node(0)
    initial_box = root.bounding_box()
    x, y = initial_box["x"] + 20, initial_box["y"] + 20
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    app.page.mouse.move(x + 60, y + 30, steps=3)
    app.page.mouse.up()
    app.wait_until_idle()
    box = root.bounding_box()
    assert (box["x"] - initial_box["x"], box["y"] - initial_box["y"]) == pytest.approx((60, 30), abs=1)
    expect(app.main.locator(".node.current")).to_have_count(0)


def test_node_menu_prunes_splits_and_explains_by_touch_and_keyboard(create_app):
    app = create_app(has_touch=True).open_path("/tree")
    nodes = app.main.locator("[data-node]")
    app.get_node(3).tap()
    app.wait_until_idle().main.get_by_role("button", name="Prune", exact=True).tap()
    expect(nodes).to_have_count(6)
    app.wait_until_idle().press_keys("s")
    expect(nodes).to_have_count(8)
    app.click_option("Training rows")
    rows = pd.read_csv(io.BytesIO(app.download_file("Download 5 rows")))
    assert rows["Outlook"].tolist() == ["Sunny"] * 5
    assert list(rows)[-5:] == ["PlayTennis", "Outlook", "Temperature", "Humidity", "Wind"]
    app.click_button("Why this split?").expect_text("“Humidity?” wins")
    expect(app.page).to_have_title("Steps · Decision Tree Explorer")
