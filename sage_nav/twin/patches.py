"""Closes the hole that an object leaves in a plane.

The plane is pictured head-on and inpainted once, in colour and in relief, so every view of it agrees.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import cKDTree

from sage_nav.geometry import Array, GridFrame, Intrinsics, transform_points
from sage_nav.mapping.surface.surfels import VOXEL_M
from sage_nav.mapping.updating.grids import in_empty_air
from sage_nav.splats import Gaussians, make_renderer
from sage_nav.splats.gaussians import SH_C0
from sage_nav.splats.moving import joined_gaussians
from sage_nav.twin.backings import CONTEXT_M, Backing, on_this_side, outline_on
from sage_nav.twin.border import has_colors_of
from sage_nav.twin.inpainting import Inpainter, smooth_fill
from sage_nav.twin.spot import Spot, discs_like, object_rows

_SLAB_M = 0.04
_CAMERA_M = 30.0  # from so far, a pinhole picture is as good as a parallel one
_COVERED = 0.9  # alpha
_HIDDEN_M = (0.1, 0.35)  # how far past its outline a small and a large object hide a plane
_SHADOW_M = 0.2
_DEEPEST_SHADOW = 1.7  # of light; what is darker still is paint
_RIM_M, _STAIN_M = 0.04, 0.1  # so far, the object tinges a plane, and may leave spots on it
_CRACK_M = 0.1  # under what is lower, cameras only graze a plane, and it takes the object's colour
_ALIEN_COLOR = 0.12


@dataclass(frozen=True, eq=False)
class Picture:
    """A plane without the object, in texels of VOXEL_M."""

    backing: Backing
    frame: GridFrame  # in the plane
    points: Array  # [H, W, 3] in the map, with the plane's relief
    colors: Array  # [H, W, 3] in [0, 1]
    known: Array  # [H, W] bool
    hole: Array  # [H, W] bool
    shaded: Array  # [H, W] bool: where the object may cast its shadow
    kin: Gaussians  # one of what the plane is part of

    @classmethod
    def of(cls, backing: Backing, backings: Sequence[Backing], spot: Spot, surface: Gaussians) -> Picture:
        """`surface` are the Gaussians that lie in the plane."""
        outline = outline_on(backing, spot)
        frame = GridFrame.covering(np.reshape(outline.bounds, (2, 2)), VOXEL_M, CONTEXT_M)
        xy = frame.center_of(np.indices(frame.shape).transpose(1, 2, 0))
        colors, relief_m, alpha = _head_on(surface, backing, frame)
        known = alpha > _COVERED
        if known.any():
            relief_m = smooth_fill(ndimage.median_filter(relief_m, 3)[..., None], known)[..., 0]
        low_m, middle_m = np.percentile(backing.heights_m(spot.discs.means[spot.own]), (10, 50))
        if middle_m < _SLAB_M:  # a rug or a poster lies in the plane, and must stay in front of the patch
            # It slopes down from the rim, since a step would gape.
            slope = (ndimage.distance_transform_edt(~known) * VOXEL_M / _RIM_M).clip(max=1)
            relief_m = relief_m - slope * (relief_m - low_m + VOXEL_M).clip(min=0)
        points = transform_points(backing.map_from_plane, np.dstack([xy, relief_m]))
        hidden = outline.buffer(np.clip(outline.length / 8 + backing.gap_m, *_HIDDEN_M))
        hole = ndimage.binary_dilation(~known) & shapely.contains_xy(hidden & backing.extent, *xy.T).T
        hole[hole] = on_this_side(points[hole], backings) & ~_is_open(points[hole], backing, spot)
        kin = surface.take(np.flatnonzero(object_rows(surface) == _owner_of(surface))[:1])
        shaded = shapely.contains_xy(outline.buffer(_SHADOW_M), *xy.T).T
        return cls(backing, frame, points, colors, known, hole & known.any(), shaded, kin)

    def discs(self, chosen: Array, colors: Array) -> Gaussians:
        """For the texels [H, W] that are chosen, with their colours [M, 3]."""
        normals = np.tile(self.backing.normal, (len(colors), 1))
        # Discs are drawn in the order of their centres, so a wide one would show through a rug just over it.
        return discs_like(self.kin, self.points[chosen], normals, colors, merged=False)


def mended(
    gaussians: Gaussians,
    spot: Spot,
    solid: Array,
    backings: Sequence[Backing],
    recover: Callable[[Picture], Gaussians] | None,
    inpaint: Inpainter,
) -> Gaussians:
    """The map's Gaussians with each plane whole: first what frames saw of it, and then the rest.

    `solid` [V, 3] are the vertices of the object's closed mesh.
    """
    sh, kept, added = gaussians.sh.copy(), np.ones(len(gaussians), bool), []
    for backing in backings:
        rows, tinged = _rows_in(backing, backings, spot, solid)
        if not len(rows):  # a floor that the grid has, but of which nothing shows here
            continue
        surface, picture_of = spot.discs.take(rows), partial(Picture.of, backing, backings, spot)
        if recover:
            surface = joined_gaussians(surface, recover(picture_of(surface)))
        surface = _without_shadow(picture_of(surface), surface)
        sh[spot.rows[rows]], kept[spot.rows[tinged]] = surface.sh[: len(rows)], False
        added += [surface.take(np.arange(len(rows), len(surface))), _inpainted(picture_of(surface), inpaint)]
    return joined_gaussians(replace(gaussians, sh=sh).take(kept), *added)


def _rows_in(backing: Backing, backings: Sequence[Backing], spot: Spot, solid: Array) -> tuple[Array, Array]:
    """Of the spot's discs that make up the plane, and of those so near the object that it tinges them."""
    means = spot.discs.means
    near = ~spot.own & spot.within(means, 2 * CONTEXT_M) & (np.abs(backing.heights_m(means)) < _SLAB_M)
    rows = np.flatnonzero(near & on_this_side(means, backings))
    slab = spot.discs.take(rows)
    is_its_own = (object_rows(slab) == -1) | (object_rows(slab) == _owner_of(slab))
    cover = cKDTree(backing.dropped(solid[backing.heights_m(solid) < _CRACK_M]))
    in_crack = np.isfinite(cover.query(backing.dropped(slab.means), distance_upper_bound=_RIM_M)[0])
    away_m = spot.distances_m(slab.means, _STAIN_M)
    is_stain = (away_m < _STAIN_M) & ~has_colors_of(backing, spot, slab.base_colors)
    tinged = is_its_own & (in_crack | (away_m < _RIM_M) | is_stain)
    return rows[~tinged & backing.holds(slab.means, spot.normals[rows], _SLAB_M, parallel=0.5)], rows[tinged]


def _owner_of(surface: Gaussians) -> int:
    return int(np.bincount(object_rows(surface) + 1, minlength=1).argmax()) - 1


def _inpainted(picture: Picture, inpaint: Inpainter) -> Gaussians:
    if not picture.hole.any():
        return picture.discs(picture.hole, np.zeros((0, 3)))
    inner = ndimage.binary_erosion(picture.known, border_value=1)
    if (lit := picture.known & ~picture.shaded).any():  # remains of the object must not spread
        unlike = np.abs(picture.colors - smooth_fill(picture.colors, lit)).max(axis=2)
        inner &= unlike < _ALIEN_COLOR
    trusted = inner if inner.any() else picture.known
    rgb = (255 * smooth_fill(picture.colors, trusted)).round().astype(np.uint8)
    painted = inpaint(rgb, ndimage.binary_dilation(picture.hole, iterations=2) & ~trusted)
    return picture.discs(picture.hole, painted[picture.hole] / 255)


def _without_shadow(picture: Picture, surface: Gaussians) -> Gaussians:
    """Gives the plane near the object the light that it has farther off. Its own fine pattern stays."""
    lit = picture.known & ~picture.shaded
    if not lit.any():
        return surface
    light = smooth_fill(picture.colors.mean(axis=2, keepdims=True), picture.known)
    gains = smooth_fill(light, lit)[..., 0] / np.maximum(ndimage.median_filter(light[..., 0], 5), 0.01)
    gains = np.where(picture.shaded & (gains < _DEEPEST_SHADOW), gains.clip(min=1), 1)
    lifts = picture.frame.values_at(gains - 1, picture.backing.local(surface.means)[:, :2])
    sh = surface.sh.copy()
    sh[:, 0] += surface.base_colors * lifts[:, None] / SH_C0
    return replace(surface, sh=sh)


def _head_on(surface: Gaussians, backing: Backing, frame: GridFrame) -> tuple[Array, Array, Array]:
    """Colours [H, W, 3], height over the plane [H, W] and alpha [H, W], with rows along the plane's y."""
    plane_from_camera = np.diag([1.0, -1.0, -1.0, 1.0])
    plane_from_camera[:3, 3] = *frame.center_of((np.array(frame.shape) - 1) / 2), _CAMERA_M
    focal_px = _CAMERA_M / VOXEL_M
    lens = Intrinsics(focal_px, focal_px, (frame.cols - 1) / 2, (frame.rows - 1) / 2, frame.cols, frame.rows)
    view = make_renderer(surface, "cpu").render(backing.map_from_plane @ plane_from_camera, lens)
    colors = (view.rgb / np.maximum(view.alpha, 1e-3)[..., None]).clip(0, 1)
    return colors[::-1], np.where(view.depth_m > 0, _CAMERA_M - view.depth_m, 0)[::-1], view.alpha[::-1]


def _is_open(points: Array, backing: Backing, spot: Spot) -> Array:
    """[M] where the map knows that the plane is not: in a doorway, or over a stairwell."""
    grid = spot.grid
    over_drop = grid.drop is not None and grid.frame.values_at(grid.drop, points[:, :2])
    return in_empty_air(points - _SLAB_M * backing.normal, [grid]) | over_drop
