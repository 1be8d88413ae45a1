"""From a capture to a map."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from sage_nav.capture import Capture, check_agreement, depth_noise_m
from sage_nav.geometry import Array
from sage_nav.language import use_vocabulary, vocabulary
from sage_nav.mapping.assemble import assemble_map
from sage_nav.mapping.checkpoints import Checkpoints
from sage_nav.mapping.layout.free_space import survey_floors
from sage_nav.mapping.layout.stairways import find_stairways
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.resumed_encoder import ResumedEncoder
from sage_nav.mapping.surface.discs import make_gaussians
from sage_nav.mapping.surface.fusion import fuse
from sage_nav.mapping.surface.gravity import find_map_from_source
from sage_nav.mapping.surface.key_frames import choose_key_frames
from sage_nav.mapping.surface.surfels import Surfels
from sage_nav.mapping.things.objects import Inventory, find_objects
from sage_nav.mapping.things.structure import in_wall_plane
from sage_nav.mapping.things.survey import Survey, survey
from sage_nav.scene import Embeddings, SceneMap
from sage_nav.semantics import Encoder
from sage_nav.settings import Settings
from sage_nav.splats import FEATURE_SIZE

TILES_PER_M2 = 2.5


def build_map(
    capture: Capture,
    settings: Settings,
    *,
    holdout: int = 0,
    refined: bool = True,
    checkpoints: Checkpoints | None = None,
    progress: Progress | None = None,
) -> SceneMap:
    checkpoints = checkpoints or Checkpoints()
    use_vocabulary(settings.vocabulary)
    check_agreement(capture)
    capture, _ = capture.split(holdout)
    map_from_source = find_map_from_source(capture)
    frames = capture.moved(map_from_source)
    frames = frames.subset(choose_key_frames(frames.world_from_camera))
    scene = _fused_map(frames, map_from_source, settings, checkpoints, progress)
    return _refined_map(scene, frames, settings, checkpoints, progress) if refined else scene


def _fused_map(
    frames: Capture,
    map_from_source: Array,
    settings: Settings,
    checkpoints: Checkpoints,
    progress: Progress | None,
) -> SceneMap:
    encoder = ResumedEncoder(settings, checkpoints)
    encoder.load()
    noise_m = depth_noise_m(frames)
    surfels = Surfels(**checkpoints.get("surfels", lambda: vars(fuse(frames, noise_m, progress))))
    surveyed = survey(frames, noise_m, encoder, TILES_PER_M2, progress=progress, fused=surfels)
    inventory = find_objects(surveyed, encoder, progress)
    return finish_map(surveyed, inventory, encoder, map_from_source, progress)


def _refined_map(
    scene: SceneMap, frames: Capture, settings: Settings, checkpoints: Checkpoints, progress: Progress | None
) -> SceneMap:
    """Objects, rooms and grids stay as the depth showed them."""
    from sage_nav.mapping.refinement import refine

    assert scene.gaussians is not None
    gaussians = refine(scene.gaussians, frames, settings.device, checkpoints, progress)
    return replace(scene, gaussian_count=len(gaussians), read_gaussians=lambda: gaussians)


def finish_map(
    surveyed: Survey,
    inventory: Inventory,
    encoder: Encoder,
    map_from_source: Array,
    progress: Progress | None,
) -> SceneMap:
    of_surfel = surveyed.segments.of_surfel
    walls = in_wall_plane(surveyed.segments, inventory.is_wall)[of_surfel]
    floors = survey_floors(surveyed.ground, surveyed.surfels, walls, surveyed.frames, progress)
    basis = _feature_basis(surveyed.embeddings)
    object_ids = inventory.object_of_segment[of_surfel]
    gaussians = make_gaussians(surveyed.surfels, object_ids, surveyed.embeddings @ basis, of_surfel)
    phrases = vocabulary().phrases()
    texts = encoder.embed_texts(phrases)
    embeddings = Embeddings(encoder.name, inventory.embeddings, phrases, texts, basis, inventory.glimpses)
    return assemble_map(
        inventory.objects,
        floors,
        stairways=find_stairways(surveyed.ground, floors),
        gaussians=gaussians,
        embeddings=embeddings,
        map_from_source=map_from_source,
    )


def _feature_basis(embeddings: Array) -> Array:
    """[D, FEATURE_SIZE] the directions that keep most of the embeddings, and so of their dot products."""
    return np.linalg.eigh(embeddings.T @ embeddings)[1][:, : -FEATURE_SIZE - 1 : -1].astype(np.float32)
