"""Moves a whole map into another frame, such as that of the Nav2 map which a robot already uses."""

from __future__ import annotations

import uuid
from dataclasses import replace
from pathlib import Path

import numpy as np

from sage_nav.geometry import Array, GridFrame, Pose2D
from sage_nav.localization import Occupancy, register_grid
from sage_nav.scene import Edit, FloorGrid, Labels, SceneMap, read_nav2_map
from sage_nav.scene.contents import moved
from sage_nav.scene.regridding import regridded
from sage_nav.splats.moving import moved_gaussians


def fit_to_nav2_map(grid: FloorGrid, path: Path) -> Pose2D:
    """`theirs_from_ours`. Raises NoFit unless the two fit in exactly one way."""
    return register_grid(grid, Occupancy.of(read_nav2_map(path)))


def labels_of(scene: SceneMap) -> Labels:
    return Labels(scene.objects, scene.regions, scene.doors, scene.stairways)


def moved_map(scene: SceneMap, new_from_old: Pose2D, rise_m: float = 0.0) -> SceneMap:
    """`map_from_source` moves too, and with it the notes beside the map."""
    matrix, gaussians, graph = new_from_old.matrix(rise_m), scene.gaussians, scene.graph.copy()
    for *_, edge in graph.edges(data=True):
        if "via" in edge:
            edge["via"] = tuple(new_from_old.apply(edge["via"]).tolist())
    floors = [regridded(grid, _frame_for(grid.frame, new_from_old), new_from_old) for grid in scene.floors]
    embeddings = scene.embeddings
    if embeddings and embeddings.glimpses:
        embeddings = replace(embeddings, glimpses=embeddings.glimpses.moved(matrix))
    return replace(
        scene,
        embeddings=embeddings,
        **labels_of(scene).moved(matrix)._asdict(),
        edits=tuple(
            Edit(**{side: [moved(thing, matrix) for thing in things] for side, things in edit})
            for edit in scene.edits
        ),
        floors=tuple(replace(grid, floor_z=grid.floor_z + np.float32(rise_m)) for grid in floors),
        graph=graph,
        map_from_source=matrix @ scene.map_from_source,
        map_id=uuid.uuid4().hex,
        read_gaussians=(lambda: moved_gaussians(gaussians, matrix)) if gaussians else None,
    )


def corners_of_grid(frame: GridFrame) -> Array:
    """[4, 2] the centres of its corner cells."""
    return frame.center_of([(row, col) for row in (0, frame.rows - 1) for col in (0, frame.cols - 1)])


def _frame_for(frame: GridFrame, new_from_old: Pose2D) -> GridFrame:
    """Its cells line up with the middle one of the old, so that a small turn loses little."""
    middle = new_from_old.apply(frame.center_of((frame.rows // 2, frame.cols // 2))) - frame.resolution_m / 2
    about = GridFrame.covering(new_from_old.apply(corners_of_grid(frame)) - middle, frame.resolution_m)
    x, y = (middle + about[:2]).tolist()
    return about._replace(origin_x=x, origin_y=y)
