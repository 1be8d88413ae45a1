"""Scans, clouds and camera frames, to and from ROS messages."""

from __future__ import annotations

from array import array

import numpy as np
from sensor_msgs.msg import CameraInfo, Image, LaserScan, PointCloud2, PointField
from std_msgs.msg import Header

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Intrinsics, Scan, transform_points


def read_scan(message: LaserScan, base_from_scanner: Array, stamp_s: float) -> Scan:
    """The scan as seen from the base's centre, however the scanner is mounted."""
    if not np.isfinite([message.angle_min, message.angle_increment]).all():
        raise BadInput("its angles are not finite")
    if message.range_max <= message.range_min:  # every wall would lie beyond its reach
        raise BadInput("its range_max is not above its range_min")
    ranges_m = np.array(message.ranges, np.float64)
    ranges_m[ranges_m > message.range_max] = np.inf
    ranges_m[np.isfinite(ranges_m) & ((ranges_m < message.range_min) | (ranges_m == 0))] = np.nan
    measured = np.isfinite(ranges_m)
    angles_rad = message.angle_min + message.angle_increment * np.arange(len(ranges_m))
    beams = np.column_stack([np.cos(angles_rad), np.sin(angles_rad), np.zeros_like(angles_rad)])
    x, y, _ = transform_points(base_from_scanner, beams * np.where(measured, ranges_m, 1.0)[:, None]).T
    return Scan(stamp_s, np.arctan2(y, x), np.where(measured, np.hypot(x, y), ranges_m))


def laser_scan(header: Header, scan: Scan, max_range_m: float) -> LaserScan:
    """A scan whose beams are evenly spaced."""
    return LaserScan(
        header=header,
        angle_min=float(scan.angles_rad[0]),
        angle_max=float(scan.angles_rad[-1]),
        angle_increment=float(scan.angles_rad[1] - scan.angles_rad[0]),
        range_max=max_range_m,
        ranges=array("f", scan.ranges_m.tolist()),
    )


def point_cloud(header: Header, points: Array) -> PointCloud2:
    """Points [N, 3], unordered."""
    return PointCloud2(
        header=header,
        height=1,
        width=len(points),
        fields=[
            PointField(name=axis, offset=4 * index, datatype=PointField.FLOAT32, count=1)
            for index, axis in enumerate("xyz")
        ],
        point_step=12,
        row_step=12 * len(points),
        data=array("B", points.astype("<f4").tobytes()),
        is_dense=True,
    )


def color_image(header: Header, rgb: Array) -> Image:
    return _image(header, rgb, "rgb8")


def depth_image(header: Header, depth_m: Array) -> Image:
    """In metres, with NaN for no reading, as REP 118 has it."""
    return _image(header, np.where(depth_m > 0, depth_m, np.nan).astype("<f4"), "32FC1")


def camera_info(header: Header, intrinsics: Intrinsics) -> CameraInfo:
    fx, fy, cx, cy, width, height = intrinsics
    projection = np.array([[fx, 0.0, cx, 0.0], [0.0, fy, cy, 0.0], [0.0, 0.0, 1.0, 0.0]])
    return CameraInfo(
        header=header,
        width=width,
        height=height,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=projection[:, :3].ravel(),
        r=np.eye(3).ravel(),
        p=projection.ravel(),
    )


def _image(header: Header, pixels: Array, encoding: str) -> Image:
    height, width = pixels.shape[:2]
    content = array("B", pixels.tobytes())  # any other sequence is checked byte by byte
    return Image(
        header=header, height=height, width=width, encoding=encoding, step=pixels[0].nbytes, data=content
    )
