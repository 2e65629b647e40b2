"""Split column names and file names into comparable tokens."""

import re


def tokenize_name(name: object) -> list[str]:
    """Split at punctuation and camelCase boundaries into lowercase tokens."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())


def normalize_name(name: object) -> str:
    return "".join(tokenize_name(name))
