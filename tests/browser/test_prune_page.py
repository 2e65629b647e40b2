from playwright.sync_api import expect


def test_stepping_shrinks_tree_and_stopping_prunes_project(app):
    app.open_path("/prune?sample=iris").expect_text("The grown tree has 4 leaves")
    app.click_button("Next", 2).expect_text("Collapse “Is petal_width >= 1.8?”", "Per leaf")
    expect(app.main.locator("[data-node].unbuilt")).to_have_count(2)
    expect(app.main.locator("[data-node].marked")).to_have_count(2)
    app.click_button("Stop at 3 leaves").expect_text("Pruning keeps 3 of the 4 leaves")
    app.open_page("Tree").expect_text("3 leaves")


def test_click_on_error_curve_selects_pruned_tree(app):
    app.open_path("/prune?sample=cancer").click_option("Overfitting").click_option("Leaves")
    app.expect_text("Cross-validated error is lowest")
    plot_area = app.main.locator(".chart .nsewdrag")
    position = {"x": 20, "y": 100}
    plot_area.hover(position=position, force=True)
    expect(app.main.locator(".hoverlayer")).not_to_be_empty()
    plot_area.click(position=position, force=True)
    expect(app.main.get_by_role("combobox", name="Size")).to_have_value("1 leaf")
    app.wait_until_idle().open_page("Tree").expect_text("1 leaf")
