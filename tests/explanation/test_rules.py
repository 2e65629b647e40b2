import numpy as np
import pandas as pd
from hypothesis import given

import explorer
from explorer.explanation.rules import explain_decision_path, format_rule, iterate_leaf_rules
from tests.support.projects import analyze_sample
from tests.support.strategies import fit_arguments


def evaluate_condition(condition, table):
    """Parse `condition` and return the mask of the rows of `table` that satisfy it."""
    if condition.startswith("("):
        inner_condition = condition[1:].removesuffix(" or blank)")
        name = next(name for name in table if name in inner_condition.split())
        return evaluate_condition(inner_condition, table) | table[name].isna()
    name, *tokens = condition.replace(",", "").replace("{", "").replace("}", "").split()
    match tokens:
        case ["is", "blank"]:
            return table[name].isna()
        case ["is", "not", "blank"]:
            return table[name].notna()
        case ["==" | "in", *categories]:
            return table[name].isin(categories)
        case ["!=", *categories] | ["not", "in", *categories]:
            return table[name].notna() & ~table[name].isin(categories)
    return table.eval(condition)


@given(fit_arguments(categories=("single", "subsets")))
def test_leaf_rule_selects_exactly_the_leaf_rows(arguments):
    table, parameters = arguments
    tree = explorer.fit(table, "y", **parameters)
    node_ids, rules = tree.apply(table), dict(iterate_leaf_rules(tree))
    assert len(rules) == tree.leaf_count
    for leaf_id, rule in rules.items():
        masks = [evaluate_condition(condition, table) for condition in rule.split(" and ") if condition]
        assert (np.all(masks, axis=0) == (node_ids == leaf_id)).all()
        assert rule == format_rule(tree.nodes[leaf_id])


def test_bounds_on_one_feature_merge_into_interval():
    tree = explorer.fit(pd.DataFrame({"age": [5, 10, 18, 30, 35, 60, 70], "y": list("aabbaaa")}), "y")
    assert [rule for _, rule in iterate_leaf_rules(tree)] == ["age >= 35", "18 <= age < 35", "age < 18"]


def test_decision_path_explains_present_and_missing_values():
    leaf = explorer.fit(pd.DataFrame({"x": [1, 2, 3], "y": list("abb")}), "y").nodes[1]
    assert explain_decision_path(leaf, pd.Series({"x": 2.5})) == ["“Is x >= 2?” True: it is 2.5."]
    assert explain_decision_path(leaf, pd.Series({"x": None})) == [
        "“Is x >= 2?” x is missing, so True, the branch with more rows."
    ]


def test_decision_path_explains_unseen_category():
    [sentence] = explain_decision_path(analyze_sample("tennis").tree.root, pd.Series({"Outlook": "Fog"}))
    assert "No training row here had “Fog”" in sentence


def test_ordered_categories_merge_into_ranges():
    order = ["xs", "s", "m", "l", "xl", "xxl"]
    table = pd.DataFrame({"size": pd.Categorical(order, order, ordered=True), "y": list("aabbcc")})
    rules = {rule for _, rule in iterate_leaf_rules(explorer.fit(table, "y"))}
    assert rules == {"size < m", "m <= size < xl", "size >= xl"}


def test_bounds_show_the_unit():
    tree = explorer.fit(explorer.read_table(b"mass,y\n100 g,a\n200 g,b\n300 g,c\n"), "y")
    assert {rule for _, rule in iterate_leaf_rules(tree)} == {"mass < 200 g", "200 g <= mass < 300 g", "mass >= 300 g"}
