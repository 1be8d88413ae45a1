"""What frames saw of a plane where the map has a hole: seeded from their colours, and refitted to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage

from sage_nav.capture import Capture
from sage_nav.geometry import Array, Frame
from sage_nav.geometry.groups import unit
from sage_nav.mapping.surface.depth import MAX_RANGE_M
from sage_nav.mapping.surface.sightlines import PointIndex
from sage_nav.splats import Gaussians, make_renderer
from sage_nav.splats.moving import joined_gaussians
from sage_nav.splats.rendering import BLUR_PX2
from sage_nav.twin.outlining import Outline
from sage_nav.twin.patches import Picture
from sage_nav.twin.tsdf import SAME_DEPTH_M, sight

_MARGIN_PX = 4  # around a mask, where the object still tinges the picture
_GRAZING_COS = 0.2
_MOST_VIEWS, _STEPS, _RATE = 12, 24, 0.3


def recovered(picture: Picture, others: Gaussians, outlines: Sequence[Outline], frames: Capture) -> Gaussians:
    """`others` are the Gaussians around, the object's too: they hide the plane where a frame has no depth."""
    points, sums = picture.points[picture.hole], np.zeros((picture.hole.sum(), 4))
    if not len(points):
        return picture.discs(picture.hole, np.zeros((0, 3)))
    index, renderer, witnesses = PointIndex(points), make_renderer(others, "cpu"), []
    for outline in outlines:
        frame = frames[outline.index]
        drawn_m = renderer.render(frame.world_from_camera, frame.intrinsics).depth_m
        depth_m = np.where(frame.depth_m > 0, frame.depth_m, np.where(drawn_m > 0, drawn_m, MAX_RANGE_M))
        depth_m[ndimage.binary_dilation(outline.mask, iterations=_MARGIN_PX)] = 0
        rows, pixels, ahead_m = sight(index, replace(frame, depth_m=depth_m))
        to_eye = frame.world_from_camera[:3, 3] - points[rows]
        facing = unit(to_eye) @ picture.backing.normal
        is_there = (ahead_m > -SAME_DEPTH_M) & ((ahead_m < SAME_DEPTH_M) | (frame.depth_m[pixels] == 0))
        weights = (is_there & (facing > _GRAZING_COS)) * (facing / (to_eye**2).sum(axis=1)) ** 2
        sums[rows] += weights[:, None] * np.column_stack([frame.rgb[pixels] / 255, np.ones(len(rows))])
        if weights.any():
            witnesses.append((weights.sum(), outline.index, depth_m > 0))
    seen, chosen = sums[:, 3] > 0, picture.hole.copy()
    chosen[picture.hole] = seen
    seeds = picture.discs(chosen, sums[seen, :3] / sums[seen, 3:])
    best = sorted(witnesses, key=lambda witness: -witness[0])[:_MOST_VIEWS]
    return (
        _refitted(seeds, others, [(frames[number], usable) for _, number, usable in best]) if best else seeds
    )


def _refitted(seeds: Gaussians, others: Gaussians, views: Sequence[tuple[Frame, Array]]) -> Gaussians:
    """Steps of the map's own optimiser on the seeds alone, against the usable pixels in which they show."""
    import torch

    from sage_nav.mapping.refinement.unknowns import Discs, Draft, shapes_of
    from sage_nav.splats.differentiable import rasterize

    both = joined_gaussians(seeds, others)
    renderer = make_renderer(replace(both, object_ids=np.arange(len(both), dtype=np.int32)), "cpu")
    targets = []
    for frame, usable in views:
        front = renderer.render(frame.world_from_camera, frame.intrinsics, object_ids=True).object_ids
        assert front is not None
        if (pixels := usable & (front >= 0) & (front < len(seeds))).any():
            targets.append((frame, torch.from_numpy(pixels), torch.tensor(frame.rgb[pixels] / 255)))
    discs = Discs(Draft(seeds, np.zeros(len(seeds), bool)), False, "cpu")
    chunks = torch.arange(len(discs.centers))
    for frame, shown, wanted in (targets * _STEPS)[:_STEPS]:
        unknowns = discs.unknowns(chunks)
        drawn = rasterize(
            shapes_of(unknowns), unknowns["colors"], frame.world_from_camera, frame.intrinsics, BLUR_PX2
        )
        alpha = drawn.alpha[shown].clamp(min=0.1)[:, None]
        ((drawn.values[shown] / alpha - wanted).abs().mean() + 0.1 * ((1 - alpha) ** 2).mean()).backward()
        discs.descend(chunks, unknowns, _RATE)
    return discs.draft().gaussians
