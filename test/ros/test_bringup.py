import subprocess
import sys
from pathlib import Path

import pytest

from sage_nav.errors import BadInput
from sage_nav.ros.bringup import choose_nodes

HARDWARE = {"map": "/maps/lab", "robot": "diff_drive", "nav2": "false"}


def parameters(bringup):
    return {node.executable: node.parameters for node in bringup.nodes}


@pytest.mark.parametrize("arguments", [{}, {"robot": "diff_drive"}, {"sim": "Builtin", "rviz": "False"}])
def test_no_map_starts_the_demo_in_the_simulator_and_says_so(arguments):
    bringup = choose_nodes(arguments, {})
    assert set(parameters(bringup)) == {"simulator", "navigator", "localizer", "follower"}
    assert parameters(bringup)["localizer"] == {"map": "demo", "robot": "diff_drive", "use_sim_time": True}
    assert "demo home" in bringup.notice


def test_a_simulation_stays_on_this_computer_and_away_from_its_nav2():
    bringup = choose_nodes({"sim": "builtin"}, {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"})
    assert bringup.environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
    assert parameters(bringup)["navigator"]["follow_path_action"] == "sim/follow_path"


def test_hardware_starts_only_the_navigator():
    bringup = choose_nodes(HARDWARE, {})
    assert parameters(bringup) == {"navigator": {"map": "/maps/lab", "robot": "diff_drive"}}
    assert not bringup.environment


def test_a_running_nav2_can_drive_the_simulator():
    bringup = choose_nodes({"sim": "builtin", "nav2": "false", "start": "1, 2"}, {})
    assert set(parameters(bringup)) == {"simulator", "navigator"}
    assert parameters(bringup)["simulator"]["start"] == [1.0, 2.0]
    assert "follow_path_action" not in parameters(bringup)["navigator"]


def test_arguments_win_over_the_environment():
    environ = {"SAGE_NAV_MAP": "/maps/home", "SAGE_NAV_ROBOT": "mine.yaml"}
    assert parameters(choose_nodes({"nav2": "false"}, environ))["navigator"] == {
        "map": "/maps/home",
        "robot": "mine.yaml",
    }
    assert choose_nodes(HARDWARE, environ) == choose_nodes(HARDWARE, {})


def test_a_tilde_is_the_home_folder():
    navigator = parameters(choose_nodes(HARDWARE | {"map": "~/lab"}, {}))["navigator"]
    assert navigator["map"] == str(Path.home() / "lab")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"sim": "none"}, "needs a map"),
        ({"robot": "diff_drive", "nav2": "false"}, "needs a map"),
        ({"map": "/maps/lab"}, "must be named"),
        (HARDWARE | {"nav2": ""}, "nav2:=false"),
        (HARDWARE | {"start": "1,2"}, "only with sim:=builtin"),
        ({"nav2": "true"}, "does not start Nav2"),
        ({"sim": "isaac"}, "Isaac Sim"),
        ({"sim": "gazebo"}, "none, builtin"),
        ({"voice": "True"}, "speech"),
        ({"rviz": "true"}, "RViz"),
        ({"rviz": "maybe"}, "true, false"),
        ({"start": "1;2"}, "X,Y"),
        ({"start": "1,nan"}, "X,Y"),
        ({"params_file": "no_such.yaml"}, "not a file"),
    ],
)
def test_what_cannot_be_honoured_is_an_error(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        choose_nodes(arguments, {})


def test_the_launch_file_needs_nothing_from_pip():
    subprocess.run(
        [sys.executable, "-S", "-c", "import sage_nav.ros.bringup"], cwd=Path(__file__).parents[2], check=True
    )
