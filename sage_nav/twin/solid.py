"""A closed mesh for an object of which cameras saw only some sides.

It is the object's own surface, and all of its convex hull that no view from the free space sees through.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull

from sage_nav.errors import require
from sage_nav.geometry import Array, Frame, invert, transform_points
from sage_nav.geometry.groups import components, group_means, unit, voxel_groups
from sage_nav.mapping.surface.depth import MAX_RANGE_M
from sage_nav.mapping.surface.sightlines import PointIndex
from sage_nav.mapping.surface.surfels import VOXEL_M
from sage_nav.splats import Gaussians
from sage_nav.twin.backings import TOUCH_M, Backing
from sage_nav.twin.spot import SAMPLE_M, Spot, discs_like
from sage_nav.twin.tsdf import fused_distances, sight, zero_level

if TYPE_CHECKING:
    from trimesh import Trimesh

_VOXELS = 100_000
_SKIN, _SHRINK = 1.0, 0.6  # voxels: a sheet is grown so that it has no holes, and its mesh drawn in again
_SMALLEST_PIECE = 0.02  # of the largest, by faces
_SMOOTHINGS = 4
_THINNEST_UNSEEN_M, _OFF_PLANE_M = 0.1, 0.02
_LEAST_BOUNDED = 0.15
_UNSEEN_M = 0.03


def closed_mesh(
    spot: Spot, views: Sequence[Frame], backings: Sequence[Backing], map_from_box: Array
) -> Trimesh:
    """In the map frame. Its voxels lie along the axes of `map_from_box`."""
    touched = [backing for backing in backings if backing.backs_most and backing.gap_m < TOUCH_M]
    corners = transform_points(invert(map_from_box), _reaching(spot.points, touched))
    voxel_m = max(float(np.cbrt(np.prod(np.ptp(corners, axis=0) + 0.03) / _VOXELS)), 1.3 * SAMPLE_M)
    low = corners.min(axis=0) - 3 * voxel_m
    shape = tuple(np.ceil(np.ptp(corners, axis=0) / voxel_m).astype(int) + 7)
    in_box = low + voxel_m * np.indices(shape).reshape(3, -1).T
    voxels = transform_points(map_from_box, in_box)

    to_surface = spot.distances_m(voxels, 3 * voxel_m) / voxel_m - _SKIN
    to_hull = _outside_hull_m(in_box, corners) / voxel_m - _SHRINK
    empty = _seen_empty(voxels, views, touched, voxel_m) | spot.on_other_objects(
        voxels, voxel_m + _OFF_PLANE_M
    )
    empty, to_hull, to_surface = (each.reshape(shape) for each in (empty, to_hull, to_surface))
    to_unseen = _outside_unseen(empty, to_hull < 0, to_surface < 1, voxel_m)
    vertices, faces = zero_level(np.minimum(to_surface, np.maximum(to_hull, to_unseen)))

    vertices = transform_points(map_from_box, low + voxel_m * vertices)
    mesh = _main_pieces(require("trimesh", "twin").Trimesh(vertices, faces, process=False))
    for _ in range(_SMOOTHINGS):
        starts, ends = mesh.vertices[mesh.edges.T]
        mesh.vertices = mesh.vertices + group_means(mesh.edges[:, 0], ends - starts) / 2
    mesh.vertices = _kept_off(mesh.vertices - _SHRINK * voxel_m * mesh.vertex_normals, touched, voxel_m)
    return mesh


def unseen_sides(mesh: Trimesh, spot: Spot, views: Sequence[Frame], row: int) -> Gaussians:
    """Gaussians for the sides that have none, so that the object is whole from behind once it has moved."""
    count = int(8 * mesh.area / VOXEL_M**2)
    points, faces = require("trimesh", "twin").sample.sample_surface(mesh, count, seed=0)
    cells = voxel_groups(points, VOXEL_M)
    normals = unit(group_means(cells, mesh.face_normals[faces]))
    points = group_means(cells, points) - normals * VOXEL_M / 4
    bare = spot.distances_m(points, 2 * _UNSEEN_M) > _UNSEEN_M
    index = PointIndex(points)
    for view in views:  # none may come in front of what the map shows
        rows, pixels, ahead_m = sight(index, view)
        bare[rows[(ahead_m > -_UNSEEN_M) & (view.depth_m[pixels] < MAX_RANGE_M)]] = False
    kin = replace(spot.discs.take(np.flatnonzero(spot.own)[:1]), object_ids=np.array([row], np.int32))
    return discs_like(kin, points[bare], normals[bare], spot.colors_at(points[bare]))


def _reaching(points: Array, touched: Sequence[Backing]) -> Array:
    """Corners of the hull of the points and their shadows: a cupboard's front implies all up to the wall."""
    for backing in touched:
        points = points[ConvexHull(points, qhull_options="QJ").vertices]
        points = np.vstack([points, backing.dropped(points)])
    return points


def _outside_hull_m(points: Array, corners: Array) -> Array:
    across, outside_m = points.T.astype(np.float32), np.full(len(points), -np.inf, np.float32)
    for facet in ConvexHull(corners, qhull_options="QJ").equations.astype(np.float32):
        np.maximum(outside_m, facet[:3] @ across + facet[3], out=outside_m)
    return outside_m


def _seen_empty(voxels: Array, views: Sequence[Frame], touched: Sequence[Backing], voxel_m: float) -> Array:
    """[N] At a plane, a voxel is as the air just off it. No view from behind a plane counts."""
    beyond = np.zeros(len(voxels), bool)
    for backing in touched:
        heights_m = backing.heights_m(voxels)
        beyond |= heights_m < -voxel_m
        voxels = voxels + (_OFF_PLANE_M + voxel_m - heights_m).clip(min=0)[:, None] * backing.normal
        views = [
            view for view in views if backing.is_level or backing.heights_m(view.world_from_camera[:3, 3]) > 0
        ]
    return beyond | (fused_distances(voxels, views, voxel_m) > 0)


def _outside_unseen(empty: Array, in_hull: Array, at_surface: Array, voxel_m: float) -> Array:
    """About the distance in voxels. Single rays through a chink do not count, nor do slivers between rays."""
    unseen = ndimage.grey_opening(
        ~ndimage.grey_opening(empty, 3), round(_THINNEST_UNSEEN_M / voxel_m / 2) * 2 + 1
    )
    # The inside of a thing lies along its surface; a dark corner beside it hardly does.
    pieces, count = ndimage.label(unseen & in_hull)
    border = (pieces > 0) & ~ndimage.binary_erosion(pieces > 0)
    along, every = (np.bincount(pieces[each], minlength=count + 1) for each in (border & at_surface, border))
    unseen &= ndimage.maximum_filter((along > _LEAST_BOUNDED * every)[pieces], 5)
    return 1.5 - 3 * ndimage.gaussian_filter(unseen.astype(np.float32), 0.8)


def _main_pieces(mesh: Trimesh) -> Trimesh:
    """Without specks, and without the walls of closed hollows, whose volume is negative."""
    pieces = components(mesh.edges, len(mesh.vertices))[mesh.faces[:, 0]]
    sizes, volumes = np.bincount(pieces), np.bincount(pieces, np.linalg.det(mesh.triangles - mesh.centroid))
    mesh.update_faces(((sizes >= _SMALLEST_PIECE * sizes.max()) & (volumes > 0))[pieces])
    mesh.remove_unreferenced_vertices()
    return mesh


def _kept_off(vertices: Array, touched: Sequence[Backing], voxel_m: float) -> Array:
    """What passes through a plane is pressed flat against it, so gently that no two vertices meet."""
    for backing in touched:
        heights_m = backing.heights_m(vertices)
        pressed_m = np.maximum(heights_m, 0.02 * (heights_m - heights_m.min()).clip(max=3 * voxel_m))
        vertices = vertices + (pressed_m - heights_m)[:, None] * backing.normal
    return vertices
