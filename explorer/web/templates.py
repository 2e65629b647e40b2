"""Loads the HTML templates."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template


@cache
def load_template(path: Path) -> Template:
    """Return a template that escapes every value, and raises on an undefined one."""
    return Environment(autoescape=True, undefined=StrictUndefined).from_string(path.read_text("utf-8"))
