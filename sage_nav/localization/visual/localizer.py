"""Finds the pose of a camera by aligning its image with views rendered from the map."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, GridFrame, Intrinsics, invert
from sage_nav.localization.fixes import Fix, Guess, Lost
from sage_nav.localization.terrain import Terrain
from sage_nav.localization.visual.discs import NORMAL, disc_table
from sage_nav.localization.visual.fits import (
    Fit,
    Trial,
    challenge,
    improve,
    is_within,
    judge,
    motions,
    narrow,
)
from sage_nav.localization.visual.places import Places
from sage_nav.localization.visual.pyramid import LEVELS, Level, make_pyramid
from sage_nav.localization.visual.reference import make_patches
from sage_nav.localization.visual.verdict import (
    ambiguity,
    decide,
    disagreement,
    fix_of,
    is_in_reach,
    loosened,
)
from sage_nav.scene import SceneMap
from sage_nav.settings import Device
from sage_nav.splats import make_renderer

_USUAL_RANGE_M = 2.0  # turns a guess's error of position into an angle
_BASIN_PX = 2.0  # alignment finds its way from this far off, at any level
_ONE_START_RAD = 0.15  # a guess that is less sure than this is tried from several starts around it
_SHIFTS = motions(shifts_m=0.25 * np.vstack([np.eye(3), -np.eye(3)]))
_RING = np.array([(math.cos(angle), math.sin(angle), 0) for angle in np.arange(8) * math.tau / 8])
_STARTS = (np.eye(4), *_SHIFTS, *motions(turns_rad=0.19 * _RING))
_STEPS_ASIDE_M = (-0.75, -0.5, -0.25, 0.25, 0.5, 0.75)
_PROPOSALS = 200
_MOST_RENDERS = 3
_VIEW_HOLDS = 0.15, 0.15  # metres and radians from where a view was rendered
_SETTLED = 0.03, 0.02  # metres and radians that the finest level may still move a pose


class VisualLocalizer:
    """Keeps nothing from one image to the next."""

    def __init__(self, scene: SceneMap, device: Device = "auto") -> None:
        if not scene.gaussians:
            raise BadInput("this map has no Gaussians to compare a picture with")
        self._floors = [Terrain.of(grid) for grid in scene.floors]
        own_rows = np.arange(len(scene.gaussians), dtype=np.int32)  # so that a pixel names its Gaussian
        self._renderer = make_renderer(replace(scene.gaussians, features=None, object_ids=own_rows), device)
        self._discs = disc_table(scene.gaussians)
        self._scales_m, self._opacities = scene.gaussians.scales_m, scene.gaussians.opacities

    def locate(
        self, rgb: Array, depth_m: Array | None, intrinsics: Intrinsics, guess: Guess | None = None
    ) -> Fix | Lost:
        """`rgb` is [H, W, 3] uint8 and undistorted; `depth_m` is [H, W], with 0 or NaN for no reading."""
        pyramid = make_pyramid(rgb, depth_m, intrinsics)
        if guess is None:
            return self._conclude(self._search_anywhere(pyramid), pyramid, guess)
        if _spread_rad(guess) <= _ONE_START_RAD:
            fit = self._settle(guess.map_from_camera, pyramid, _first_level(guess, pyramid))
            return decide(fit, [], guess)
        fix = self._conclude(self._search_near([guess.map_from_camera], pyramid), pyramid, guess)
        if isinstance(fix, Lost):  # perhaps the guess lies inside a wall or under the floor
            fix = self._conclude(self._search_near(guess.map_from_camera @ _SHIFTS, pyramid), pyramid, guess)
        return fix

    def track(self, rgb: Array, depth_m: Array | None, intrinsics: Intrinsics, guess: Guess) -> Fix | Lost:
        """For a filter, which judges the distance from its guess itself, and can use a fix that is loose."""
        pyramid = make_pyramid(rgb, depth_m, intrinsics)
        fit = self._settle(guess.map_from_camera, pyramid, _first_level(guess, pyramid))
        answer = disagreement(fit, guess) or fix_of(fit) if fit else Lost("no pose fits the view")
        is_telling = answer.is_distinct if isinstance(answer, Fix) else answer.contradicts
        if is_telling or (fit and is_in_reach(fit, guess)):
            return answer
        # A bare view fits some bare wall from almost any start, and that says nothing for the guess.
        at_guess = judge(self._render(guess.map_from_camera, pyramid, level=1, margin=0.0), pyramid, level=1)
        return disagreement(at_guess, guess) or answer

    def recover(self, rgb: Array, depth_m: Array | None, intrinsics: Intrinsics, guess: Guess) -> Fix | Lost:
        """As `track`, from a looser guess. The fix says nothing along a row of like places, as of tiles."""
        wide = self.locate(rgb, depth_m, intrinsics, guess)
        fix = wide if isinstance(wide, Fix) else self.track(rgb, depth_m, intrinsics, guess)
        if isinstance(fix, Lost):
            return fix
        repeats = self._repeats(fix, make_pyramid(rgb, depth_m, intrinsics))
        doubts = [answer for answer in (wide, repeats) if isinstance(answer, Lost)]
        return loosened(fix, doubts) if doubts else fix

    def search(self, rgb: Array, depth_m: Array | None, intrinsics: Intrinsics) -> Fix | Lost:
        """As `locate` with no guess, and twice as slow, as it then seeks a twin of the place that it found.

        The map's own view from there, which has depth and no noise, finds twins that the image overlooks.
        """
        pyramid = make_pyramid(rgb, depth_m, intrinsics)
        try:
            fix = self._conclude(self._search_anywhere(pyramid), pyramid, guess=None)
        except BadInput as error:  # a map that cannot be searched can still be tracked on
            return Lost(str(error))
        if isinstance(fix, Lost):
            return fix
        lens = pyramid[0].intrinsics
        own = self._renderer.render(fix.map_from_camera, lens)
        alike = self._search_anywhere(
            make_pyramid((255 * own.rgb.clip(0, 1)).astype(np.uint8), own.depth_m, lens)
        )
        found = self._render(fix.map_from_camera, pyramid, level=1, margin=0.1)
        rivals = narrow([found, *alike], pyramid, level=1, keep=len(alike))
        return ambiguity(judge(found, pyramid, level=1), rivals) or self._repeats(fix, pyramid) or fix

    def load_kernels(self) -> None:
        """All of them, without indexing the map: those of a search run on one disc and one cell of floor."""
        blank, lens = np.zeros((48, 64, 3), np.uint8), Intrinsics.from_fov(64, 48, 1.0)
        self.locate(blank, None, lens, Guess(np.eye(4)))
        x, y, z = self._discs[0, :NORMAL].tolist()
        floor = Terrain(GridFrame(x, y, 1.0, 1, 1), np.full((1, 1), z, np.float32), np.zeros((1, 1), bool), z)
        places = Places(self._discs[:1], self._scales_m[:1], self._opacities[:1], [floor])
        places.propose(make_pyramid(blank, None, lens)[-1], count=1)

    def warm_up(self) -> None:
        """Loads the kernels, and indexes the map for a search with no guess where it allows one."""
        self.load_kernels()
        with contextlib.suppress(BadInput):
            _ = self._places

    @cached_property
    def _places(self) -> Places:
        return Places(self._discs, self._scales_m, self._opacities, self._floors)

    def _search_near(self, viewpoints: Iterable[Array], pyramid: list[Level]) -> list[Fit]:
        views = [self._render(pose, pyramid, level=1, margin=0.3) for pose in viewpoints]
        trials = [Trial(patches, move @ pose) for patches, pose in views for move in _STARTS]
        fits = narrow(trials, pyramid, level=3, keep=5 * len(views))
        fits = narrow([*fits, *views], pyramid, level=2, keep=3)
        return narrow(fits, pyramid, level=1, keep=3)

    def _search_anywhere(self, pyramid: list[Level]) -> list[Fit]:
        voxels, rays = self._places.voxels, _widened(pyramid[2].intrinsics, 0.2).rays()
        rough = (
            Trial(make_patches(voxels.discs, voxels.cast(pose, rays), pose, finest=2), invert(pose))
            for pose in self._places.propose(pyramid[3], _PROPOSALS)
        )
        fits = narrow(rough, pyramid, level=3, keep=50)
        fits = narrow(fits, pyramid, level=2, keep=10)
        rendered = (self._render(invert(fit.camera_from_map), pyramid, level=1, margin=0.1) for fit in fits)
        fits = narrow(rendered, pyramid, level=2, keep=10)
        return narrow(fits, pyramid, level=1, keep=10)

    def _conclude(self, fits: list[Fit], pyramid: list[Level], guess: Guess | None) -> Fix | Lost:
        rivals = challenge(fits, pyramid)
        return decide(self._settle(invert(rivals[0].camera_from_map), pyramid, first_level=1), rivals, guess)

    def _repeats(self, fix: Fix, pyramid: list[Level]) -> Lost | None:
        """Whether the view fits a few steps away too. Each start has its own view, to be judged fairly."""
        _, axes = np.linalg.eigh(fix.covariance[:2, :2])
        shifts = motions([(*(step_m * axis), 0) for axis in axes.T for step_m in _STEPS_ASIDE_M])
        found = judge(self._render(fix.map_from_camera, pyramid, level=1, margin=0.1), pyramid, level=1)
        aside = (self._render(pose, pyramid, level=1, margin=0.1) for pose in shifts @ fix.map_from_camera)
        trials: list[Trial | Fit] = [found, *(improve(trial, pyramid, level=2) for trial in aside)]
        return ambiguity(found, narrow(trials, pyramid, level=1, keep=len(trials)))

    def _settle(self, map_from_camera: Array, pyramid: list[Level], first_level: int) -> Fit | None:
        """Coarse to fine on one view; on a fresh one if the pose has left that behind, or still moves."""
        for _ in range(_MOST_RENDERS):
            start = coarse = self._render(map_from_camera, pyramid, level=0, margin=0.0)
            for level in range(first_level, 0, -1):
                coarse = improve(coarse, pyramid, level)
            fine = improve(coarse, pyramid, level=0)
            pose = fine.camera_from_map
            is_settled = is_within(pose, coarse.camera_from_map, *_SETTLED)
            if is_settled and is_within(pose, start.camera_from_map, *_VIEW_HOLDS):
                return judge(fine, pyramid, level=1)
            map_from_camera, first_level = invert(pose), 0
        return None

    def _render(self, map_from_camera: Array, pyramid: list[Level], level: int, margin: float) -> Trial:
        lens = _widened(pyramid[level].intrinsics, margin)
        rows = self._renderer.render(map_from_camera, lens, object_ids=True).object_ids
        assert rows is not None
        rigid = np.eye(4)  # a guess may have been written with few digits
        left, _, right = np.linalg.svd(map_from_camera[:3, :3])
        rigid[:3, :3], rigid[:3, 3] = left @ right, map_from_camera[:3, 3]
        return Trial(make_patches(self._discs, rows, rigid, level), invert(rigid))


def _spread_rad(guess: Guess) -> float:
    """How far the image may lie from a view at the guess."""
    return guess.sigma_rad + guess.sigma_m / _USUAL_RANGE_M


def _first_level(guess: Guess, pyramid: list[Level]) -> int:
    """The finest that will do, since a coarser one can lead a good guess astray."""
    too_fine = sum(_spread_rad(guess) * level.intrinsics.fx > _BASIN_PX for level in pyramid)
    return min(max(too_fine, 1), LEVELS - 1)


def _widened(lens: Intrinsics, margin: float) -> Intrinsics:
    """By this share of the image on each side."""
    across, down = round(lens.width * margin), round(lens.height * margin)
    return lens._replace(
        cx=lens.cx + across, cy=lens.cy + down, width=lens.width + 2 * across, height=lens.height + 2 * down
    )
