"""Helpers for the project tests."""

import pandas as pd

from explorer.evaluation.metrics import compute_metrics


def get_test_row_ids(analysis):
    return set(analysis.table.row_ids[analysis.split.test_mask].tolist())


def get_test_accuracy(analysis):
    return compute_metrics(analysis.test_set).accuracy


def create_two_class_table(row_count):
    rows = range(row_count)
    return pd.DataFrame({"x": [row % 7 for row in rows], "class": [f"c{row % 2}" for row in rows]})
