"""The nodes that the launch file chooses, judged by the simulator's own truth. See also test_scenarios."""

import math
import os
import signal

import numpy as np
import pytest
import shapely
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Twist
from nav2_msgs.action import FollowPath
from nav_msgs.msg import OccupancyGrid, Path
from sage_nav.msg import Permit
from sensor_msgs.msg import Image, Joy, LaserScan
from visualization_msgs.msg import MarkerArray

from sage_nav.ros import messages, qos
from sage_nav.scene import load_map

FOLLOWERS = [pytest.param("builtin", id="builtin"), pytest.param("true", id="nav2")]


@pytest.mark.skipif("SAGE_NAV_OFFICE_MAP" not in os.environ, reason="SAGE_NAV_OFFICE_MAP is not set")
def test_arrives_at_the_sofa_of_the_office_capture_with_no_gate(simulate, rig):
    office = os.environ["SAGE_NAV_OFFICE_MAP"]
    robot = simulate(rig, gate=False, map=office)
    rig.say("go to the sofa")
    assert rig.outcome() == "arrived"
    robot.assert_is_at(office, "sofa")


@pytest.fixture(scope="class", params=FOLLOWERS)
def robot(request, simulate, open_rig, hall_map):
    with open_rig("hall") as rig:
        yield simulate(rig, request.param, map=hall_map, sim="builtin", start="4,2,0", namespace="hall")


class TestInOneLaunch:
    def test_nothing_addresses_a_real_base_or_nav2(self, robot):
        node = robot.rig.node
        topics = {name for name, _ in node.get_topic_names_and_types()}
        assert "/hall/sim/cmd_vel" in topics
        assert {name for name in topics if not name.startswith("/hall/")} <= {
            "/clock",
            "/diagnostics",
            "/rosout",
            "/parameter_events",
        }
        assert not [name for name in topics if name.startswith("/hall/cmd_vel")]
        assert ("/hall/follow_path/_action/status" in topics) == (robot.nav2 == "true")

    def test_sensors_and_map_describe_the_hall(self, robot):
        rig = robot.rig
        grids = rig.record(OccupancyGrid, "map", qos.latched())
        markers = rig.record(MarkerArray, "sage_nav/markers", qos.latched())
        scans = rig.record(LaserScan, "scan", qos.best_effort())
        rig.wait(lambda: grids and markers and scans)
        cells = np.reshape(grids[0].data, (grids[0].info.height, grids[0].info.width))
        assert (cells[40, 148], cells[40, 80], cells[8, 80]) == (100, 0, 100)  # sofa, floor, chair
        assert {"sofa", "bed", "chair"} <= {marker.text for marker in markers[0].markers}
        [outlines] = [marker.points for marker in markers[0].markers if marker.ns == "objects"]
        sides = shapely.linestrings(np.reshape([(end.x, end.y) for end in outlines], (-1, 2, 2)))
        assert shapely.polygonize(sides).intersects(shapely.Point(7.4, 2.0))  # the sofa's is closed
        ahead = round((-robot.pose.yaw - scans[0].angle_min) / scans[0].angle_increment) % len(
            scans[0].ranges
        )
        assert scans[0].ranges[ahead] == pytest.approx(7.0 - robot.pose.x, abs=0.1)

    def test_a_camera_that_cannot_render_does_not_end_the_simulation(self, robot):
        robot.rig.record(Image, "camera/color/image_raw", qos.best_effort())
        robot.rig.wait(
            lambda: "no Gaussians" in robot.rig.output("launch" if robot.nav2 == "true" else "simulator")
        )
        robot.let_pass(0.5)

    def test_action_gives_feedback_and_a_result(self, robot, hall_map):
        rig, label, feedback = robot.rig, robot.far_target(), []
        goal = rig.send_goal(f"go to the {label}", feedback.append)
        done = rig.result(goal.get_result_async())
        assert (done.status, done.result.code) == (GoalStatus.STATUS_SUCCEEDED, "arrived")
        assert done.result.target_id == f"{label}_1"
        left_m = [f.feedback.status.distance_left_m for f in feedback if f.feedback.status.state == "driving"]
        assert left_m == sorted(left_m, reverse=True) and left_m[0] > left_m[-1]
        rig.wait(lambda: rig.status.code == "arrived" and f"Arrived at the {label}" in rig.replies[-1].data)
        assert rig.status.distance_left_m < 0.35
        robot.assert_is_at(hall_map, label)
        assert rig.status.map_id == load_map(hall_map).map_id
        paths = rig.record(Path, "sage_nav/path", qos.latched())
        assert math.dist(messages.read_path(rig.wait(lambda: paths)[0])[-1, :2], robot.pose[:2]) < 0.35

    def test_a_new_goal_preempts_the_old_one(self, robot, hall_map):
        rig, back = robot.rig, "sofa" if robot.far_target() == "bed" else "bed"
        first = robot.set_off()
        second = rig.send_goal(f"go to the {back}")
        replaced = rig.result(first.get_result_async())
        assert (replaced.status, replaced.result.code) == (GoalStatus.STATUS_ABORTED, "superseded")
        assert rig.result(second.get_result_async()).result.code == "arrived"
        robot.assert_is_at(hall_map, back)

    def test_cancel_halts(self, robot):
        goal = robot.set_off()
        goal.cancel_goal_async()
        done = robot.rig.result(goal.get_result_async())
        assert (done.status, done.result.code) == (GoalStatus.STATUS_CANCELED, "cancelled")
        robot.assert_stands()

    def test_stop_halts_and_then_the_base_is_sent_nothing(self, robot):
        goal = robot.set_off()
        robot.rig.tell("Stop!")
        assert robot.rig.result(goal.get_result_async()).result.code == "stopped"
        robot.assert_stands()
        robot.rig.wait_for_quiet(robot.commands, 0.5)
        assert robot.commands[-1] == Twist()

    def test_stop_needs_no_navigator(self, robot):
        rig = robot.rig
        verdicts = rig.record(Permit, "sage_nav/gate", qos.reliable())
        rig.wait(lambda: verdicts)
        robot.set_off()
        os.kill(rig.pid("navigator"), signal.SIGSTOP)
        try:
            rig.tell("stop")
            rig.wait(lambda: verdicts and verdicts[-1].code == "stopped" and robot.commands[-1] == Twist())
        finally:
            os.kill(rig.pid("navigator"), signal.SIGCONT)
        assert rig.outcome() == "stopped"
        robot.assert_stands()

    @pytest.mark.parametrize("topic", ["joy", "sage_nav/remote"])
    def test_a_hand_on_the_controls_ends_the_errand(self, robot, topic):
        rig = robot.rig
        pad = rig.node.create_publisher(Joy, topic, qos.reliable())
        rig.wait(pad.get_subscription_count)
        robot.set_off()
        pad.publish(Joy(axes=[0.1, -0.05, 1.0, 0.0, 0.0, 1.0], buttons=[0, 0]))  # drift, and triggers at rest
        robot.wait_until_moving()
        rig.wait(
            lambda: pad.publish(Joy(axes=[0.1, 0.6, 1.0, 0.0, 0.0, 1.0])) or rig.status.state != "driving"
        )
        assert rig.status.code == "overridden"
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
        assert all(command == Twist() for command in robot.commands)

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
        if robot.nav2 == "true":
            pytest.skip("these are the built-in follower's refusals; a sparse path crashes Nav2")
        rows = np.array([(robot.pose.x + dx, robot.pose.y, 0.0) for dx in ahead_m]).reshape(-1, 3)
        request = FollowPath.Goal(path=messages.path(frame, rows), controller_id=controller)
        done = robot.rig.result(
            robot.rig.result(robot.follow_path.send_goal_async(request)).get_result_async()
        )
        assert (done.status, done.result.error_code) == (GoalStatus.STATUS_ABORTED, code)

    def test_another_clients_goal_ends_the_errand(self, robot):
        robot.set_off()
        robot.follow_path.send_goal_async(FollowPath.Goal())
        assert robot.rig.outcome() == "follower_failed"
        robot.assert_stands()

    def test_the_base_stands_when_the_follower_dies(self, robot):
        """Last, since it leaves the launch without one."""
        if robot.nav2 == "true":
            pytest.skip("the launch ends with any of its nodes")
        robot.set_off()
        robot.rig.end("follower", signal.SIGKILL)
        robot.assert_stands()
        assert robot.rig.outcome() in ("follower_unavailable", "no_progress")
