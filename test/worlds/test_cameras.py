import numpy as np
import pytest

from sage_nav.errors import BadInput
from sage_nav.geometry import transform_points
from sage_nav.worlds import VIEW, RayCaster, place_cameras

GRAY = (99, 99, 99)
CHANGES = {
    "open to the sky": {},
    "roofed": {"ceiling": [(0, 0, 2.5), (7, 4, 2.6), GRAY]},
    "with a shut door": {"door": [(5.5, 1.5, 0), (5.6, 2.4, 2.5), GRAY]},
    "in a garden": {
        "floor": [(-50, -50, 0), (50, 50, 0), GRAY],
        "wall_3": [(0, 2, 0), (0.1, 4, 2.5), GRAY],
        "tree": [(-9, -6, 0), (-8.7, -5.7, 4), GRAY],
    },
}


def distances_to_boxes(points, boxes):
    low, high = np.array([box[:2] for box in boxes], float).swapaxes(0, 1)
    return np.linalg.norm(points[:, None] - np.clip(points[:, None], low, high), axis=2).min(axis=1)


@pytest.mark.parametrize("change", CHANGES)
def test_cameras_stay_indoors_and_see_all_the_floor_that_a_robot_fits_on(boxes, world_of, change):
    boxes |= CHANGES[change]
    world = world_of(boxes)
    poses = place_cameras(world)
    eyes = np.array([pose[:3, 3] for pose in poses])
    assert ((eyes > 0) & (eyes < (7, 4, 2.5))).all()
    assert distances_to_boxes(eyes, boxes.values()).min() > 0.27
    assert 2.4 < len(poses) / 28 <= 3

    caster, seen, camera = RayCaster(world), np.zeros((70, 40), bool), VIEW.resized(160, 120)
    for pose in poses:
        depth_m = caster.render(pose, camera).depth_m
        points = transform_points(pose, (camera.rays() * depth_m[..., None])[(depth_m > 0) & (depth_m < 3)])
        floor = points[(np.abs(points[:, 2]) < 0.01) & (points[:, :2] > 0).all(axis=1)]
        seen[tuple((floor[:, :2] / 0.1).astype(int).T)] = True
    unseen = np.column_stack([np.argwhere(~seen) * 0.1 + 0.05, np.full((~seen).sum(), 0.3)])
    assert distances_to_boxes(unseen, boxes.values()).max() < 0.2


def test_the_seed_decides_and_names_do_not(boxes, world_of):
    renamed = world_of({str(number): box for number, box in enumerate(boxes.values())})
    assert np.array_equal(place_cameras(world_of(boxes), seed=1), place_cameras(renamed, seed=1))
    assert not np.array_equal(place_cameras(renamed, seed=1), place_cameras(renamed, seed=2))


def test_a_floor_without_walls_is_covered(boxes, world_of):
    poses = place_cameras(world_of({name: box for name, box in boxes.items() if "wall" not in name}))
    assert np.ptp([pose[:2, 3] for pose in poses], axis=0) == pytest.approx([7, 4], abs=0.8)


def test_a_world_without_a_floor_is_refused(boxes, world_of):
    with pytest.raises(BadInput, match="no floor"):
        place_cameras(world_of({name: box for name, box in boxes.items() if "wall" in name}))
