import pandas as pd
import pytest
from playwright.sync_api import expect

import explorer
from explorer.export.html import to_html
from tests.support.projects import analyze_sample


@pytest.fixture
def open_lesson(browser, tmp_path):
    """The test fails on any JavaScript error or request other than for the file."""
    context, problems = browser.new_context(offline=True), []

    def open_page(tree, fragment=""):
        path = tmp_path / "lesson.html"
        path.write_text(to_html(tree, include_rows=True), "utf-8")
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or problems.append(request)
        )
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    context.close()
    assert problems == []


def submit_answer(page, text):
    page.get_by_label("Your answer").fill(text)
    page.keyboard.press("Enter")
    return page.locator(".practice-feedback").inner_text()


def test_file_steps_shows_tree_and_marks_practice(open_lesson):
    page = open_lesson(analyze_sample("tennis").tree)
    expect(page.locator("main")).to_contain_text("Step 1 of 21")
    page.keyboard.press("ArrowRight")
    expect(page.locator("main")).to_contain_text("Step 2 of 21")
    page.get_by_role("link", name="Tree").click()
    page.get_by_role("button", name="Arithmetic").click()
    expect(page.locator("[data-node='0']:visible")).to_contain_text("entropy 0.940")

    page.get_by_role("link", name="Practice").click()
    assert submit_answer(page, "about one") == "Type a number, such as 0.94."
    assert submit_answer(page, "0.9") == "Give at least one more digit."
    expect(page.locator(".practice math")).to_have_count(0)
    attempts = [
        ("0,94", "✓ Correct. The entropy is 0.940."),
        ("0.171", "✗ Not quite. That uses the natural logarithm."),
        ("0.03", "✓ Correct."),
        ("0.151", "✓ Correct."),
        ("0.06", "✗ Not quite. The gain is 0.048."),
        (" outlook? ", "✓ Correct."),
    ]
    for text, expected_feedback in attempts:
        assert submit_answer(page, text).startswith(expected_feedback)
        expect(page.locator(".practice math").first).to_be_visible()
        page.keyboard.press("Enter")
    expect(page.locator(".practice-toolbar")).to_contain_text("Question 7 of")
    expect(page.locator(".practice-score")).to_have_text("4 of 6 correct")


def test_typed_split_matches_any_equivalent_threshold_and_markup_stays_text(open_lesson):
    name = "</script><b>x"
    page = open_lesson(explorer.fit(pd.DataFrame({name: [1, 2, 5, 6], "y": list("aabb")}), "y"), "#practice")
    expect(page.locator(".practice th").last).to_have_text(name)
    for condition, expected_mark in [("≥ 5", "✓"), ("<3,5", "✓"), ("> 2", "✓"), (">= 2", "✗"), ("> 5", "✗")]:
        assert submit_answer(page, "1/2").startswith("✓")
        page.keyboard.press("Enter")
        assert submit_answer(page, "50%").startswith("✓")
        page.keyboard.press("Enter")
        assert submit_answer(page, name).startswith("Add the condition")
        assert submit_answer(page, f"{name} {condition}").startswith(expected_mark)
        page.keyboard.press("Enter")
