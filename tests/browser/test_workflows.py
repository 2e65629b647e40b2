from playwright.sync_api import expect

import explorer
from explorer.formatting import format_number, format_percent
from explorer.tables.csv_writer import to_csv


def test_upload_edit_steps_tree_and_accuracy_match_api(app):
    table = explorer.load_sample("penguins")
    train, test = explorer.split(table, "species")
    row_index = int(train.index[train["bill_length_mm"].notna()][0])
    train.loc[row_index, "species"] = "Gentoo"
    tree = explorer.fit(train, "species", criterion="entropy", pruning="auto")
    correct_count = (tree.predict(test) == test["species"]).sum()
    root_impurity, root_gain = format_number(tree.root.impurity), format_number(tree.root.gain)

    app.open_path().upload_file("birds.csv", to_csv(table))
    app.expect_text("birds.csv: 344 rows and 8 columns, to predict species")
    app.edit_cell(row_index, 7, "Gentoo").click_option("Entropy")

    app.open_page("Steps")
    app.expect_text(f"258 rows (Adelie: 113, Chinstrap: 51, Gentoo: 94) have entropy {root_impurity}")
    app.click_button("Next", count=8).expect_text(f"“{tree.root.question}” wins with a gain of {root_gain}")
    expect(app.main.locator(".gain-panel .chart")).to_contain_text(root_gain)
    expect(app.main.locator(".formula-result").last).to_contain_text(root_gain)
    app.click_button("Back").expect_text("Step 8 of")

    app.open_page("Tree").expect_text(f"{tree.n_leaves} leaves")
    expect(app.main.locator("[data-node]")).to_have_count(len(tree.nodes))

    app.open_page("Accuracy").expect_text("baseline of 44.2%")
    app.expect_text(f"{correct_count} of 86 test rows right, {format_percent(correct_count / 86)}")


def test_fruit_sample_is_scored_and_predicts_new_rows(app):
    app.open_path("/accuracy?sample=fruit").expect_text("4 of 5 test rows right, 80%")
    app.main.locator(".heatmap-label").nth(6).click(force=True)
    expect(app.main.get_by_role("combobox", name="Rows to list")).to_have_value("1 row of “Lemon” predicted as “Apple”")
    app.wait_until_idle()
    app.select_first_row().expect_text("“Is color == Yellow?” True: it is Yellow.")

    app.open_page("Predict").select_option("color", "Yellow").expect_text("label = Apple, with probability 50%")
    app.select_option("color", "Purple").expect_text("No training row had color = Purple")
    app.fill_input("diameter", "1").expect_text("label = Grape, with probability 100%")
    expect(app.main.locator(".node.highlighted")).to_have_count(2)

    app.click_option("A table").upload_file("new.csv", "diameter,color\n1,Red\n3,Green\n")
    app.expect_text("2 rows of “new.csv” scored")
    assert app.download_file("Download the scored table").decode().splitlines()[1].startswith('"Grape",0,1,0')


def test_pinned_tree_is_compared_with_tree_after_edits(app):
    app.open_path("/compare").click_button("Pin this tree").expect_text("the same questions throughout")
    app.open_page("Data").edit_cell(2, 1, "Rain").edit_cell(6, 0, "No")
    app.open_page("Compare").expect_text("They first differ at the root: Pinned asks “Outlook?” and Current asks")
