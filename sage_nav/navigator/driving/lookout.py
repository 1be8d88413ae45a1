"""The look on arrival: is the target where the map has it?"""

from __future__ import annotations

from dataclasses import replace
from enum import Enum
from functools import cached_property

import numpy as np
import shapely
from scipy import ndimage

from sage_nav.geometry import Array, Intrinsics, Pose2D, View, transform_points
from sage_nav.scene import SceneMap, SceneObject, shape_of
from sage_nav.settings import Settings
from sage_nav.splats import Renderer, Rendering, make_renderer

_WIDTH = 160
_MIN_PIXELS = 60
_SLACK_RAD = 0.04  # for the error of the pose
_DEPTH_SLACK_M, _DEPTH_SLACK_PER_M = 0.08, 0.05
_GONE_SHARE, _THERE_SHARE = 0.75, 0.5
_NEARBY_M = 0.6  # something new this close to where the target was may be the target, pushed aside
_MOVED_SHARE = 0.15
_COLOR_SLACK = 0.12


class Presence(Enum):
    THERE = "there"
    GONE = "gone"
    UNSURE = "unsure"  # out of view, hidden, too small or too plain to tell


class Lookout:
    """Compares the camera's image with the map's view from the same pose, within the target's mask."""

    def __init__(self, scene: SceneMap, settings: Settings) -> None:
        self._scene, self._settings = scene, settings
        self._index_of = {thing.id: index for index, thing in enumerate(scene.objects)}

    def warm_up(self) -> None:
        if self._renderer:
            self._renderer.render(np.eye(4), Intrinsics.from_fov(16, 16, 1.0), object_ids=True)

    def look(self, target: SceneObject, view: View, pose: Pose2D) -> Presence:
        if self._renderer is None or target.id not in self._index_of:  # a glimpse has no mask
            return Presence.UNSURE
        view = _shrunk(view)
        map_from_camera = pose.matrix(self._scene.floors[target.floor].level_z) @ view.base_from_camera
        expected = self._renderer.render(map_from_camera, view.intrinsics, object_ids=True)
        whole = np.asarray(expected.object_ids == self._index_of[target.id])
        slack_px = max(round(_SLACK_RAD * view.intrinsics.fx), 1)
        mask = ndimage.binary_erosion(whole, iterations=slack_px, border_value=True)
        if np.count_nonzero(mask) < _MIN_PIXELS:
            return Presence.UNSURE
        if view.depth_m is None:
            return _by_color(expected, view.rgb, mask, whole, slack_px)
        presence = _by_depth(expected.depth_m, view.depth_m, mask)
        if presence is not Presence.GONE:
            return presence
        is_new = (view.depth_m > 0) & (
            view.depth_m < _least(expected.depth_m, slack_px) - _slack_m(view.depth_m)
        )
        new_xy = transform_points(
            map_from_camera, view.intrinsics.rays()[is_new] * view.depth_m[is_new, None]
        )
        near = shapely.contains_xy(shape_of(target).buffer(_NEARBY_M), new_xy[:, :2])
        return (
            Presence.UNSURE if np.count_nonzero(near) > _MOVED_SHARE * np.count_nonzero(whole) else presence
        )

    @cached_property
    def _renderer(self) -> Renderer | None:
        """None where the map cannot show how its objects look."""
        read = self._scene.read_gaussians  # anew, or the map would keep them beside the renderer's copy
        if read is None or (gaussians := read()).object_ids is None:
            return None
        return make_renderer(replace(gaussians, features=None), self._settings.device)


def _by_depth(expected_m: Array, seen_m: Array, mask: Array) -> Presence:
    """Gone if the camera sees on through it. What is nearer hides it, and no reading says nothing."""
    beyond_m, slack_m = (seen_m - expected_m)[mask], _slack_m(expected_m[mask])
    has_reading = seen_m[mask] > 0
    through, on_it = has_reading & (beyond_m > slack_m), has_reading & (np.abs(beyond_m) <= slack_m)
    if through.mean() > _THERE_SHARE and through.sum() > _GONE_SHARE * (through | on_it).sum():
        return Presence.GONE
    return Presence.THERE if on_it.mean() > _THERE_SHARE else Presence.UNSURE


def _by_color(expected: Rendering, rgb: Array, mask: Array, whole: Array, slack_px: int) -> Presence:
    """Gone if the rest of the image is as mapped, and the target's place looks like its surroundings."""
    seen = ndimage.uniform_filter(rgb / np.float32(255), (3, 3, 1))
    rest = (expected.alpha > 0.9) & ~ndimage.binary_dilation(whole, iterations=slack_px)
    if np.count_nonzero(rest) < _MIN_PIXELS:
        return Presence.UNSURE
    seen *= np.median(expected.rgb[rest], axis=0) / np.maximum(
        np.median(seen[rest], axis=0), 1e-3
    )  # exposure
    window = (2 * slack_px + 1, 2 * slack_px + 1, 1)
    low, high = ndimage.minimum_filter(expected.rgb, window), ndimage.maximum_filter(expected.rgb, window)
    differs = np.maximum(low - seen, seen - high).max(axis=2) > _COLOR_SLACK
    if differs[rest].mean() > 1 - _GONE_SHARE:
        return Presence.UNSURE
    if differs[mask].mean() < 1 - _GONE_SHARE:
        return Presence.THERE
    # A person in front of the target differs too, but from the surroundings as well.
    palette = seen[rest & ~differs][:: max(np.count_nonzero(rest) // 200, 1)]
    is_backdrop = (np.abs(seen[mask][:, None] - palette).max(axis=2) < _COLOR_SLACK).mean(axis=1) > 0.05
    return Presence.GONE if (differs[mask] & is_backdrop).mean() > _GONE_SHARE else Presence.UNSURE


def _slack_m(depth_m: Array) -> Array:
    return _DEPTH_SLACK_M + _DEPTH_SLACK_PER_M * depth_m


def _least(depth_m: Array, reach_px: int) -> Array:
    return ndimage.minimum_filter(np.where(depth_m > 0, depth_m, np.inf), 2 * reach_px + 1)


def _shrunk(view: View) -> View:
    """Every n-th pixel, from the first on."""
    stride, (fx, fy, cx, cy, *_) = max(view.intrinsics.width // _WIDTH, 1), view.intrinsics
    rgb = view.rgb[::stride, ::stride]
    intrinsics = Intrinsics(fx / stride, fy / stride, cx / stride, cy / stride, rgb.shape[1], rgb.shape[0])
    depth_m = None if view.depth_m is None else view.depth_m[::stride, ::stride]
    return view._replace(rgb=rgb, depth_m=depth_m, intrinsics=intrinsics)
