"""Which nodes the launch file starts, and how they are wired.

`ros2 launch` runs in the system's Python, so this imports nothing that comes from pip.
The nodes check the map and the robot themselves.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sage_nav.errors import BadInput

# A real base may be listening to `cmd_vel`, and a real Nav2 may be serving `follow_path`.
SIM_COMMAND_TOPIC = "sim/cmd_vel"
SIM_FOLLOW_PATH = "sim/follow_path"

ARGUMENTS = {
    "map": "A map folder, or 'demo'. Default: SAGE_NAV_MAP, else the demo home in the built-in simulator",
    "robot": "A profile's name or file. Default: SAGE_NAV_ROBOT, else diff_drive in a simulator",
    "sim": "none or builtin. Default: none, if there is a map",
    "nav2": "false: a Nav2 that is already running follows the paths, and publishes map and map->odom",
    "voice": "false; speech input is not available",
    "rviz": "false; no RViz configuration is available",
    "namespace": "Of every node and topic, tf included",
    "params_file": "ROS parameters of the nodes; see config/params.yaml",
    "start": "X,Y[,YAW] of the simulated robot. Default: the most open spot of the map",
    "world": "A mesh world for the simulator's physics and sensors. Default: the map itself",
}

_UNAVAILABLE = {
    ("sim", "isaac"): "Isaac Sim is not supported; use sim:=builtin",
    ("nav2", "true"): "this launch file does not start Nav2; start it yourself and pass nav2:=false, "
    "or leave nav2 out to drive the simulator with the built-in follower",
    ("voice", "true"): "speech input is not available; publish text on sage_nav/instruction",
    ("rviz", "true"): "no RViz configuration is available; start rviz2 yourself",
}
_SWITCH = ("true", "false")
_CHOICES = {"sim": ("none", "builtin", "isaac"), "nav2": _SWITCH, "voice": _SWITCH, "rviz": _SWITCH}

# A simulated map, tf or clock would mislead a real robot that heard it.
_THIS_COMPUTER_ONLY = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": ""}


@dataclass(frozen=True)
class NodeChoice:
    executable: str
    parameters: dict[str, object]


@dataclass(frozen=True)
class Bringup:
    notice: str  # tells the user what was chosen
    nodes: list[NodeChoice]
    namespace: str
    params_files: list[str]
    environment: dict[str, str] = field(default_factory=dict)


def choose_nodes(arguments: Mapping[str, str], environ: Mapping[str, str]) -> Bringup:
    """An empty or absent argument takes its default. One that cannot be honoured raises BadInput."""
    given = {name: arguments.get(name, "").strip() for name in ARGUMENTS}
    given |= {name: _choice(name, given[name]) for name in _CHOICES}
    given["map"] = given["map"] or environ.get("SAGE_NAV_MAP", "")
    given["robot"] = given["robot"] or environ.get("SAGE_NAV_ROBOT", "")
    # Whoever names a running Nav2 and forgets the map does not want the demo to drive that Nav2.
    asks_for_nothing = not (given["sim"] or given["map"] or given["nav2"])
    return _in_simulator(given) if given["sim"] == "builtin" or asks_for_nothing else _on_hardware(given)


def _on_hardware(given: Mapping[str, str]) -> Bringup:
    hint = "or simulate with sim:=builtin"
    if not given["map"]:
        raise BadInput(f"a real robot needs a map: pass map:=FOLDER or set SAGE_NAV_MAP, {hint}")
    if not given["robot"]:
        raise BadInput(f"a real robot must be named: pass robot:=NAME or set SAGE_NAV_ROBOT, {hint}")
    if given["nav2"] != "false":
        raise BadInput(f"a real robot needs a Nav2 that is already running: pass nav2:=false, {hint}")
    if given["start"] or given["world"]:
        raise BadInput("start:= and world:= apply only with sim:=builtin")
    return Bringup(
        f"Navigating a real {given['robot']} on {given['map']}, through the Nav2 that is already running.",
        [NodeChoice("navigator", {"map": _path(given["map"]), "robot": _path(given["robot"])})],
        given["namespace"],
        _params_files(given["params_file"]),
    )


def _in_simulator(given: Mapping[str, str]) -> Bringup:
    on_robot: dict[str, object] = {"robot": _path(given["robot"] or "diff_drive"), "use_sim_time": True}
    on_map = on_robot | {"map": _path(given["map"] or "demo")}
    simulated = on_map | {"world": _path(given["world"])}
    if given["start"]:
        simulated["start"] = _start(given["start"])
    nodes = [NodeChoice("simulator", simulated)]
    notice = (
        f"Starting {given['map']} in the built-in simulator."
        if given["map"]
        else "No map was given: starting the demo home in the built-in simulator."
    )
    if given["nav2"] == "false":
        nodes += [NodeChoice("navigator", on_map)]
        notice += f" Paths go to the Nav2 on this computer, which must publish on {SIM_COMMAND_TOPIC}."
    else:
        nodes += [NodeChoice("navigator", on_map | {"follow_path_action": SIM_FOLLOW_PATH})]
        nodes += [NodeChoice("localizer", on_map), NodeChoice("follower", on_robot)]
    return Bringup(
        notice, nodes, given["namespace"], _params_files(given["params_file"]), _THIS_COMPUTER_ONLY
    )


def _choice(name: str, text: str) -> str:
    value = text.lower()
    if value and value not in _CHOICES[name]:
        raise BadInput(f"{name}:={text} is not one of {', '.join(_CHOICES[name])}")
    if (name, value) in _UNAVAILABLE:
        raise BadInput(f"{name}:={text}: {_UNAVAILABLE[name, value]}")
    return value


def _path(text: str) -> str:
    """Shells leave the ~ of name:=~/file as it is."""
    return str(Path(text).expanduser()) if text.startswith("~/") else text


def _params_files(text: str) -> list[str]:
    """launch_ros would skip a missing file with no more than a warning."""
    if text and not Path(_path(text)).is_file():
        raise BadInput(f"params_file:={text} is not a file")
    return [_path(text)] if text else []


def _start(text: str) -> list[float]:
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (2, 3) or not all(map(math.isfinite, numbers)):
        raise BadInput(f"start:={text} is not X,Y or X,Y,YAW, in metres and radians")
    return numbers
