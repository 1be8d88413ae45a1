"""Everything that geometry and one look through the encoder tell about a set of frames."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from sage_nav.geometry import Array, Frame
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.surface.fusion import fuse, tolerance_m
from sage_nav.mapping.surface.ground import Ground
from sage_nav.mapping.surface.surfels import Surfels
from sage_nav.mapping.things.lifting import choose_tiles, interest_of, look, pool_groups
from sage_nav.mapping.things.segments import NODE_AREA_M2, Segments, segment
from sage_nav.mapping.things.sightings import Sighting, Window, find_sightings
from sage_nav.semantics import Encoder, Patches

_FEWEST_TILES, _MOST_TILES_A_FRAME = 60, 8


@dataclass(frozen=True)
class Survey:
    frames: Sequence[Frame]
    surfels: Surfels
    ground: Ground
    segments: Segments
    sightings: list[Sighting]
    views: list[tuple[Window, Patches]]
    embeddings: Array  # [S, D] of the segments


def survey(
    frames: Sequence[Frame],
    noise_m: float,
    encoder: Encoder,
    tiles_per_m2: float,
    floor_z: float = 0.0,
    progress: Progress | None = None,
    fused: Surfels | None = None,
) -> Survey:
    """`fused` are the frames' surfels, where they are known already."""
    surfels = fused or fuse(frames, noise_m, progress)
    ground = Ground(surfels, tolerance_m(noise_m), floor_z)
    segments = segment(surfels, ground)
    sightings = find_sightings(segments.nodes, frames, tolerance_m(noise_m), progress)
    interest = interest_of(segments)
    count = max(round(tiles_per_m2 * NODE_AREA_M2 * (interest @ segments.sizes)), _FEWEST_TILES)
    tiles = choose_tiles(segments, sightings, interest, min(count, _MOST_TILES_A_FRAME * len(frames)))
    views = list(look(tiles, frames, encoder, "reading the views", progress))
    embeddings = pool_groups(views, sightings, segments.of_node, encoder)
    return Survey(frames, surfels, ground, segments, sightings, views, embeddings)
