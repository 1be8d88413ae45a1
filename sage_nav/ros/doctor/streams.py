"""Checks of the topics that the robot's sensors publish."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sage_nav.geometry import Array
from sage_nav.robots import RobotProfile
from sage_nav.robots.mounts import is_compressed
from sage_nav.ros.doctor.findings import Finding, Heard, Observation, error, names, ok, warning
from sage_nav.ros.sensing.stamps import MAX_LAG_S, MAX_LEAD_S

_LEAST_SENSOR_HZ = 4  # at a lower rate the navigator takes each gap for a silence, and halts
_OFF_FLOOR_M = 0.15
_FLOOR_REACH_M = 4.0
_MAX_SUNKEN_SHARE = 0.2  # a shiny floor mirrors some returns
_MIN_FLOOR_SHARE = 0.005


class Stream(NamedTuple):
    check: str
    topic: str
    type: str
    least_hz: float
    vital: bool = True


def streams_of(robot: RobotProfile) -> list[Stream]:
    camera = robot.camera
    kinds = {"scan": "LaserScan", "cloud": "PointCloud2", "depth": _image_type(robot.obstacle_topic)}
    streams = [
        Stream("odometry", robot.odometry_topic, "Odometry", 5),
        Stream("obstacles", robot.obstacle_topic, kinds[robot.obstacle_source], _LEAST_SENSOR_HZ),
    ]
    if robot.state_topic:
        streams += [Stream("unitree", robot.state_topic, "SportModeState", 10)]
    if camera.source != "none":
        images = sorted(filter(None, {camera.topic, camera.depth_topic} - {robot.obstacle_topic}))
        streams += [
            Stream("camera", name, _image_type(name), _LEAST_SENSOR_HZ, vital=False) for name in images
        ]
    return streams


def check_streams(seen: Observation) -> Iterator[Finding]:
    for stream in streams_of(seen.robot):
        yield from _check_stream(seen, stream)
    for check, fault in seen.faults.items():
        yield (warning if check == "camera" else error)(check, fault)
    if seen.cloud is not None:
        yield from _check_floor(seen.cloud)


def clock_fault(heard: list[Heard], max_lead_s: float = MAX_LEAD_S) -> str | None:
    """What is wrong with these messages' stamps, in words."""
    stamped = [(at_s, stamp_s) for at_s, stamp_s in heard if stamp_s is not None]
    if not stamped:
        return None
    if not any(stamp_s for _, stamp_s in stamped):
        return "are empty"
    lag_s = min(at_s - stamp_s for at_s, stamp_s in stamped)
    if -max_lead_s <= lag_s <= MAX_LAG_S:
        return None
    return f"are {abs(lag_s):.1f} s {'behind' if lag_s > 0 else 'ahead of'} this computer's clock"


def _check_stream(seen: Observation, stream: Stream) -> Iterator[Finding]:
    check, name, topic = stream.check, stream.topic, seen.topic(stream.topic)
    fault, rate_hz = error if stream.vital else warning, len(topic.heard) / seen.listened_s
    if not topic.publishers:
        others = [
            n for n, t in seen.topics.items() if n[0] == "/" and stream.type in {p.type for p in t.publishers}
        ]
        hint = f"; there is {stream.type} on {', '.join(sorted(others))}" if others else ""
        yield fault(check, f"nothing publishes {name}{hint}")
    elif all(publisher.type != stream.type for publisher in topic.publishers):
        yield fault(check, f"{name} is {topic.publishers[0].type}, not {stream.type}")
    elif not topic.heard:
        yield fault(check, f"{name} is silent, though {names(topic.publishers)} offers it")
    elif rate_hz < stream.least_hz:
        yield fault(check, f"{name} comes at {rate_hz:.1f} Hz, and {stream.least_hz:g} Hz are needed")
    else:
        yield ok(check, f"{name} at {rate_hz:.0f} Hz")
    if len(topic.publishers) > 1:
        yield warning(check, f"{name} has {len(topic.publishers)} publishers: {names(topic.publishers)}")
    if problem := clock_fault(topic.heard):
        yield warning("stamps", f"the stamps on {name} {problem}; times of arrival stand in for them")


def _check_floor(cloud: Array) -> Iterator[Finding]:
    heights_m = cloud[np.hypot(*cloud[:, :2].T) < _FLOOR_REACH_M, 2]
    advice = "check base_height_m and the lidar's mount"
    if len(heights_m) and (sunken := np.mean(heights_m < -_OFF_FLOOR_M)) > _MAX_SUNKEN_SHARE:
        yield error("obstacles", f"{sunken:.0%} of the nearby cloud lies under the floor: {advice}")
    elif not len(heights_m) or np.mean(np.abs(heights_m) < _OFF_FLOOR_M / 2) < _MIN_FLOOR_SHARE:
        yield warning("obstacles", f"the cloud shows no floor nearby: {advice}, with the robot standing")


def _image_type(topic: str) -> str:
    return "CompressedImage" if is_compressed(topic) else "Image"
