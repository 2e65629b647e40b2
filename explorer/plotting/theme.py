"""The colors and marker symbols shared by charts, tree diagrams and pages."""

import colorsys
from typing import Any

import numpy as np

type Figure = dict[str, Any]

ACCENT_COLOR = "#7c5ce0"
NEUTRAL_COLOR = "#9aa1ad"
LIGHT_NEUTRAL_COLOR = "#c9ccd3"
REGRESSION_COLOR = "#0072B2"
# From a low target to a high one. Lightness falls steadily, and both ends are visible on white and on black.
REGRESSION_SCALE = ("#f0d264", "#8ccb8c", "#35a7b8", "#2a72c0", "#4643b5")

# Okabe and Ito's colorblind-safe palette, then four of Paul Tol's colors.
_CLASS_COLORS = (
    *("#E69F00", "#0072B2", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#999999"),
    *("#882255", "#44AA99", "#999933", "#AA4499"),
)
_CLASS_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star")
_GOLDEN_ANGLE_TURNS = 0.381966


def get_class_color(class_index: int) -> str:
    """Return a palette color. Beyond the palette, hues are a golden angle apart so that none repeats."""
    if class_index < len(_CLASS_COLORS):
        return _CLASS_COLORS[class_index]
    hue, lightness = class_index * _GOLDEN_ANGLE_TURNS % 1, (0.36, 0.56, 0.74)[class_index % 3]
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in colorsys.hls_to_rgb(hue, lightness, 0.6))


def get_regression_color(fraction: float) -> str:
    """Interpolate `REGRESSION_SCALE` at `fraction`, which is in [0, 1]."""
    stops = np.linspace(0, 1, len(REGRESSION_SCALE))
    channels = np.array([list(bytes.fromhex(color[1:])) for color in REGRESSION_SCALE]).T
    return "#" + "".join(f"{round(np.interp(fraction, stops, channel)):02x}" for channel in channels)


def get_class_symbol(class_index: int) -> str:
    return _CLASS_SYMBOLS[class_index % len(_CLASS_SYMBOLS)]
