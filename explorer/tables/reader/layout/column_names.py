"""Make column names unique, and match them to a reference table. Names are keyed by column id."""

import re

from explorer.formatting import format_list, quote_text
from explorer.tables.reader.diagnostics import Diagnostic

UNNAMED_HEADERS = ("", "unnamed: 0")
INDEX_HEADERS = (*UNNAMED_HEADERS, "#", "index", "row", "rownames", "row.names", "rowid", "row_number")


def deduplicate_names(names: dict[int, str], has_header: bool) -> tuple[dict[int, str], list[Diagnostic]]:
    """Generate a name for each unnamed column, and add a numeric suffix to each duplicate."""
    original_names = set(names.values())
    assigned_names: set[str] = set()
    unique_names = {}
    for column_id, name in names.items():
        new_name = base_name = name or f"column {column_id + 1}"
        suffix = 1
        while new_name in assigned_names or (new_name != name and new_name in original_names):
            suffix += 1
            new_name = f"{base_name} ({suffix})"
        assigned_names.add(new_name)
        unique_names[column_id] = new_name
    changed_names = [quote_text(name) for column_id, name in unique_names.items() if name != names[column_id]]
    if not (has_header and changed_names):
        return unique_names, []
    message = f"Columns with no name or a repeated one were named {format_list(changed_names)}."
    return unique_names, [Diagnostic(message)]


def has_only_generated_names(names: frozenset[str]) -> bool:
    return bool(names) and all(re.fullmatch(r"column \d+", name) for name in names)


def match_name_case(names: dict[int, str], reference_names: frozenset[str]) -> dict[int, str]:
    """Replace each name that differs only in case from an otherwise unmatched reference name."""
    unmatched = {name.casefold(): name for name in sorted(reference_names.difference(names.values()))}
    return {
        column_id: name if name in reference_names else unmatched.pop(name.casefold(), name)
        for column_id, name in names.items()
    }
