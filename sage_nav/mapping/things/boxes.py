"""The box, footprint and colour of an object."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
import shapely

from sage_nav.geometry import Array
from sage_nav.geometry.rectangles import least_rectangle
from sage_nav.language import color_names

_COLOR_SAMPLES = 300
_NAMED_SHARE = 0.3
_DIM_WHITE = 165


def shape_fields(points: Array) -> dict[str, Any]:
    """`center`, `size`, `yaw` and `footprint` of a SceneObject that holds points [N, 3]."""
    hull = shapely.MultiPoint(points[:, :2]).convex_hull.buffer(0.005, join_style="bevel").simplify(0.01)
    middle, sides_m, yaw = least_rectangle(hull)
    low_z, high_z = points[:, 2].min(), points[:, 2].max()
    return {
        "center": np.round([*middle, (low_z + high_z) / 2], 3).tolist(),
        "size": np.round([*sides_m, high_z - low_z], 3).tolist(),
        "yaw": yaw,
        "footprint": shapely.get_coordinates(hull)[:-1].round(3).tolist(),
    }


def color_fields(colors: Array) -> dict[str, Any]:
    """`color` and `attributes` from surface colours [N, 3] in [0, 1]. The commonest wins, not the mean."""
    if not len(colors):
        return {"attributes": ()}
    sample = 255 * colors[:: len(colors) // _COLOR_SAMPLES + 1]
    names = np.array([color_names(rgb)[0] for rgb in sample])
    (first, _), *others = Counter(names.tolist()).most_common()
    # Shadow only darkens, so the brighter samples are nearer the paint.
    color = np.percentile(sample[names == first], 65, axis=0).round().astype(int).tolist()
    also = [name for name, count in others if count > _NAMED_SHARE * len(sample)]
    return {
        "color": color,
        "attributes": tuple(dict.fromkeys([first, *also, *_in_better_light(first, color)])),
    }


def _in_better_light(name: str, color: list[int]) -> tuple[str, ...]:
    """Indoors, a camera records white things as light gray."""
    return ("white",) if name == "gray" and min(color) > _DIM_WHITE else ()
