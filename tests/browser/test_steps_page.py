import pytest
from playwright.sync_api import expect

from tests.support.layout import find_layout_problems


def get_bar_lengths(app):
    return app.main.locator(".gain-panel .chart").evaluate("chart => chart.data[0].x")


def drag_threshold(app, fraction):
    """Drag to `fraction` of the plot's width."""
    plot_area = app.main.locator(".feature-panel .nsewdrag").first.bounding_box()
    app.main.locator(".threshold-handle").hover()
    app.page.mouse.down()
    app.page.mouse.move(plot_area["x"] + fraction * plot_area["width"], plot_area["y"] + 20, steps=4)
    app.page.mouse.up()
    return app.wait_until_idle()


def test_shortcuts_work_whichever_control_has_focus(app):
    app.open_path("/steps").press_keys("PageDown").expect_text("Step 2 of")
    app.click_option("Gini").press_keys("ArrowRight").expect_text("Step 3 of", "ID3 with gini")
    app.select_option("Move", "By column").press_keys("ArrowRight", "PageDown", "PageUp").expect_text("Step 4 of")
    app.press_keys("End", "Home", "PageDown", "Shift+P", "PageDown", "PageDown").expect_text("Step 4 of")
    expect(app.sidebar).to_be_hidden()
    app.press_keys("Escape").seek_step(8).press_keys("ArrowLeft").expect_text("Step 7 of")
    app.open_page("Tree").press_keys("PageDown").open_page("Steps").expect_text("Step 7 of")


def test_cursor_survives_reload_and_navigation_before_it_is_reported(app):
    app.open_path("/steps?sample=tennis&step=2")
    for key in ("PageDown", "PageDown"):
        app.page.keyboard.press(key)
    app.reload_page().expect_text("Step 4 of", "“Humidity?” gains 0.152")
    app.page.keyboard.press("PageDown")
    app.open_page("Tree").open_page("Steps").expect_text("Step 5 of")


def test_guess_is_judged_and_sum_is_labelled_with_winner(app):
    app.open_path("/steps").click_option("Guess first")
    app.expect_text("Which column will win?").expect_no_text("0.247")
    app.main.get_by_role("button", name="Wind").click()
    app.expect_text("Your guess, “Wind”, gains 0.048. “Outlook?” wins", "The gain of “Outlook?”", "Step 6 of")
    assert get_bar_lengths(app) == pytest.approx([0.246750, 0.151836, 0.048127, 0.029223], abs=1e-6)


def test_dots_separate_into_branches_and_show_their_rows(create_app):
    app = create_app(has_touch=True, reduced_motion="reduce").open_path("/steps?sample=tennis&step=6")
    boxes = [box.bounding_box() for box in app.main.locator(".dots-box.chosen").all()]
    dots = [dot.bounding_box() for dot in app.main.locator(".dots path").all()]
    assert [sum(0 < dot["x"] - box["x"] < box["width"] for dot in dots) for box in boxes] == [4, 5, 5]
    first_dot = min(dots, key=lambda dot: dot["x"])
    app.page.touchscreen.tap(first_dot["x"] + first_dot["width"] / 2, first_dot["y"] + first_dot["height"] / 2)
    tooltip = app.main.locator(".dot-tooltip")
    expect(tooltip).to_contain_text("PlayTennis YesOutlookOvercast")
    app.press_keys(*["ArrowUp"] * 4)
    expect(tooltip).to_contain_text("OutlookSunny")


def test_tree_grows_with_steps_and_node_click_moves_cursor(app):
    app.open_path("/steps")
    built_nodes = app.main.locator(".node:not(.unbuilt)")
    expect(built_nodes).to_have_count(1)
    app.seek_step(6)
    expect(built_nodes).to_have_count(4)
    app.get_node(3).click()
    app.expect_text("where Outlook == Sunny", "These 5 rows (No: 3, Yes: 2) have entropy 0.971")
    app.press_keys("End").click_button("Next lesson: Fruit").expect_text("Step 1 of 13")


def test_autoplay_waits_for_guess(app):
    app.open_path("/steps?sample=tennis&step=6").click_option("Guess first").click_button("Play")
    app.page.wait_for_timeout(2_000)
    app.expect_text("Step 1 of").click_button("Outlook").expect_text("Step 7 of")


def test_forced_split_applies_to_other_pages_and_can_be_undone(app):
    app.open_path("/steps?sample=xor").click_button("My split")
    app.select_option("Ask about", "Upstairs").expect_text("0.056 less than")
    app.click_button("Keep it").expect_text("You chose “Is Upstairs == Up?”", "yours 100% with 4 leaves")
    app.open_page("Export").expect_text("if Upstairs == Up and Downstairs == Up then Lamp = Off")
    app.click_button("Undo").expect_text("if Time == Night then")
    app.open_page("Steps").click_button("My split").click_button("Make a leaf").expect_text("You chose to stop here")


def test_every_panel_follows_dragged_threshold_and_typed_one_is_kept(app):
    app.open_path("/steps?sample=iris&by=node")
    drag_threshold(app, 0).expect_text(
        "Your question, “Is petal_width >= 0.2?”", "The gain of “Is petal_width >= 0.2?”"
    )
    expect(app.click_button("Rows").main.locator(".pane-table tbody th").first).to_have_text("< 0.2")
    field = app.click_button("My split").main.get_by_label("Threshold", exact=True).and_(app.main.locator("input"))
    expect(field).to_have_value("0.2")
    app.main.locator(".threshold-handle").press("ArrowRight")
    expect(field).to_have_value("0.3")
    field.fill("1.25")
    app.click_button("Keep it").expect_text("You chose “Is petal_width >= 1.25?”")


@pytest.mark.parametrize(("path", "is_presenting"), [("sample=penguins", False), ("sample=wine&step=12", True)])
def test_nothing_is_cut_off_or_overlaps(create_app, path, is_presenting):
    app = create_app(viewport={"width": 1024, "height": 768}, reduced_motion="reduce").open_path(f"/steps?{path}")
    app.press_keys(*["p"] * is_presenting)
    for _ in range(9):
        assert find_layout_problems(app.page) == []
        app.page.keyboard.press("PageDown")
