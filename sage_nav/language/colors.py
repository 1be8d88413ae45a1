"""The names that people give to a colour."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence

# The hue in degrees at which each name ends.
_HUES = ((14, "red"), (42, "orange"), (68, "yellow"), (160, "green"), (192, "teal"), (255, "blue"),
         (300, "purple"), (342, "pink"), (360, "red"))  # fmt: skip
# Steps in hue, saturation and value that another light or another viewer could make.
_DOUBTS = ((-10, 0, 0), (10, 0, 0), (0, -0.06, 0), (0, 0.06, 0), (0, 0, -0.08), (0, 0, 0.12))


def color_names(rgb: Sequence[float]) -> tuple[str, ...]:
    """The best name of an sRGB colour (0 to 255), then a second if it lies near a border."""
    turn, saturation, value = colorsys.rgb_to_hsv(*(float(channel) / 255 for channel in rgb))
    names = [_name((360 * turn + h) % 360, saturation + s, value + v) for h, s, v in ((0, 0, 0), *_DOUBTS)]
    return tuple(dict.fromkeys(names))[:2]


def _name(hue_deg: float, saturation: float, value: float) -> str:
    if value < 0.13 or saturation < 0.14 or saturation * value < 0.075:
        return "black" if value < 0.24 else "gray" if value < 0.78 else "white"
    name = next(name for end, name in _HUES if hue_deg <= end)
    warm = name == "orange" or (name == "yellow" and hue_deg < 52)
    if (warm or name == "yellow") and saturation < 0.38 and value > 0.6:
        return "beige"
    if warm and (value < 0.68 or (name == "orange" and saturation < 0.6)):
        return "brown"
    if name == "red" and saturation < 0.48:
        return "pink" if value > 0.65 else "brown"
    if value < 0.6:
        return {"yellow": "green", "pink": "purple"}.get(name, name)
    return name
