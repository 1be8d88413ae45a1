import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import shapely

from sage_nav.errors import BadInput
from sage_nav.robots import load_robot, robot_names
from sage_nav.ros.bringup import NAV2_PACKAGES, choose_nodes
from sage_nav.ros.launching import ask_for_bringup

HARDWARE = {"map": "/maps/lab", "robot": "diff_drive"}
NAV2 = {"obstacles", "controller_server", "velocity_smoother", "collision_monitor", "lifecycle_manager"}
SAFETY = {"gate", "watchdog"}
SUITE = str(Path(__file__).parents[2] / "config" / "scenarios.yaml")


def parameters(arguments, environ=None, packages=NAV2_PACKAGES):
    return {
        node.executable: node.parameters for node in choose_nodes(arguments, environ or {}, packages).nodes
    }


@pytest.mark.parametrize("arguments", [{}, {"robot": "diff_drive"}, {"sim": "Builtin", "rviz": "False"}])
def test_no_map_starts_the_demo_in_the_simulator_and_says_so(arguments):
    ours = {"simulator", "navigator", "localizer"} | SAFETY
    assert set(parameters(arguments)) == ours | NAV2
    assert set(parameters(arguments, packages=())) == ours | {"follower"}
    assert set(parameters(arguments | {"nav2": "builtin"})) == ours | {"follower"}
    assert parameters(arguments)["localizer"]["map"] == "demo"
    assert "demo home" in choose_nodes(arguments, {}).notice


@pytest.mark.parametrize("robot", robot_names())
@pytest.mark.parametrize("nav2", ["true", "false", "builtin"])
@pytest.mark.parametrize("sim", ["builtin", "isaac"])
def test_a_simulation_commands_no_real_base(robot, nav2, sim):
    chosen = parameters({"sim": sim, "robot": robot, "nav2": nav2})
    assert not {"unitree_bridge", "unitree_watchdog", "videohub"} & set(chosen)
    assert {load_robot(own["robot"]).command_topic for own in chosen.values() if "robot" in own} == {
        "sim/cmd_vel"
    }


@pytest.mark.parametrize(
    ("distribution", "variable", "value"),
    [("jazzy", "ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST"), ("humble", "ROS_LOCALHOST_ONLY", "1")],
)
def test_a_simulation_stays_on_this_computer(distribution, variable, value):
    environ = {"ROS_DISTRO": distribution, "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
    assert choose_nodes({"sim": "builtin"}, environ).environment[variable] == value
    assert choose_nodes({"sim": "isaac"}, environ).environment[variable] == value
    assert variable not in choose_nodes(HARDWARE, environ, NAV2_PACKAGES).environment


@pytest.mark.parametrize(
    ("arguments", "beside_the_navigator"),
    [
        ({}, {"localizer"} | NAV2 | SAFETY),
        ({"localizer": "external"}, NAV2 | SAFETY),
        ({"nav2": "false"}, {"gate"}),
        ({"nav2": "false", "localizer": "sage", "voice": "true"}, {"gate", "localizer", "speech"}),
        ({"nav2": "false", "robot": "g1"}, {"unitree_bridge", "unitree_watchdog"} | SAFETY),
        ({"robot": "go2"}, {"localizer", "unitree_bridge", "unitree_watchdog", "videohub"} | NAV2 | SAFETY),
        ({"dry_run": "true"}, {"localizer"} | NAV2),
        ({"dry_run": "true", "nav2": "false"}, set()),
    ],
)
def test_what_starts_on_hardware(arguments, beside_the_navigator):
    assert set(parameters(HARDWARE | arguments)) == {"navigator"} | beside_the_navigator


def test_a_running_nav2_can_drive_the_simulator():
    chosen = parameters({"sim": "builtin", "nav2": "false", "start": "1, 2"})
    assert set(chosen) == {"simulator", "navigator", "gate"}
    assert chosen["simulator"]["start"] == [1.0, 2.0] and not chosen["gate"]["commands_base"]
    assert "follow_path_action" not in chosen["navigator"]


def test_one_flag_puts_isaac_sim_in_the_simulator_s_place():
    arguments, environ = (
        {"map": "/maps/lab", "scenarios": SUITE, "start": "1,2"},
        {"SAGE_NAV_ISAAC": "~/isaac"},
    )
    builtin, isaac = parameters(arguments, environ), parameters(arguments | {"sim": "isaac"}, environ)
    assert builtin.pop("simulator")["start"] == isaac["isaac"]["start"] == [1.0, 2.0]
    assert isaac.pop("isaac")["isaac"] == str(Path.home() / "isaac")
    assert builtin == isaac and isaac["scenarios"]["file"] == SUITE
    assert isaac["controller_server"]["use_sim_time"]
    assert "demo home in Isaac Sim" in choose_nodes({"sim": "isaac"}, {}).notice


def test_nav2_is_tuned_from_a_users_own_profile(tmp_path):
    corners = [[0.5, 0.0], [-0.3, 0.3], [-0.3, -0.3]]
    profile = {"name": "wedge", "radius_m": 0.3, "height_m": 1, "footprint": corners, "max_speed_mps": 1.2}
    (tmp_path / "wedge.yaml").write_text(
        json.dumps(profile | {"base_frame": "body", "odometry_topic": "wheels"})
    )
    chosen = parameters(HARDWARE | {"robot": str(tmp_path / "wedge.yaml"), "namespace": "/fleet/one"})
    controller, monitor = chosen["controller_server"], chosen["collision_monitor"]
    for text in (controller["footprint"], monitor["body.points"]):
        assert len(json.loads(text)) > 3 and shapely.Polygon(json.loads(text)).equals(
            shapely.Polygon(corners)
        )
    assert chosen["velocity_smoother"]["max_velocity"] == [1.2, 0.0, 0.8]
    assert (controller["robot_base_frame"], controller["odom_topic"]) == ("body", "wheels")
    assert controller["obstacles.scan.topic"] == "/fleet/one/sage_nav/obstacles"
    assert controller["width"] / 2 > 0.5 + 1.2**2 / 2  # the nose, and the way that it needs to brake


def test_arguments_win_over_the_environment():
    environ = {"SAGE_NAV_MAP": "/maps/home", "SAGE_NAV_ROBOT": "carter"}
    navigator = parameters({}, environ)["navigator"]
    assert (navigator["map"], navigator["robot"]) == ("/maps/home", "carter")
    assert parameters(HARDWARE, environ) == parameters(HARDWARE)


def test_a_tilde_is_the_home_folder():
    assert parameters(HARDWARE | {"map": "~/lab"})["navigator"]["map"] == str(Path.home() / "lab")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"sim": "none"}, "needs a map"),
        ({"robot": "diff_drive", "nav2": "false"}, "needs a map"),
        ({"map": "/maps/lab"}, "must be named"),
        (HARDWARE, "Nav2 is not installed"),
        (HARDWARE | {"start": "1,2"}, "only with sim:=builtin"),
        (HARDWARE | {"nav2": "builtin"}, "only with sim:=builtin"),
        ({"nav2": "true"}, "Nav2 is not installed"),
        ({"robot": "unicycle"}, "unknown robot"),
        (HARDWARE | {"sim": "none", "scenarios": SUITE}, "only with sim:=builtin"),
        ({"scenarios": "no_such.yaml"}, "cannot read no_such.yaml"),
        ({"sim": "isaac", "world": "flat.glb"}, "only with sim:=builtin"),
        (HARDWARE | {"isaac": "/opt/isaac"}, "only with sim:=isaac"),
        ({"sim": "gazebo"}, "none, builtin"),
        ({"localizer": "amcl"}, "sage, external"),
        ({"rviz": "true"}, "RViz is not installed"),
        ({"dry_run": "yes"}, "true, false"),
        ({"namespace": "my robot"}, "only letters"),
        ({"start": "1;2"}, "X,Y"),
        ({"start": "1,nan"}, "X,Y"),
        ({"params_file": "no_such.yaml"}, "not a file"),
    ],
)
def test_what_cannot_be_honoured_is_an_error(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        choose_nodes(arguments, {})


def test_the_launch_file_needs_nothing_from_pip():
    command = [sys.executable, "-S", "-c", "import sage_nav.ros.launching"]
    assert subprocess.run(command, cwd=Path(__file__).parents[2], check=False).returncode == 0


def test_the_launch_file_gets_its_answer_from_the_active_environment(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    arguments = HARDWARE | {"robot": "go2", "rviz": "true"}
    packages = [*NAV2_PACKAGES, "rviz2"]
    assert ask_for_bringup(arguments, packages) == choose_nodes(arguments, os.environ, packages)
    with pytest.raises(BadInput, match=r"^sim:=gazebo is not one of"):
        ask_for_bringup({"sim": "gazebo"}, packages)
