import numpy as np
import pytest
from PIL import Image

from sage_nav.geometry import Intrinsics, camera_pose, transform_points
from sage_nav.worlds import Instance, RayCaster, Surface, World

CAMERA = Intrinsics.from_fov(64, 48, np.pi / 2)


def poster(pixels, x=2.0):
    """Two metres square, upright as seen from the origin."""
    corners = np.array([(x, 1, -1), (x, -1, -1), (x, -1, 1), (x, 1, 1)])
    uv = np.array([(0, 0), (1, 0), (1, 1), (0, 1.0)])
    texture = Image.fromarray(np.array(pixels, np.uint8))
    return Instance(
        f"poster_{x}", (Surface(corners, np.array([(0, 1, 2), (0, 2, 3)]), np.ones(3), texture, uv),)
    )


def look_at(*instances):
    return RayCaster(World(instances)).render(camera_pose((0, 0, 0), 0), CAMERA)


@pytest.mark.parametrize("offset", [(0, 0, 0), (5e5, 4e6, 0)], ids=["at the origin", "georeferenced"])
def test_depth_and_ids_match_the_slab_method(boxes, world_of, offset):
    for box in boxes.values():
        box[:2] += offset
    caster, rng = RayCaster(world_of(boxes)), np.random.default_rng(0)
    corners = np.array([box[:2] for box in boxes.values()])
    for _ in range(5):
        eye = rng.uniform((2, 0.5, 1), (5, 3.5, 2)) + offset
        pose = camera_pose(eye, rng.uniform(-3, 3), rng.uniform(-1, 1))
        frame = caster.render(pose, CAMERA)
        crossings = (corners - eye) / (CAMERA.rays() @ pose[:3, :3].T)[:, :, None, None]
        enter, leave = crossings.min(axis=3).max(axis=3), crossings.max(axis=3).min(axis=3)
        depths = np.where((enter > 0) & (enter <= leave), enter, np.inf)
        hit = np.isfinite(depths.min(axis=2))
        assert frame.depth_m == pytest.approx(np.where(hit, depths.min(axis=2), 0), abs=1e-3)
        assert (frame.instance_ids == np.where(hit, depths.argmin(axis=2), -1)).mean() > 0.999


def test_cast_broadcasts_and_misses_are_infinite(boxes, world_of):
    distances = RayCaster(world_of(boxes)).cast((3, 1, 1), [[(0, -1, 0), (0, 0, -1), (0, 0, 1)]])
    assert distances == pytest.approx(np.array([[0.9, 1, np.inf]]), abs=1e-5)


def test_a_point_has_one_colour_from_every_side(boxes, world_of):
    caster, point = RayCaster(world_of(boxes)), np.array([1.5, 1.1, 0.1])
    colors = []
    for yaw, pitch in ((-1.6, -0.2), (-2.5, -0.7), (-0.8, -0.4)):
        pose = camera_pose(point, yaw, pitch)
        pose[:3, 3] = transform_points(pose, np.array([0, 0, -1.0]))
        colors.append(caster.render(pose, Intrinsics.from_fov(1, 1, 0.01)).rgb[0, 0])
    assert np.ptp(colors, axis=0).max() <= 1
    assert colors[0] / colors[0][0] == pytest.approx([1, 0.15, 0.15], abs=0.02)


def test_a_texture_is_upright_and_not_mirrored():
    quarters = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (0, 0, 0)]])
    rgb = look_at(poster(quarters.repeat(8, 0).repeat(8, 1))).rgb
    assert np.array_equal(rgb[16:33:16, 24:41:16] > 128, quarters > 128)


def test_a_fine_pattern_far_away_blends_to_its_mean():
    checks = np.indices((500, 500)).sum(axis=0) % 2 * 255
    rgb = look_at(poster(np.dstack([checks] * 3))).rgb[12:36, 20:44]
    assert rgb.min() > 105
    assert rgb.max() < 130


def test_the_camera_sees_through_cut_outs():
    left_half = np.full((16, 16, 4), 255)
    left_half[:, 8:, 3] = 0
    frame = look_at(poster(left_half), poster([[(255, 0, 0)]], x=3.0))
    assert frame.depth_m[24, [26, 38]] == pytest.approx([2, 3], abs=1e-4)
    assert frame.instance_ids[24, [26, 38]].tolist() == [0, 1]
