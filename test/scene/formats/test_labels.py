import json
import math

import numpy as np
import pytest

from sage_nav.errors import BadInput
from sage_nav.scene import read_labels

SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4]]
NEXT_DOOR = [[4, 0], [8, 0], [8, 4], [4, 4]]
CHAIR = {"label": "chair", "center": [5, 1, 0.4]}
BEDROOMS = [{"label": "bedroom", "polygon": SQUARE}, {"label": "bedroom", "polygon": NEXT_DOOR}]


@pytest.fixture
def read(tmp_path):
    def read(transform=None, **content):
        (tmp_path / "labels.json").write_text(json.dumps(content))
        return read_labels(tmp_path / "labels.json", transform)

    return read


def test_generated_ids_avoid_the_given_ones(read):
    objects, regions, *_ = read(
        objects=[CHAIR, CHAIR | {"id": "chair_1"}, CHAIR | {"label": "Coffee Table"}], regions=BEDROOMS
    )
    assert [item.id for item in objects] == ["chair_2", "chair_1", "coffee_table_1"]
    assert [region.id for region in regions] == ["bedroom_1", "bedroom_2"]


def test_loose_forms_mean_the_same(read):
    [item], *_ = read(
        Objects=[
            {"ID": 7, "Label": " desk  lamp ", "center": ["1.5", 2], "attributes": "red, tall", "size": None}
        ]
    )
    assert (item.id, item.label, item.center, item.attributes) == (
        "7",
        "desk lamp",
        (1.5, 2, 0),
        ("red", "tall"),
    )


def test_a_region_is_named_by_id_or_label_and_gives_its_floor(read):
    objects, *_ = read(
        objects=[CHAIR | {"region": name} for name in ("bedroom_1", "Bedroom", "attic")],
        regions=[*BEDROOMS, {"label": "attic", "polygon": SQUARE, "floor": 2}],
    )
    assert [(item.region, item.floor) for item in objects] == [
        ("bedroom_1", 0),
        ("bedroom_2", 0),
        ("attic_1", 2),
    ]


def test_labels_follow_the_source_into_the_map_frame(read):
    turn_and_double = np.array([[0, -2, 0, 1], [2, 0, 0, 0], [0, 0, 2, -0.5], [0, 0, 0, 1.0]])
    [item], [region], *_ = read(turn_and_double, objects=[CHAIR | {"size": [1, 2, 3]}], regions=BEDROOMS[:1])
    assert (*item.center, *item.size, item.yaw) == pytest.approx((-1, 10, 0.3, 2, 4, 6, math.pi / 2))
    assert region.polygon == ((1, 0), (1, 8), (-7, 8), (-7, 0))
    [item], *_ = read(turn_and_double, objects=[CHAIR], map_from_source=turn_and_double.tolist(), status="ok")
    assert item.center == (5, 1, 0.4)


def test_zones_and_doors_get_ids_and_follow_the_source(read):
    nook = {"label": "office", "polygon": [[0, 0], [1, 0], [1, 1]]}
    [item], [room], [door, plain], _ = read(
        np.diag([2.0, 2, 2, 1]),
        objects=[CHAIR | {"region": "office", "names": "throne"}],
        regions=[BEDROOMS[0] | {"zones": [nook], "floor": 1}],
        doors=[{"Center": [4, 1, 1], "width": 0.5, "state": "Half open"}, {"center": [0, 1]}],
    )
    [zone] = room.zones
    assert (zone.id, zone.floor, zone.polygon) == ("office_1", 1, ((0, 0), (2, 0), (2, 2)))
    assert (item.region, item.floor, item.names) == ("bedroom_1", 1, ("throne",))
    assert (door.id, door.center, door.width_m, door.state) == ("doorway_1", (8, 2), 1, "half-open")
    assert (plain.width_m, plain.state) == (0.9, "open")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({}, "no objects"),
        ({"doors": [{"center": [0, 0], "state": "locked"}]}, "doors.0.state"),
        (
            {"regions": [BEDROOMS[0] | {"zones": [{"label": "a", "polygon": [[9, 9], [9, 8], [8, 8]]}]}]},
            "outside",
        ),
        ({"objects": [{"label": "chair"}]}, "objects.0.center"),
        ({"objects": [CHAIR | {"label": "  "}]}, "objects.0.label"),
        ({"objects": [CHAIR | {"label": "a\x1b[2J"}]}, "control characters"),
        ({"objects": [CHAIR | {"center": [math.nan, 0, 0]}]}, "finite"),
        ({"objects": [CHAIR | {"size": [-1, 1, 1]}]}, "size.0"),
        ({"objects": [CHAIR | {"atributes": ["red"]}]}, "atributes"),
        ({"objects": [CHAIR | {"status": "broken"}]}, "status"),
        ({"objects": [CHAIR | {"id": "a"}], "regions": [BEDROOMS[0] | {"id": "a"}]}, "more than once"),
        ({"objects": [CHAIR | {"region": "kitchen"}]}, "does not list"),
        ({"objects": [CHAIR | {"region": "bedroom", "center": [9, 9, 0]}], "regions": BEDROOMS}, "several"),
        ({"objects": [CHAIR | {"region": "bedroom_1", "floor": 1}], "regions": BEDROOMS}, "floor 1"),
        ({"regions": [{"label": "hall", "polygon": [[0, 0], [1, 1], [1, 0], [0, 1]]}]}, "crosses itself"),
    ],
)
def test_a_mistake_is_named(read, content, cause):
    with pytest.raises(BadInput, match=cause):
        read(**content)
