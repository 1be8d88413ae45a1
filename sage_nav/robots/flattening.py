"""Point clouds and depth images as the planar scans that the rest of the stack reads.

Points are in the level base frame: its origin is on the floor, and its z axis points up.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable

import numpy as np
import shapely
from scipy.spatial import KDTree

from sage_nav.geometry import Array, Intrinsics, Pose2D, invert, transform_points
from sage_nav.geometry.scan import beam_angles
from sage_nav.robots.profile import RobotProfile

BEARINGS = 360

_FLOOR_NOISE_M = 0.05
_FLOOR_TILT = 0.025  # a mount or an attitude that is 1.4 degrees off lifts the floor by this much a metre
_OPEN_M = 2.0  # a bearing is open once its floor is seen this far away
_DEPTH_COLUMNS = 160  # two or more for each degree of a usual lens
_MEMORY_S = 30.0
_MEMORY_REACH_M = 3.0
_BESIDE_M = 1.2
_MEMORY_CELL_M = 0.05
_MISSED_S = 0.3  # a low point that stays in view is forgotten unless it is hit again this soon
_PART_OF_TALL_M = 0.3  # a foot is this near its leg
_TALL_SHARE = 0.8  # of the sensor's height: what reaches this stays in view however near it comes


class Flattener:
    """Gives bearings [BEARINGS] and ranges: inf where the way is seen open, and NaN where it is not seen.

    A low thing drops out under the sensor's view as the robot nears it, so it is remembered there.
    """

    def __init__(self, robot: RobotProfile) -> None:
        self._robot = robot
        self._gather_s = robot.lidar.gather_s if robot.obstacle_source == "cloud" else 0.0
        self._reach_m = (robot.lidar if robot.obstacle_source == "cloud" else robot.scanner).max_range_m
        self._recent: deque[tuple[float, Array, Array]] = deque()  # stamp; obstacles and open floor in odom
        self._low = np.empty((0, 4))  # x, y in odom; height; stamp
        self._beside = np.empty((0, 3))  # x, y in odom; stamp

    def add_cloud(
        self, points: Array, base_from_lidar: Array, odom_from_base: Pose2D, stamp_s: float
    ) -> tuple[Array, Array]:
        """`points` [N, 3] are in the level base frame."""

        def under_view(points: Array) -> Array:
            x, y, z = transform_points(invert(base_from_lidar), points).T
            elevation_rad, lidar = np.arctan2(z, np.hypot(x, y)), self._robot.lidar
            upright = base_from_lidar[2, 2] > 0
            return elevation_rad < lidar.lowest_rad if upright else elevation_rad > lidar.highest_rad

        return self._add(points, base_from_lidar[2, 3], under_view, odom_from_base, stamp_s)

    def add_depth(
        self,
        depth_m: Array,
        intrinsics: Intrinsics,
        base_from_camera: Array,
        odom_from_base: Pose2D,
        stamp_s: float,
    ) -> tuple[Array, Array]:
        """`depth_m` [H, W] is undistorted, with 0 for no reading."""

        def under_view(points: Array) -> Array:
            _, down, ahead = transform_points(invert(base_from_camera), points).T
            return down * intrinsics.fy > ahead * (intrinsics.height - 1 - intrinsics.cy)

        stride = max(intrinsics.width // _DEPTH_COLUMNS, 1)
        rows, cols = (stride * index for index in np.nonzero(depth_m[::stride, ::stride] > 0))
        rays = np.column_stack(
            [
                (cols - intrinsics.cx) / intrinsics.fx,
                (rows - intrinsics.cy) / intrinsics.fy,
                np.ones(len(rows)),
            ]
        )
        points = transform_points(base_from_camera, rays * depth_m[rows, cols, None])
        seen = self._add(points, base_from_camera[2, 3], under_view, odom_from_base, stamp_s)
        return seen if np.isnan(seen[1]).all() else self._with_what_was_passed(*seen, odom_from_base, stamp_s)

    def _with_what_was_passed(
        self, angles_rad: Array, ranges_m: Array, odom_from_base: Pose2D, stamp_s: float
    ) -> tuple[Array, Array]:
        """A camera loses sight of a door's posts just as the shoulders reach them."""
        near = ranges_m < _BESIDE_M
        seen_xy = np.column_stack([np.cos(angles_rad), np.sin(angles_rad)])[near] * ranges_m[near, None]
        before_xy, ages_s = odom_from_base.inverse().apply(self._beside[:, :2]), stamp_s - self._beside[:, 2]
        kept = np.isnan(ranges_m[_bearing_of(np.arctan2(before_xy[:, 1], before_xy[:, 0]))])
        kept &= (np.hypot(*before_xy.T) < _BESIDE_M) & (ages_s >= 0) & (ages_s <= _MEMORY_S)
        rows = np.column_stack([odom_from_base.apply(seen_xy), np.full(len(seen_xy), stamp_s)])
        self._beside = np.vstack([rows, _first_in_cell(self._beside[kept])])
        return self._marked(angles_rad, ranges_m, before_xy[kept])

    def _marked(self, angles_rad: Array, ranges_m: Array, points_xy: Array) -> tuple[Array, Array]:
        x, y = _nearest(points_xy[~on_body(self._robot, points_xy)]).T
        hit = _bearing_of(exact_rad := np.arctan2(y, x))
        angles_rad[hit], ranges_m[hit] = exact_rad, np.hypot(x, y)
        return angles_rad, ranges_m

    def _add(
        self,
        points: Array,
        sensor_height_m: float,
        under_view: Callable[[Array], Array],
        odom_from_base: Pose2D,
        stamp_s: float,
    ) -> tuple[Array, Array]:
        obstacles, open_floor = self._sort(points)
        gathered_xy, open_xy = self._gather(obstacles, open_floor, odom_from_base, stamp_s)
        hidden_xy = self._recall(under_view, odom_from_base, stamp_s)
        self._remember(obstacles, _TALL_SHARE * sensor_height_m, odom_from_base, stamp_s)
        ranges_m = np.full(BEARINGS, np.nan)
        if not len(gathered_xy) + len(open_xy):  # memories must not hide that the sensor is covered
            return beam_angles(BEARINGS), ranges_m
        ranges_m[_bearing_of(np.arctan2(open_xy[:, 1], open_xy[:, 0]))] = np.inf
        return self._marked(beam_angles(BEARINGS), ranges_m, np.vstack([gathered_xy, hidden_xy]))

    def _sort(self, points: Array) -> tuple[Array, Array]:
        """What the body would meet, and what shows a bearing to be open. The ceiling is neither."""
        ranges_m, heights_m = np.hypot(points[:, 0], points[:, 1]), points[:, 2]
        floor = heights_m <= np.maximum(self._robot.max_step_m, _FLOOR_NOISE_M + _FLOOR_TILT * ranges_m)
        level = ~floor & (heights_m <= self._robot.height_m + _FLOOR_NOISE_M)
        obstacles = points[level & (ranges_m <= self._reach_m)]
        open_floor = points[(floor & (ranges_m >= _OPEN_M)) | (level & (ranges_m > self._reach_m))]
        return obstacles[~on_body(self._robot, obstacles)], open_floor

    def _gather(
        self, obstacles: Array, open_floor: Array, odom_from_base: Pose2D, stamp_s: float
    ) -> tuple[Array, Array]:
        while self._recent and not 0 < stamp_s - self._recent[0][0] <= self._gather_s:
            self._recent.popleft()
        obstacles_xy, open_xy = (odom_from_base.apply(_nearest(p[:, :2])) for p in (obstacles, open_floor))
        self._recent.append((stamp_s, obstacles_xy, open_xy))
        _, all_obstacles, all_open = zip(*self._recent, strict=True)
        base_from_odom = odom_from_base.inverse()
        return base_from_odom.apply(np.vstack(all_obstacles)), base_from_odom.apply(np.vstack(all_open))

    def _recall(self, under_view: Callable[[Array], Array], odom_from_base: Pose2D, stamp_s: float) -> Array:
        """[K, 2] the low points that the sensor can no longer see; the others age quickly."""
        low = np.column_stack([odom_from_base.inverse().apply(self._low[:, :2]), self._low[:, 2]])
        hidden, ages_s = under_view(low), stamp_s - self._low[:, 3]
        kept = (ages_s >= 0) & (ages_s <= np.where(hidden, _MEMORY_S, _MISSED_S))
        self._low = self._low[kept]
        return low[kept & hidden, :2]

    def _remember(self, obstacles: Array, tall_m: float, odom_from_base: Pose2D, stamp_s: float) -> None:
        """Not the lower part of a tall thing: a passer-by would leave a trail."""
        near = obstacles[np.hypot(obstacles[:, 0], obstacles[:, 1]) < _MEMORY_REACH_M]
        tops = _first_in_cell(near[np.argsort(-near[:, 2])])
        tall = tops[:, 2] >= min(tall_m, _TALL_SHARE * self._robot.height_m)
        gaps_m, _ = KDTree(tops[tall, :2]).query(tops[~tall, :2], distance_upper_bound=_PART_OF_TALL_M)
        low = tops[~tall][np.isinf(gaps_m)]
        rows = np.column_stack([odom_from_base.apply(low[:, :2]), low[:, 2], np.full(len(low), stamp_s)])
        self._low = _first_in_cell(np.vstack([rows, self._low]))


def on_body(robot: RobotProfile, points: Array) -> Array:
    """[N] whether points [N, 2+] lie within the robot's own outline."""
    return np.asarray(shapely.contains_xy(robot.outline, points[:, 0], points[:, 1]))


def evenly_spaced(angles_rad: Array, ranges_m: Array) -> tuple[Array, Array]:
    """Any scan on BEARINGS even bearings, each with the least range near it."""
    least_m = np.full(BEARINGS, np.nan)
    np.fmin.at(least_m, _bearing_of(angles_rad), ranges_m)
    return beam_angles(BEARINGS), least_m


def _bearing_of(angles_rad: Array) -> Array:
    """[N] the nearest of the even bearings, by index."""
    return np.rint((angles_rad + math.pi) * (BEARINGS / math.tau)).astype(np.int64) % BEARINGS


def _nearest(points_xy: Array) -> Array:
    """Of points [N, 2], the nearest on each bearing."""
    bearings = _bearing_of(np.arctan2(points_xy[:, 1], points_xy[:, 0]))
    ranges_m, least_m = np.hypot(points_xy[:, 0], points_xy[:, 1]), np.full(BEARINGS, np.inf)
    np.minimum.at(least_m, bearings, ranges_m)
    return points_xy[ranges_m == least_m[bearings]]


def _first_in_cell(rows: Array) -> Array:
    cells = np.floor(rows[:, :2] / _MEMORY_CELL_M).astype(np.int64)
    return rows[np.unique(cells[:, 0] * 2**32 + cells[:, 1], return_index=True)[1]]
