import math

import numpy as np
import pytest
import yaml
from numpy.testing import assert_array_equal
from PIL import Image

from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, OCCUPIED, UNSEEN, read_nav2_map
from sage_nav.scene.formats.nav2 import write_nav2_map

META = {"resolution": 0.05, "origin": [1, 2, 0], "negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.196}
GREYS = np.uint8([[0, 50, 100, 205, 254]])


@pytest.fixture
def read(tmp_path):
    def read(pixels, **changes):
        Image.fromarray(pixels).save(tmp_path / "map.png")
        (tmp_path / "map.yaml").write_text(yaml.safe_dump(META | {"image": "map.png"} | changes))
        return read_nav2_map(tmp_path / "map.yaml")

    return read


def state_at(grid, xy):
    return grid.cells(load_robot())[tuple(grid.frame.cell_of(xy).T)]


@pytest.mark.parametrize(
    ("pixels", "changes", "expected"),
    [
        (GREYS, {}, "##??."),
        (GREYS, {"free_thresh": 0.25}, "##?.."),
        (GREYS, {"negate": 1}, ".??##"),
        (GREYS, {"mode": "Scale"}, "##??."),
        (GREYS, {"mode": "raw"}, ".?#??"),
        (GREYS.astype(np.uint16) * 257, {}, "##??."),
        (np.uint8([[(255, 255, 255, 255), (255, 255, 255, 0), (255, 0, 0, 255)]]), {}, ".?#"),
    ],
)
def test_pixels_mean_what_they_mean_to_nav2(read, pixels, changes, expected):
    [row] = read(pixels, **changes).cells(load_robot())
    assert "".join({FREE: ".", OCCUPIED: "#", UNSEEN: "?"}[cell] for cell in row) == expected


@pytest.mark.parametrize("yaw", [0.0, math.pi / 2, 0.6, -2.5])
def test_the_origin_places_the_lower_left_corner(read, yaw):
    pixels = np.full((40, 80), 254, np.uint8)
    pixels[5, 10:70], pixels[30:, :10] = 0, 205
    grid, origin = read(pixels, origin=[1, 2, yaw]), Pose2D(1, 2, yaw)
    line = np.column_stack([np.arange(0.525, 3.5, 0.05), np.full(60, 1.725)])
    assert (state_at(grid, origin.apply(line)) == OCCUPIED).all()
    assert state_at(grid, origin.apply([(0.25, 0.25), (3.8, 0.2), (0.2, 1.8)])).tolist() == [
        UNSEEN,
        FREE,
        FREE,
    ]


@pytest.mark.parametrize(("free_thresh", "warns"), [(0.25, True), (0.196, False)])
def test_the_savers_unknown_grey_is_never_free_in_silence(read, caplog, free_thresh, warns):
    read(GREYS, free_thresh=free_thresh)
    assert ("grey 205 is free" in caplog.text) == warns


def test_lines_are_walls_and_small_islands_are_furniture(read):
    pixels = np.full((100, 100), 254, np.uint8)
    pixels[0], pixels[20:45, 20:45], pixels[70, 20:45], pixels[90, 90] = 0, 0, 0, 0
    wall = read(pixels).wall[::-1]
    assert [wall[0, 50], wall[20, 20], wall[70, 30], wall[90, 90]] == [True, False, True, False]


def test_a_written_map_reloads_with_unseen_cells_unseen(grid, tmp_path):
    write_nav2_map(tmp_path / "map.yaml", grid, load_robot())
    again = read_nav2_map(tmp_path / "map.yaml")
    assert again.frame == grid.frame
    assert_array_equal(again.cells(load_robot()), grid.cells(load_robot()))
    assert np.asarray(Image.open(tmp_path / "map.pgm"))[[0, 0, 32], [59, 0, 25]].tolist() == [205, 0, 0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"image": "gone.pgm"}, "gone.pgm"),
        ({"image": "map.yaml"}, "cannot read the image"),
        ({"resolution": 0}, "resolution"),
        ({"origin": [0, 0]}, "origin"),
        ({"free_thresh": 0.9}, "above occupied_thresh"),
        ({"free_thresh": 0.001}, "no free cell"),
    ],
)
def test_a_mistake_is_named(read, changes, cause):
    with pytest.raises(BadInput, match=cause):
        read(GREYS, **changes)


@pytest.mark.parametrize(("name", "grey"), [("depot", FREE), ("warehouse", UNSEEN), ("tb3_sandbox", UNSEEN)])
def test_nav2s_own_maps(data_dir, name, grey):
    pixels = np.asarray(Image.open(data_dir / "nav2_maps" / f"{name}.pgm"))[::-1]
    cells = read_nav2_map(data_dir / "nav2_maps" / f"{name}.yaml").cells(load_robot())
    assert_array_equal(cells, np.select([pixels == 0, pixels == 205], [OCCUPIED, grey], FREE))


def test_a_full_path_is_followed_and_a_stale_one_is_looked_for_beside_the_file(read, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    Image.new("L", (7, 1), 254).save(tmp_path / "elsewhere/map.png")
    assert read(GREYS, image=str(tmp_path / "elsewhere/map.png")).frame.cols == 7
    assert read(GREYS, image=str(tmp_path / "gone/map.png")).frame.cols == 5
