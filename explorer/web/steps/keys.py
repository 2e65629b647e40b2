"""The names of the Steps lesson's resources: a JSON array of a type, a node id and any other arguments."""

import json
from enum import StrEnum, auto


class ResourceType(StrEnum):
    """`static/steps/keys.js` builds the same keys."""

    NODE = auto()
    TREE = auto()
    FEATURE = auto()
    TARGET = auto()
    GUESS = auto()
    DOT_ROWS = auto()
    SWEEP = auto()
    CANDIDATES = auto()
    CURVES = auto()
    REGIONS = auto()
    TRIAL = auto()
    FORM = auto()
    INPUT = auto()
    ROWS = auto()


def format_key(resource_type: ResourceType, node_id: int, *arguments: object) -> str:
    return json.dumps([resource_type, node_id, *arguments], separators=(",", ":"))
