"""The building around the furniture: floors, walls, ceiling, and the panels that hang on the walls."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from PIL.Image import Image
from shapely import LineString, Polygon

from sage_nav.errors import require
from sage_nav.geometry import Pose2D
from sage_nav.worlds.houses import textures
from sage_nav.worlds.houses.floor_plan import HALF_WALL_M, FloorPlan, Room
from sage_nav.worlds.houses.furnishing import Piece
from sage_nav.worlds.houses.rules import house_rules
from sage_nav.worlds.world import Instance, Surface, normals_and_areas

CEILING_M = 2.6
_DOORWAY_HEIGHT_M = 2.05
_SLAB_M = 0.1
STOREY_M = CEILING_M + 2 * _SLAB_M
_PANELS = {  # size, and height of the lower edge
    "door": ((0.9, 0.04, 2.05), 0.0),
    "window": ((1.2, 0.04, 1.1), 1.0),
    "picture": ((0.75, 0.03, 0.55), 1.3),
}


def build_shell(
    plan: FloorPlan, rng: np.random.Generator, floor_hole: Polygon | None, ceiling_hole: Polygon | None
) -> list[Instance]:
    """Each room has its own floor, and its own half of each of its walls. They have no numbers yet."""
    floors, walls, ceiling = [], [], []
    for room in plan.rooms:
        flooring = textures.FLOORS[rng.choice(house_rules().rooms[room.label].floors)](rng)
        floors.append(Instance("floor", _slab(room.cell, floor_hole, -_SLAB_M, flooring)))
        ceiling += [part.painted((1, 1, 1)) for part in _slab(room.cell, ceiling_hole, CEILING_M, None)]
        plaster = textures.plaster(rng)
        walls += [Instance("wall", _wall(*wall, plan.doorways, plaster)) for wall in room.walls()]
    return [*floors, *walls, Instance("ceiling", tuple(ceiling))]


def hang_panels(plan: FloorPlan, room: Room, furniture: list[Piece], rng: np.random.Generator) -> list[Piece]:
    """Where there is space: a window and a shut front door in outer walls, a picture on an inner one."""
    has_hallway = any(other.label == "hallway" for other in plan.rooms)
    labels = ["door"] * (not room.floor and room.label == ("hallway" if has_hallway else "living room"))
    labels += ["window"] + ["picture"] * (rng.random() < 0.6)
    walls, panels = room.walls(), list[Piece]()
    for label in labels:
        size_m, bottom_m = _PANELS[label]
        for index in rng.integers(len(walls), size=30):
            wall, length_m = walls[index]
            x = length_m / 2 + rng.uniform(-0.4, 0.4) * (length_m - size_m[0])
            panel = Piece(label, None, size_m, wall.compose(Pose2D(x, -size_m[1] / 2)), bottom_m)
            in_front = replace(panel, size_m=(size_m[0], 1.0, size_m[2]))
            if (
                plan.is_outdoors(panel.pose.compose(Pose2D(0, 0.3))[:2]) == (label != "picture")
                and not any(in_front.crowds(other) for other in furniture + panels)
                and all(panel.outline.distance(doorway) > 0.2 for doorway in plan.doorways)
            ):
                panels.append(panel)
                break
    return panels


def panel_surface(label: str, rng: np.random.Generator) -> Surface:
    """A unit cube on the origin, with the panel's face across its front."""
    cube = block((-0.5, -0.5, 0), (0.5, 0.5, 1), textures.PANELS[label](rng))
    return replace(cube, uv=(cube.vertices[:, ::2] + (0.5, 0)).clip(0.01, 0.99))


def _slab(cell: Polygon, hole: Polygon | None, bottom_m: float, texture: Image | None) -> tuple[Surface, ...]:
    x0, y0, x1, y1 = cell.bounds
    parts = [(x0, y0, x1, y1)]
    if hole is not None and cell.contains(hole):
        west, south, east, north = hole.bounds
        parts = [(x0, y0, x1, south), (x0, north, x1, y1), (x0, south, west, north), (east, south, x1, north)]
    return tuple(block((*part[:2], bottom_m), (*part[2:], bottom_m + _SLAB_M), texture) for part in parts)


def _wall(pose: Pose2D, length_m: float, doorways: list[LineString], texture: Image) -> tuple[Surface, ...]:
    jambs = [pose.inverse().apply(doorway.coords) for doorway in doorways]
    gaps = [xy[:, 0] for xy in jambs if np.allclose(xy[:, 1], HALF_WALL_M) and 0 < xy[0, 0] < length_m]
    edges = [0, *np.sort(np.ravel(gaps)), length_m + HALF_WALL_M]  # it runs on to fill one corner
    return tuple(
        block(
            (edges[i], 0, i % 2 * _DOORWAY_HEIGHT_M), (edges[i + 1], HALF_WALL_M, CEILING_M), texture
        ).transformed(pose.matrix())
        for i in range(len(edges) - 1)
    )


def block(low: tuple[float, ...], high: tuple[float, ...], texture: Image | None) -> Surface:
    """A box with a texture tiled at its true size on each face."""
    triangles = np.array(require("trimesh", "worlds").creation.box(bounds=[low, high]).triangles)
    across = np.abs(normals_and_areas(triangles)[0]).argmax(axis=1)
    in_plane = np.array([(1, 2), (0, 2), (0, 1)])[across]
    uv = np.take_along_axis(triangles, in_plane[:, None], axis=2).reshape(-1, 2) / textures.TILE_M
    return Surface(triangles.reshape(-1, 3), np.arange(36).reshape(-1, 3), np.ones(3), texture, uv)
