"""Densification: seeds where a view shows what the map lacks, and two Gaussians where one is not enough."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from sage_nav.geometry import Array, transform_points
from sage_nav.geometry.groups import group_means, unit, voxel_groups
from sage_nav.mapping.refinement.losses import Outcome
from sage_nav.mapping.refinement.targets import Target
from sage_nav.mapping.refinement.unknowns import WIDTHS_M, Draft
from sage_nav.mapping.surface.discs import THICKNESS_M, disc_axes, turn_z_onto
from sage_nav.splats import Gaussians, sh_from_colors

_SEEDS_ACROSS = 45  # a picture
_WRONG_COLOR = 0.2
_SEED_OPACITY, _LEAST_OPACITY = 0.3, 0.03
_SEED_SPACINGS_M = np.array([0.03, 0.06, 0.12])
_KIN_M = 0.05  # a seed this near to a Gaussian is of the same thing
_POINT, _NORMAL, _COLOR, _SPACING = slice(0, 3), slice(3, 6), slice(6, 9), 9


def propose_seeds(target: Target, outcome: Outcome) -> Array:
    """[K, 10] for pixels that nothing covers, or that have no reading and the wrong colour.

    Such a pixel, as of a black chair, is taken to lie as deep as the nearest one whose depth is known.
    """
    stride = max(target.intrinsics.width // _SEEDS_ACROSS, 1)
    rgb, read_m, shown_m, alpha, error = (
        image[stride // 2 :: stride, stride // 2 :: stride].cpu().numpy()
        for image in (target.rgb, target.depth_m, *outcome)
    )
    bare, unread = alpha < 0.5, read_m == 0
    wanted = bare | (unread & (error > _WRONG_COLOR))
    known_m = np.where(unread & ~wanted, shown_m, read_m)
    if not known_m.any():
        return np.zeros((0, 10), np.float32)
    depth_m = known_m[
        tuple(ndimage.distance_transform_edt(known_m == 0, return_distances=False, return_indices=True))
    ]
    depth_m = np.where(bare, depth_m, np.minimum(depth_m, 0.97 * shown_m))[wanted, None]
    rays = target.intrinsics.rays()[stride // 2 :: stride, stride // 2 :: stride][wanted]
    points = transform_points(target.map_from_camera, rays * depth_m)
    normals = unit(target.map_from_camera[:3, 3] - points)
    return np.hstack(
        [points, normals, rgb[wanted], depth_m * stride / target.intrinsics.fx], dtype=np.float32
    )


def pruned(draft: Draft) -> Draft:
    kept = (draft.gaussians.opacities > _LEAST_OPACITY) & np.isfinite(draft.gaussians.means).all(axis=1)
    return Draft(draft.gaussians.take(kept), draft.is_guess[kept])


def split(draft: Draft, tugs: Array, share: float) -> Draft:
    """Halves the most tugged Gaussians across their longer axis."""
    gaussians = draft.gaussians
    tugs = tugs * (gaussians.scales_m.max(axis=1) > 2 * WIDTHS_M[0])
    parents = np.flatnonzero(tugs > np.quantile(tugs, 1 - share))
    longer = gaussians.scales_m[parents, :2].argmax(axis=1)
    lengths_m = gaussians.scales_m[parents, longer]
    offsets = 0.7 * lengths_m[:, None] * disc_axes(gaussians.quats_wxyz[parents], longer)
    rows = np.append(np.arange(len(gaussians)), parents)
    grown = gaussians.take(rows)
    for halves, side in (parents, 1), (len(gaussians) + np.arange(len(parents)), -1):
        grown.means[halves] += side * offsets
        grown.scales_m[halves, longer] = 0.65 * lengths_m
    return Draft(grown, draft.is_guess[rows])


def seeded(draft: Draft, seeds: Array) -> Draft:
    """Seeds that several views propose for one spot become one."""
    if not len(seeds):
        return draft
    sizes = np.searchsorted(_SEED_SPACINGS_M[:-1] * 2**0.5, seeds[:, _SPACING])
    spots = voxel_groups(seeds[:, _POINT] / _SEED_SPACINGS_M[sizes, None], 1.0, sizes)
    seeds, old = group_means(spots, seeds), draft.gaussians
    away_m, nearest = cKDTree(old.means, balanced_tree=False).query(
        seeds[:, _POINT], distance_upper_bound=_KIN_M
    )
    has_kin = np.isfinite(away_m)
    kin = old.take(np.where(has_kin, nearest, 0))
    assert kin.features is not None and kin.object_ids is not None
    widths_m = (0.7 * seeds[:, _SPACING]).clip(*WIDTHS_M)
    new = replace(
        kin,
        means=seeds[:, _POINT],
        quats_wxyz=turn_z_onto(unit(seeds[:, _NORMAL])),
        scales_m=np.column_stack([widths_m, widths_m, np.full_like(widths_m, THICKNESS_M)]),
        opacities=np.full_like(widths_m, _SEED_OPACITY),
        sh=np.pad(sh_from_colors(seeds[:, _COLOR]), ((0, 0), (0, old.sh.shape[1] - 1), (0, 0))),
        features=kin.features * has_kin[:, None],
        object_ids=np.where(has_kin, kin.object_ids, -1),
    )
    both = Gaussians(**{name: np.concatenate([array, vars(new)[name]]) for name, array in vars(old).items()})
    return Draft(both, np.append(draft.is_guess, np.ones(len(new), bool)))
