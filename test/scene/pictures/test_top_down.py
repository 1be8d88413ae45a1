import json

import numpy as np
import pytest

from sage_nav.errors import BadInput
from sage_nav.scene import SceneMap, SceneObject, draw_semantic_map, semantic_map
from sage_nav.scene.pictures.top_down import label_color


def test_it_holds_footprints_doors_and_every_cell_once(house):
    content = json.loads(json.dumps(semantic_map(house)))
    sofa, point = content["objects"]
    assert (sofa["bounds"], sofa["area_m2"], sofa["z_range"]) == ([-1, 0.75, 0, 1.25], 0.5, [0, 0.8])
    assert point["footprint"] == [[1, 1]]
    assert (content["doors"][0]["state"], content["regions"][0]["zones"][0]["id"]) == ("closed", "nook")
    assert content["walls"] == [[row, 0, 1] for row in range(40)]
    times = np.zeros((40, 60), int)
    for row, first, end in (
        run for name in ("walls", "obstacles", "free", "unseen") for run in content[name]
    ):
        times[row, first:end] += 1
    assert (times == 1).all()
    upstairs = semantic_map(house, 1)
    assert (upstairs["objects"], upstairs["doors"], len(upstairs["stairways"])) == ([], [], 1)
    with pytest.raises(BadInput, match="no floor 2"):
        semantic_map(house, 2)


def test_a_footprint_is_the_convex_hull_of_an_outline():
    corner = ((0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2))
    scene = SceneMap((SceneObject(id="sofa", label="sofa", center=(1, 1, 0), footprint=corner),))
    [entry] = semantic_map(scene)["objects"]
    assert (entry["area_m2"], len(entry["footprint"])) == (3.5, 5)


def test_the_picture_fills_a_footprint_in_its_labels_colour(house):
    pixels = np.asarray(draw_semantic_map(house), int)
    assert (np.abs(pixels - label_color("sofa")).max(axis=2) < 16).sum() > 15_000
