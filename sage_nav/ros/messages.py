"""Times, poses and paths, to and from ROS messages."""

from __future__ import annotations

import importlib
import math
from typing import Any

import numpy as np
import scipy  # it loads its rotations on first use, which the gate and the watchdog never make
from builtin_interfaces.msg import Time
from geometry_msgs.msg import (
    Point,
    Pose,
    PoseStamped,
    Quaternion,
    Transform,
    TransformStamped,
    Twist,
    Vector3,
)
from nav_msgs.msg import Path
from std_msgs.msg import Header

from sage_nav.geometry import Array, Pose2D

_UNIT_TOLERANCE = 0.01


def installed_type(package: str, name: str) -> Any:
    """The class of that message, or None."""
    try:
        return getattr(importlib.import_module(f"{package}.msg"), name, None)
    except ImportError:
        return None


def seconds(stamp: Time) -> float:
    return stamp.sec + stamp.nanosec / 1e9


def stamp(time_s: float) -> Time:
    sec, nanosec = divmod(round(time_s * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def header(frame: str, time_s: float = 0.0) -> Header:
    return Header(frame_id=frame, stamp=stamp(time_s))


def matrix(position: Point | Vector3, rotation: Quaternion) -> Array:
    """[4, 4]; all NaN if the quaternion is not a rotation."""
    xyzw = (rotation.x, rotation.y, rotation.z, rotation.w)
    if not math.isclose(math.hypot(*xyzw), 1.0, abs_tol=_UNIT_TOLERANCE):
        return np.full((4, 4), np.nan)
    a_from_b = np.eye(4)
    a_from_b[:3, :3] = scipy.spatial.transform.Rotation.from_quat(xyzw).as_matrix()
    a_from_b[:3, 3] = position.x, position.y, position.z
    return a_from_b


def read_pose(message: Pose) -> Pose2D:
    return Pose2D.from_matrix(matrix(message.position, message.orientation))


def read_transform(message: TransformStamped) -> Array:
    return matrix(message.transform.translation, message.transform.rotation)


def point(x: float, y: float, z: float = 0.0) -> Point:
    return Point(x=float(x), y=float(y), z=float(z))


def pose(planar: Pose2D) -> Pose:
    return Pose(position=point(planar.x, planar.y), orientation=_about_z(planar.yaw))


def twist(speed_mps: float, rate_radps: float) -> Twist:
    return Twist(linear=Vector3(x=float(speed_mps)), angular=Vector3(z=float(rate_radps)))


def planar_transform(
    parent: Header, child: str, parent_from_child: Pose2D, z: float = 0.0
) -> TransformStamped:
    x, y, yaw = parent_from_child
    return _transform(parent, child, (x, y, z), _about_z(yaw))


def spatial_transform(parent: Header, child: str, parent_from_child: Array) -> TransformStamped:
    rotation = scipy.spatial.transform.Rotation.from_matrix(parent_from_child[:3, :3])
    x, y, z, w = rotation.as_quat().tolist()
    return _transform(parent, child, tuple(parent_from_child[:3, 3]), Quaternion(x=x, y=y, z=z, w=w))


def path(frame: str, rows: Array) -> Path:
    """Rows [N, 3] of x, y, yaw. A zero stamp has Nav2 place each pose by the latest map->odom."""
    unstamped = header(frame)
    poses = [PoseStamped(header=unstamped, pose=pose(Pose2D(*row))) for row in rows.tolist()]
    return Path(header=unstamped, poses=poses)


def read_path(message: Path) -> Array:
    return np.array([read_pose(stamped.pose) for stamped in message.poses]).reshape(-1, 3)


def _about_z(yaw: float) -> Quaternion:
    return Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2))


def _transform(parent: Header, child: str, xyz: tuple[float, ...], rotation: Quaternion) -> TransformStamped:
    x, y, z = map(float, xyz)
    transform = Transform(translation=Vector3(x=x, y=y, z=z), rotation=rotation)
    return TransformStamped(header=parent, child_frame_id=child, transform=transform)
