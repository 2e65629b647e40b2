"""The controls that override how a file is read. Every file has the same ones: training, test, scored and refused."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from explorer.project.table_actions import OptionsUpdate
from explorer.tables.reader import ENCODINGS, Diagnostic, DiagnosticType, ReadChoice, ReadOptions, ReadResult
from explorer.ui.widgets import text
from explorer.ui.widgets.controls import bind_value

type UpdateHandler = Callable[[OptionsUpdate], None]

_AUTOMATIC = "auto"
_MAX_OPEN_DIAGNOSTIC_COUNT = 3
_MAX_DIAGNOSTIC_COUNT = 50
# Field of `ReadOptions` -> label and choices.
_CONTROLS: dict[str, tuple[str, dict[Any, str]]] = {
    "header_row": ("Header row", {0: "No header"} | {number: f"Row {number}" for number in range(1, 101)}),
    "separator": ("Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Pipe", " ": "Spaces"}),
    "encoding": ("Encoding", ENCODINGS),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
    "day_first": ("Dates", {True: "Day first", False: "Month first"}),
}


def render_read_options(
    requested: ReadOptions, resolved: ReadOptions, on_update: UpdateHandler, key: str, is_text_file: bool
) -> None:
    """`requested` holds the user's overrides, and `resolved` the values that the reader used."""
    with st.container(horizontal=True):
        for field_name in _CONTROLS:
            if is_text_file or field_name not in ("separator", "encoding"):
                _render_option(
                    field_name, getattr(requested, field_name), getattr(resolved, field_name), on_update, key
                )


def _render_option(field_name: str, requested: Any, resolved: Any, on_update: UpdateHandler, key: str) -> None:
    label, choices = _CONTROLS[field_name]
    options: dict[Any, str] = {_AUTOMATIC: "Auto", **choices}
    if requested is not None:
        options.setdefault(requested, str(requested))
    elif resolved is not None:
        options[_AUTOMATIC] = f"Auto: {choices.get(resolved, resolved)}"

    def handle_change(value: Any) -> None:
        changes: dict[str, Any] = {field_name: None if value == _AUTOMATIC else value}
        on_update(lambda current: replace(current, **changes))

    value = _AUTOMATIC if requested is None else requested
    bind_value(st.selectbox, label, value, handle_change, f"{key}-{field_name}", options=options, width=170)


def render_sheet_option(sheet: str | None, sheet_names: Sequence[str], on_update: UpdateHandler, key: str) -> None:
    def handle_change(name: str) -> None:
        on_update(lambda current: ReadOptions(sheet=name, version=current.version))

    if len(sheet_names) > 1:
        value, options = sheet if sheet in sheet_names else None, {name: name for name in sheet_names}
        bind_value(st.selectbox, "Sheet", value, handle_change, f"{key}-sheet", options=options, width=170)


def render_read_popover(requested: ReadOptions, read_result: ReadResult, on_update: UpdateHandler, key: str) -> None:
    """Render the sheet selector, and every other option and diagnostic in a popover."""
    resolved = read_result.resolved_options
    render_sheet_option(resolved.sheet, read_result.sheet_names, on_update, key)
    with st.popover("How it was read", size="small"), st.container(width=400):
        render_read_options(requested, resolved, on_update, key, is_text_file=resolved.encoding is not None)
        render_all_diagnostics(read_result, on_update, f"{key}-all")


def is_unsettled(diagnostic: Diagnostic, read_result: ReadResult, requested: ReadOptions) -> bool:
    """Return whether `diagnostic` needs the user's attention: it offers a choice that they have not yet made."""
    if diagnostic.type is DiagnosticType.INVALID_CELLS and diagnostic.column_id is not None:
        name = read_result.column_names.get(diagnostic.column_id)
        return name not in dict(requested.column_types) and name not in dict(requested.extract_numbers)
    if any(choice.overrides.keep_footer is not None for choice in diagnostic.choices):
        return requested.keep_footer is None
    return bool(diagnostic.choices) or diagnostic.type is DiagnosticType.AMBIGUITY


def render_diagnostics(diagnostics: Sequence[Diagnostic], on_update: UpdateHandler, key: str) -> None:
    """Render each message with a button for each of its choices. Any beyond the first few are in an expander."""
    for index, diagnostic in enumerate(diagnostics[:_MAX_OPEN_DIAGNOSTIC_COUNT]):
        _render_diagnostic(diagnostic, on_update, f"{key}-{index}")
    if remaining := diagnostics[_MAX_OPEN_DIAGNOSTIC_COUNT:]:
        with st.expander(f"{len(remaining):,} more"):
            for index, diagnostic in enumerate(remaining[:_MAX_DIAGNOSTIC_COUNT]):
                _render_diagnostic(diagnostic, on_update, f"{key}-more-{index}")
            text.render_notes(diagnostic.message for diagnostic in remaining[_MAX_DIAGNOSTIC_COUNT:])


def render_all_diagnostics(read_result: ReadResult, on_update: UpdateHandler, key: str) -> None:
    render_diagnostics([item for item in read_result.diagnostics if item.choices], on_update, key)
    notes = [item.message for item in read_result.diagnostics if not item.choices]
    text.render_notes(notes if read_result.diagnostics else ["Nothing was assumed or dropped."])


def _render_diagnostic(diagnostic: Diagnostic, on_update: UpdateHandler, key: str) -> None:
    if diagnostic.type is DiagnosticType.INFO:
        text.render_caption(diagnostic.message)
    else:
        text.render_alert(diagnostic.message)
    with st.container(horizontal=True, gap="xsmall"):
        for choice in diagnostic.choices:
            _render_choice(choice, on_update, key)


def _render_choice(choice: ReadChoice, on_update: UpdateHandler, key: str) -> None:
    # The key depends on the choice, so that a delayed click cannot apply another that has taken its position.
    st.button(choice.label, f"{key}-{abs(hash(choice))}", on_click=on_update, args=(choice.apply,), size="small")
