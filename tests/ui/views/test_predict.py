from explorer.project import actions
from tests.support.projects import analyze_sample, analyze_upload
from tests.ui.driver import AppTestDriver


def test_answer_follows_the_cutoff_and_says_so():
    analysis = analyze_upload("x,won\n" + "a,no\n" * 3 + "a,yes\n" + "b,no\n" * 4)
    text = AppTestDriver(actions.set_cutoff(analysis, 0.2)).open_page("predict").text
    assert "won = yes, with probability 25%" in text
    assert "yes is predicted from a probability of 20%" in text


def test_blended_answer_lists_its_paths_and_weights():
    project = actions.set_parameters(analyze_sample("tennis").project, algorithm="c45")
    text = AppTestDriver(project).open_page("predict").set_value("selectbox", "Outlook", "").text
    # Humidity is High and Wind is Weak: 5 of 14 parts end in No, and 4 + 5 in Yes.
    assert "PlayTennis = Yes, with probability 64.3%" in text
    assert "35.7% of the row: Outlook is Sunny and Humidity is High" in text
    assert "28.6% of the row: Outlook is Overcast" in text
