"""The built-in simulator as a robot on ROS: velocities in; clock, odometry, sensors and the truth out."""

from __future__ import annotations

import time
from importlib.util import find_spec
from pathlib import Path

from pydantic import Field
from rosgraph_msgs.msg import Clock
from std_msgs.msg import UInt32
from visualization_msgs.msg import Marker

from sage_nav.errors import BadInput
from sage_nav.robots import load_robot
from sage_nav.ros import messages, qos, topics
from sage_nav.ros.node import DISCOVERY_S, SageNode, run_node
from sage_nav.ros.simulated_base import SimulatedBase, SimulationParameters
from sage_nav.ros.transforms import Transforms

_STEP_S = 0.05
_STEPS_PER_SCAN = 2


class SimulatorParameters(SimulationParameters):
    world: str = ""  # a mesh world; without one the map is its own world
    real_time_factor: float = Field(1.0, gt=0, le=50)
    camera_rate_hz: float = Field(10.0, gt=0, le=1 / _STEP_S)


class SimulatorNode(SageNode):
    def __init__(self) -> None:
        super().__init__("sage_simulator")
        parameters = self.read_parameters(SimulatorParameters)
        transforms, all_heard_s = Transforms(self), time.monotonic() + DISCOVERY_S
        # These are slow to import, so that happens while the node listens for another robot.
        from sage_nav.ros.simulated_sensors import SimulatedSensors
        from sage_nav.scene import load_map
        from sage_nav.sim import Simulator, in_map_frame
        from sage_nav.sim.errand import read_world_of

        scene, robot = load_map(parameters.map), load_robot(parameters.robot).simulated()
        source = (
            in_map_frame(read_world_of(scene, Path(parameters.world)), scene) if parameters.world else scene
        )
        self._start, self._seed = parameters.start_pose(scene, robot), parameters.seed
        self._simulator = Simulator(source, robot, self._start, self._seed)
        self._steps = 0
        self._steps_per_image = (
            _STEPS_PER_SCAN
            if robot.obstacle_source == "depth"
            else round(1 / parameters.camera_rate_hz / _STEP_S)
        )
        self._boxes: dict[int, int] = {}  # handles, by the marker's id
        if parameters.world or scene.gaussian_count:
            self._simulator.rgbd()  # the first image is slow, and would stall the clock
        time.sleep(max(all_heard_s - time.monotonic(), 0.0))

        self._base = SimulatedBase(self, robot, transforms)
        self._sensors = SimulatedSensors(self, robot)
        self._clock_out = self.create_publisher(Clock, "/clock", qos.reliable(1))
        self._contacts = self.create_publisher(UInt32, topics.SIM_CONTACTS, qos.latched())
        self.create_subscription(Marker, topics.SIM_BOX, self._on_box, qos.reliable())
        if find_spec("simulation_interfaces"):
            from sage_nav.ros.simulation_services import SimulationServices

            SimulationServices(self, self._simulator, self._reset_things, self._reset_clock)
        self.create_wall_timer(_STEP_S / parameters.real_time_factor, self._step)
        self.get_logger().info(
            f"The simulated {robot.name} stands at {self._start.x:.2f},{self._start.y:.2f}."
        )

    def _reset_things(self) -> None:
        self._simulator.reset(self._start, self._seed)
        self._boxes.clear()

    def _reset_clock(self) -> None:
        self._steps = 0

    def _on_box(self, marker: Marker) -> None:
        """Stand a box on the floor, in place of any with that id; or with DELETE, take it away."""
        if marker.id in self._boxes:
            self._simulator.remove_box(self._boxes.pop(marker.id))
        if marker.action == Marker.ADD:
            (x, y, yaw), size = messages.read_pose(marker.pose), marker.scale
            try:
                self._boxes[marker.id] = self._simulator.add_box((x, y), (size.x, size.y, size.z), yaw)
            except BadInput as error:
                self.get_logger().warning(str(error))

    def _step(self) -> None:
        simulator = self._simulator
        simulator.step(*self._base.command_for(_STEP_S), _STEP_S)
        self._steps += 1
        now_s = self._steps * _STEP_S
        self._clock_out.publish(Clock(clock=messages.stamp(now_s)))
        if "odometry" not in self._sensors.silenced:
            self._base.publish_odometry(simulator.odometry, simulator.velocity, now_s)
        self._contacts.publish(UInt32(data=simulator.contacts))
        self._base.publish_truth(simulator.true_pose, now_s)
        if self._steps % _STEPS_PER_SCAN == 0:
            self._publish_ranges(now_s)
        if self._steps % self._steps_per_image == 0:
            self._publish_camera(now_s)

    def _publish_ranges(self, now_s: float) -> None:
        if self._simulator.robot.obstacle_source == "scan":
            self._sensors.send_scan(self._simulator.scan(), now_s)
        elif self._simulator.robot.obstacle_source == "cloud":
            self._sensors.send_cloud(self._simulator.cloud(), now_s)

    def _publish_camera(self, now_s: float) -> None:
        self._sensors.send_info(self._simulator.robot.camera.intrinsics, now_s)
        if not self._sensors.are_images_wanted():
            return
        try:
            frame = self._simulator.rgbd()
        except BadInput as error:  # a subscriber must not end the simulation
            self.get_logger().warning(str(error), once=True)
            return
        self._sensors.send_color(frame.rgb, now_s)
        self._sensors.send_depth(frame.depth_m, now_s)


def main() -> int:
    return run_node(SimulatorNode)


if __name__ == "__main__":
    raise SystemExit(main())
