"""Predictions for rows that the user types or uploads."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from explorer.explanation.segments import describe_segments
from explorer.formatting import format_percent, format_value, quote_text
from explorer.project.analysis import Analysis
from explorer.project.cache import cached
from explorer.project.table_actions import parse_input_cells
from explorer.tables.derived_columns import to_texts
from explorer.tables.preparation import Preparation
from explorer.tables.reader import ReadResult, check_required_columns, match_categories
from explorer.tables.schema import get_column_schema
from explorer.tree.model.tree_model import TreeModel
from explorer.tree.tree import Tree

MAX_PROBABILITY_COLUMNS = 50

_PROBABILITY_DECIMAL_COUNT = 6
_EXAMPLE_ROW_COUNT = 5


@dataclass(frozen=True, eq=False)
class ScoredTable:
    predictions: pd.DataFrame
    source_cells: pd.DataFrame  # the same rows, as the file spells them

    def to_frame(self) -> pd.DataFrame:
        """Return the predictions followed by the file's columns. A prediction never takes the name of one of those."""
        names = []
        for name in self.predictions.columns:
            while name in self.source_cells.columns:
                name += " (new)"
            names.append(name)
        parts = (self.predictions.set_axis(names, axis=1), self.source_cells)
        return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)


def get_input_columns(analysis: Analysis) -> list[str]:
    """Return the columns that a row needs: those that the tree uses, with each derived one replaced by its source."""
    return analysis.table.preparation.get_source_columns(analysis.tree.used_features)


def parse_input_row(analysis: Analysis, inputs: Mapping[str, str | None]) -> pd.DataFrame:
    """Parse `inputs` as cells of the training table, and derive the features. A column without an input is missing."""
    table, columns = analysis.table, {}
    for name in get_input_columns(analysis):
        reference = table.unfiltered_frame[name]
        schema = get_column_schema(reference)
        texts = [inputs.get(name) or ""]
        values = parse_input_cells(texts, schema, name, outcome="Correct it, or leave it blank")
        columns[name] = match_categories(values, reference) if schema.column_type == "text" else values
    return table.preparation.add_derived_columns(pd.DataFrame(columns, index=[0]))


def find_unseen_categories(tree: Tree, rows: pd.DataFrame) -> pd.DataFrame:
    """Return a mask for each categorical feature that `tree` uses: true where no training row had the value."""
    encoders = (tree.encoders[index] for index in tree.used_feature_indices)
    masks = {
        encoder.name: rows[encoder.name].notna() & ~rows[encoder.name].isin(encoder.categories)
        for encoder in encoders
        if encoder.is_categorical
    }
    return pd.DataFrame(masks, rows.index)


@cached
def score_file(
    tree: Tree, preparation: Preparation, read_result: ReadResult, file_name: str, default: Any = None
) -> ScoredTable:
    """Score every row of a file. The training table's derived columns apply to it, but its filters do not."""
    assert read_result.source_cells is not None
    rows = preparation.add_derived_columns(read_result.table)
    missing_names = preparation.get_source_columns(name for name in tree.used_features if name not in rows.columns)
    check_required_columns(rows, quote_text(file_name), missing_names)
    return ScoredTable(build_prediction_columns(tree, rows, default), read_result.source_cells)


def score_example_rows(analysis: Analysis, default: Any = None) -> ScoredTable:
    rows = analysis.table.frame.head(_EXAMPLE_ROW_COUNT)
    cells = pd.DataFrame({name: to_texts(rows[name]) for name in get_input_columns(analysis)}, rows.index)
    return ScoredTable(build_prediction_columns(analysis.tree, rows, default), cells)


def build_prediction_columns(tree: Tree, rows: pd.DataFrame, default: Any = None) -> pd.DataFrame:
    """Return the prediction, the class probabilities, the segment, and whether the row has an unseen value."""
    columns: dict[str, Any] = {f"predicted {tree.target}": tree.predict(rows, default).array}
    if 0 < len(tree.classes) <= MAX_PROBABILITY_COLUMNS:
        probabilities = tree.predict_proba(rows).round(_PROBABILITY_DECIMAL_COUNT)
        columns |= {f"P({format_value(label)})": column.array for label, column in probabilities.items()}
    node_ids = tree.apply(rows)
    columns |= {"segment": node_ids, "segment rule": describe_segments(tree, node_ids)}
    unseen_mask = tree.unseen(rows) | find_unseen_categories(tree, rows).any(axis=1)
    if unseen_mask.any():
        columns["unseen value"] = unseen_mask.map({True: "yes", False: "no"}).array
    return pd.DataFrame(columns, rows.index)


def describe_cutoff(tree: TreeModel) -> str:
    """Return a sentence on what, other than the highest probability, decides the class; or ""."""
    if cutoff := tree.cutoff:
        label = format_value(tree.classes[cutoff.class_index])
        return f"The cut-off applies: {label} is predicted from a probability of {format_percent(cutoff.value)}."
    return (
        "Class weights apply, so the answer need not be the most probable class."
        if tree.parameters.class_weight
        else ""
    )
