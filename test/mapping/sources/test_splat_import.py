import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from sage_nav.errors import BadInput
from sage_nav.geometry import transform_points
from sage_nav.mapping.sources.bare.splat import floors_of_splat, stand_up
from sage_nav.mapping.sources.importing import import_map
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, OCCUPIED
from sage_nav.settings import Settings
from sage_nav.splats import Gaussians, sh_from_colors, write_splats
from sage_nav.splats.moving import joined_gaussians, moved_gaussians

FURNITURE = [((0.1, 0.5, 0), (0.9, 2.3, 0.8)), ((2.0, 1.8, 0), (2.6, 2.4, 0.45))]


def blobs(means, scale_m, color=(0.5, 0.5, 0.5)):
    count = len(means)
    return Gaussians(
        np.float32(means),
        np.tile(np.float32([1, 0, 0, 0]), (count, 1)),
        np.broadcast_to(np.float32(scale_m), (count, 3)).copy(),
        np.full(count, 0.9, np.float32),
        sh_from_colors(np.tile(color, (count, 1))),
    )


def box(low, high, flat=True, color=(0.5, 0.5, 0.5), spacing_m=0.05):
    faces = []
    for axis in range(3):
        for level in (low[axis], high[axis]):
            ticks = [np.arange(a + spacing_m / 2, b, spacing_m) for a, b in zip(low, high, strict=True)]
            ticks[axis] = [level]
            scale_m = 0.6 * spacing_m * np.where(np.arange(3) == axis, 0.05 if flat else 1, 1)
            faces.append(blobs(np.stack(np.meshgrid(*ticks), -1).reshape(-1, 3), scale_m, color))
    return joined_gaussians(*faces)


def room(size=(4, 3, 2.6), furniture=FURNITURE, flat=True, ceiling=True):
    shell = box((0, 0, 0), size, flat)
    shell = shell.take(ceiling | (shell.means[:, 2] < size[2] - 0.01))
    return joined_gaussians(shell, *(box(*corners, flat, (0.8, 0.1, 0.1)) for corners in furniture))


def tumbled(gaussians, seed):
    """Gives them in a random frame, and the transform to it."""
    source_from_room = np.eye(4)
    source_from_room[:3] = np.column_stack([Rotation.random(random_state=seed).as_matrix(), (5, -7, 9)])
    return moved_gaussians(gaussians, source_from_room), source_from_room


@pytest.mark.parametrize(
    ("size", "flat", "ceiling"),
    [
        ((4, 3, 2.6), True, True),
        ((4, 3, 2.6), False, False),
        ((2.8, 2.5, 3), True, True),
        ((8, 2.5, 2.6), True, True),
    ],
)
def test_up_and_the_floor_are_found_in_any_frame(size, flat, ceiling):
    source, source_from_room = tumbled(room(size, flat=flat, ceiling=ceiling), seed=round(size[0]) + flat)
    map_from_room = stand_up(source, None, None, Counter()).map_from_source @ source_from_room
    np.testing.assert_allclose(map_from_room[2], (0, 0, 1, 0), atol=0.012)


@pytest.mark.parametrize("flat", [True, False])
def test_floaters_go_and_the_floor_is_free_but_for_furniture(flat):
    floaters = np.random.default_rng(0).uniform((1.2, 0.2, 0.1), (3.8, 1.6, 2.4), (100, 3))
    source, source_from_room = tumbled(joined_gaussians(room(flat=flat), blobs(floaters, 0.03)), seed=1)
    dropped = Counter()
    splat = stand_up(source, None, None, dropped)
    assert 97 <= dropped["floaters"] <= 100
    assert len(splat.gaussians) == len(source) - dropped["floaters"]

    [grid] = floors_of_splat(splat, Settings(device="cpu"))

    def cells(low, high):
        spots = np.pad(np.random.default_rng(0).uniform(low[:2], high[:2], (500, 2)), ((0, 0), (0, 1)))
        in_map = transform_points(splat.map_from_source @ source_from_room, spots)
        return grid.cells(load_robot())[tuple(grid.frame.cell_of(in_map[:, :2]).T)]

    assert (cells((1.1, 0.2), (3.8, 1.6)) == FREE).mean() > 0.97
    assert not any((cells(*corners) == FREE).any() for corners in FURNITURE)


def as_if_trained(gaussians):
    """Faint blobs and needles, turned anyhow, in a layer as thick as training on photographs leaves."""
    rng, count = np.random.default_rng(0), len(gaussians)
    return replace(
        gaussians,
        means=np.float32(gaussians.means + rng.normal(0, 0.025, (count, 3))),
        quats_wxyz=np.float32(Rotation.random(count, random_state=0).as_quat()),
        scales_m=np.float32(rng.lognormal(np.log(0.035), 0.8, (count, 3))),
        opacities=np.float32(rng.beta(1, 2, count)),
    )


def test_a_trained_splat_has_a_free_floor_and_whole_furniture():
    splat = stand_up(as_if_trained(room()), None, None, Counter())
    np.testing.assert_allclose(splat.map_from_source, np.eye(4), atol=0.02)
    [grid] = floors_of_splat(splat, Settings(device="cpu"))
    xy, cells = (
        grid.frame.center_of(np.moveaxis(np.indices(grid.frame.shape), 0, -1)),
        grid.cells(load_robot()),
    )

    def free(low, high):
        return cells[((xy > low[:2]) & (xy < high[:2])).all(axis=2)] == FREE

    assert free((1.2, 0.3), (3.7, 1.5)).mean() > 0.97
    assert not any(free(*corners).any() for corners in FURNITURE)


@pytest.mark.parametrize("unit_m", [0.01, 0.25, 3.0])
def test_an_implausible_scale_is_asked_for(unit_m):
    source = moved_gaussians(room(), np.diag([1 / unit_m] * 3 + [1]))
    with pytest.raises(BadInput, match=r"implausible.*--scale"):
        stand_up(source, None, None, Counter())
    map_from_source = stand_up(source, None, unit_m, Counter()).map_from_source
    np.testing.assert_allclose(map_from_source, np.diag([unit_m] * 3 + [1]))


def test_a_bare_box_needs_to_be_told_which_way_is_up():
    shift = np.eye(4) + 5 * np.eye(4, k=3) + 5 * np.outer((0, 0, 1, 0), (0, 0, 0, 1))
    source = moved_gaussians(room(furniture=[]), shift)
    with pytest.raises(BadInput, match="--up"):
        stand_up(source, None, None, Counter())
    assert stand_up(source, "-z", None, Counter()).map_from_source[2] == pytest.approx(
        (0, 0, -1, 7.6), abs=0.01
    )


def test_a_handful_of_gaussians_is_no_building(tmp_path):
    write_splats(tmp_path / "a.ply", blobs(np.eye(3), 0.1))
    with pytest.raises(BadInput, match=r"too few.*--scale"):
        import_map(tmp_path / "a.ply", Settings())
    scene = import_map(tmp_path / "a.ply", Settings(), up="y", scale=2.0)
    assert (scene.floors, scene.gaussians.means[1].tolist()) == ((), [0, 0, 2])


@pytest.fixture
def interior(tmp_path):
    """A study from x = 0 to 4 and a bedroom on to 6, in an image from (-1, -2) that is not square."""
    x, y = np.meshgrid(-1 + (160 - np.arange(160) - 0.5) * 0.05, -2 + (np.arange(120) + 0.5) * 0.05)
    grey = np.where((np.abs(x - 3) < 2.9) & (np.abs(y - 1.5) < 1.4), 255, 127).astype(np.uint8)
    grey[(np.abs(x - 4) < 0.1) & (np.abs(y - 1) > 0.5)] = 127
    grey[(np.abs(x - 0.5) < 0.4) & (np.abs(y - 1.4) < 0.9)] = 0
    Image.fromarray(grey).save(tmp_path / "occupancy.png")

    def corners(x0, y0, x1, y1):
        return [[x0, y0], [x0, y1], [x1, y1], [x1, y0]]

    def entry(label, *bounds):
        box_ = [{"x": x, "y": y, "z": z} for z in (0, 0.8) for x, y in corners(*bounds)]
        return {"ins_id": "7", "label": label, "bounding_box": box_}

    ring = [*corners(0, 0, 6, 3), [0, 0]]
    walls = [*(ring[k : k + 2] for k in range(4)), [[4, 0], [4, 3]]]
    files = {
        "occupancy": {"scale": 0.05, "min": [-1, -2, 0], "max": [7, 4, 2.6], "lower": []},
        "labels": [entry("sofa", 0.1, 0.5, 0.9, 2.3), {"label": "lamp"}, entry("Bed", 5, 1, 5.9, 2.9)],
        "structure": {
            "rooms": [
                {"profile": corners(0, 0, 4, 3), "room_type": "Study"},
                {"profile": corners(4, 0, 6, 3)},
            ],
            "walls": [{"location": ends, "thickness": 0.2, "height": 2.6} for ends in walls],
            "holes": [
                {
                    "type": kind,
                    "thickness": 0.2,
                    "profile": [[x, 0.5, 0], [x, 1.5, 0], [x, 1.5, 2], [x, 0.5, 2]],
                }
                for kind, x in (("DOOR", 4), ("WINDOW", 0), ("DOOR", 6))
            ],
            "ins": [{"label": "Sofa", "position": [0.5, 1.4, 0.4], "size": [0.8, 1.8, 0.8]}],
        },
    }
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    write_splats(tmp_path / "3dgs_compressed.ply", room((6, 3, 2.6), FURNITURE[:1]), compressed=True)
    return tmp_path


def test_an_interior_gs_scene_keeps_its_coordinates(interior):
    scene = import_map(interior, Settings())
    sofa, bed = scene.objects
    assert (*sofa.center, *sofa.size) == pytest.approx((0.5, 1.4, 0.4, 1.8, 0.8, 0.8))
    assert np.ptp(sofa.outline(), axis=0) == pytest.approx((0.8, 1.8), abs=1e-3)
    assert (sofa.region, bed.region, sofa.attributes[0]) == ("study_1", "bedroom_1", "red")
    doors = [(door.center, door.width_m, door.state) for door in scene.doors]
    assert doors == [((4, 1), 1, "open"), ((6, 1), 1, "closed")]
    assert scene.graph.has_edge("study_1", "bedroom_1")
    assert (scene.map_from_source == np.eye(4)).all()
    [grid] = scene.floors
    spots = tuple(grid.frame.cell_of([(0.88, 2.28), (0.93, 2.28), (0.88, 2.33), (4, 2)]).T)
    assert grid.cells(load_robot())[spots].tolist() == [OCCUPIED, FREE, FREE, OCCUPIED]
    assert grid.wall[spots].tolist() == [False, False, False, True]


@pytest.mark.parametrize(
    ("missing", "objects", "floors"),
    [
        (["structure*", "3dgs*"], 2, 1),
        (["labels*"], 1, 1),
        (["occupancy*", "3dgs*"], 2, 0),
        (["occupancy*"], 2, 1),
    ],
)
def test_an_interior_gs_scene_with_parts_missing(interior, missing, objects, floors):
    for path in [path for pattern in missing for path in interior.glob(pattern)]:
        path.unlink()
    scene = import_map(interior, Settings(device="cpu"))
    assert (len(scene.objects), len(scene.regions), len(scene.floors)) == (objects, 2, floors)
    assert scene.objects[0].center == (0.5, 1.4, 0.4)
    for grid in scene.floors:
        cells = grid.cells(load_robot())[tuple(grid.frame.cell_of([(2, 1), (0.85, 1)]).T)]
        assert cells.tolist() == [FREE, OCCUPIED]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("occupancy.json", '{"scale": 0, "min": [0, 0]}', "scale"),
        ("occupancy.png", "", "cannot read"),
        ("labels.json", '[{"label": "sofa", "bounding_box": [{"x": 1}]}]', "bounding_box"),
        ("structure.json", '{"rooms": [', "cannot parse"),
    ],
)
def test_a_damaged_interior_gs_file_is_named(interior, name, content, cause):
    (interior / name).write_text(content)
    with pytest.raises(BadInput, match=cause) as raised:
        import_map(interior, Settings())
    assert name in str(raised.value)
