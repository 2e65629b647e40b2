import copy
from contextlib import contextmanager

import explorer
from explorer.storage.autosave import DATABASE_NAME
from tests.support.server import find_free_port, serve

CSV = "Hours,Passed\n1,no\n2,no\n3,yes\n4,yes\n"


def open_new_tab(app):
    tab = copy.copy(app)
    tab.page = app.context.new_page()
    tab.main, tab.sidebar = tab.page.get_by_test_id("stMain"), tab.page.get_by_test_id("stSidebar")
    return tab.open_path()


def download_hours(app):
    return explorer.read_table(app.download_file("Download"))["Hours"].tolist()


@contextmanager
def serve_with_default_directory(directory, port, **variables):
    variables |= {"TREE_EXPLORER_DATA_DIRECTORY": None, "XDG_DATA_HOME": directory}
    with serve(port=port, variables=variables) as (url, _):
        yield url


def wait_until_reconnected(app):
    app.page.wait_for_function("window.treeExplorerToken !== window.previousToken")
    return app.wait_until_idle()


def test_work_survives_killed_server_and_is_offered_only_to_its_browser(create_app, tmp_path):
    port = find_free_port()
    with serve_with_default_directory(tmp_path, port) as url:
        app = create_app(url).open_path().expect_no_text("You worked on")
        app.upload_file("exam.csv", CSV).edit_cell(0, 0, "1.5").click_option("Entropy")
        app.page.evaluate("window.previousToken = window.treeExplorerToken")
    with serve_with_default_directory(tmp_path, port):
        wait_until_reconnected(app).expect_text("exam.csv", "with entropy").edit_cell(1, 0, "2.5")
        app.page.close()
        create_app(url).open_path().expect_text("Play tennis").expect_no_text("exam.csv")

        tab = open_new_tab(app).expect_text("Play tennis", "You worked on “exam.csv”").click_button("Continue")
        assert download_hours(tab) == [1.5, 2.5, 3, 4]
        tab.page.close()

        database_path = tmp_path / "decision-tree-explorer" / DATABASE_NAME
        assert CSV.encode() in database_path.read_bytes()
        tab = open_new_tab(app)
        tab.main.get_by_role("button", name="Recent work").click()
        tab.click_button("Delete").expect_no_text("exam.csv")
        assert CSV.encode() not in database_path.read_bytes()
        open_new_tab(app).expect_no_text("work is gone")


def test_hosted_copy_under_base_path_writes_nothing_and_reports_lost_work(create_app, tmp_path):
    port = find_free_port()
    variables = {"STREAMLIT_SERVER_BASE_URL_PATH": "trees"}
    headers = {"X-Forwarded-For": "127.0.0.1"}
    with serve_with_default_directory(tmp_path, port, **variables) as url:
        app = create_app(url, extra_http_headers=headers).open_path().upload_file("exam.csv", CSV)
        open_new_tab(app).expect_text("You worked on “exam.csv”").page.close()
        app.open_page("Accuracy").main.locator(".js-plotly-plot").first.wait_for()
        app.page.evaluate("window.previousToken = window.treeExplorerToken")
    with serve_with_default_directory(tmp_path, port, **variables):
        wait_until_reconnected(app).expect_text("Your earlier work is gone")
    assert list(tmp_path.iterdir()) == []
