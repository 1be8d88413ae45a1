"""Poses, cameras, scans, grids and paths. Metres and radians; a transform is named `a_from_b`."""

from sage_nav.geometry.camera import Frame, Intrinsics, View
from sage_nav.geometry.grid import GridFrame
from sage_nav.geometry.paths import arc_lengths, path_length, resample
from sage_nav.geometry.poses import Array, Pose2D, camera_pose, invert, transform_points, wrap_angle
from sage_nav.geometry.scan import Scan, beam_angles

__all__ = [
    "Array",
    "Frame",
    "GridFrame",
    "Intrinsics",
    "Pose2D",
    "Scan",
    "View",
    "arc_lengths",
    "beam_angles",
    "camera_pose",
    "invert",
    "path_length",
    "resample",
    "transform_points",
    "wrap_angle",
]
