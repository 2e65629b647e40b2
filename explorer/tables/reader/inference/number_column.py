"""Parse a column's distinct cells as numbers in one unit."""

import copy

import numpy as np
import pyarrow as pa

from explorer.formatting import quote_text
from explorer.tables.reader.diagnostics import Diagnostic, DiagnosticType
from explorer.tables.reader.inference import quantities
from explorer.tables.reader.inference.column import FormatHints, ParsedColumn
from explorer.tables.reader.inference.disambiguation import resolve_numbers
from explorer.tables.reader.inference.numbers import has_numeric_codes
from explorer.tables.schema import ColumnSchema
from explorer.tables.units import CLOCK_UNIT


def parse_number_cells(
    cells: pa.Array, counts: np.ndarray, suffixes: frozenset[str], reference: ColumnSchema | None, hints: FormatHints
) -> ParsedColumn[np.ndarray]:
    """Convert to the unit of `reference`, or else to the most frequent unit. `suffixes` are those of the column."""
    if reference.is_clock_time if reference else CLOCK_UNIT in suffixes:
        return ParsedColumn(quantities.parse_clock_times(cells), schema=ColumnSchema("number", CLOCK_UNIT))
    if hints.version > 1:
        suffixes = quantities.get_accepted_suffixes(reference.unit) if reference else suffixes
        suffixes = suffixes or quantities.get_accepted_suffixes("")
    number_cells, units = quantities.split_units(cells, suffixes)
    column = resolve_numbers(number_cells, counts, hints)
    numbers = column.values
    schema = reference or quantities.learn_unit(numbers, units, counts)
    column = copy.replace(column, schema=schema, has_codes=has_numeric_codes(number_cells, numbers))
    if hints.version < 2:  # it discards units
        return column

    is_bare = (units.suffixes == "") & ~np.isnan(numbers)
    is_unscaled = schema.has_unscaled_cells
    if reference and is_bare.any():
        is_unscaled = bool(quantities.is_unscaled_magnitude(quantities.measure_magnitude(numbers[is_bare]), schema))
    values = quantities.convert_units(numbers, units, schema, is_unscaled)
    is_converted = np.isfinite(values) & (values != numbers)
    clauses = list(column.clauses)
    for mask, diagnostic_type in ((~is_bare, DiagnosticType.INFO), (is_bare, DiagnosticType.AMBIGUITY)):
        for index in np.flatnonzero(is_converted & mask)[:1]:
            example = f"{quote_text(cells[index].as_py())} as {schema.format_value(float(values[index]))}"
            clauses.append(Diagnostic(f"numbers were put on one scale, such as {example}", diagnostic_type))
    return copy.replace(column, values=values, clauses=clauses)
