"""What is missing or doubled in a running system."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, product

from sage_nav.ros import topics
from sage_nav.ros.doctor.findings import Finding, Observation, Placed, error, names, ok, warning
from sage_nav.ros.doctor.streams import check_streams, clock_fault, streams_of
from sage_nav.ros.sensing.stamps import MAX_LEAD_S
from sage_nav.ros.unitree.dialects import REQUEST_TOPICS

_MAP = "map"
_LOCALIZERS = ("sage_localizer", "amcl", "slam_toolbox", "cartographer_node", "rtabmap")
_OUR_DRIVERS = ("sage_gate", "sage_watchdog")  # the second speaks only when the first is dead
_LEAST_TF_HZ = 8
_AMCL_LEAD_S = 1.2
_JUMP = 0.02  # metres or radians
_RIVALRY = 3  # times that a frame must leap back, in place or time, before two publishers are blamed


def check_system(seen: Observation, map_id: str | None) -> Iterator[Finding]:
    if not any(topic.publishers for topic in seen.topics.values()):
        yield error("ros", "no other node is heard: start the robot's driver, or mend the DDS settings")
        return
    yield from _check_nodes(seen)
    yield from check_streams(seen)
    yield from _check_qos(seen)
    yield from _check_link(seen, seen.robot.odom_frame, seen.robot.base_frame, "the base's driver")
    yield from _check_link(seen, _MAP, seen.robot.odom_frame, "a localizer that knows where it is")
    yield from _check_map(seen, map_id)
    yield from _check_follower(seen)
    yield from _check_commands(seen)
    if seen.robot.drive != "twist":
        yield from _check_unitree(seen)


def _check_nodes(seen: Observation) -> Iterator[Finding]:
    for name, count in Counter(seen.nodes).items():
        if count > 1:
            yield (error if name.startswith("sage_") else warning)("nodes", f"{name} runs {count} times")
    if len(rivals := [p for p in seen.topic("tf").publishers if p.node in _LOCALIZERS]) > 1:
        yield error("tf", f"{names(rivals)} each localize the robot: stop one, or pass localizer:=external")
    if len(clocks := seen.topic("/clock").publishers) > 1:
        yield error("stamps", f"/clock has {len(clocks)} publishers: {names(clocks)}")


def _check_qos(seen: Observation) -> Iterator[Finding]:
    for name in [*(stream.topic for stream in streams_of(seen.robot)), seen.robot.command_topic, _MAP]:
        topic = seen.topic(name)
        for source, sink in product(topic.publishers, topic.subscribers):
            if sink.reliable > source.reliable or sink.latched > source.latched:
                need = "reliable" if sink.reliable > source.reliable else "transient-local"
                yield error(
                    "qos", f"{sink.node} never hears {name}: it wants {need}, and {source.node} is not"
                )


def _check_link(seen: Observation, ancestor: str, frame: str, source: str) -> Iterator[Finding]:
    chain, link = [frame], f"{ancestor}->{frame}"
    while chain[-1] != ancestor and chain[-1] in seen.frames and len(chain) <= len(seen.frames):
        chain.append(seen.frames[chain[-1]][-1].parent)
    if chain[-1] != ancestor:
        yield error("tf", f"tf has no {link}: nothing places {chain[-1]}; that takes {source}")
        return
    lead_s = _AMCL_LEAD_S if ancestor == _MAP else MAX_LEAD_S
    faults = [fault for child in chain[:-1] for fault in _faults(child, seen, lead_s)]
    yield from [error("tf", fault) for fault in faults] or [ok("tf", link)]


def _faults(child: str, seen: Observation, max_lead_s: float) -> Iterator[str]:
    placed = seen.frames[child]
    link, moving = f"{placed[-1].parent}->{child}", [each for each in placed if not each.static]
    if len(parents := sorted({each.parent for each in placed})) > 1:
        yield f"{child} has two parents: {' and '.join(parents)}"
    elif 0 < len(moving) < len(placed) or _leaps_back(moving) >= _RIVALRY:
        yield f"{link} has two publishers, among {names(seen.topic('tf').publishers)} or on tf_static"
    elif moving and (rate_hz := len(moving) / seen.listened_s) < _LEAST_TF_HZ:
        yield f"{link} comes at {rate_hz:.1f} Hz, and {_LEAST_TF_HZ} Hz are needed"
    if problem := clock_fault([each.heard for each in moving], max_lead_s):
        yield f"the stamps of {link} {problem}: synchronize the clocks, or check use_sim_time"


def _leaps_back(placed: list[Placed]) -> int:
    """tf does not say who sent a message, but rivals show: the frame flickers between their opinions."""
    stamps_s, poses = [each.heard.stamp_s or 0.0 for each in placed], [each.pose for each in placed]
    in_time = sum(later < earlier for earlier, later in pairwise(stamps_s))
    in_place = sum(
        math.dist(b, c) > _JUMP and math.dist(a, c) < math.dist(b, c) / 4
        for a, b, c in zip(poses, poses[1:], poses[2:], strict=False)
    )
    return max(in_time, in_place)


def _check_map(seen: Observation, map_id: str | None) -> Iterator[Finding]:
    if len(sources := seen.topic(_MAP).publishers) > 1:
        yield error("map", f"map has {len(sources)} publishers: {names(sources)}")
    elif not sources:
        yield warning("map", "nothing publishes map")
    if not seen.topic(topics.STATUS).publishers:
        yield error("navigator", "no navigator runs here: launch sage_nav, or give --namespace")
    elif seen.map_id is None:
        yield error(
            "navigator",
            "the navigator gives no status: it is loading, or this shell has not sourced sage_nav",
        )
    elif map_id not in (None, seen.map_id):
        yield error("map", f"the navigator has loaded map {seen.map_id}, not {map_id}")
    else:
        yield ok("navigator", f"on map {seen.map_id}")


def _check_follower(seen: Observation) -> Iterator[Finding]:
    actions = (topics.FOLLOW_PATH, topics.SIM_FOLLOW_PATH)
    servers = [server for name in actions for server in seen.topic(f"{name}/_action/status").publishers]
    if len(servers) == 1:
        yield ok("nav2", f"{servers[0].node} serves FollowPath")
    else:
        yield error("nav2", f"FollowPath needs one server, and has {names(servers) or 'none: is Nav2 up?'}")


def _check_commands(seen: Observation) -> Iterator[Finding]:
    name, wanted = seen.robot.command_topic, "TwistStamped" if seen.robot.stamped_commands else "Twist"
    topic = seen.topic(name)
    others = [publisher for publisher in topic.publishers if publisher.node not in _OUR_DRIVERS]
    if not topic.subscribers:
        yield error("commands", f"no base listens on {name}")
    elif odd := [each for each in topic.publishers + topic.subscribers if each.type != wanted]:
        yield error(
            "commands",
            f"{names(odd)} on {name} speaks {odd[0].type}, and the profile {wanted}: "
            "set stamped_commands, or Nav2's enable_stamped_cmd_vel",
        )
    else:
        yield ok("commands", f"{names(topic.subscribers)} takes {wanted} on {name}")
    if others and len(topic.publishers) > 1:
        yield warning(
            "commands", f"{name} has several publishers, which may fight: {names(topic.publishers)}"
        )


def _check_unitree(seen: Observation) -> Iterator[Finding]:
    requests, remote = REQUEST_TOPICS[seen.robot.drive], seen.robot.remote_topic
    if not seen.topic(requests).subscribers:
        yield error("unitree", f"the robot does not listen on {requests}")
    for node in ("sage_unitree_bridge", "sage_unitree_watchdog"):
        if node not in seen.nodes:
            yield error("unitree", f"{node} does not run")
    if not (remote and seen.topic(remote).publishers):
        yield warning("unitree", "the remote is not heard, so it cannot cancel an errand")
