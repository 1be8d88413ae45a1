import numpy as np
import pytest

from sage_nav.geometry import Intrinsics, camera_pose
from sage_nav.mapping.video.contesting import nearest_depth, uncontested_depth
from sage_nav.mapping.video.views import Views


@pytest.mark.parametrize(("width_px", "stays"), [(30, False), (3, True)], ids=["false wall", "thin leg"])
def test_a_plane_that_another_view_sees_through_is_dropped(width_px, stays):
    """Two cameras, 10 cm apart, face a wall 4 m off. Only the first has something 2 m off."""
    camera = Intrinsics.from_fov(120, 90, 1.2)
    poses = np.array([camera_pose((0, y, 1), 0.0) for y in (0.0, 0.1)])
    views = Views([], [], camera, camera, poses, np.zeros(2), [[1], [0]])
    depths = np.full((2, 90, 120), 4, np.float32)
    patch = np.s_[20:70, 50 : 50 + width_px]
    depths[0][patch] = 2
    expected = depths[0].copy()
    expected[patch] *= stays
    found = uncontested_depth(views, depths, np.array([nearest_depth(depth) for depth in depths]), 0)
    np.testing.assert_array_equal(found, expected)
