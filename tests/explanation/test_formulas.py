import math
import re

import pandas as pd
import pytest
from pytest import approx

import explorer
from explorer.explanation.formulas import FormulaLine, build_formulas
from explorer.explanation.timeline import StepGranularity
from explorer.explanation.traces import get_split_node
from tests.explanation.helpers import list_steps
from tests.support.projects import analyze_sample


def evaluate_latex(latex):
    latex = re.sub(r"\\log_2 (\d+)", r"log2(\1)", latex)
    source = re.sub(r"\\frac\{([^}]*)\}\{([^}]*)\}", r"(\1/\2)", latex.split("=")[-1].replace("{,}", ""))
    source = source.replace(r"\log_2 ", "*log2").replace(r"\cdot", "*").replace(r"\div", "/").replace("^", "**")
    return eval(source, {"log2": math.log2})


@pytest.mark.parametrize("sample_key", ["tennis", "fruit", "weather", "penguins", "diabetes"])
def test_expressions_evaluate_to_search_results(sample_key):
    tree = analyze_sample(sample_key).tree
    for step in (step for step in list_steps(tree, StepGranularity.FEATURE) if step.split):
        split_node = get_split_node(tree.nodes[step.node_id], step)
        lines = {line.label: line for line in build_formulas(split_node, max_branch_count=9, max_term_count=9)}
        for line in lines.values():
            tolerance = 2 * 10 ** -(line.decimal_count or 2)
            assert evaluate_latex(line.expression) == approx(line.value, abs=tolerance, rel=1e-3)
        assert (lines["Node"].value, lines["Gain"].value) == approx((step.node.impurity, step.current.gain))
        if sample_key == "weather":
            assert lines["Ratio"].value == approx(step.current.gain_ratio)


@pytest.mark.parametrize(
    ("sample_key", "expected"), [("tennis", r"0.940 - 0.694 \approx 0.247"), ("fruit", "0.640 - 0.267 = 0.373")]
)
def test_gain_line_is_approximate_only_if_rounded_operands_disagree(sample_key, expected):
    line = build_formulas(analyze_sample(sample_key).tree.root)[-1]
    assert f"{line.expression} {line.result}" == expected


def test_truncated_formula_shows_most_frequent_classes():
    target = [class_label for class_label in range(1, 9) for _ in range(class_label)]
    root = explorer.fit(pd.DataFrame({"x": range(36), "y": target}), "y").root
    assert build_formulas(root)[0].expression.startswith(r"1 - (\frac{8}{36})^2 - (\frac{7}{36})^2")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (0.2467, "0.247"),
        (0.000412, "0.00041"),
        (0, "0.000"),
        (-0.0, "0.000"),
        (12345.6, "12{,}346"),
        (2.5e-9, r"2.50 \times 10^{-9}"),
    ],
)
def test_result_precision_depends_on_magnitude(value, expected):
    assert FormulaLine("Gain", "", value).result == f"= {expected}"


@pytest.mark.parametrize(
    "parameters",
    [
        {"algorithm": "c45"},
        {"criterion": "error"},
        {"criterion": "entropy", "class_weight": "balanced"},
        {"sample_weight": "weight"},
    ],
)
def test_expressions_evaluate_to_results_with_weights_and_missing_values(parameters):
    table = explorer.load_sample("penguins").iloc[::4].assign(weight=lambda rows: 1.5 + rows.index % 3)
    table.loc[table.index[::5], table.select_dtypes("float").columns.drop("weight")] = None
    tree = explorer.fit(table, "species", max_depth=2, **parameters).unpruned_tree
    for step in (step for step in list_steps(tree, StepGranularity.FEATURE) if step.split):
        lines = build_formulas(get_split_node(tree.nodes[step.node_id], step), 9, 9)
        assert [evaluate_latex(line.expression) for line in lines] == approx([line.value for line in lines], abs=0.004)
        assert next(line.value for line in lines if line.label == "Gain") == approx(step.current.gain, abs=1e-9)


def test_impure_branch_is_listed_before_pure_ones():
    table = pd.DataFrame({"x": list("abcdeff"), "y": list("pqpqppq")})
    lines = build_formulas(explorer.fit(table, "y", algorithm="id3").root)
    assert [(line.label, line.value) for line in lines[1:3]] == [("f", 1.0), ("5 more", 0.0)]
    assert lines[3].expression.startswith(r"\frac{2}{7} \cdot 1.000")
