"""Parse a column as text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.formatting import format_list, quote_text
from explorer.tables.formula_escaping import remove_text_prefix, unescape_formulas
from explorer.tables.reader.arrays import is_in, set_null, to_mask
from explorer.tables.reader.diagnostics import Diagnostic, DiagnosticType
from explorer.tables.reader.inference.categories import match_spellings, merge_spelling_variants
from explorer.tables.reader.inference.column import (
    ColumnRequest,
    DistinctCells,
    FormatHints,
    ParsedColumn,
    to_text_array,
)
from explorer.tables.reader.inference.fast_paths import try_keep_plain_text
from explorer.tables.reader.inference.missing_values import (
    MISSING_TOKENS,
    choose_text_missing_tokens,
    describe_missing_tokens,
)

_NULL = pa.scalar(None, pa.string())


def parse_text(request: ColumnRequest, distinct: DistinctCells, hints: FormatHints) -> ParsedColumn:
    if column := try_keep_plain_text(request, distinct):
        return column
    reference = request.reference_categories
    clauses: list[Diagnostic] = []
    applied_tokens = request.missing_tokens or ()
    if request.is_verbatim:
        categories = pc.if_else(is_in(distinct.raw_cells, ("", *applied_tokens)), _NULL, distinct.raw_cells)
        if reference is not None:
            categories, clauses = _match_reference(categories, reference, hints)
    elif (categories := remove_text_prefix(distinct.raw_cells)) is not None and not _is_known(request, distinct, hints):
        clauses.append(Diagnostic("the apostrophe that marks each cell as text was removed"))
        categories = pc.if_else(is_in(categories, applied_tokens), _NULL, categories)
    else:
        categories, applied_tokens, has_kept_na = _apply_missing_tokens(request, distinct.cells)
        categories = unescape_formulas(categories)
        if reference is None:
            categories, clauses = merge_spelling_variants(categories, distinct, hints.version)
        else:
            categories, clauses = _match_reference(categories, reference, hints)
        if has_kept_na:
            clauses.append(Diagnostic("“NA” was kept as a value, because the other values are codes like it"))
    values = to_text_array(_expand_categories(categories, distinct))
    return ParsedColumn(values, describe_missing_tokens(applied_tokens) + clauses, applied_tokens)


def _match_reference(
    categories: pa.Array, reference: pa.Array, hints: FormatHints
) -> tuple[pa.Array, list[Diagnostic]]:
    matched = match_spellings(categories, reference, hints.version)
    is_changed = pc.not_equal(pc.utf8_lower(categories), pc.utf8_lower(matched))
    pairs = zip(categories.filter(is_changed).to_pylist(), matched.filter(is_changed).to_pylist(), strict=True)
    examples = [f"{quote_text(cell)} as {quote_text(category)}" for cell, category in pairs]
    if not examples:
        return matched, []
    message = f"values differ from those of the training table, and were matched: {format_list(examples)}"
    return matched, [Diagnostic(message, DiagnosticType.AMBIGUITY)]


def _expand_categories(categories: pa.Array, distinct: DistinctCells) -> pa.Array | pa.ChunkedArray:
    """Return the category of each row, in the file's own buffers if no spelling has changed."""
    if categories.null_count > 3 or not pc.coalesce(categories, distinct.raw_cells).equals(distinct.raw_cells):
        return categories.cast(pa.large_string()).take(distinct.codes)
    # A few comparisons are faster than hashing every cell.
    masks = [to_mask(pc.equal(distinct.column, token)) for token in distinct.raw_cells.filter(categories.is_null())]
    return set_null(distinct.column, np.logical_or.reduce(masks)) if masks else distinct.column


def _is_known(request: ColumnRequest, distinct: DistinctCells, hints: FormatHints) -> bool:
    """Return whether the reference column has any of the cells as they are, such as Weka's '(-inf-5.5]'."""
    if request.reference_categories is None or hints.version < 2:
        return False
    return bool(to_mask(pc.is_in(distinct.cells, request.reference_categories)).any())


def _apply_missing_tokens(request: ColumnRequest, cells: pa.Array) -> tuple[pa.Array, tuple[str, ...], bool]:
    """Return `cells` with null for each missing one, the tokens that were applied, and whether "NA" was kept."""
    is_candidate = is_in(cells, ("", *(MISSING_TOKENS if request.missing_tokens is None else request.missing_tokens)))
    if not is_candidate.any():
        return cells, (), False
    candidates = tokens = tuple(dict.fromkeys(filter(None, cells.filter(is_candidate).to_pylist())))
    if candidates and request.missing_tokens is None:
        if request.reference_categories is None:
            default_tokens = choose_text_missing_tokens(cells)
            tokens = tuple(token for token in candidates if token in default_tokens)
        else:
            known = request.reference_categories.filter(is_in(request.reference_categories, candidates)).to_pylist()
            tokens = tuple(token for token in candidates if token not in known)
    is_missing = is_candidate if tokens == candidates else is_in(cells, ("", *tokens))
    return pc.if_else(is_missing, _NULL, cells), tokens, "NA" in candidates and "NA" not in tokens
