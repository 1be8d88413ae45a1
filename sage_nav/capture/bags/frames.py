"""A bag's frames. One pass reads stamps and poses, and a second unpacks the chosen images to disk."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from sage_nav.capture.bags.clocks import Clock, Stamps
from sage_nav.capture.bags.lidar import CloudStore
from sage_nav.capture.bags.motion import Motion, MotionLog, Mounts
from sage_nav.capture.bags.robot import find_robot, stated_mount
from sage_nav.capture.bags.storage import Bag, Scratch, open_bag
from sage_nav.capture.bags.topics import Sensor, Topics
from sage_nav.capture.images import MILLIMETRES
from sage_nav.capture.lens import Lens
from sage_nav.capture.messages import decode_cloud, decode_color, decode_raw_depth
from sage_nav.capture.shots import LeftOut, Pinhole, Progress, Recording, Shot
from sage_nav.capture.timing import lags_between, pair_in_time
from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.robots import RobotProfile

_ALL_UP_TO = 500  # frames; of a longer bag, only those that show something new are kept
_NEW_M, _NEW_RAD, _NEW_S = 0.1, 0.1, 0.095
_LIDAR_DEPTH_PX = 640


@dataclass(frozen=True)
class _Index:
    """All of a bag but its images and clouds."""

    bag: Bag
    color: Sensor
    depth: Sensor
    color_s: Array
    depth_s: Array
    motion: Motion

    def names(self, colors: Array) -> list[str]:
        return [f"{stamp_s:.3f}" for stamp_s in self.color_s[colors]]


def read_bag(
    files: list[Path], intrinsics: Pinhole | None, named: Sequence[str], progress: Progress
) -> Recording:
    with open_bag(files) as bag:
        index = _read_index(bag, find_robot(files[0]), intrinsics, named, progress)
        return _with_depth_images(index, progress) if index.depth.lens else _with_clouds(index, progress)


def _read_index(
    bag: Bag, robot: RobotProfile | None, intrinsics: Pinhole | None, named: Sequence[str], progress: Progress
) -> _Index:
    topics = Topics(bag, named, robot)
    color = topics.color(intrinsics)
    depth = topics.depth(color)
    log = MotionLog(bag, color.topic)
    stamps = {sensor.topic: Stamps(sensor.topic) for sensor in (color, depth)}
    for topic, recorded_s, message in bag.messages([*stamps, *log.topics]):
        if topic in stamps:
            stamps[topic].add(message.header, recorded_s)
            progress("reading the bag", sum(map(len, stamps.values())), sum(bag.counts[t] for t in stamps))
        else:
            log.add(topic, recorded_s, message)
    clock = Clock(stamps[color.topic], robot)
    motion = Motion(log, _mounts(robot, color, depth) if robot else {}, topics, color.frame, clock)
    color_s, depth_s = map(clock.times_s, stamps.values())
    return _Index(bag, color, depth, color_s, depth_s, motion)


def _mounts(robot: RobotProfile, *sensors: Sensor) -> Mounts:
    poses = {
        one.frame: stated_mount(robot, robot.camera if one.lens else robot.lidar, one.frame)
        for one in sensors
    }
    return {frame: (robot.base_frame, pose) for frame, pose in poses.items() if pose is not None}


def _with_depth_images(index: _Index, progress: Progress) -> Recording:
    color, depth, motion = index.color, index.depth, index.motion
    # Where both share a frame, the depth itself shows which axes that frame has.
    color_axes, depth_axes = (
        np.eye(4) if color.frame == depth.frame else motion.from_optical(one.frame) for one in (color, depth)
    )
    partner = pair_in_time(index.color_s, index.depth_s)
    if (partner < 0).all():
        raise BadInput(f"no image on {color.topic} has one on {depth.topic} that was taken with it")
    poses = motion.world_from(color.frame, index.color_s) @ color_axes if motion.moves else None
    mounts = np.linalg.inv(color_axes) @ motion.between(color.frame, depth.frame, index.color_s) @ depth_axes
    chosen, left_out = _choose(index, (partner >= 0) & np.isfinite(mounts[:, 0, 0]), poses)
    scratch = Scratch()
    colors, depths = {}, {}
    for topic, number, message in _unpack(index, chosen, partner[chosen], progress):
        if topic == color.topic:
            colors[number] = _save_color(message, scratch.path / f"color_{number}")
        else:
            depths[number] = _save_depth(decode_raw_depth(message), scratch.path / f"depth_{number}")
    shots = [
        Shot(name, colors[i], depths[partner[i]], _lens_of(color), _lens_of(depth), mounts[i])
        for name, i in zip(index.names(chosen), chosen, strict=True)
    ]
    if poses is None:
        return Recording(shots, None, left_out=left_out, scratch=scratch)
    lags = lags_between(
        poses[chosen], motion.world_from(color.frame, index.depth_s[partner[chosen]]) @ color_axes
    )
    return Recording(shots, poses[chosen], lags=lags, left_out=left_out, scratch=scratch)


def _with_clouds(index: _Index, progress: Progress) -> Recording:
    color, lidar, motion = index.color, index.depth, index.motion
    if not motion.moves:
        raise BadInput(
            f"{index.bag.name} has no tf or odometry that moves {color.frame}; a lidar needs poses"
        )
    axes = np.eye(4) if color.frame == lidar.frame else motion.from_optical(color.frame)
    poses = motion.world_from(color.frame, index.color_s) @ axes
    world_from_lidar = motion.world_from(lidar.frame, index.depth_s)
    placed = np.flatnonzero(np.isfinite(world_from_lidar[:, 0, 0]))
    scratch = Scratch()
    clouds = CloudStore(index.depth_s, placed, is_on_robot=not motion.is_world(lidar.frame))
    chosen, left_out = _choose(index, clouds.reach(index.color_s), poses)
    colors = {}
    for topic, number, message in _unpack(index, chosen, placed, progress):
        if topic == color.topic:
            colors[number] = _save_color(message, scratch.path / f"color_{number}")
        else:
            clouds.add(number, decode_cloud(message), world_from_lidar[number])
    lens = _lens_of(color)
    shrink = min(_LIDAR_DEPTH_PX / max(lens.intrinsics[4:]), 1.0)
    camera = lens.resized(*(round(side * shrink) for side in lens.intrinsics[4:])).intrinsics
    shots = []
    for name, i in zip(index.names(chosen), chosen, strict=True):
        depth_m = clouds.depth_m(index.color_s[i], poses[i], camera)
        depth = _save_depth(np.rint(depth_m * MILLIMETRES).astype(np.uint16), scratch.path / f"depth_{i}")
        shots.append(Shot(name, colors[i], depth, lens, Lens(camera)))
        progress("projecting the lidar", len(shots), len(chosen))
    return Recording(shots, poses[chosen], left_out=left_out, scratch=scratch)


def _choose(index: _Index, has_depth: Array, poses: Array | None) -> tuple[Array, LeftOut]:
    """The numbers of the colour images to map, in order of time."""
    has_pose = np.ones_like(has_depth) if poses is None else np.isfinite(poses[:, 0, 0])
    usable = np.flatnonzero(has_depth & has_pose)
    if not len(usable):
        raise BadInput(
            f"no image on {index.color.topic} has both a pose and depth from {index.depth.topic} "
            "at its stamp; check the clocks of the robot's computers"
        )
    usable = usable[np.argsort(index.color_s[usable], kind="stable")]
    left_out = {
        "no depth was taken with them": index.names(np.flatnonzero(~has_depth)),
        "tf or odometry has no pose at their stamps": index.names(np.flatnonzero(has_depth & ~has_pose)),
    }
    return (usable if len(usable) <= _ALL_UP_TO else _thinned(usable, index.color_s, poses)), left_out


def _thinned(numbers: Array, stamps_s: Array, poses: Array | None) -> Array:
    kept = [numbers[0]]
    for number in numbers[1:]:
        if poses is None:
            is_new = stamps_s[number] - stamps_s[kept[-1]] > _NEW_S
        else:
            change = poses[number] - poses[kept[-1]]
            is_new = np.linalg.norm(change[:3, 3]) > _NEW_M or np.linalg.norm(change[:3, 2]) > _NEW_RAD
        if is_new:
            kept.append(number)
    return np.array(kept)


def _unpack(
    index: _Index, colors: Array, depths: Array, progress: Progress
) -> Iterator[tuple[str, int, Any]]:
    """The wanted messages, each with its topic and its number on that topic."""
    wanted = {index.color.topic: set(colors.tolist()), index.depth.topic: set(depths.tolist())}
    seen: Counter[str] = Counter()
    for topic, _, message in index.bag.messages(wanted):
        if seen[topic] in wanted[topic]:
            yield topic, seen[topic], message
        seen[topic] += 1
        progress("unpacking the bag", seen.total(), len(index.color_s) + len(index.depth_s))


def _save_color(message: Any, path: Path) -> Path:
    if hasattr(message, "format"):
        path.write_bytes(message.data)
    else:
        Image.fromarray(decode_color(message)).save(path, "PNG", compress_level=1)
    return path


def _save_depth(raw: Array, path: Path) -> Path:
    if raw.dtype.kind == "f":
        np.save(path.with_suffix(".npy"), raw.astype(np.float32))
        return path.with_suffix(".npy")
    Image.fromarray(raw.astype(np.uint16)).save(path, "PNG", compress_level=1)
    return path


def _lens_of(sensor: Sensor) -> Lens:
    assert sensor.lens
    return sensor.lens
