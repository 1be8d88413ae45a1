import json
import sys
from ipaddress import IPv4Network

import numpy as np
import pytest

from sage_nav.cli import main
from sage_nav.geometry import Pose2D
from sage_nav.robots import load_robot
from sage_nav.ros.doctor.checks import check_system
from sage_nav.ros.doctor.findings import Endpoint, Heard, Observation, Placed, Topic
from sage_nav.ros.doctor.network import Interface, check_network

CYCLONE = {"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp"}
INTERFACES = {
    "eth0": Interface(True, (IPv4Network("192.168.123.0/24"),)),
    "wlan0": Interface(True, (IPv4Network("10.0.0.0/8"),)),
    "eth1": Interface(False),
}


def uri(name):
    interfaces = f'<Interfaces><NetworkInterface name="{name}"/></Interfaces>'
    return f"<CycloneDDS><Domain><General>{interfaces}</General></Domain></CycloneDDS>"


def beats(rate_hz=20, lag_s=0.01):
    return [Heard(at_s, at_s - lag_s) for at_s in 100 + np.arange(3 * rate_hz) / rate_hz]


def link(parent, x=0.0, **timing):
    return [Placed(parent, Pose2D(x + 0.5 * heard.at_s, 0), heard) for heard in beats(**timing)]


def topic(node, kind, heard=(), subscribers=(), **qos):
    return Topic([Endpoint(node, kind, **qos)], list(subscribers), list(heard))


@pytest.fixture
def seen():
    """A healthy system."""
    topics = {
        "odom": topic("base", "Odometry", beats()),
        "scan": topic("laser", "LaserScan", beats(10), reliable=False),
        "camera/color/image_raw": topic("camera", "Image", beats(5)),
        "camera/depth/image_raw": topic("camera", "Image", beats(5)),
        "cmd_vel": topic("sage_gate", "Twist", subscribers=[Endpoint("base", "Twist")]),
        "map": topic("sage_localizer", "OccupancyGrid"),
        "tf": topic("sage_localizer", "TFMessage"),
        "sage_nav/status": topic("sage_navigator", "NavigationStatus"),
        "follow_path/_action/status": topic("controller_server", "GoalStatusArray"),
    }
    topics["cmd_vel"].publishers.append(Endpoint("sage_watchdog", "Twist"))
    frames = {
        "odom": link("map", lag_s=-1.0),
        "base_footprint": link("odom"),
        "base_link": [Placed("base_footprint", Pose2D(0, 0), Heard(100, 0), static=True)],
    }
    return Observation(load_robot(), 3.0, ["sage_navigator"], topics, frames, map_id="abc")


def faults(findings):
    return [f"{each.level}: {each.message}" for each in findings if each.level != "ok"]


def test_a_healthy_system_has_no_faults(seen):
    assert not faults(check_system(seen, "abc"))


def rivals(*links):
    return sorted([each for placed in links for each in placed], key=lambda each: each.heard.at_s)


@pytest.mark.parametrize(
    ("harm", "said"),
    [
        (
            lambda s: s.topics.update({"/lidar": s.topics.pop("scan")}),
            "publishes scan; there is LaserScan on /lidar",
        ),
        (lambda s: s.topics["scan"].heard.clear(), "error: scan is silent"),
        (
            lambda s: s.topics.update(scan=topic("laser", "LaserScan", beats(2))),
            "error: scan comes at 2.0 Hz",
        ),
        (
            lambda s: s.topics.update({"camera/color/image_raw": topic("camera", "Image", beats(2))}),
            "warning: camera/color/image_raw comes at 2.0 Hz",
        ),
        (lambda s: s.topics.update(scan=topic("laser", "PointCloud2")), "PointCloud2, not LaserScan"),
        (lambda s: s.topics.update(scan=topic("laser", "LaserScan", beats(10, 40))), "40.0 s behind"),
        (
            lambda s: s.topics["scan"].subscribers.append(Endpoint("rviz", "LaserScan")),
            "rviz never hears scan",
        ),
        (lambda s: s.frames.pop("base_footprint"), "nothing places base_footprint"),
        (lambda s: s.frames.update(base_footprint=link("odom", lag_s=-5)), "error: the stamps of odom->"),
        (lambda s: s.frames.update(odom=link("map", rate_hz=2)), "map->odom comes at 2.0 Hz"),
        (lambda s: s.frames.update(odom=rivals(link("map"), link("map", 1.0, rate_hz=7))), "two publishers"),
        (lambda s: s.frames.update(odom=rivals(link("map"), link("map", lag_s=-1))), "two publishers"),
        (lambda s: s.frames["base_link"].insert(0, link("odom")[0]), "two parents"),
        (lambda s: s.topics["tf"].publishers.append(Endpoint("amcl", "TFMessage")), "amcl, sage_localizer"),
        (
            lambda s: s.topics["map"].publishers.append(Endpoint("map_server", "OccupancyGrid")),
            "2 publishers",
        ),
        (lambda s: s.topics["cmd_vel"].publishers.append(Endpoint("teleop", "Twist")), "may fight"),
        (lambda s: s.topics["cmd_vel"].subscribers.append(Endpoint("mux", "TwistStamped")), "mux on cmd_vel"),
        (lambda s: s.topics.pop("follow_path/_action/status"), "is Nav2 up"),
        (lambda s: setattr(s, "map_id", "old"), "map old, not abc"),
        (lambda s: s.nodes.append("sage_navigator"), "runs 2 times"),
        (lambda s: setattr(s, "cloud", np.full((9, 3), -0.5)), "under the floor"),
        (lambda s: s.topics.clear(), "no other node"),
    ],
)
def test_each_fault_is_named_and_nothing_else(seen, harm, said):
    harm(seen)
    (fault,) = faults(check_system(seen, "abc"))
    assert said in fault


@pytest.mark.parametrize(
    ("environ", "said"),
    [
        ({}, None),
        ({"CYCLONEDDS_URI": uri("wlan0")}, "the robot is on eth0"),
        ({"CYCLONEDDS_URI": uri("eth1")}, "eth1, which is down"),
        ({"CYCLONEDDS_URI": uri("enp3s0")}, "does not have"),
        ({"CYCLONEDDS_URI": "<CycloneDDS>"}, "well-formed"),
        ({"CYCLONEDDS_URI": "file:///no/such.xml"}, "cannot read /no/such.xml"),
        ({"CYCLONEDDS_URI": ""}, "name eth0"),
        ({"RMW_IMPLEMENTATION": ""}, "counts only with"),
        ({"ROS_DOMAIN_ID": "7"}, "domain 0"),
        ({"ROS_DOMAIN_ID": "lab"}, "not a number"),
        ({"ROS_LOCALHOST_ONLY": "1"}, "limited to this computer"),
    ],
)
def test_dds_settings_for_a_go2(environ, said):
    environ = CYCLONE | {"CYCLONEDDS_URI": uri("eth0")} | environ
    found = faults(check_network(environ, INTERFACES, load_robot("go2")))
    assert any(said in fault for fault in found) if said else not found


def test_without_ros_it_says_so_and_still_reads_the_settings(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "rclpy", None)
    assert main(["doctor", "--json"]) == 1
    found = {each["check"]: each for each in json.loads(capsys.readouterr().out)["findings"]}
    assert "source" in found["ros"]["message"] and {"dds", "interfaces"} <= set(found)
