import math

import numpy as np
import pytest

from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.robots import CameraMount, load_robot, robot_names


@pytest.mark.parametrize("name", robot_names())
def test_shipped_profiles_keep_the_safe_speed_limits(name):
    robot = load_robot(name.upper())
    assert robot.name == name
    assert robot.max_speed_mps <= 0.5 and robot.max_turn_rate_radps <= 0.8


def test_the_default_robot():
    assert (load_robot().name, load_robot().radius_m) == ("diff_drive", 0.2)


def test_a_users_own_profile(tmp_path):
    (tmp_path / "cart.yaml").write_text("name: cart\nradius_m: 0.4\nheight_m: 1.1\n")
    assert load_robot(str(tmp_path / "cart.yaml")).radius_m == 0.4
    (tmp_path / "cart.yaml").write_text("name: cart\nradius_m: 40\nheight_m: 1.1\n")
    with pytest.raises(BadInput, match="radius_m"):
        load_robot(str(tmp_path / "cart.yaml"))


def test_an_unknown_robot_lists_the_known_ones():
    with pytest.raises(BadInput, match="diff_drive"):
        load_robot("unicycle")


def test_the_camera_sits_ahead_of_the_base_and_looks_forward():
    pose = CameraMount(forward_m=0.2, height_m=0.5).map_from_camera(Pose2D(1, 2, math.pi / 2), floor_z=3)
    np.testing.assert_allclose(pose[:3, 2:], [[0, 1], [1, 2.2], [0, 3.5]], atol=1e-12)
