"""The helper functions that exported Python carries, as source."""

from collections.abc import Sequence

from explorer.tables.schema import FALSE_SPELLINGS, TRUE_SPELLINGS, match_boolean
from explorer.tree.dataset.features import FeatureEncoder

_IS_MISSING_SOURCE = """def _is_missing(value):
    return value == "" if isinstance(value, str) else str(value) in ("None", "nan", "NaN", "NaT", "<NA>")"""

_CONVERTER_SOURCES = {
    "number": """def _to_number(value):
    if _is_missing(value):
        return None
    if isinstance(value, int):
        return value
    # As text, a long integer stays exact, and a 4-byte 0.7 stays 0.7.
    text = str(value)
    return int(text) if text.lstrip("-").isdigit() else float(text)""",
    "text": """def _to_text(value):
    if _is_missing(value):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)""",
    "boolean": f"""def _to_boolean(value, true_category, false_category):
    if _is_missing(value):
        return None
    if str(value).lower() in {tuple(sorted(TRUE_SPELLINGS))!r}:
        return true_category
    return false_category if str(value).lower() in {tuple(sorted(FALSE_SPELLINGS))!r} else str(value)""",
    "code": """def _to_code(value, width):
    if _is_missing(value):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).zfill(width)""",
    "date": """def _to_date(value):
    if _is_missing(value):
        return None
    timestamp = datetime.fromisoformat(str(value))
    return timestamp.astimezone(timezone.utc).replace(tzinfo=None) if timestamp.tzinfo else timestamp""",
    "hours": """def _to_hours(value):
    if _is_missing(value):
        return None
    if ":" not in str(value):
        return float(value)
    return sum(float(part) * seconds for part, seconds in zip(str(value).split(":"), (3600, 60, 1))) / 3600""",
}

BLEND_SOURCE = """def _blend(*branches):
    blended = [0.0] * len(branches[0][1])
    for fraction, probabilities in branches:
        blended = [total + fraction * probability for total, probability in zip(blended, probabilities)]
    return blended"""


def format_conversion(encoder: FeatureEncoder, expression: str) -> str:
    """Return the call that normalizes the value of `expression`, and a comment with the feature's unit."""
    arguments = expression
    if (converter := _choose_converter(encoder)) == "boolean":
        arguments += "".join(f", {match_boolean(value, encoder.categories) or str(value)!r}" for value in (True, False))
    elif converter == "code":
        arguments += f", {encoder.code_width}"
    unit = encoder.schema.unit
    return f"_to_{converter}({arguments})" + (f"  # in {unit!r}" if unit else "")


def list_converter_sources(encoders: Sequence[FeatureEncoder]) -> tuple[list[str], list[str]]:
    """Return the imports and the functions that `format_conversion` refers to."""
    names = sorted(set(map(_choose_converter, encoders)))
    imports = ["from datetime import datetime, timezone"] if "date" in names else []
    return imports, [*(_CONVERTER_SOURCES[name] for name in names), *([_IS_MISSING_SOURCE] if names else [])]


def _choose_converter(encoder: FeatureEncoder) -> str:
    if any(match_boolean(value, encoder.categories) for value in (True, False)):
        return "boolean"
    if encoder.code_width:
        return "code"
    return "hours" if encoder.schema.is_clock_time else encoder.column_type
