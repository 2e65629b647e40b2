"""Choose the default target and task, and the columns that are excluded from the features by default."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile
from pathlib import PurePath

import pandas as pd

from explorer.errors import TableError
from explorer.formatting import quote_text
from explorer.tables import limits
from explorer.tables.column_names import normalize_name, tokenize_name
from explorer.tables.column_types import get_column_type
from explorer.tables.identifiers import get_exclusion_reason
from explorer.tables.reader.layout.column_names import has_only_generated_names

# In order of priority.
_TARGET_NAMES = ("target", "survived", "class", "label", "outcome", "species", "diagnosis", "churn", "play", "decision")
_PRICE_NAMES = ("price", "saleprice", "sellingprice")
_CLASS_TOKENS = frozenset(("class", "label", "category", "species", "diagnosis", "cluster", "type", "group", "code"))
# Columns that are commonly appended after the target.
_ANNOTATION_NAMES = frozenset(("note", "notes", "comment", "comments", "remarks", "fold", "split", "sampleweight"))
_FILE_SUFFIX_TOKEN = re.compile(r"edited|scored|copy|final|clean(?:ed)?|train(?:ing)?|test|data(?:set)?|v?\d+")
_MAX_FEW_CLASS_COUNT = 30


class TargetProblemType(Enum):
    ALL_MISSING = auto()
    SINGLE_CLASS = auto()


@dataclass(frozen=True)
class TargetProblem:
    """Why a column cannot be the target. `description` and `message` complete a sentence about the column."""

    type: TargetProblemType
    description: str
    remedy: str

    @property
    def message(self) -> str:
        return f"{self.description}; {self.remedy}"


def guess_target(table: pd.DataFrame, file_name: str, declared_target: str | None = None) -> str:
    """Return the declared target, a column that is named like a target, or else the last column that can be one."""
    names: list[str] = list(reversed(table.columns))
    if declared_target in names:
        return str(declared_target)
    row_count = int(table.notna().any(axis=1).sum())
    for name, is_named in _iterate_target_candidates(table, file_name):
        column = table[name]
        if 2 * column.count() >= row_count and _is_valid_target(column, is_named, name == names[-1]):
            return name
    ranks = {name: (not find_target_problem(table[name]), table[name].count()) for name in names}
    return str(max(names, key=ranks.__getitem__))


def name_download(table: pd.DataFrame, file_name: str, target: str) -> str:
    """Return `file_name`, naming `target` in it if a different target would be guessed when the file is uploaded."""
    if target not in table.columns or guess_target(table, file_name) == target:
        return file_name
    path = PurePath(file_name)
    return (
        f"{re.sub(r'-target-.*?(?=-edited$|$)', '', path.stem)}-target-{'_'.join(tokenize_name(target))}{path.suffix}"
    )


def _iterate_target_candidates(table: pd.DataFrame, file_name: str) -> Iterator[tuple[str, bool]]:
    """Yield (name, whether the name itself marks a target), from the likeliest to the least likely."""
    normalized = {name: normalize_name(name) for name in reversed(table.columns)}
    last_name, stem = table.columns[-1], PurePath(file_name).stem

    def find_columns(*expected_names: str) -> list[str]:
        return [
            name for expected in expected_names for name, text in normalized.items() if expected and text == expected
        ]

    if match := re.search(r"-target-([^-( ]+)", stem):
        yield from ((name, True) for name in find_columns(normalize_name(match[1])))
    named = find_columns(*_TARGET_NAMES)
    subjects = find_columns(*_get_file_subjects(stem))
    if subjects and table[last_name].nunique() == 2:
        # In weather.csv, a last column of yes and no is a likelier target than the column "weather".
        subjects = [name for name in subjects if table[name].nunique() == 2]
    candidates = [*named, *subjects]
    candidates += [name for name in normalized if tokenize_name(name)[:1] in (["target"], ["class"], ["label"])]
    if "x" not in normalized.values():
        candidates += find_columns("y")
    if get_column_type(table[last_name]) == "number" and table[last_name].nunique() > 20:
        # The last column is not a class, so a price is the likeliest target.
        candidates += [name for name in find_columns(*_PRICE_NAMES) if get_column_type(table[name]) == "number"]
    if last_name in candidates:
        candidates.insert(0, last_name)
    if has_only_generated_names(frozenset(table.columns)):
        candidates += _find_leading_class(table)
    candidates += sorted(normalized, key=lambda name: normalized[name] in _ANNOTATION_NAMES)
    yield from ((name, name in named) for name in candidates)


def _get_file_subjects(stem: str) -> list[str]:
    """Return what a file is about: "playtennis" and "tennis" for play_tennis-edited, "sales" for sales_by_region."""
    all_tokens = tokenize_name(stem)
    tokens = list(takewhile(lambda token: token not in ("by", "per"), all_tokens))
    while tokens and _FILE_SUFFIX_TOKEN.fullmatch(tokens[-1]):
        tokens.pop()
    return ["".join(all_tokens), "".join(tokens), *tokens[-1:]]


def _find_leading_class(table: pd.DataFrame) -> list[str]:
    """In a table without a header, return the first column if it is more like a class than the last column is."""
    columns = [column for _, column in table.head(5_000).items()]
    if get_exclusion_reason(columns[0], is_first=True):
        columns.pop(0)
    if len(columns) < 3:
        return []
    first, *middle, last = columns
    first_values, last_values = set(first.dropna()), set(last.dropna())
    middle_values = [set(column.dropna()) for column in middle]
    if not 2 <= len(first_values) <= min(_MAX_FEW_CLASS_COUNT, len(first) / 2):
        return []

    def resembles_middle(values: set[object]) -> bool:
        return any(len(values & other) >= 0.75 * len(values | other) for other in middle_values)

    is_only_text = [get_column_type(column) == "text" for column in columns] == [True] + [False] * (len(columns) - 1)
    is_grouped = (first != first.shift()).sum() == len(first_values)
    if get_column_type(last) == "number" and len(last_values) > _MAX_FEW_CLASS_COUNT:
        is_class_first = is_only_text or is_grouped
    else:
        is_binary_beside_many = len(first_values) == 2 and len(last_values) > 5 and get_column_type(last) == "text"
        is_class_first = (resembles_middle(last_values) or is_binary_beside_many) and not resembles_middle(first_values)
    return [str(first.name)] if is_class_first else []


def _is_valid_target(column: pd.Series, is_named: bool, is_first: bool) -> bool:
    """A column that is named as the target may have any number of classes, so that the fit reports the limit."""
    column_type, distinct_count = get_column_type(column), column.nunique()
    if column_type == "date" or distinct_count < 2:
        return False
    if is_named and distinct_count < 0.9 * column.count():
        return True
    is_over_limit = column_type == "text" and distinct_count > limits.MAX_CLASSES
    return not is_over_limit and get_exclusion_reason(column, is_first) is None


def has_coded_classes(column: pd.Series) -> bool:
    """Return whether a number column holds class codes: by its name, or as equal groups numbered from 0 or 1."""
    values = column.dropna()
    if get_column_type(column) != "number" or values.empty or (values % 1).any():
        return False
    counts = values.value_counts()
    if (tokenize_name(column.name) or [""])[-1] in _CLASS_TOKENS or normalize_name(column.name) in (
        "classid",
        "labelid",
    ):
        return len(counts) <= max(0.9 * len(values), 2)
    is_numbered = values.min() in (0, 1) and values.max() - values.min() == len(counts) - 1
    return bool(is_numbered and counts.min() >= max(5, 0.9 * counts.max()) and len(counts) <= limits.MAX_CLASSES)


def find_target_problem(column: pd.Series) -> TargetProblem | None:
    values = column.dropna()
    if values.empty:
        return TargetProblem(TargetProblemType.ALL_MISSING, "is missing in every row", "fill it in")
    if (values == values.iloc[0]).all():
        description = f"has only one class, {quote_text(str(values.iloc[0]))}"
        return TargetProblem(TargetProblemType.SINGLE_CLASS, description, "add rows of another")
    return None


def explain_skipped_target(table: pd.DataFrame, target: str) -> str | None:
    """Return a sentence on why the column that a user would expect, by name or position, is not `target`."""
    if normalize_name(target) in _TARGET_NAMES:
        return None
    named = [name for name in table.columns if normalize_name(name) in _TARGET_NAMES]
    column = table[named[-1] if named else table.columns[-1]]
    if column.name == target:
        return None
    if problem := find_target_problem(column):
        reason = problem.description
    elif 2 * column.count() < len(column):
        reason = f"is missing in {len(column) - column.count():,} of {len(column):,} rows"
    elif get_column_type(column) == "text" and (class_count := column.nunique()) > limits.MAX_CLASSES:
        reason = f"has {class_count:,} different values, and the limit is {limits.MAX_CLASSES:,} classes"
    elif named and (exclusion_reason := get_exclusion_reason(column)):
        reason = f"has too few rows for each class ({exclusion_reason})"
    else:
        return None
    subject = quote_text(str(column.name)) if named else f"The last column, {quote_text(str(column.name))},"
    return f"{subject} is not the target because it {reason}."


def check_has_target(table: pd.DataFrame, file_name: str, declared_target: str | None = None) -> None:
    """Raise `TableError` if the evidently intended target is all missing or constant."""
    guessed_target = guess_target(table, file_name, declared_target)
    named_targets = [name for name in table.columns if normalize_name(name) in (*_TARGET_NAMES, "y")]
    if guessed_target == declared_target:
        target = guessed_target
    elif named_targets and guessed_target not in named_targets:
        target = named_targets[-1]
    elif table.shape[1] == 2:
        target = table.columns[-1]
    else:
        target = guessed_target
    if problem := find_target_problem(table[target]):
        advice = "" if target == guessed_target else ", or take the column out to predict another"
        raise TableError(f"In {quote_text(file_name)}, the target {quote_text(target)} {problem.message}{advice}.")


def find_excluded_columns(table: pd.DataFrame, target: str | None = None) -> dict[str, str]:
    """Map each identifier or high-cardinality column, which a tree would overfit, to the reason for display."""
    is_only_feature = table.shape[1] - (target is not None) == 1
    return {
        name: reason
        for index, name in enumerate(table.columns)
        if name != target and (reason := get_exclusion_reason(table[name], index == 0, is_only_feature))
    }
