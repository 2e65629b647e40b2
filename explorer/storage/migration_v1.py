"""Converts the records of version 1 to those of version 2. Each new field gets the value that version 1 implied."""

import re
from typing import Any

from explorer.storage import schema_v1 as v1
from explorer.storage import schema_v2 as v2

_EDIT_KEYS = {"row": "row_id", "rows": "row_ids", "column": "column_id", "kind": "column_type"}
_NEW_PARAMETERS = {
    **dict.fromkeys(("max_leaf_nodes", "class_weight", "pruning", "fold_count")),
    "confidence": 0.25,
    "ccp_cost": "impurity",
    "ccp_rule": "min",
}
_NEW_OPTIONS = {"extract_numbers": (), "keep_footer": None, "version": 1}


def migrate_project(work: v1.WorkRecord) -> v2.ProjectRecord:
    state = {
        "table": _migrate_table(work.table),
        "target_id": work.target,
        "task": work.task,
        "feature_overrides": work.uses,
        "parameters": dict(work.settings) | _NEW_PARAMETERS,
        "holdout": _migrate_holdout(work.holdout),
        "split_edit_count": max(work.drawn_after, 0),
        "test_table": _migrate_table(work.test_table) if work.test_table else None,
        "forced_splits": [migrate_forced_split(forced) for forced in work.forced],
        **dict.fromkeys(("weight_column_id", "positive_class", "cutoff", "error_costs", "optimal_search")),
        "is_size_chosen_on_test_rows": False,
    }
    granularity = "feature" if work.place.grain == "column" else work.place.grain
    view = {
        "cursor": {"path": work.place.path, "offset": work.place.offset, "granularity": granularity},
        "collapse": _rename_keys(work.folds, ends="max_leaf_count", opened="expanded_paths", closed="collapsed_paths"),
        "settings": (),
    }
    pinned = migrate_project(work.pinned) if work.pinned else None
    return v2.ProjectRecord.model_validate({"state": state, "view": view, "inference": None, "pinned": pinned})


def migrate_forced_split(forced: v1.ForcedRecord) -> v2.ForcedSplitRecord:
    return v2.ForcedSplitRecord(**_rename_keys(forced, column="column_id", test="operator", blanks="missing_goes_true"))


def migrate_row_ranges(text: str) -> str:
    """A comma or a space always separated two ranges. Before three digits, it can now be a thousands separator."""
    return re.sub(r"(?<=\d)[,\s](?=\d{3}(?!\d))", "; ", text)


def _migrate_holdout(holdout: v1.HoldoutRecord) -> dict[str, Any]:
    fields = _rename_keys(holdout, last="last_row_count", train_rows="train_ranges", test_rows="test_ranges")
    return fields | {name: migrate_row_ranges(fields[name]) for name in ("train_ranges", "test_ranges")}


def _migrate_table(table: v1.TableRecord) -> dict[str, Any]:
    return {
        "source": _rename_keys(table.source, sample="sample_key"),
        "options": _rename_keys(table.options, kinds="column_types", blanks="missing_tokens") | _NEW_OPTIONS,
        "edits": [_rename_keys(edit, **_EDIT_KEYS) for edit in table.edits],
    }


def _rename_keys(record: Any, /, **new_keys: str) -> dict[str, Any]:
    return {new_keys.get(key, key): value for key, value in record}
