"""A map in which some objects stand elsewhere: in its graph, its grid, its Gaussians and its meshes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from sage_nav.geometry import Array, Pose2D, invert, transform_points
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.layout.outlines import cells_in
from sage_nav.mapping.layout.regions import is_a
from sage_nav.mapping.things.boxes import shape_fields
from sage_nav.scene import Asset, FloorGrid, SceneMap, SceneObject
from sage_nav.scene.assets import SourceMesh, map_from_object
from sage_nav.scene.contents import moved
from sage_nav.sim.colliders.grids import height_range, prism
from sage_nav.splats import Gaussians
from sage_nav.splats.moving import moved_gaussians

Moves = Mapping[str, Array]  # `new_from_old` [4, 4] in the map frame, by object id

_UPRIGHT = math.cos(math.radians(5))
_FLAT_M = 0.04  # a rug is no obstacle
_ON_FLOOR_M = 0.15
_HEADROOM_M = 2.0
_BESIDE_LEAF_M = 0.25


def moved_objects(scene: SceneMap, moves: Moves) -> SceneMap:
    """The map is a new one, with an id of its own."""
    before = {item.id: item for item in scene.objects if item.id in moves}
    after = {id_: _moved_object(item, moves[id_]) for id_, item in before.items()}
    floors = []
    for floor, grid in enumerate(scene.floors):
        here = [item for item in scene.objects if item.floor == floor]
        bare = lifted(grid, [i for i in here if i.id in moves], [i for i in here if i.id not in moves])
        floors.append(standing(bare, [after[item.id] for item in here if item.id in moves]))
    anew = assemble_map(
        [after.get(item.id, item) for item in scene.objects],
        floors,
        regions=scene.regions,
        doors=scene.doors,
        stairways=scene.stairways,
        edits=scene.edits,
    )
    return replace(
        scene,
        **{name: getattr(anew, name) for name in ("objects", "floors", "graph", "doors", "map_id")},
        assets=tuple(
            _moved_asset(asset, before[id_], after[id_], moves[id_])
            if (id_ := asset.object_id) in after
            else asset
            for asset in scene.assets
        ),
        read_gaussians=(lambda: _moved_gaussians(scene, moves)) if scene.read_gaussians else None,
        read_meshes=(lambda: _moved_meshes(scene, moves)) if scene.read_meshes else None,
    )


def lifted(grid: FloorGrid, items: Sequence[SceneObject], others: Sequence[SceneObject]) -> FloorGrid:
    """The grid without `items`. What `others` take up of their place stays taken."""
    if not items:
        return grid
    freed, wall, level_z = np.zeros(grid.frame.shape, bool), grid.wall.copy(), grid.level_z
    for item in items:
        cells, low_m = _cells_under(item, grid, 1.5), height_range(item)[0] - level_z
        if is_a(item, "door"):  # the grid has a leaf as wall, and its handle or a sensor's noise beside it
            cells = _cells_under(item, grid, _BESIDE_LEAF_M / grid.frame.resolution_m)
            wall[_cells_under(item, grid, 1.0)] = False
        freed[cells] |= ~wall[cells] & ((low_m < _ON_FLOOR_M) | (grid.obstacle_m[cells] > low_m - _FLAT_M))
    empty = replace(
        grid,
        floor_z=np.where(freed & np.isnan(grid.floor_z), np.float32(level_z), grid.floor_z),
        clear_m=np.where(freed, np.float32(_HEADROOM_M), grid.clear_m),
        obstacle_m=np.where(freed, np.float32(np.inf), grid.obstacle_m),
        wall=wall,
    )
    refilled = standing(empty, others)
    # Their boxes take more room than they do, so nothing gets fuller than it was.
    return replace(
        empty,
        clear_m=np.maximum(refilled.clear_m, grid.clear_m),
        obstacle_m=np.maximum(refilled.obstacle_m, grid.obstacle_m),
    )


def standing(grid: FloorGrid, items: Iterable[SceneObject]) -> FloorGrid:
    """The grid with these objects in it, each solid from its underside up."""
    clear_m, obstacle_m, level_z = grid.clear_m.copy(), grid.obstacle_m.copy(), grid.level_z
    for item in items:
        low_z, high_z = height_range(item)
        if high_z - level_z > _FLAT_M:
            cells = _cells_under(item, grid, 0.5)
            for layer in (clear_m, obstacle_m):
                layer[cells] = np.minimum(layer[cells], max(low_z - level_z, 0))
    return replace(grid, clear_m=clear_m, obstacle_m=obstacle_m)


def _cells_under(item: SceneObject, grid: FloorGrid, margin_cells: float) -> tuple[Array, ...]:
    outline = shapely.MultiPoint(item.outline()).convex_hull.buffer(margin_cells * grid.frame.resolution_m)
    return tuple(cells_in(outline, grid.frame).T)


def _moved_object(item: SceneObject, new_from_old: Array) -> SceneObject:
    """One that has toppled gets a new box."""
    item = item.model_copy(update={"region": None})
    if new_from_old[2, 2] < _UPRIGHT:
        corners = transform_points(new_from_old, prism(item.outline(), *height_range(item)))
        return SceneObject(**dict(item) | shape_fields(corners))
    level = Pose2D(0.0, 0.0, Pose2D.from_matrix(new_from_old).yaw).matrix()
    level[:3, 3] = transform_points(new_from_old, np.array(item.center)) - level[:3, :3] @ item.center
    return moved(item, level)


def _moved_asset(asset: Asset, before: SceneObject, after: SceneObject, new_from_old: Array) -> Asset:
    """An object's frame is level, so any tilt goes into its hulls. Its GLB cannot follow that."""
    tilt = invert(map_from_object(after)) @ new_from_old @ map_from_object(before)
    return replace(
        asset,
        hulls=tuple(transform_points(tilt, corners) for corners in asset.hulls),
        center_of_mass=transform_points(tilt, asset.center_of_mass),
        inertia_kgm2=tilt[:3, :3] @ asset.inertia_kgm2 @ tilt[:3, :3].T,
        glb=asset.glb if new_from_old[2, 2] >= _UPRIGHT else None,
    )


def _moved_gaussians(scene: SceneMap, moves: Moves) -> Gaussians:
    assert scene.gaussians
    gaussians = scene.gaussians.take(np.arange(len(scene.gaussians)))
    for row, item in enumerate(scene.objects):
        if item.id in moves and gaussians.object_ids is not None:
            own = np.flatnonzero(gaussians.object_ids == row)
            part = moved_gaussians(gaussians.take(own), moves[item.id])
            gaussians.means[own], gaussians.quats_wxyz[own] = part.means, part.quats_wxyz
            gaussians.sh[own] = part.sh
    return gaussians


def _moved_meshes(scene: SceneMap, moves: Moves) -> tuple[SourceMesh, ...]:
    in_source = {
        id_: np.linalg.solve(scene.map_from_source, move @ scene.map_from_source)
        for id_, move in moves.items()
    }
    return tuple(
        mesh._replace(vertices=transform_points(in_source[mesh.object_id], mesh.vertices))
        if mesh.object_id in moves
        else mesh
        for mesh in scene.meshes
    )
