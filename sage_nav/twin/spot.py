"""An object's Gaussians with those around it, and how it looks from the free space nearby."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Frame, Intrinsics, camera_pose, invert, transform_points
from sage_nav.mapping.sources.bare.facets import as_discs, axes_of, even_sample
from sage_nav.mapping.sources.bare.views import DepthCamera
from sage_nav.mapping.surface.depth import MAX_RANGE_M
from sage_nav.mapping.surface.discs import THICKNESS_M, make_gaussians
from sage_nav.mapping.surface.surfels import Surfels
from sage_nav.scene import FloorGrid, SceneMap, SceneObject
from sage_nav.scene.assets import map_from_object
from sage_nav.settings import Device
from sage_nav.splats import Gaussians
from sage_nav.splats.moving import joined_gaussians

SAMPLE_M = 0.01
LONGEST_M = 6.0
NEAR_M = 0.25  # how much of an object the map may have missed
_FEWEST_GAUSSIANS, _SOLID = 15, 0.3  # and their opacity
_WIDEST_M = 0.05
_TOO_LITTLE = (
    "the map shows too little of that object to give it a shape: film it from nearer, "
    "or state its center and size in a labels file"
)
_AROUND_M = 2.0
_BOX_MARGIN_M = 0.03
_DOUBT_M = 0.02
_EYE_HEIGHTS_M, _EYE_SECTORS = (0.25, 0.9, 1.6), 10
_EYE_CLEARANCE_M = 0.2  # from a nook, a view would enter by a side that no camera saw
_VIEW_PX, _WIDEST_VIEW_RAD = 128, math.radians(130)


@dataclass(frozen=True, eq=False)
class Spot:
    rows: Array  # [N] into the map's Gaussians
    discs: Gaussians  # those, as pieces of surface
    own: Array  # [N] bool
    taken: Array  # [N] bool: of other objects that are movable, or that a person or a file has stated
    grid: FloorGrid

    @classmethod
    def around(cls, gaussians: Gaussians, scene: SceneMap, item: SceneObject) -> Spot:
        """Where no Gaussian bears the object's id, as after a labels file, those in its box are its own."""
        if max(item.size) > LONGEST_M:
            raise BadInput(f"{item.id} is {max(item.size):.1f} m long, and the limit is {LONGEST_M:g} m")
        own = object_rows(gaussians) == scene.objects.index(item)
        if not own.any():
            own = (object_rows(gaussians) == -1) & in_box(gaussians.means, item, _BOX_MARGIN_M)
        if own.sum() < _FEWEST_GAUSSIANS:
            raise BadInput(_TOO_LITTLE)
        rows = np.flatnonzero(own | in_box(gaussians.means, item, _AROUND_M))
        grid = scene.floors[min(item.floor, len(scene.floors) - 1)]
        stated = [row for row, other in enumerate(scene.objects) if other.confidence is None]
        taken = np.isin(object_rows(gaussians), stated + movable_rows(scene)) & ~own
        return cls(rows, surface_discs(gaussians.take(rows)), own[rows], taken[rows], grid)

    def __post_init__(self) -> None:
        if (self.discs.opacities[self.own] > _SOLID).sum() < _FEWEST_GAUSSIANS:
            raise BadInput(_TOO_LITTLE)

    @cached_property
    def points(self) -> Array:
        """[P, 3] evenly over the object's surface."""
        solid = self.discs.take(self.own & (self.discs.opacities > _SOLID))
        # An optimiser widens plain ones far past the edge of their surface.
        return even_sample(replace(solid, scales_m=solid.scales_m.clip(max=_WIDEST_M)), SAMPLE_M).points

    @cached_property
    def normals(self) -> Array:
        """[N, 3] of the discs, of either sign."""
        return axes_of(self.discs)[..., 2]

    @cached_property
    def _tree(self) -> cKDTree:
        return cKDTree(self.points, balanced_tree=False)

    def distances_m(self, points: Array, most_m: float) -> Array:
        """[...] from points [..., 3] to the object's surface, but no more than `most_m`."""
        return self._tree.query(points, distance_upper_bound=most_m, workers=-1)[0].clip(max=most_m)

    @cached_property
    def _others_tree(self) -> cKDTree:
        near = self.discs.take(~self.own & self.within(self.discs.means, NEAR_M + 2 * _WIDEST_M))
        return cKDTree(even_sample(near, 2 * SAMPLE_M).points, balanced_tree=False)

    def others_m(self, points: Array, most_m: float) -> Array:
        """The same to any other surface, for points within NEAR_M of the object's bounds."""
        return self._others_tree.query(points, distance_upper_bound=most_m, workers=-1)[0].clip(max=most_m)

    def within(self, points: Array, margin_m: float) -> Array:
        """[...] whether points [..., 3] are in the object's bounds along the map's axes."""
        low, high = self.points.min(axis=0) - margin_m, self.points.max(axis=0) + margin_m
        return np.asarray(((points > low) & (points < high)).all(axis=-1))

    def on_other_objects(self, points: Array, within_m: float) -> Array:
        others = self.discs.means[
            ~self.own & (object_rows(self.discs) != -1) & self.within(self.discs.means, 0.1)
        ]
        return np.isfinite(cKDTree(others).query(points, distance_upper_bound=within_m, workers=-1)[0])

    def colors_at(self, points: Array) -> Array:
        """[M, 3] of the object near points [M, 3]. Far from all that was seen, its usual colour."""
        own = self.discs.take(self.own)
        away_m, near = cKDTree(own.means).query(points, 4, workers=-1)
        weights = (own.opacities[near] / (away_m + SAMPLE_M / 2) ** 3 + 1e-9)[..., None]
        nearby = (weights * own.base_colors[near]).sum(axis=1) / weights.sum(axis=1)
        doubt = (away_m[:, :1] / (2 * own.scales_m[near[:, 0], :1] + _DOUBT_M) - 1).clip(0, 1)
        return nearby + doubt * (np.median(own.base_colors, axis=0) - nearby)


def gaussians_of(scene: SceneMap) -> Gaussians:
    """A copy, with features and object ids even where the map has none."""
    if not scene.gaussians or not scene.floors:
        raise BadInput(
            "this map has no Gaussians: build it from a capture, or import a splat or a mesh world"
        )
    return joined_gaussians(scene.gaussians)


def object_rows(gaussians: Gaussians) -> Array:
    """[N] the object ids, which all that come from `gaussians_of` have."""
    assert gaussians.object_ids is not None
    return gaussians.object_ids


def movable_rows(scene: SceneMap) -> list[int]:
    movable = {asset.object_id for asset in scene.assets}
    return [row for row, item in enumerate(scene.objects) if item.id in movable]


def surface_discs(gaussians: Gaussians) -> Gaussians:
    """Those that a build made are discs on the surface already; an imported splat's need not be."""
    return gaussians if gaussians.scales_m[:, 2].max() < 2 * THICKNESS_M else as_discs(gaussians)


def in_box(points: Array, item: SceneObject, margin_m: float) -> Array:
    offsets = transform_points(invert(map_from_object(item)), points)
    return np.asarray((np.abs(offsets) <= np.divide(item.size, 2) + margin_m).all(axis=1))


def discs_like(
    kin: Gaussians, points: Array, normals: Array, colors: Array, *, merged: bool = True
) -> Gaussians:
    """A surface of points VOXEL_M apart, with the object and the features of `kin`, one Gaussian."""
    assert kin.features is not None and kin.object_ids is not None
    if not len(points):
        return kin.take(np.arange(0))
    first = np.zeros(len(points), np.int32)
    surfels = Surfels(points.astype(np.float32), normals.astype(np.float32), colors.astype(np.float32), first)
    return make_gaussians(surfels, kin.object_ids[first], kin.features, first, merged=merged)


def look_at(spot: Spot, device: Device) -> list[Frame]:
    """Views from where a camera could have been. Where a ray meets nothing, it goes on to the full range."""
    low, high = spot.points.min(axis=0), spot.points.max(axis=0)
    center, radius_m = (low + high) / 2, float(np.linalg.norm(high - low)) / 2
    camera, views = DepthCamera(spot.discs, device), []
    for eye in _eyes(spot.grid, center, radius_m):
        x, y, z = center - eye
        fov_rad = min(2.2 * math.asin(min(radius_m / math.hypot(x, y, z), 1)), _WIDEST_VIEW_RAD)
        pose = camera_pose(eye, math.atan2(y, x), math.atan2(z, math.hypot(x, y)))
        view = camera.take(pose, Intrinsics.from_fov(_VIEW_PX, _VIEW_PX, fov_rad))
        views.append(replace(view, depth_m=np.where(view.depth_m > 0, view.depth_m, np.float32(MAX_RANGE_M))))
    return views


def _eyes(grid: FloorGrid, center: Array, radius_m: float) -> list[Array]:
    """At each height and on each side, the free cell that is nearest to a good distance."""
    clear_m = np.where(np.isnan(grid.floor_z) | grid.wall, 0, grid.clear_m)
    clear_m = ndimage.minimum_filter(clear_m, 2 * round(_EYE_CLEARANCE_M / grid.frame.resolution_m) + 1)
    cells = np.argwhere(clear_m > 0)
    places = grid.frame.center_of(cells)
    offsets = (places - center[:2]) @ (1, 1j)
    turns = np.angle(offsets) / math.tau * _EYE_SECTORS
    sectors, eyes = np.rint(turns) % _EYE_SECTORS, []
    misfits = np.abs(np.abs(offsets) - radius_m - 0.4) + 0.3 * np.abs(turns - np.rint(turns))
    for height_m in _EYE_HEIGHTS_M:
        usable = (clear_m[tuple(cells.T)] > height_m + 0.05) & (np.abs(offsets) < radius_m + _AROUND_M)
        for sector in np.unique(sectors[usable]):
            best = np.where(usable & (sectors == sector), misfits, np.inf).argmin()
            eyes.append(np.append(places[best], grid.floor_z[tuple(cells[best])] + height_m))
    return eyes
