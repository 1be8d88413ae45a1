"""Places furniture in a room so that a robot can still reach every door and every piece."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from shapely import LineString, Polygon

from sage_nav.geometry import Pose2D
from sage_nav.worlds.houses.floor_plan import DoesNotFit, Room
from sage_nav.worlds.houses.library import Library
from sage_nav.worlds.houses.rules import Group, house_rules

ROBOT_RADIUS_M = 0.3
_REACH_M = 0.55  # from the robot's centre to the outline of a piece on the floor
_REACH_ON_TOP_M = 0.8
_SPARE_M = 0.06  # on each side of the robot, for the cells of a map
_DOOR_CLEARANCE_M = 0.8
_WALL_GAP_M = 0.02
_GROUP_GAP_M = 0.1
_TRIES = 60


@dataclass(frozen=True)
class Piece:
    """An upright box whose front faces its own -y."""

    label: str
    model_id: str | None  # None for what is made without the library
    size_m: tuple[float, float, float]
    pose: Pose2D
    bottom_m: float

    @cached_property
    def outline(self) -> Polygon:
        x, y = self.size_m[0] / 2, self.size_m[1] / 2
        return Polygon(self.pose.apply([(-x, -y), (x, -y), (x, y), (-x, y)]))

    def moved(self, parent_pose: Pose2D, rise_m: float = 0.0) -> Piece:
        return replace(self, pose=parent_pose.compose(self.pose), bottom_m=self.bottom_m + rise_m)

    def crowds(self, other: Piece) -> bool:
        top_m = min(self.bottom_m + self.size_m[2], other.bottom_m + other.size_m[2])
        level = max(self.bottom_m, other.bottom_m) < top_m + _GROUP_GAP_M
        return level and self.outline.distance(other.outline) < _GROUP_GAP_M


def furnish(
    room: Room, doorways: list[LineString], library: Library, rng: np.random.Generator
) -> list[Piece]:
    rules = house_rules()
    models = {label: str(rng.choice(kind.models)) for label, kind in rules.kinds.items()}
    approaches = [doorway.buffer(_DOOR_CLEARANCE_M, cap_style="flat") for doorway in doorways]
    allowed = room.polygon.difference(shapely.union_all(approaches))
    placed: list[Piece] = []
    for group in _drawn(rules.rooms[room.label].furniture, rng):
        pieces = _arrange(group, models, library, rng)
        for pose in _poses(group, pieces, room, placed, rng):
            moved = [piece.moved(pose) for piece in pieces]
            if (
                all(allowed.contains(piece.outline) for piece in moved)
                and not any(piece.crowds(other) for piece in moved for other in placed)
                and _is_passable(room, doorways, placed + moved)
            ):
                placed += moved
                break
        else:
            if group.required:
                raise DoesNotFit
    return placed


def _drawn(groups: tuple[Group, ...], rng: np.random.Generator) -> list[Group]:
    return [group for group in groups if rng.random() < group.chance]


def _arrange(group: Group, models: dict[str, str], library: Library, rng: np.random.Generator) -> list[Piece]:
    """A group's pieces, in the frame of the first."""
    kind, model = house_rules().kinds[group.kind], library.models[models[group.kind]]
    width_m, depth_m, height_m = size_m = kind.size_m or model.size_m
    pieces = [Piece(group.kind, models[group.kind], size_m, Pose2D(0, 0), kind.elevation_m)]

    def members(groups: tuple[Group, ...]) -> Iterator[tuple[list[Piece], float, float]]:
        """The pieces of each, its gap, and its place from -0.5 to 0.5 when they are spread evenly."""
        drawn = _drawn(groups, rng)
        for index, member in enumerate(drawn):
            yield _arrange(member, models, library, rng), member.gap_m, (index + 0.5) / len(drawn) - 0.5

    for sign, groups in ((-1, group.left), (1, group.right), (0, group.above)):
        edge_m = width_m / 2
        for member, gap_m, _ in members(groups):
            x, y, _ = member[0].size_m
            pieces += [p.moved(Pose2D(sign * (edge_m + gap_m + x / 2), (depth_m - y) / 2)) for p in member]
            edge_m += gap_m + x
    for sign, yaw, groups in ((-1, math.pi, group.front), (1, 0.0, group.back)):
        for member, gap_m, place in members(groups):
            pose = Pose2D(place * width_m, sign * ((depth_m + member[0].size_m[1]) / 2 + gap_m), yaw)
            pieces += [piece.moved(pose) for piece in member]
    for member, _, place in members(group.top):
        pieces += [
            piece.moved(Pose2D(0.85 * place * width_m, 0), height_m * model.top_share) for piece in member
        ]
    return pieces


def _poses(
    group: Group, pieces: list[Piece], room: Room, placed: list[Piece], rng: np.random.Generator
) -> list[Pose2D]:
    """Places to try for a group, the most fitting first."""
    left, _, right, back = shapely.total_bounds([piece.outline for piece in pieces]).tolist()
    walls, poses = room.walls(), []
    for attempt in range(_TRIES):
        wall, length_m = walls[rng.integers(len(walls))]
        if group.at == "middle":
            x, y = room.polygon.centroid.coords[0] + rng.normal(0, 0.015 * attempt, 2)
            poses.append(Pose2D(x, y, wall.yaw))
        else:
            share = rng.integers(2) if group.at == "corner" and attempt < _TRIES / 3 else rng.random()
            x = _WALL_GAP_M - left + share * (length_m - (right - left) - 2 * _WALL_GAP_M)
            poses.append(wall.compose(Pose2D(x, -back - _WALL_GAP_M)))
    for faced in (piece for piece in placed if piece.label == group.facing):
        seen = {pose: faced.pose.inverse().compose(pose) for pose in poses}
        poses.sort(key=lambda pose: abs(seen[pose].x) + 2 * math.cos(seen[pose].yaw))
    return poses


def _is_passable(room: Room, doorways: list[LineString], pieces: list[Piece]) -> bool:
    """The free floor is in one piece, and comes close to every door and all the furniture."""
    outlines = [piece.outline for piece in pieces]
    reaches_m = [_REACH_ON_TOP_M if piece.bottom_m else _REACH_M for piece in pieces]
    free = room.polygon.difference(shapely.union_all(outlines)).buffer(
        -ROBOT_RADIUS_M - _SPARE_M, quad_segs=4
    )
    return (
        shapely.get_num_geometries(free) == 1
        and bool((shapely.distance(free, outlines) <= reaches_m).all())
        and all(free.distance(doorway.centroid) < ROBOT_RADIUS_M + 0.15 for doorway in doorways)
    )
