"""From a splat to a map, through rendered views and the same steps as a capture."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, transform_points
from sage_nav.mapping.build import TILES_PER_M2, finish_map
from sage_nav.mapping.layout.free_space import survey_floors
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.sources.bare.facets import as_discs, find_floaters
from sage_nav.mapping.sources.bare.upright import find_floor
from sage_nav.mapping.sources.bare.views import DepthCamera, look_around
from sage_nav.mapping.surface.fusion import fuse, tolerance_m
from sage_nav.mapping.surface.ground import Ground
from sage_nav.mapping.things.objects import find_objects
from sage_nav.mapping.things.survey import survey
from sage_nav.scene import FloorGrid, SceneMap
from sage_nav.semantics import Encoder
from sage_nav.settings import Settings
from sage_nav.splats import Gaussians
from sage_nav.splats.moving import moved_gaussians

FEWEST_GAUSSIANS = 500  # that can show a room
_FAINT = 0.05
_LEAST_NOISE_M = 0.006
_SAME_SURFACE_M = 0.1


class Splat(NamedTuple):
    """In the map frame, without floaters."""

    gaussians: Gaussians  # the user's own
    discs: Gaussians  # the surfaces that they show
    map_from_source: Array
    noise_m: float


def stand_up(
    gaussians: Gaussians,
    up: str | None,
    scale: float | None,
    dropped: Counter[str],
    *,
    in_place: bool = False,
) -> Splat:
    """With `in_place` it is known to be level and metric, and keeps its coordinates."""
    solid = np.flatnonzero(gaussians.opacities >= _FAINT)
    if len(solid) < FEWEST_GAUSSIANS:
        raise BadInput(
            f"only {len(solid):,} of the Gaussians are not nearly transparent: too few for a building"
        )
    scaled_from_source = np.diag([scale or 1.0] * 3 + [1.0])
    discs = as_discs(moved_gaussians(gaussians.take(solid), scaled_from_source))
    floats = find_floaters(discs)
    if floats.mean() > 0.5:
        raise BadInput("most of the Gaussians touch no others, so they show no building at any --scale")
    discs, dropped["floaters"] = discs.take(~floats), int(floats.sum())
    level_from_scaled, roughness_m = find_floor(discs, up, is_scaled=scale is not None)
    if in_place:
        level_from_scaled = np.eye(4)
    map_from_source = level_from_scaled @ scaled_from_source
    kept = gaussians.take(np.delete(np.arange(len(gaussians)), solid[floats]))
    discs = moved_gaussians(discs, level_from_scaled)
    # Smoothing evens out the floor, but would also round off the corners of what stands on it.
    discs.means[:, :2] = transform_points(map_from_source, gaussians.means[solid[~floats]])[:, :2]
    return Splat(
        moved_gaussians(kept, map_from_source), discs, map_from_source, max(roughness_m, _LEAST_NOISE_M)
    )


def map_from_splat(splat: Splat, settings: Settings, progress: Progress | None = None) -> SceneMap:
    encoder = Encoder(settings.encoder, settings.device)
    encoder.load()
    camera = DepthCamera(splat.discs, settings.device, splat.gaussians)
    frames = look_around(splat.discs, camera, progress)
    surveyed = survey(frames, splat.noise_m, encoder, TILES_PER_M2, progress=progress)
    inventory = find_objects(surveyed, encoder, progress, camera.take)
    scene = finish_map(surveyed, inventory, encoder, splat.map_from_source, progress)
    assert scene.gaussians
    gaussians = _with_meanings_of(scene.gaussians, splat.gaussians)
    return replace(scene, gaussian_count=len(gaussians), read_gaussians=lambda: gaussians)


def floors_of_splat(splat: Splat, settings: Settings, progress: Progress | None = None) -> list[FloorGrid]:
    """From geometry alone, so that only tall, solid faces count as walls."""
    frames = look_around(splat.discs, DepthCamera(splat.discs, settings.device), progress)
    surfels = fuse(frames, splat.noise_m, progress)
    ground = Ground(surfels, tolerance_m(splat.noise_m))
    return survey_floors(ground, surfels, np.zeros(len(surfels), bool), frames, progress)


def _with_meanings_of(surveyed: Gaussians, own: Gaussians) -> Gaussians:
    """Each takes the features and the object of the surface that it lies on."""
    assert surveyed.features is not None and surveyed.object_ids is not None
    tree = cKDTree(surveyed.means, balanced_tree=False)
    nearest = tree.query(own.means, distance_upper_bound=_SAME_SURFACE_M, workers=-1)[1]
    return replace(
        own,
        features=np.pad(surveyed.features, ((0, 1), (0, 0)))[nearest],
        object_ids=np.pad(surveyed.object_ids, (0, 1), constant_values=-1)[nearest],
    )
