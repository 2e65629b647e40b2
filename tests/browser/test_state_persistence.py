import explorer
from tests.support.server import ROOT, serve

VERSION_1_PROJECT_PATH = ROOT / "tests" / "compatibility" / "fixtures" / "projects" / "format" / "version-1.dtree"
EXPOSE_WEBSOCKET_SCRIPT = """
window.WebSocket = class extends WebSocket {
  constructor(...args) {
    super(...args);
    window.currentSocket = this;
  }
};
"""


def download_incomes(app):
    return explorer.read_table(app.download_file("Download"))["Income"].tolist()


def test_edits_persist_through_navigation_failed_upload_reload_and_table_change(app):
    app.open_path("/?sample=loan")
    for row_index, income in enumerate(["7.5", "8", "9"]):
        app.edit_cell(row_index, 2, income)
    app.open_page("Steps").click_button("Next").open_page("Data").edit_cell(3, 2, "10")
    app.upload_file("picture.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    app.expect_text("picture", "Loan default: 10 rows")
    app.edit_cell(4, 2, "11").reload_page().edit_cell(5, 2, "12")
    app.select_option("Table", "Iris").expect_text("stay in the Table list").click_button("Undo")
    assert download_incomes(app)[:7] == [7.5, 8, 9, 10, 11, 12, 220]
    app.click_button("Undo")
    assert download_incomes(app)[:6] == [7.5, 8, 9, 10, 11, 60]
    app.open_page("Steps").expect_text("Step 2 of")


def assert_state_persists_through_reconnection(app):
    app.page.add_init_script(EXPOSE_WEBSOCKET_SCRIPT)
    app.open_path("/?sample=loan").edit_cell(0, 2, "7").click_option("Entropy")
    app.page.evaluate("window.closedSocket = currentSocket; currentSocket.close()")
    app.page.wait_for_function("currentSocket !== closedSocket && currentSocket.readyState === WebSocket.OPEN")
    app.wait_until_idle().expect_text("CART with entropy").wait_until_idle().edit_cell(1, 2, "8")
    assert download_incomes(app)[:2] == [7, 8]
    app.open_page("Steps").press_keys("PageDown").expect_text("CART with entropy", "Step 2 of")


def test_state_persists_through_reconnection_within_session_ttl(app):
    assert_state_persists_through_reconnection(app)


def test_state_persists_through_reconnection_after_session_ttl(create_app):
    with serve(variables={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": 0}) as (url, _):
        assert_state_persists_through_reconnection(create_app(url))


def test_uncommitted_cell_edit_is_saved_on_navigation(app):
    app.open_path("/?sample=loan")
    for row_index in range(3):
        app.type_in_cell(row_index, 2, str(row_index)).open_page("Tree").open_page("Data")
    assert download_incomes(app)[:3] == [0, 1, 2]


def test_reload_keeps_step_cursor_and_sessions_are_isolated(create_app):
    app = create_app().open_path("/steps?sample=fruit").click_button("Next", count=2)
    app.reload_page().expect_text("Step 3 of")
    assert app.page.url.endswith("/steps?sample=fruit")
    create_app().open_path("/steps").expect_text("Step 1 of 21")


def test_project_file_restores_tree_and_step_in_another_session(create_app):
    app = create_app().open_path().edit_cell(2, 1, "Rain").click_option("Gini")
    app.open_page("Steps").click_button("Next", count=7)
    expected_texts = [app.main.locator(selector).text_content() for selector in (".narration", ".step-counter")]
    expected_rules = app.open_page("Export").download_file("Download")
    project_bytes = app.click_option("Project").download_file("Save project")

    other_app = create_app().open_path("/?sample=iris")
    other_app.upload_file("truncated.dtree", project_bytes[:200]).expect_text("is damaged", "Iris: 150 rows")
    other_app.upload_file("lesson.dtree", project_bytes).expect_text("Play tennis")
    other_app.open_page("Steps").expect_text(*expected_texts)
    assert other_app.open_page("Export").download_file("Download") == expected_rules


def test_lesson_link_restores_step_and_invalid_link_shows_error(create_app):
    app = create_app().open_path("/steps?sample=fruit").click_option("Entropy").click_button("Next", count=3)
    link = app.open_page("Export").click_option("Link").main.locator("pre").text_content()
    create_app().open_path(link.removeprefix(app.base_url)).expect_text("CART with entropy", "Step 4 of")
    create_app().open_path("/?sample=nope").expect_text("There is no sample called “nope”", "Play tennis: 14 rows")


def test_cli_file_argument_opens_project_on_first_request_to_any_page(create_app):
    with serve(str(VERSION_1_PROJECT_PATH)) as (url, _):
        create_app(url).open_path("/steps").expect_text("Step ").open_page("Tree").expect_text("Is R&D > 2?")
