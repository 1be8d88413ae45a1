"""Rigid transforms in the plane and in space."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
_Angle = TypeVar("_Angle", float, Array)


def wrap_angle(angle_rad: _Angle) -> _Angle:
    """The same angle in [-pi, pi)."""
    return (angle_rad + math.pi) % math.tau - math.pi


class Pose2D(NamedTuple):
    x: float
    y: float
    yaw: float = 0.0

    @classmethod
    def from_matrix(cls, a_from_b: Array) -> Pose2D:
        """A transform [4, 4] as seen from above."""
        return cls(float(a_from_b[0, 3]), float(a_from_b[1, 3]), math.atan2(a_from_b[1, 0], a_from_b[0, 0]))

    def compose(self, other: Pose2D) -> Pose2D:
        """`a_from_b.compose(b_from_c)` is `a_from_c`."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose2D(
            self.x + cos * other.x - sin * other.y,
            self.y + sin * other.x + cos * other.y,
            wrap_angle(self.yaw + other.yaw),
        )

    def inverse(self) -> Pose2D:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose2D(-cos * self.x - sin * self.y, sin * self.x - cos * self.y, wrap_angle(-self.yaw))

    def is_near(self, other: Pose2D, distance_m: float, angle_rad: float) -> bool:
        return (
            math.dist(self[:2], other[:2]) <= distance_m
            and abs(wrap_angle(self.yaw - other.yaw)) <= angle_rad
        )

    def matrix(self, z: float = 0.0) -> Array:
        """[4, 4] the same pose in space, level at this height."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.array([[cos, -sin, 0, self.x], [sin, cos, 0, self.y], [0, 0, 1, z], [0, 0, 0, 1]])

    def apply(self, points: ArrayLike) -> Array:
        """Points [..., 2] of this pose's own frame, in its parent frame."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.asarray(points) @ np.array([[cos, sin], [-sin, cos]]) + (self.x, self.y)


def invert(a_from_b: Array) -> Array:
    """The inverse of a rigid transform [4, 4]."""
    b_from_a = np.eye(4)
    b_from_a[:3, :3] = a_from_b[:3, :3].T
    b_from_a[:3, 3] = -a_from_b[:3, :3].T @ a_from_b[:3, 3]
    return b_from_a


def transform_points(a_from_b: Array, points_b: Array) -> Array:
    """Points [..., 3] of frame b, in frame a."""
    return points_b @ a_from_b[:3, :3].T + a_from_b[:3, 3]


def camera_pose(position: ArrayLike, yaw_rad: float, pitch_rad: float = 0.0) -> Array:
    """`map_from_camera` [4, 4] of an optical frame with a level horizon. Positive pitch looks up."""
    level = math.cos(pitch_rad)
    forward = np.array([math.cos(yaw_rad) * level, math.sin(yaw_rad) * level, math.sin(pitch_rad)])
    right = np.array([math.sin(yaw_rad), -math.cos(yaw_rad), 0.0])
    map_from_camera = np.eye(4)
    map_from_camera[:3] = np.column_stack([right, np.cross(forward, right), forward, np.asarray(position)])
    return map_from_camera
