"""Which nodes the launch file starts, and how they are wired. The nodes check the map themselves."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from sage_nav.errors import BadInput
from sage_nav.robots import RobotProfile, load_robot
from sage_nav.ros import topics
from sage_nav.ros.launching import ARGUMENTS, Bringup, NodeChoice, answer
from sage_nav.ros.nav2_tuning import nav2_nodes

NAV2_PACKAGES = (
    "nav2_controller",
    "nav2_regulated_pure_pursuit_controller",
    "nav2_velocity_smoother",
    "nav2_collision_monitor",
    "nav2_lifecycle_manager",
)

_SIMULATORS = {"builtin": "the built-in simulator", "isaac": "Isaac Sim"}
_SWITCH = ("true", "false")
_CHOICES = {
    "sim": ("none", *_SIMULATORS),
    "nav2": (*_SWITCH, "builtin"),
    "localizer": ("sage", "external"),
    **dict.fromkeys(("dry_run", "voice", "rviz"), _SWITCH),
}
_FOLLOWERS = {"true": "nav2", "false": "outside", "builtin": "builtin"}
_PATHS = ("map", "robot", "world", "isaac", "scenarios", "params_file")
_Given = Mapping[str, str]


def choose_nodes(arguments: _Given, environ: _Given, packages: Collection[str] = ()) -> Bringup:
    """An empty or absent argument takes its default. One that cannot be honoured raises BadInput."""
    given = _with_defaults(arguments, environ, packages)
    _check(given, packages)
    simulated = given["sim"] != "none"
    name = f"sim:{given['robot']}" if simulated else given["robot"]
    robot = load_robot(name)
    on_robot: dict[str, object] = {"robot": name} | ({"use_sim_time": True} if simulated else {})
    on_map = on_robot | {"map": given["map"] or "demo"}
    nodes = [
        *(_simulator(given, on_map) if simulated else drivers(robot, on_robot)),
        *([NodeChoice("localizer", on_map)] if given["localizer"] == "sage" else []),
        _navigator(given, on_map),
        *_follower(given, robot, on_robot),
        *([] if given["dry_run"] == "true" else _gate(given, robot, name)),
        *_user_interfaces(given, simulated),
        *([NodeChoice("scenarios", on_robot | {"file": given["scenarios"]})] if given["scenarios"] else []),
    ]
    environment = _one_blas_thread(environ) | (_this_computer_only(environ) if simulated else {})
    params_files = [given["params_file"]] if given["params_file"] else []
    return Bringup(_notice(given, robot), nodes, given["namespace"], params_files, environment)


def _with_defaults(arguments: _Given, environ: _Given, packages: Collection[str]) -> _Given:
    given = {name: arguments.get(name, "").strip() for name in ARGUMENTS}
    given |= {name: _choice(name, given[name]) for name in _CHOICES}
    given["map"] = given["map"] or environ.get("SAGE_NAV_MAP", "")
    given["robot"] = given["robot"] or environ.get("SAGE_NAV_ROBOT", "")
    if given["sim"] == "isaac":
        given["isaac"] = given["isaac"] or environ.get("SAGE_NAV_ISAAC", "")
    given |= {name: expanded(given[name]) for name in _PATHS}
    given["namespace"] = read_namespace(given["namespace"])
    # Whoever names a running Nav2 and forgets the map does not want the demo to drive that Nav2.
    is_hardware = (given["map"] or given["nav2"] == "false") and not given["scenarios"]
    given["sim"] = given["sim"] or ("none" if is_hardware else "builtin")
    if given["sim"] != "none":
        given["robot"] = given["robot"] or "diff_drive"
        given["nav2"] = given["nav2"] or ("true" if set(NAV2_PACKAGES) <= set(packages) else "builtin")
    given["nav2"] = given["nav2"] or "true"
    given["localizer"] = given["localizer"] or ("external" if given["nav2"] == "false" else "sage")
    return given


def _check(given: _Given, packages: Collection[str]) -> None:
    if given["sim"] == "none":
        hint = "or simulate with sim:=builtin"
        if not given["map"]:
            raise BadInput(f"a real robot needs a map: pass map:=FOLDER or set SAGE_NAV_MAP, {hint}")
        if not given["robot"]:
            raise BadInput(f"a real robot must be named: pass robot:=NAME or set SAGE_NAV_ROBOT, {hint}")
        if given["start"] or given["scenarios"] or given["nav2"] == "builtin":
            raise BadInput(
                "start:=, scenarios:= and nav2:=builtin apply only with sim:=builtin or sim:=isaac"
            )
    for name, sim in (("world", "builtin"), ("isaac", "isaac")):
        if given[name] and given["sim"] != sim:
            raise BadInput(f"{name}:= applies only with sim:={sim}")
    if given["scenarios"]:
        from sage_nav.ros.scenarios.scenario import read_scenarios  # slow to import

        read_scenarios(Path(given["scenarios"]))  # now, not after the minutes that a simulator takes to start
    if given["nav2"] == "true" and (missing := [name for name in NAV2_PACKAGES if name not in packages]):
        raise BadInput(
            f"Nav2 is not installed ({missing[0]} is missing): install navigation2, "
            "or pass nav2:=false to join one that runs elsewhere"
        )
    if given["rviz"] == "true" and "rviz2" not in packages:
        raise BadInput("rviz:=true: RViz is not installed (rviz2 is missing)")
    if given["params_file"] and not Path(given["params_file"]).is_file():  # launch_ros would only warn
        raise BadInput(f"params_file:={given['params_file']} is not a file")


def read_namespace(text: str) -> str:
    """With no slash at either end."""
    if not re.fullmatch(r"([A-Za-z_]\w*(/|$))*", namespace := text.strip("/"), re.ASCII):
        raise BadInput(f"a namespace may hold only letters, digits, _ and /, and {text!r:.60} does not")
    return namespace


def _simulator(given: _Given, on_map: dict[str, object]) -> list[NodeChoice]:
    start = {"start": _start(given["start"])} if given["start"] else {}
    if given["sim"] == "isaac":
        return [NodeChoice("isaac", on_map | {"isaac": given["isaac"]} | start)]
    return [NodeChoice("simulator", on_map | {"world": given["world"]} | start)]


def drivers(robot: RobotProfile, on_robot: dict[str, object]) -> list[NodeChoice]:
    """The bridge also runs in a dry run, for the odometry: it is silent until the gate sends a command."""
    bridge = ["unitree_bridge", "unitree_watchdog"] if robot.drive != "twist" else []
    camera = ["videohub"] if robot.camera.source == "videohub" else []
    return [NodeChoice(program, on_robot) for program in bridge + camera]


def _navigator(given: _Given, on_map: dict[str, object]) -> NodeChoice:
    dry_run = given["dry_run"] == "true"
    wiring: dict[str, object] = {"follower": _FOLLOWERS[given["nav2"]], "localizer": given["localizer"]}
    wiring |= {"gate": not dry_run, "dry_run": dry_run}
    action = {"follow_path_action": topics.SIM_FOLLOW_PATH} if given["nav2"] == "builtin" else {}
    return NodeChoice("navigator", on_map | wiring | action)


def _follower(given: _Given, robot: RobotProfile, on_robot: dict[str, object]) -> list[NodeChoice]:
    if given["nav2"] == "builtin":
        return [NodeChoice("follower", on_robot | {"command_topic": topics.GATE_COMMAND})]
    if given["nav2"] == "true":
        simulated = given["sim"] != "none"
        return [NodeChoice("obstacles", on_robot), *nav2_nodes(robot, given["namespace"], simulated)]
    return []


def _gate(given: _Given, robot: RobotProfile, name: str) -> list[NodeChoice]:
    """An outside Nav2 commands its own base, unless that base listens only to our bridge."""
    commands_base = given["nav2"] != "false" or robot.drive != "twist"
    gate = NodeChoice("gate", {"robot": name, "commands_base": commands_base})
    return [gate, NodeChoice("watchdog", {"robot": name})] if commands_base else [gate]


def _user_interfaces(given: _Given, simulated: bool) -> list[NodeChoice]:
    own_tf = {"/tf": "tf", "/tf_static": "tf_static"}
    offered = {
        "voice": NodeChoice("speech", {"map": given["map"] or "demo"}),
        "rviz": NodeChoice("rviz2", {"use_sim_time": simulated}, "rviz2", remappings=own_tf),
    }
    return [node for name, node in offered.items() if given[name] == "true"]


def _one_blas_thread(environ: _Given) -> dict[str, str]:
    """The nodes' matrices are small, and each idle thread of each node would spin beside the control loop."""
    return {"OPENBLAS_NUM_THREADS": environ.get("OPENBLAS_NUM_THREADS", "1")}


def _this_computer_only(environ: _Given) -> dict[str, str]:
    """A simulated map, tf or clock would mislead a real robot that heard it."""
    if environ.get("ROS_DISTRO") == "humble":
        return {"ROS_LOCALHOST_ONLY": "1"}
    return {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": ""}


def _notice(given: _Given, robot: RobotProfile) -> str:
    if given["sim"] == "none":
        where = f"Navigating a real {robot.name} on {given['map']}."
    elif given["map"]:
        where = f"Starting {given['map']} in {_SIMULATORS[given['sim']]}."
    else:
        where = f"No map was given: starting the demo home in {_SIMULATORS[given['sim']]}."
    command_topic = robot.command_topic if robot.drive == "twist" else topics.GATE_COMMAND
    how = {
        "true": "Nav2 is started to follow the paths.",
        "false": f"Paths go to the Nav2 that is already running, which must publish on {command_topic}.",
        "builtin": "The built-in follower stands in for Nav2.",
    }[given["nav2"]]
    return f"{where} {'This is a dry run: the robot will not move.' if given['dry_run'] == 'true' else how}"


def _choice(name: str, text: str) -> str:
    if text and text.lower() not in _CHOICES[name]:
        raise BadInput(f"{name}:={text} is not one of {', '.join(_CHOICES[name])}")
    return text.lower()


def expanded(text: str) -> str:
    """Shells leave the ~ of name:=~/file as it is."""
    return str(Path(text).expanduser()) if text.startswith("~/") else text


def _start(text: str) -> list[float]:
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (2, 3) or not all(map(math.isfinite, numbers)):
        raise BadInput(f"start:={text} is not X,Y or X,Y,YAW, in metres and radians")
    return numbers


if __name__ == "__main__":
    answer(choose_nodes)
