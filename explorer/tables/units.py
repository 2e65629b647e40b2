"""Units of measurement, and the factors between them.

A unit is a currency, a suffix, or a currency followed by a multiplier: "€", "kg", "%", "$K".
"""

import re

CURRENCY_PATTERN = r"(?:US|R|A|C)?\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF|kr\.?|zł"
CLOCK_UNIT = "h:mm"  # hours since midnight; it converts to no other unit, because 3:45 may also be m:ss

MULTIPLIERS = {"%": 0.01, "K": 1e3, "k": 1e3, "M": 1e6, "bn": 1e9}
SECONDS_PER_UNIT = {"days": 86_400, "h": 3_600, "min": 60, "s": 1, "ms": 1e-3}

# Each dictionary is one dimension. Units with several definitions, such as MB, gallons and months, are left out.
_DIMENSIONS: tuple[dict[str, float], ...] = (
    {"%": 1},
    {suffix: size for suffix, size in MULTIPLIERS.items() if size > 1},
    {"µg": 1e-6, "mg": 1e-3, "g": 1, "kg": 1e3, "Kg": 1e3, "KG": 1e3, "oz": 28.349523125, "lb": 453.59237},
    {"mm": 1e-3, "cm": 1e-2, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "mi": 1609.344, "mile": 1609.344},
    {"ml": 1e-3, "mL": 1e-3, "cl": 1e-2, "dl": 0.1, "l": 1, "L": 1},
    {"km/h": 1, "mph": 1.609344, "m/s": 3.6},
    SECONDS_PER_UNIT
    | {"sec": 1, "second": 1, "minute": 60, "hr": 3_600, "hour": 3_600, "day": 86_400, "week": 604_800},
)
_SIZES = {
    spelling: (dimension_index, size)
    for dimension_index, sizes in enumerate(_DIMENSIONS)
    for suffix, size in sizes.items()
    for spelling in ((suffix, f"{suffix}s") if len(suffix) > 2 or suffix in ("kg", "lb", "hr") else (suffix,))
}
KNOWN_SUFFIXES = frozenset(_SIZES)

_CURRENCY_SIGNS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "kr.": "kr"}
_UNIT = re.compile(f"(?:({CURRENCY_PATTERN})(?=(?:{'|'.join(MULTIPLIERS)})?$))?(.*)")


def split_currency(unit: str) -> tuple[str, str]:
    """Return the currency and the suffix of `unit`. Either may be empty."""
    match = _UNIT.match(unit)
    assert match
    return match[1] or "", match[2]


def normalize_currency(currency: str) -> str:
    return _CURRENCY_SIGNS.get(currency, currency)


def get_conversion_factor(source_suffix: str, target_suffix: str) -> float | None:
    """Return the factor from `source_suffix` to `target_suffix`, or None if they measure different things."""
    source, target = _SIZES.get(source_suffix), _SIZES.get(target_suffix)
    if source and target:
        return source[1] / target[1] if source[0] == target[0] else None
    return 1 if target_suffix and source_suffix.removesuffix("s") == target_suffix.removesuffix("s") else None


def attach_unit(number_text: str, unit: str) -> str:
    """Return text such as "-€30", "$97.5K", "45%" or "270 g"."""
    currency, suffix = split_currency(unit)
    sign, digits = ("-", number_text[1:]) if number_text.startswith("-") else ("", number_text)
    separator = "" if suffix in MULTIPLIERS or not suffix else " "
    return f"{sign}{currency}{' ' if currency.isalpha() else ''}{digits}{separator}{suffix}"


def format_clock_time(hours: float) -> str:
    """Format `hours` as HH:MM, with seconds and their fraction only if they are not zero."""
    minutes, microseconds = divmod(round(abs(hours) * 3_600_000_000), 60_000_000)
    seconds = f":{microseconds / 1e6:09.6f}".rstrip("0").rstrip(".") if microseconds else ""
    return f"{'-' if hours < 0 else ''}{minutes // 60:02}:{minutes % 60:02}{seconds}"
