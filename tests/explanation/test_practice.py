import pandas as pd
import pytest

import explorer
from explorer.explanation.practice import build_questions
from explorer.explanation.practice_answers import Outcome
from tests.support.projects import analyze_sample


def find_answer(question, phrase):
    return next(answer for answer in question.answers if phrase in answer.feedback)


def test_questions_follow_textbook_order_and_values():
    questions = build_questions(analyze_sample("tennis").tree)
    assert [question.solution for question in questions[:6]] == [
        "The entropy is 0.940.",
        *(f"The gain is {gain}." for gain in ("0.247", "0.029", "0.152", "0.048")),
        "“Outlook?” wins, with gain 0.247.",
    ]
    assert {question.node_id for question in questions} == {0, 2, 3}


@pytest.mark.parametrize(
    ("question_index", "phrase", "expected_value"),
    [
        (0, "natural logarithm", 0.6518),
        (0, "base-10", 0.2831),
        (1, "natural logarithm", 0.1710),
        (1, "unweighted mean", 0.2930),
        (1, "weighted impurity, not the gain", 0.6935),
        (1, "node's impurity, not the gain", 0.9403),
    ],
)
def test_known_mistakes_have_values_worked_from_definition(question_index, phrase, expected_value):
    answer = find_answer(build_questions(analyze_sample("tennis").tree)[question_index], phrase)
    assert (answer.outcome, answer.value) == (Outcome.WRONG, pytest.approx(expected_value, abs=1e-4))


def test_correct_answer_lists_rounded_and_truncated_values():
    answer = build_questions(analyze_sample("tennis").tree)[1].answers[0]
    assert {0.25, 0.24, 0.247, 0.246} <= set(answer.roundings)
    assert not {0.2, 0.26, 0.23} & set(answer.roundings)


def test_variance_names_sample_variance():
    [question, *_] = build_questions(explorer.fit(pd.DataFrame({"x": [1, 2, 3], "y": [1.5, 2.5, 6.5]}), "y"))
    assert (question.answers[0].value, find_answer(question, "n − 1").value) == pytest.approx((14 / 3, 7))


def test_every_tied_split_is_correct():
    question = next(
        question for question in build_questions(analyze_sample("fruit").tree) if question.is_split_question
    )
    correct = [answer for answer in question.answers if answer.outcome is Outcome.CORRECT]
    assert [(answer.spellings[0], answer.neighbours) for answer in correct] == [
        ("color == Red", None),
        ("diameter >= 3", (1, 3)),
    ]


def test_pure_table_asks_only_for_impurity():
    [question] = build_questions(explorer.fit(pd.DataFrame({"x": [1, 2], "y": ["a", "a"]}), "y"))
    assert question.solution == "The gini is 0.000."
