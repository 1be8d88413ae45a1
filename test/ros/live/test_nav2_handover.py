"""The navigator as on hardware, beside a scripted Nav2 and a robot that is only its transforms."""

import select
import signal
import socket

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from nav2_msgs.action import FollowPath
from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid, Path
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sage_nav.msg import Permit
from std_msgs.msg import Bool
from tf2_msgs.msg import TFMessage

from sage_nav.geometry import Pose2D
from sage_nav.robots import load_robot
from sage_nav.ros import messages, qos, scene_messages
from sage_nav.scene import load_map

MAP_FROM_ODOM, ODOM_FROM_BASE = Pose2D(1.0, 1.0, np.pi / 2), Pose2D(1.0, -1.0, 0.0)  # the base is at (2, 2)


class Hardware:
    """map->odom is dated a second ahead, as AMCL does. A goal runs until the test or a cancel ends it."""

    def __init__(self, rig, hall_map, has_nav2=True, **parameters):
        self.rig, self.server = rig, None
        self.reset()
        self._tf = rig.node.create_publisher(TFMessage, "tf", qos.reliable(100))
        rig.node.create_timer(0.05, self._tick)
        if has_nav2:  # before the navigator, which then has its whole start to find it
            self.start_nav2()
        timeouts = {"pose_timeout_s": 2.0, "server_timeout_s": 4.0, "patience_s": 0.0}
        rig.start("navigator", {"map": hall_map, "robot": "diff_drive"} | timeouts | parameters)
        rig.wait_for_navigator()
        rig.wait(self._tf.get_subscription_count)

    def reset(self):
        self.goals, self._results = [], {}
        self.leads_s = {"odom": 1.0, "base_link": 0.0}  # a link that is left out falls silent
        self.verdict, self.mute, self.cancels_to_lose, self.ticks = None, False, 0, 0

    def start_nav2(self):
        self.server = ActionServer(
            self.rig.node,
            FollowPath,
            "follow_path",
            self._execute,
            callback_group=ReentrantCallbackGroup(),  # the transforms go on while a verdict is awaited
            goal_callback=self._judge,
            cancel_callback=self._cancel,
        )

    def ask(self, text="go to the sofa"):
        ticks = self.ticks
        self.rig.wait(lambda: self.ticks > ticks + 3)  # the test's node publishes only while it waits
        self.rig.say(text)

    def drive(self, text="go to the sofa"):
        """The goal that Nav2 is given."""
        count = len(self.goals)
        self.ask(text)
        return self.rig.wait(lambda: self.goals[count:])[0]

    def finish(self, goal, end, error_code=0):
        end()
        self._results[id(goal)].set_result(FollowPath.Result(error_code=error_code))

    def wait_until_cancelled(self, goal):
        self.rig.wait(lambda: goal.status == GoalStatus.STATUS_CANCELED)

    async def _judge(self, request):
        if self.verdict is None:
            return GoalResponse.ACCEPT
        self.judging = True
        return await self.verdict

    async def _execute(self, goal):
        self.overlapped = any(earlier.is_active for earlier in self.goals)
        self.goals.append(goal)
        return await self._results.setdefault(id(goal), Future())

    def _cancel(self, goal):
        self.cancels_to_lose -= 1
        return CancelResponse.REJECT if self.cancels_to_lose >= 0 else CancelResponse.ACCEPT

    def _tick(self):
        self.ticks += 1
        now_s = self.rig.node.get_clock().now().nanoseconds / 1e9
        links = {"odom": ("map", MAP_FROM_ODOM), "base_link": ("odom", ODOM_FROM_BASE)}
        for child, lead_s in self.leads_s.items():
            parent, pose = links[child]
            link = messages.planar_transform(messages.header(parent, now_s + lead_s), child, pose)
            self._tf.publish(TFMessage(transforms=[link]))
        for goal in self.goals:
            if goal.is_cancel_requested:
                self.finish(goal, goal.canceled)
            elif goal.is_active and not self.mute:
                goal.publish_feedback(FollowPath.Feedback())


@pytest.fixture(scope="class")
def running(open_rig, hall_map):
    with open_rig() as rig:
        yield Hardware(rig, hall_map)


@pytest.fixture
def nav2(running):
    yield running
    running.rig.say("stop")
    running.rig.wait(lambda: not any(goal.is_active for goal in running.goals))
    running.reset()


class TestWithNav2:
    def test_path_is_dense_unstamped_and_starts_at_the_robot(self, nav2):
        path = nav2.drive().request.path
        rows = messages.read_path(path)
        assert {
            (h.frame_id, messages.seconds(h.stamp)) for h in [path.header, *(p.header for p in path.poses)]
        } == {("map", 0.0)}
        assert np.linalg.norm(np.diff(rows[:, :2], axis=0), axis=1).max() <= 0.11
        assert rows[0, :2] == pytest.approx((2.0, 2.0), abs=0.05) and rows[-1, 0] > 6.0

    def test_map_and_velocities_are_left_to_nav2(self, nav2):
        publishes = nav2.rig.node.get_publisher_names_and_types_by_node("sage_navigator", "/")
        assert {name.split("/")[1] for name, _ in publishes} <= {"sage_nav", "rosout", "parameter_events"}

    @pytest.mark.parametrize(
        ("error_code", "code"),
        [(0, "follower_failed"), (103, "follower_failed"), (107, "no_scan")],
    )
    def test_an_abort_is_named(self, nav2, error_code, code):
        goal = nav2.drive()
        nav2.finish(goal, goal.abort, error_code)
        assert nav2.rig.outcome() == code

    def test_a_false_success_is_no_arrival(self, nav2):
        goal = nav2.drive()
        nav2.finish(goal, goal.succeed)
        assert nav2.rig.outcome() == "fell_short"

    def test_a_rejection_ends_the_errand(self, nav2):
        nav2.verdict = Future()
        nav2.verdict.set_result(GoalResponse.REJECT)
        nav2.ask()
        assert nav2.rig.outcome() == "follower_failed"

    def test_a_goal_accepted_after_a_stop_is_cancelled(self, nav2):
        nav2.verdict, nav2.judging = Future(), False
        nav2.ask()
        nav2.rig.wait(lambda: nav2.judging)
        nav2.rig.say("stop")
        nav2.verdict.set_result(GoalResponse.ACCEPT)
        nav2.wait_until_cancelled(nav2.rig.wait(lambda: nav2.goals)[0])

    def test_a_best_effort_estop_is_heard(self, nav2):
        rig, goal = nav2.rig, nav2.drive()
        button = rig.node.create_publisher(Bool, "sage_nav/estop", qos.best_effort())
        rig.wait(lambda: button.publish(Bool(data=True)) or rig.status.code == "estop")
        nav2.wait_until_cancelled(goal)
        rig.wait(lambda: button.publish(Bool(data=False)) or rig.status.state == "idle")

    def test_a_new_path_waits_until_a_repeated_cancel_has_ended_the_old(self, nav2):
        first = nav2.drive()
        nav2.cancels_to_lose = 5
        nav2.drive("go to the bed")
        nav2.wait_until_cancelled(first)
        assert not nav2.overlapped

    def test_a_silent_server_ends_the_errand(self, nav2):
        goal = nav2.drive()
        nav2.mute = True
        assert nav2.rig.outcome() == "follower_unavailable"
        nav2.wait_until_cancelled(goal)

    @pytest.mark.parametrize("lost", ["odom", "base_link"])
    def test_a_lost_transform_cancels_the_goal(self, nav2, lost):
        nav2.leads_s[lost] = 1000.0  # a stamp far ahead must not hide the silence
        goal = nav2.drive()
        del nav2.leads_s[lost]
        assert nav2.rig.outcome() == "no_pose"
        nav2.wait_until_cancelled(goal)
        nav2.ask()
        assert nav2.rig.outcome() == "no_pose" and len(nav2.goals) == 1

    def test_it_will_not_move_while_the_published_map_lies_elsewhere(self, nav2, hall_map):
        rig, goal = nav2.rig, nav2.drive()
        floor = load_map(hall_map).ground_floor()
        grid = scene_messages.grid_message(floor.frame, floor.cells(load_robot()), 0.0)
        maps = rig.node.create_publisher(OccupancyGrid, "map", qos.latched())
        grid.info.origin.position.y = 1.0
        maps.publish(grid)
        assert rig.outcome() == "map_mismatch"
        nav2.wait_until_cancelled(goal)
        nav2.ask()
        assert rig.outcome() == "map_mismatch" and len(nav2.goals) == 1
        grid.info.origin.position.y = 0.0
        maps.publish(grid)

        def sets_off():
            nav2.ask()
            rig.wait(lambda: rig.status.state != "planning")
            return rig.status.state == "driving"

        rig.wait(sets_off)

    def test_a_keep_out_reaches_nav2s_filter(self, nav2):
        rig = nav2.rig
        infos = rig.record(CostmapFilterInfo, "sage_nav/keep_out_info", qos.latched())
        (info,) = rig.wait(lambda: infos)
        masks = rig.record(OccupancyGrid, info.filter_mask_topic, qos.latched())
        assert not any(rig.wait(lambda: masks)[0].data)
        nav2.ask("stay away from the sofa")
        rig.wait(lambda: any(masks[-1].data))
        cells = np.reshape(masks[-1].data, (80, 160))
        assert (cells[40, 148], cells[40, 40]) == (100, 0)  # the sofa, and the robot
        nav2.ask("you may go to the sofa again")
        rig.wait(lambda: not any(masks[-1].data))

    def test_a_burst_of_instructions_leaves_only_the_last(self, nav2):
        nav2.ask()
        for label in ["sofa", "bed"] * 15:
            nav2.rig.say(f"go to the {label}")

        def ends_x():
            return [
                goal.request.path.poses[-1].pose.position.x
                for goal in nav2.goals
                if goal.status == GoalStatus.STATUS_EXECUTING
            ]

        nav2.rig.wait(lambda: nav2.rig.status.state == "driving" and len(ends_x()) == 1 and ends_x()[0] < 3)

    def test_a_blocked_path_is_planned_anew(self, nav2):
        """The last in this class: the robot remembers the obstacle."""
        first = nav2.drive()
        nav2.finish(first, first.abort, 104)
        (second,) = nav2.rig.wait(lambda: nav2.goals[1:])
        assert second.request.path != first.request.path


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_late_server_is_used_and_shutdown_cancels(rig, hall_map, how):
    hardware = Hardware(rig, hall_map, has_nav2=False, server_timeout_s=300.0, patience_s=300.0)
    hardware.ask()
    rig.wait(lambda: rig.status.state == "driving")
    hardware.start_nav2()
    rig.wait(lambda: hardware.goals)

    assert rig.end("navigator", how) == 0
    rig.wait(lambda: all(goal.status == GoalStatus.STATUS_CANCELED for goal in hardware.goals))
    assert "Traceback" not in rig.output("navigator")


def test_a_gap_in_the_transforms_is_waited_out_and_a_killed_navigator_s_goal_is_cancelled(rig, hall_map):
    rig.start("gate", {"robot": "diff_drive", "commands_base": False, "timeout_s": 2.0})
    hardware = Hardware(rig, hall_map, gate=True, sensor_timeout_s=3.0, patience_s=60.0)
    first = hardware.drive()
    del hardware.leads_s["base_link"]
    hardware.wait_until_cancelled(first)
    hardware.leads_s["base_link"] = 0.0
    (second,) = rig.wait(lambda: hardware.goals[1:])
    assert second.request.path.poses[-1] == first.request.path.poses[-1] and rig.status.state == "driving"

    permits = rig.record(Permit, "sage_nav/permit", qos.reliable())
    rig.wait(lambda: permits and any(permits[-1].goal))
    rig.end("navigator", signal.SIGKILL)
    hardware.wait_until_cancelled(second)
    assert not rig.node.count_publishers("cmd_vel")


def test_a_dry_run_shows_the_path_and_sends_no_goal_and_a_flood_is_refused(rig, hall_map):
    hardware = Hardware(rig, hall_map, dry_run=True)
    paths = rig.record(Path, "sage_nav/path", qos.latched())
    hardware.ask()
    assert rig.outcome() == "dry_run"
    assert rig.wait(lambda: paths and paths[-1].poses)[-1].pose.position.x > 6.0

    rig.say("go " * 1_000_000)
    assert rig.outcome() == "bad_input"
    rig.wait(lambda: [rig.tell("go to the bed") for _ in range(50)] and rig.status.code == "too_many")
    assert not hardware.goals


def test_an_estop_latched_before_the_start_holds_and_a_missing_server_is_reported(rig, hall_map):
    button = rig.node.create_publisher(Bool, "sage_nav/estop", qos.latched())
    button.publish(Bool(data=True))
    hardware = Hardware(rig, hall_map, has_nav2=False)
    rig.wait(lambda: rig.status.code == "estop")
    hardware.ask()
    assert rig.outcome() == "estop"
    button.publish(Bool(data=False))
    rig.wait(lambda: rig.status.state == "idle")
    hardware.ask()
    assert rig.outcome() == "follower_unavailable"


def test_stop_and_shutdown_do_not_wait_for_a_hanging_llm(rig, hall_map):
    with socket.create_server(("127.0.0.1", 0)) as llm:
        url = f"http://127.0.0.1:{llm.getsockname()[1]}/v1"
        settings = rig.folder / "settings.yaml"
        settings.write_text(f"llm: {{model: silent, base_url: '{url}', timeout_s: 120}}")
        hardware = Hardware(rig, hall_map, settings=str(settings))
        hardware.ask()
        rig.wait(lambda: select.select([llm], [], [], 0)[0])
        with llm.accept()[0] as call:
            rig.say("stop")
            assert rig.outcome() == "stopped"
            call.setblocking(False)
            with pytest.raises(BlockingIOError):  # the navigator has not hung up, so it is still waiting
                while call.recv(65536):
                    pass
            assert rig.end("navigator") == 0


def test_the_simulator_refuses_to_start_beside_a_robot(rig, hall_map):
    Hardware(rig, hall_map)
    rig.start("simulator", {"map": hall_map, "robot": "diff_drive"})
    assert rig.end("simulator", how=None) == 2
    assert "another robot" in rig.output("simulator")
