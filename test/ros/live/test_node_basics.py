import dataclasses
import math
from pathlib import Path

import numpy as np
import pytest
import yaml
from ament_index_python import get_package_share_directory
from sage_nav.msg import NavigationStatus
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

from sage_nav.geometry import Pose2D
from sage_nav.navigator import Code, State
from sage_nav.robots import load_robot
from sage_nav.ros import messages, qos, sensors
from sage_nav.ros.follower_node import FollowerParameters
from sage_nav.ros.isaac.isaac_node import IsaacParameters
from sage_nav.ros.localizer_node import LocalizerParameters
from sage_nav.ros.navigator_node import NavigatorParameters
from sage_nav.ros.safety.gate_node import GateParameters
from sage_nav.ros.safety.vigil import ObstacleVigil
from sage_nav.ros.safety.watchdog_node import WatchdogParameters
from sage_nav.ros.scenarios.scenarios_node import ScenariosParameters
from sage_nav.ros.simulator_node import SimulatorParameters
from sage_nav.ros.transforms import TfPoses, Transforms
from sage_nav.scene import load_map, save_map


def test_the_status_message_names_every_state_and_code():
    named = {code.name: code.value for code in Code} | {f"STATE_{s.name}": s.value for s in State}
    assert {name: getattr(NavigationStatus, name, None) for name in named} == named


def test_the_example_parameters_are_the_defaults():
    example = yaml.safe_load(
        Path(get_package_share_directory("sage_nav"), "config", "params.yaml").read_text()
    )
    models = {
        "navigator": NavigatorParameters,
        "localizer": LocalizerParameters,
        "gate": GateParameters,
        "watchdog": WatchdogParameters,
        "follower": FollowerParameters,
        "simulator": SimulatorParameters,
        "isaac": IsaacParameters,
        "scenarios": ScenariosParameters,
    }
    for name, model in models.items():
        for key, value in example[f"/**/sage_{name}"]["ros__parameters"].items():
            assert model.model_fields[key].default == value


@pytest.mark.parametrize(
    ("executable", "parameters", "cause"),
    [
        ("navigator", {"map": "/no/such/map"}, "/no/such/map"),
        ("navigator", {"robot": "unicycle"}, "unknown robot"),
        ("navigator", {"pose_timeout": 1.0}, "pose_timeout"),
        ("localizer", {"map": [1, "mixed"]}, "parameter file"),
        ("simulator", {"start": [7.4, 2.0]}, "7.4"),
        ("isaac", {"join_timeout_s": 0.1}, "no Isaac Sim is playing"),
    ],
)
def test_bad_input_ends_a_node_with_its_cause(rig, hall_map, executable, parameters, cause):
    rig.start(executable, {"map": hall_map, "robot": "diff_drive"} | parameters)
    assert rig.end(executable, how=None) == 2
    assert cause in rig.output(executable) and "Traceback" not in rig.output(executable)


def test_no_real_robot_drives_on_a_map_whose_size_is_a_guess(rig, hall_map, tmp_path):
    save_map(dataclasses.replace(load_map(hall_map), scale_source="assumed"), tmp_path / "filmed")
    rig.start("navigator", {"map": str(tmp_path / "filmed"), "robot": "diff_drive"})
    assert rig.end("navigator", how=None) == 2
    assert "--camera-height" in rig.output("navigator")


def test_a_scanner_mounted_upside_down_and_off_centre_on_another_branch_of_tf(rig):
    rig.node.now_s = lambda: 0.0
    transforms = Transforms(rig.node)
    body_from_mast, mast_from_laser = np.eye(4), np.diag([1.0, -1.0, -1.0, 1.0])
    body_from_mast[:3, 3] = 0.4, 0.0, 0.4
    mounts = [
        messages.planar_transform(messages.header("body"), "footprint", Pose2D(0.1, 0.0), z=-0.2),
        messages.spatial_transform(messages.header("body"), "mast", body_from_mast),
        messages.spatial_transform(messages.header("mast"), "laser", mast_from_laser),
    ]
    rig.node.create_publisher(TFMessage, "tf_static", qos.latched()).publish(TFMessage(transforms=mounts))
    message = LaserScan(
        header=messages.header("laser", 5.0), angle_increment=math.pi / 2, range_min=0.1, range_max=8.0
    )
    message.ranges = [1.0, 2.0, 0.05, 9.0]
    rig.wait(transforms.frames)
    scan = sensors.read_scan(message, transforms.at("footprint", "laser", 5.0), 5.0)
    assert scan.points == pytest.approx(np.array([[1.3, 0.0], [0.3, -2.0]]), abs=1e-6)
    assert np.isnan(scan.ranges_m[2]) and scan.ranges_m[3] == np.inf


@pytest.mark.parametrize(("age_s", "is_silent"), [(0.3, False), (0.9, True)])
def test_a_scan_that_a_hung_driver_repeats_counts_as_silence(rig, age_s, is_silent):
    now_s, scans = 100.0, []
    rig.node.now_s = lambda: now_s
    vigil = ObstacleVigil(rig.node, load_robot(), Transforms(rig.node), scans.append, 0.35, required=True)
    scanner = rig.node.create_publisher(LaserScan, "scan", qos.reliable())
    frozen = LaserScan(header=messages.header("base_link", now_s), range_max=8.0, ranges=[2.0])
    for _ in range(2):
        scans.clear()
        rig.wait(lambda: scanner.publish(frozen) or scans)
        fault, now_s = vigil.fault(now_s), now_s + age_s
    assert (fault is not None) == is_silent


def test_a_node_that_waits_for_a_simulated_clock_takes_no_real_robot_s_pose(rig):
    rig.node.now_s = lambda: 0.0
    transforms = Transforms(rig.node)
    links = [
        messages.planar_transform(messages.header(parent, 1.8e9), child, Pose2D(1.0, 0.0))
        for parent, child in [("map", "odom"), ("odom", "base_link")]
    ]
    tf = rig.node.create_publisher(TFMessage, "tf", qos.reliable())
    rig.wait(lambda: tf.publish(TFMessage(transforms=links)) or transforms.frames())
    assert TfPoses(transforms, load_robot(), 0.5).pose(0.0) is None
