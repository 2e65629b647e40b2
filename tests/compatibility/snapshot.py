"""Convert a project to the JSON form in which the fixtures record their expected results."""

import hashlib
import json
import re
from pathlib import Path

import pandas as pd

import explorer
from explorer.explanation.rules import iterate_leaf_rules
from explorer.plotting.collapse import get_visible_children
from explorer.project.analysis import Analysis
from explorer.project.queries import get_timeline
from explorer.tables.column_types import get_column_type

MEAN_PATTERN = re.compile(r"(?<=Predict )-?\d[\d.e+-]*$", re.MULTILINE)
FIXTURE_DIRECTORY = Path(__file__).with_name("fixtures")


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def build_snapshot(project):
    analysis = Analysis(project)
    source, view, tree = project.state.table.source, project.view, analysis.tree
    timeline = get_timeline(analysis, view.cursor.granularity)
    expanded_ids = get_visible_children(tree, view.collapse).keys()
    return {
        "source_name": source.name,
        "sample": source.sample_key,
        "table": serialize_table(analysis.table.frame),
        "target": tree.target,
        "features": list(analysis.roles.features),
        "is_regression": tree.is_regression,
        "train_rows": analysis.split.train_rows.index.tolist(),
        "test_rows": analysis.test_rows.index.tolist(),
        "test_table": serialize_table(analysis.test_rows) if project.state.active_test_table else None,
        "tree": format_exact_tree(tree),
        "step_number": timeline.get_step_number(view.cursor),
        "step_count": len(timeline),
        "expanded_paths": sorted(list(tree.nodes[node_id].path) for node_id in expanded_ids),
        "pinned": build_snapshot(project.pinned) if project.pinned else None,
    }


def build_link_snapshot(project):
    """The table is a sample's, so its digest is enough."""
    return _replace_table_by_digest(build_snapshot(project))


def _replace_table_by_digest(snapshot):
    digest = hashlib.sha256(json.dumps(snapshot["table"], sort_keys=True).encode()).hexdigest()
    return snapshot | {"table": digest, "pinned": snapshot["pinned"] and _replace_table_by_digest(snapshot["pinned"])}


def build_version_2_snapshot(project):
    analysis = Analysis(project)
    return build_snapshot(project) | {
        "predictions": analysis.tree.predict(analysis.table.frame).tolist(),
        "weighted_row_count": analysis.tree.root.weighted_row_count,
        "is_optimal": analysis.tree.is_optimal,
    }


def serialize_table(frame):
    return {
        "index": frame.index.tolist(),
        "column_names": list(frame.columns),
        "columns": {
            name: {"type": get_column_type(column), "values": [serialize_value(value) for value in column.tolist()]}
            for name, column in frame.items()
        },
    }


def serialize_value(value):
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def format_exact_tree(tree):
    """Return the lines of `to_text`, with each mean unrounded as in the fixtures."""
    means = (tree.nodes[node_id].prediction for node_id, _ in iterate_leaf_rules(tree))
    return MEAN_PATTERN.sub(lambda _: str(next(means)), explorer.to_text(tree)).split("\n")
