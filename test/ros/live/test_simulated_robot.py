"""The nodes that the launch file chooses, judged by the simulator's own truth."""

import math
import os
import signal

import numpy as np
import pytest
import shapely
import yaml
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped, Twist
from nav2_msgs.action import FollowPath
from nav_msgs.msg import OccupancyGrid, Path
from rclpy.action import ActionClient
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from std_msgs.msg import UInt32
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from sage_nav.ros import messages, qos
from sage_nav.ros.bringup import choose_nodes
from sage_nav.scene import load_map

# Faster than real time, and slow to call a busy process dead.
PARAMETERS = {
    "simulator": {"real_time_factor": 2.0},
    "navigator": {"pose_timeout_s": 3.0, "server_timeout_s": 10.0},
    "follower": {"pose_timeout_s": 3.0},
}


class Robot:
    def __init__(self, rig, **arguments):
        self.rig = rig
        params_file = rig.folder / "params.yaml"
        params_file.write_text(
            yaml.safe_dump({f"/**/sage_{name}": {"ros__parameters": own} for name, own in PARAMETERS.items()})
        )
        bringup = choose_nodes(arguments | {"params_file": str(params_file)}, {})
        for node in bringup.nodes:
            rig.start(node.executable, node.parameters, bringup.params_files)
        self._truth = rig.record(PoseStamped, "sim/true_pose", qos.best_effort())
        self._contacts = rig.record(UInt32, "sim/contacts", qos.latched())
        self.commands = rig.record(Twist, "sim/cmd_vel", qos.reliable(100))
        self.follow_path = ActionClient(rig.node, FollowPath, "sim/follow_path")
        tf = rig.record(TFMessage, "tf", qos.best_effort(100))
        rig.wait_for_navigator()
        rig.wait(lambda: self._truth and self._contacts and self.follow_path.server_is_ready())
        rig.wait(lambda: any(message.transforms[0].header.frame_id == "map" for message in tf))
        self.let_pass(2.0)

    @property
    def pose(self):
        return messages.read_pose(self._truth[-1].pose)

    @property
    def contacts(self):
        return self._contacts[-1].data

    def let_pass(self, simulated_s):
        until_s = messages.seconds(self._truth[-1].header.stamp) + simulated_s
        self.rig.wait(lambda: messages.seconds(self._truth[-1].header.stamp) >= until_s)

    def far_target(self):
        return "bed" if self.pose.x > 4 else "sofa"

    def wait_until_moving(self):
        start = self.pose
        self.rig.wait(lambda: math.dist(self.pose[:2], start[:2]) > 0.2)

    def assert_stands(self):
        self.let_pass(1.5)
        halted = self.pose
        self.let_pass(1.0)
        assert self.pose == pytest.approx(halted, abs=0.005)

    def assert_is_at(self, map_name, label):
        self.assert_stands()
        (target,) = [item for item in load_map(map_name).objects if item.id == self.rig.status.target_id]
        assert target.label == label
        assert shapely.Polygon(target.outline()).distance(shapely.Point(self.pose[:2])) < 1.0
        assert self.contacts == 0


def test_arrives_at_the_sofa_of_the_demo_home(rig):
    robot = Robot(rig)
    rig.say("go to the bed")  # wherever it starts, the way from there to the sofa leads through doors
    assert rig.outcome() == "arrived"
    rig.say("go to the sofa")
    assert rig.outcome() == "arrived"
    robot.assert_is_at("demo", "sofa")

    colors = rig.record(Image, "camera/color/image_raw", qos.reliable(1))
    depths = rig.record(Image, "camera/depth/image_raw", qos.reliable(1))
    infos = rig.record(CameraInfo, "camera/color/camera_info", qos.best_effort())
    rig.wait(lambda: colors and depths and infos)
    shape = (infos[0].height, infos[0].width)
    assert np.frombuffer(colors[0].data, np.uint8).reshape(*shape, 3).std() > 5
    depth_m = np.frombuffer(depths[0].data, np.float32).reshape(shape)
    assert np.nanmin(depth_m[shape[0] // 2 :, shape[1] // 2]) < 1.5  # it faces the sofa


@pytest.mark.skipif("SAGE_NAV_OFFICE_MAP" not in os.environ, reason="SAGE_NAV_OFFICE_MAP is not set")
def test_arrives_at_the_sofa_of_the_office_capture(rig):
    office = os.environ["SAGE_NAV_OFFICE_MAP"]
    robot = Robot(rig, map=office, sim="builtin")
    rig.say("go to the sofa")
    assert rig.outcome() == "arrived"
    robot.assert_is_at(office, "sofa")


def test_the_base_stands_when_the_follower_dies(rig, hall_map):
    robot = Robot(rig, map=hall_map, sim="builtin", start="2,2")
    rig.say("go to the sofa")
    robot.wait_until_moving()
    rig.end("follower", signal.SIGKILL)
    robot.assert_stands()
    assert rig.outcome() in ("follower_unavailable", "no_progress")


@pytest.fixture(scope="class")
def robot(open_rig, hall_map):
    with open_rig("hall") as rig:
        yield Robot(rig, map=hall_map, sim="builtin", start="4,2,0", namespace="hall")


class TestInOneLaunch:
    def test_nothing_addresses_a_real_base_or_nav2(self, robot):
        node = robot.rig.node
        topics = {name for name, _ in node.get_topic_names_and_types()}
        assert "/hall/sim/cmd_vel" in topics
        assert {name for name in topics if not name.startswith("/hall/")} <= {
            "/clock",
            "/rosout",
            "/parameter_events",
        }
        assert not [name for name in topics if name.startswith(("/hall/cmd_vel", "/hall/follow_path"))]

    def test_sensors_and_map_describe_the_hall(self, robot):
        rig = robot.rig
        grids = rig.record(OccupancyGrid, "map", qos.latched())
        markers = rig.record(MarkerArray, "sage_nav/markers", qos.latched())
        scans = rig.record(LaserScan, "scan", qos.best_effort())
        rig.wait(lambda: grids and markers and scans)
        cells = np.reshape(grids[0].data, (grids[0].info.height, grids[0].info.width))
        assert (cells[40, 148], cells[40, 80], cells[8, 80]) == (100, 0, 100)  # sofa, floor, chair
        assert {"sofa", "bed", "chair"} <= {marker.text for marker in markers[0].markers}
        ahead = round((-robot.pose.yaw - scans[0].angle_min) / scans[0].angle_increment) % len(
            scans[0].ranges
        )
        assert scans[0].ranges[ahead] == pytest.approx(7.0 - robot.pose.x, abs=0.1)

    def test_a_camera_that_cannot_render_does_not_end_the_simulation(self, robot):
        robot.rig.record(Image, "camera/color/image_raw", qos.best_effort())
        robot.rig.wait(lambda: "no Gaussians" in robot.rig.output("simulator"))
        robot.let_pass(0.5)

    def test_action_gives_feedback_and_a_result(self, robot, hall_map):
        rig, label, feedback = robot.rig, robot.far_target(), []
        goal = rig.send_goal(f"go to the {label}", feedback.append)
        done = rig.result(goal.get_result_async())
        assert (done.status, done.result.code) == (GoalStatus.STATUS_SUCCEEDED, "arrived")
        assert done.result.target_id == f"{label}_1"
        left_m = [f.feedback.status.distance_left_m for f in feedback if f.feedback.status.state == "driving"]
        assert left_m == sorted(left_m, reverse=True) and left_m[0] > 1.5 and left_m[-1] < 0.35
        robot.assert_is_at(hall_map, label)
        assert rig.status.map_id == load_map(hall_map).map_id
        assert label in rig.replies[-1].data
        paths = rig.record(Path, "sage_nav/path", qos.latched())
        assert math.dist(messages.read_path(rig.wait(lambda: paths)[0])[-1, :2], robot.pose[:2]) < 0.35

    def test_a_new_goal_preempts_the_old_one(self, robot, hall_map):
        rig, away = robot.rig, robot.far_target()
        back = "sofa" if away == "bed" else "bed"
        first = rig.send_goal(f"go to the {away}")
        robot.wait_until_moving()
        second = rig.send_goal(f"go to the {back}")
        replaced = rig.result(first.get_result_async())
        assert (replaced.status, replaced.result.code) == (GoalStatus.STATUS_ABORTED, "superseded")
        assert rig.result(second.get_result_async()).result.code == "arrived"
        robot.assert_is_at(hall_map, back)

    def test_cancel_halts(self, robot):
        goal = robot.rig.send_goal(f"go to the {robot.far_target()}")
        robot.wait_until_moving()
        goal.cancel_goal_async()
        done = robot.rig.result(goal.get_result_async())
        assert (done.status, done.result.code) == (GoalStatus.STATUS_CANCELED, "cancelled")
        robot.assert_stands()

    def test_stop_halts_and_then_the_base_is_sent_nothing(self, robot):
        goal = robot.rig.send_goal(f"go to the {robot.far_target()}")
        robot.wait_until_moving()
        robot.rig.say("Stop!")
        assert robot.rig.result(goal.get_result_async()).result.code == "stopped"
        robot.assert_stands()
        assert robot.commands[-1] == Twist()
        robot.commands.clear()
        robot.let_pass(1.0)
        assert not robot.commands

    def test_estop_halts_until_released_and_nothing_resumes(self, robot):
        rig, text = robot.rig, f"go to the {robot.far_target()}"
        rig.say(text)
        robot.wait_until_moving()
        rig.set_estop(True)
        rig.say(text)
        assert rig.outcome() == "estop"
        robot.assert_stands()
        rig.set_estop(False)
        robot.assert_stands()

    @pytest.mark.parametrize(
        ("text", "code"),
        [("go to the piano", "not_found"), ("what a nice day", "not_navigation"), ("  ", "bad_input")],
    )
    def test_words_that_lead_nowhere_move_nothing(self, robot, text, code):
        robot.commands.clear()
        done = robot.rig.result(robot.rig.send_goal(text).get_result_async())
        assert (done.status, done.result.code) == (GoalStatus.STATUS_ABORTED, code)
        robot.let_pass(0.5)
        assert not robot.commands

    @pytest.mark.parametrize(
        ("frame", "ahead_m", "controller", "code"),
        [
            ("map", [], "", 103),
            ("map", [0.0, 1.6], "", 103),
            ("map", [2.0, 2.1], "", 103),
            ("map", [0.0, math.nan], "", 103),
            ("elsewhere", [0.0, 0.1], "", 102),
            ("map", [0.0, 0.1], "Other", 101),
        ],
    )
    def test_follower_refuses_what_nav2_cannot_follow(self, robot, frame, ahead_m, controller, code):
        rows = np.array([(robot.pose.x + dx, robot.pose.y, 0.0) for dx in ahead_m]).reshape(-1, 3)
        request = FollowPath.Goal(path=messages.path(frame, rows), controller_id=controller)
        done = robot.rig.result(
            robot.rig.result(robot.follow_path.send_goal_async(request)).get_result_async()
        )
        assert (done.status, done.result.error_code) == (GoalStatus.STATUS_ABORTED, code)

    def test_another_clients_goal_ends_the_errand(self, robot):
        robot.rig.say(f"go to the {robot.far_target()}")
        robot.wait_until_moving()
        robot.follow_path.send_goal_async(FollowPath.Goal())
        assert robot.rig.outcome() == "follower_failed"
        robot.assert_stands()
