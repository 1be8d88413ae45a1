"""What record.launch.py records of a robot, and which drivers it starts for that. Nothing here moves it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import yaml

from sage_nav.capture.bags.robot import BAG_FOLDER, PROFILE_FILE, mapping_topics
from sage_nav.errors import BadInput
from sage_nav.robots import RobotProfile, load_robot
from sage_nav.ros.bringup import expanded, read_namespace
from sage_nav.ros.launching import answer


@dataclass(frozen=True)
class Recorder:
    notice: str
    command: list[str]
    drivers: list[str]  # programs of this package
    robot: str  # their parameter
    namespace: str


def prepare_recording(arguments: Mapping[str, str], environ: Mapping[str, str]) -> Recorder:
    """Makes the output folder, and leaves the robot's profile in it for `sage-nav build`."""
    name = expanded(arguments.get("robot") or environ.get("SAGE_NAV_ROBOT", ""))
    if not name:
        raise BadInput("the robot must be named: pass robot:=NAME or set SAGE_NAV_ROBOT")
    robot, namespace = load_robot(name), read_namespace(arguments.get("namespace", ""))
    _check_sensors(robot)
    drivers = _drivers(robot, arguments.get("drivers", "").lower() or "true")
    folder = _new_folder(arguments.get("output") or f"{datetime.now():capture_%Y_%m_%d-%H_%M_%S}")
    (folder / PROFILE_FILE).write_text(yaml.safe_dump(robot.model_dump(mode="json"), sort_keys=False))
    topics = [str(Path("/", namespace, topic)) for topic in mapping_topics(robot)]
    notice = f"Recording {', '.join(topics)}. Drive the robot, press Ctrl-C, then run:"
    # Distributions differ in how they take a list of topics, but all take a pattern.
    pattern = f"^({'|'.join(topics)})$"
    command = ["ros2", "bag", "record", "--output", str(folder / BAG_FOLDER), "--regex", pattern]
    return Recorder(f"{notice} sage-nav build {folder} -o MAP", command, drivers, name, namespace)


def _check_sensors(robot: RobotProfile) -> None:
    if robot.camera.source == "none":
        raise BadInput(f"a map needs a camera, and the camera.source of {robot.name} is none")
    if robot.camera.depth_topic is None and robot.obstacle_source != "cloud":
        raise BadInput(
            f"a map needs depth images or point clouds, and {robot.name} has neither: "
            f"give a profile with camera.depth_topic, based_on {robot.name}"
        )


def _drivers(robot: RobotProfile, wanted: str) -> list[str]:
    """The bridge gives the odometry. Without its watchdog it passes no command on."""
    if wanted not in ("true", "false"):
        raise BadInput(f"drivers:={wanted} is not one of true, false")
    needed = {"unitree_bridge": robot.state_topic, "videohub": robot.camera.source == "videohub"}
    return [program for program, is_needed in needed.items() if is_needed and wanted == "true"]


def _new_folder(name: str) -> Path:
    folder = Path(expanded(name)).absolute()
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise BadInput(f"cannot make output:={folder}: {error.strerror}") from error
    return folder


if __name__ == "__main__":
    answer(prepare_recording)
