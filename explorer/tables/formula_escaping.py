"""The text prefix: a leading apostrophe, which makes a spreadsheet treat a cell as text."""

import pyarrow as pa
import pyarrow.compute as pc

from explorer.tables.units import CURRENCY_PATTERN

# A sign alone is not a formula, and is a class label in several well-known datasets.
_FORMULA = r"\s*(?:[=@]|[-+](?s:.))"
# Signs alone, or a signed amount such as -5, +44 7700 900100, -€1,200.50 or -3 kg: no operator, call or reference.
_CONSTANT = (
    rf"^ *[-+](?:[-+]*|(?:{CURRENCY_PATTERN})? ?[.,]?\d[\d., ]*(?:[eE][-+]?\d+|:[\d:.]+|[\pL\p{{Sc}}%°/²³]+)?) *$"
)


def escape_formulas(cells: pa.Array) -> pa.Array:
    """Prefix each cell that a spreadsheet would evaluate."""
    is_formula = pc.and_not(pc.match_substring_regex(cells, f"^{_FORMULA}"), pc.match_substring_regex(cells, _CONSTANT))
    return pc.if_else(is_formula, add_text_prefix(cells), cells)


def escape_reversibly(cells: pa.Array) -> pa.Array:
    """Escape formulas, and also the cells that `unescape_formulas` would mistake for escaped ones."""
    return escape_formulas(pc.replace_substring_regex(cells, f"^('+{_FORMULA})", r"'\1"))


def unescape_formulas(cells: pa.Array) -> pa.Array:
    if not pc.starts_with(cells, "'").true_count:
        return cells
    return pc.replace_substring_regex(cells, f"^'('*{_FORMULA})", r"\1")


def add_text_prefix(cells: pa.Array) -> pa.Array:
    """Prefix every cell, so that the reader returns them verbatim."""
    return pc.utf8_replace_slice(cells, 0, 0, "'")


def remove_text_prefix(cells: pa.Array) -> pa.Array | None:
    """Invert `add_text_prefix`, with null for an empty cell. Return None unless every non-empty cell is prefixed."""
    is_prefixed = pc.starts_with(cells, "'")
    if not is_prefixed.true_count or not pc.all(pc.or_(is_prefixed, pc.equal(cells, ""))).as_py():
        return None
    return pc.if_else(is_prefixed, pc.utf8_slice_codeunits(cells, 1), None)
