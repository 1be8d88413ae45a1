"""Runs inside Isaac Sim 6, in its own Python: `python.sh standalone.py PLAN`. It cannot import sage_nav.

It plays a stage, holds the robot's velocity, and publishes the clock, the camera, the robot's true state and
the lengths of its rays. process.py writes the plan. Each call follows the source of Isaac Sim 6.0.1, and
none has run against it.
"""

# ruff: noqa: E402, I001  # Kit's modules exist only once the app runs, and ROS's once the bridge is enabled

import json
import math
import sys
import time
from array import array
from pathlib import Path
from typing import Any

from isaacsim import SimulationApp

PLAN = json.loads(Path(sys.argv[1]).read_text())
APP = SimulationApp({"headless": PLAN["headless"], "multi_gpu": False})  # Gaussians render on one GPU only

from isaacsim.core.experimental.utils import app as app_utils, stage as stage_utils

for extension in ("ros2.bridge", "ros2.sim_control", "sensors.experimental.physics"):
    if not app_utils.enable_extension(f"isaacsim.{extension}"):
        raise SystemExit(f"cannot enable isaacsim.{extension}")
    APP.update()

import omni.graph.core as og
import rclpy
import usdrt.Sdf
from geometry_msgs.msg import Point, Pose, Quaternion, Twist, Vector3
from isaacsim.core.experimental.prims import RigidPrim
from isaacsim.core.simulation_manager import SimulationManager
from isaacsim.sensors.experimental.physics import Raycast, RaycastSensor
from nav_msgs.msg import Odometry
from pxr import Gf, Sdf, UsdGeom, UsdPhysics
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time
from sensor_msgs.msg import LaserScan
from std_msgs.msg import UInt32
from visualization_msgs.msg import Marker

_STEP_S = 1 / 60
_STEPS_PER_STATE, _STEPS_PER_SWEEP = 3, 6
_GRAPH = "/Bridge"
_REMOVED_BY_A_RESET = "simulationInterfacesSpawned"
_DEFLECTED = 1e-3  # m/s or rad/s
_SAME_CONTACT_S = 0.5  # a scrape or a bounce is one event


def build_bridge() -> None:
    """The clock and the camera. Time goes on through a reset, so that no node loses its transforms."""
    nodes = {
        "tick": "omni.graph.action.OnPlaybackTick",
        "time": "isaacsim.core.nodes.IsaacReadSimulationTime",
        "clock": "isaacsim.ros2.bridge.ROS2PublishClock",
    }
    links = [
        ("tick.outputs:tick", "clock.inputs:execIn"),
        ("time.outputs:simulationTime", "clock.inputs:timeStamp"),
    ]
    inputs: dict[str, dict[str, Any]] = {"time": {"resetOnStop": False}}
    camera = PLAN["camera"]
    if camera["topics"]:
        nodes["render"] = "isaacsim.core.nodes.IsaacCreateRenderProduct"
        links.append(("tick.outputs:tick", "render.inputs:execIn"))
        width, height = camera["size"]
        inputs["render"] = {"cameraPrim": [usdrt.Sdf.Path(camera["prim"])], "width": width, "height": height}
    for stream, topic in camera["topics"].items():
        nodes[stream] = f"isaacsim.ros2.bridge.ROS2Camera{'Info' if stream == 'info' else ''}Helper"
        links.append(("render.outputs:execOut", f"{stream}.inputs:execIn"))
        links.append(("render.outputs:renderProductPath", f"{stream}.inputs:renderProductPath"))
        inputs[stream] = {
            "topicName": topic,
            "nodeNamespace": PLAN["namespace"].strip("/"),
            "frameId": PLAN["camera_frame"],
            "resetSimulationTimeOnStop": False,
        } | ({"type": "depth"} if stream == "depth" else {})
    keys = og.Controller.Keys
    values = [(f"{node}.inputs:{name}", value) for node, own in inputs.items() for name, value in own.items()]
    og.Controller.edit(
        {"graph_path": _GRAPH, "evaluator_name": "execution"},
        {keys.CREATE_NODES: list(nodes.items()), keys.CONNECT: links, keys.SET_VALUES: values},
    )


def show_box(marker: Marker) -> None:
    """Stand a box on the floor, in place of any with that id; or with DELETE, take it away."""
    stage, path = stage_utils.get_current_stage(), f"/World/Box_{marker.id % 2**32}"
    stage.RemovePrim(path)
    if marker.action != Marker.ADD:
        return
    box = UsdGeom.Cube.Define(stage, path)
    at, turn, size = marker.pose.position, marker.pose.orientation, marker.scale
    box.CreateSizeAttr(1.0)
    box.AddTranslateOp().Set(Gf.Vec3d(at.x, at.y, size.z / 2))
    box.AddOrientOp().Set(Gf.Quatf(turn.w, turn.x, turn.y, turn.z))
    box.AddScaleOp().Set(Gf.Vec3f(size.x, size.y, size.z))
    UsdPhysics.CollisionAPI.Apply(box.GetPrim())
    box.GetPrim().CreateAttribute(_REMOVED_BY_A_RESET, Sdf.ValueTypeNames.Bool).Set(True)


class Robot:
    def __init__(self, node: Any) -> None:
        self._body = RigidPrim(PLAN["robot"])
        rays = Raycast.create(
            f"{PLAN['robot']}/Rays", min_range=0.0, max_range=PLAN["reach_m"], **PLAN["rays"]
        )
        self._sensor = RaycastSensor(rays)
        self._command = Twist()
        self._held: tuple[float, float, float] | None = None  # along x, along y, about z
        self._steps, self._contacts, self._touched_s = 0, 0, -math.inf

        topics, latched = PLAN["topics"], QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._state_out = node.create_publisher(Odometry, topics["state"], 1)
        self._ranges_out = node.create_publisher(LaserScan, topics["ranges"], 1)
        self._contacts_out = node.create_publisher(UInt32, topics["contacts"], latched)
        node.create_subscription(Twist, topics["velocity"], self._on_velocity, 1)

    def follow_step(self, now_s: float) -> None:
        """Report on the step that was taken, and set the velocity for the next."""
        if not (app_utils.is_playing() and self._body.is_physics_tensor_entity_valid()):
            self._held = None
            return
        state = self._read_state(now_s)
        self._count_contact(state.twist.twist, now_s)
        self._steps += 1
        if self._steps % _STEPS_PER_STATE == 0:
            self._state_out.publish(state)
            self._contacts_out.publish(UInt32(data=self._contacts))
        if self._steps % _STEPS_PER_SWEEP == 0 and (reading := self._sensor.get_sensor_reading()).is_valid:
            self._ranges_out.publish(
                LaserScan(header=state.header, ranges=array("f", reading.depths.tolist()))
            )
        self._hold_velocity(2 * math.atan2(state.pose.pose.orientation.z, state.pose.pose.orientation.w))

    def _on_velocity(self, message: Twist) -> None:
        self._command = message

    def _read_state(self, now_s: float) -> Odometry:
        """All of it in the world's frame."""
        (x, y, z), (qw, qx, qy, qz), (along_x, along_y, _), (_, _, about_z) = (
            each.numpy()[0].tolist() for each in (*self._body.get_world_poses(), *self._body.get_velocities())
        )
        state = Odometry()
        state.header.stamp = Time(nanoseconds=round(now_s * 1e9)).to_msg()
        state.pose.pose = Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(x=qx, y=qy, z=qz, w=qw))
        state.twist.twist = Twist(linear=Vector3(x=along_x, y=along_y), angular=Vector3(z=about_z))
        return state

    def _count_contact(self, twist: Twist, now_s: float) -> None:
        """The body glides free of gravity and drag, so nothing but a contact changes its velocity."""
        velocity = twist.linear.x, twist.linear.y, twist.angular.z
        if self._held and math.dist(self._held, velocity) > _DEFLECTED:
            self._contacts += now_s - self._touched_s > _SAME_CONTACT_S
            self._touched_s = now_s

    def _hold_velocity(self, yaw: float) -> None:
        speed_mps, rate_radps = self._command.linear.x, self._command.angular.z
        self._held = speed_mps * math.cos(yaw), speed_mps * math.sin(yaw), rate_radps
        self._body.set_velocities([[*self._held[:2], 0.0]], [[0.0, 0.0, rate_radps]])


def is_wanted() -> bool:
    """Its window is open, and the node that started it is alive."""
    return bool(APP.is_running()) and Path("/proc", str(PLAN["owner"])).exists()


def main() -> None:
    if not stage_utils.open_stage(PLAN["stage"])[0]:
        raise SystemExit(f"cannot open {PLAN['stage']}")
    APP.update()
    while is_wanted() and stage_utils.is_stage_loading():
        APP.update()
    if not rclpy.ok():  # isaacsim.ros2.sim_control starts it too
        rclpy.init()
    node = rclpy.create_node("sage_in_isaac", namespace=PLAN["namespace"])
    node.create_subscription(Marker, PLAN["topics"]["box"], show_box, 10)
    robot = Robot(node)
    build_bridge()
    SimulationManager.setup_simulation(dt=_STEP_S, device="cpu")
    app_utils.play()

    clock = og.Controller.attribute(f"{_GRAPH}/time.outputs:simulationTime")
    while is_wanted():
        due_s = time.monotonic() + _STEP_S
        APP.update()
        rclpy.spin_once(node, timeout_sec=0.0)
        robot.follow_step(clock.get())
        time.sleep(max(due_s - time.monotonic(), 0.0))  # the robot's nodes keep up with real time, no more
    APP.close()


if __name__ == "__main__":
    main()
