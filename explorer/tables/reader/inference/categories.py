"""Normalize categories that differ only in case or in invisible characters."""

import string

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.formatting import MAX_LISTED_ITEMS, format_list, quote_text
from explorer.tables.reader.arrays import is_full_match, is_in, to_mask
from explorer.tables.reader.diagnostics import Diagnostic
from explorer.tables.reader.inference.column import DistinctCells
from explorer.tables.reader.inference.missing_values import choose_text_missing_tokens
from explorer.tables.schema import READER_VERSION, match_boolean, parse_boolean

# Lowercased codes in which case is significant, such as the genotypes Aa and AaBb.
_CODE_PATTERN = ".{1,2}|(?:" + "|".join(letter * 2 for letter in string.ascii_lowercase) + "){2,4}"
_INVISIBLE_PATTERN = r"[\x00\x{ad}\x{200b}\x{200e}\x{200f}\x{2060}\x{feff}]"
_CASE_INSENSITIVE_CODES = (("y", "n", "no", "ok", "ja", "si"), ("m", "f"))


def _fold_spellings(categories: pa.Array, version: int) -> pa.Array:
    """Return a key that is equal for spellings that differ only in case, or from version 2 in invisible ways."""
    if version > 1 and not pc.all(pc.ascii_is_printable(categories), min_count=0).as_py():
        categories = pc.replace_substring_regex(pc.utf8_normalize(categories, "NFC"), _INVISIBLE_PATTERN, "")
        categories = pc.replace_substring_regex(categories, r"\p{Zs}", " ")
    return pc.utf8_lower(categories)


def merge_spelling_variants(
    categories: pa.Array, distinct: DistinctCells, version: int
) -> tuple[pa.Array, list[Diagnostic]]:
    """Replace each of `categories`, one for each distinct cell, with its most frequent spelling."""
    lowercase = _fold_spellings(categories, version)
    if lowercase.equals(categories):
        return categories, []
    groups = lowercase.dictionary_encode(null_encoding="encode")
    has_variants = len(groups.dictionary) != len(categories) - max(categories.null_count - 1, 0)
    if not has_variants or _is_case_sensitive(groups.dictionary.drop_null()):
        return categories, []
    variant_codes = categories.dictionary_encode(null_encoding="encode").indices.to_numpy()
    group_codes = groups.indices.to_numpy()
    frequency_order = np.argsort(-np.bincount(variant_codes, distinct.counts)[variant_codes], kind="stable")
    _, first_indices = np.unique(group_codes[frequency_order], return_index=True)
    merged = categories.take(frequency_order[first_indices][group_codes])
    changed_indices = np.flatnonzero(to_mask(pc.not_equal(categories, merged)))
    if not len(changed_indices):
        return categories, []
    examples = [
        f"{quote_text(categories[index].as_py())} as {quote_text(merged[index].as_py())}"
        for index in changed_indices[:MAX_LISTED_ITEMS]
    ]
    message = f"equivalent spellings were read as one: {format_list(examples, len(changed_indices))}"
    return merged, [Diagnostic(message)]


def match_spellings(categories: pa.Array, reference_categories: pa.Array, version: int = READER_VERSION) -> pa.Array:
    """Replace each category with the spelling that `reference_categories` has for it: in case, or as a boolean."""
    matched = _match_case(categories, reference_categories, version)
    if version < 2 or len(reference_categories) > 2:
        return matched
    values, booleans = matched.to_pylist(), reference_categories.to_pylist()
    # Beside a 2, a 1 is not a boolean.
    if any(value and value.isdigit() and parse_boolean(value) is None for value in values):
        return matched
    return pa.array([match_boolean(value, booleans) or value for value in values], pa.string())


def _match_case(categories: pa.Array, reference_categories: pa.Array, version: int) -> pa.Array:
    """Replace each category with its case variant in `reference_categories`, unless case is significant there."""
    lowercase = _fold_spellings(reference_categories, version)
    if _is_case_sensitive(lowercase) and len(pc.unique(lowercase)) < len(reference_categories):
        return categories
    matched = reference_categories.take(pc.index_in(_fold_spellings(categories, version), lowercase))
    return pc.if_else(pc.is_in(categories, reference_categories), categories, pc.coalesce(matched, categories))


def get_categories(column: pd.Series) -> pa.Array:
    return pa.array(column.dropna().drop_duplicates().astype("str").tolist(), pa.string())


def match_categories(values: pd.Series, reference_column: pd.Series, version: int = READER_VERSION) -> pd.Series:
    """Apply the case and missing tokens of `reference_column` to entered `values`."""
    strings, categories = pa.array(values, pa.string()), get_categories(reference_column)
    matched = pd.Series(match_spellings(strings, categories, version).to_pylist(), dtype="str")
    return matched.mask(matched.isin(choose_text_missing_tokens(categories)) & ~to_mask(pc.is_in(strings, categories)))


def _is_case_sensitive(lowercase_categories: pa.Array) -> bool:
    if not is_full_match(lowercase_categories, _CODE_PATTERN).all():
        return False
    return not any(is_in(lowercase_categories, codes).all() for codes in _CASE_INSENSITIVE_CODES)
