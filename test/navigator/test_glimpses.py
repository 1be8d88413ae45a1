"""Things that are no object of the map, but show in one of its glimpses."""

from dataclasses import replace

import numpy as np
import pytest

from sage_nav.geometry import Pose2D
from sage_nav.language import vocabulary
from sage_nav.mapping.changes.aligning import moved_map
from sage_nav.navigator import Guide
from sage_nav.navigator.answer import Context
from sage_nav.robots import load_robot
from sage_nav.scene import Edit, Embeddings, load_map, save_map
from sage_nav.scene.glimpses import Glimpses
from sage_nav.settings import Settings
from sage_nav.sim import run_errand

PHRASES = vocabulary().phrases()
AXES = np.eye(len(PHRASES), dtype=np.float32)
START = Pose2D(2.0, 2.0)
ON_DESK, IN_BEDROOM = (3.5, 3.5, 0.85), (7.5, 0.5, 0.85)


def look(**cosines):
    return sum(cosine * AXES[PHRASES.index(phrase)] for phrase, cosine in cosines.items())


def glimpsed(ring, *seen):
    """The ring as if made from pixels, with a glimpse for each (centre, look)."""
    centers, looks = (np.array(column, float) for column in zip(*seen, strict=True))
    white = np.full(centers.shape, 240, np.uint8)
    glimpses = Glimpses(centers, np.full(centers.shape, 0.1), np.zeros(len(seen)), white, looks)
    objects = np.array([look(**{item.label: 0.14}) for item in ring.objects])
    return replace(
        ring,
        objects=tuple(item.model_copy(update={"confidence": 0.9}) for item in ring.objects),
        embeddings=Embeddings("no-such-model", objects, PHRASES, AXES, AXES[:, :32], glimpses),
    )


def guide_of(scene):
    return Guide(scene, load_robot(), Settings())


def test_neighbouring_glimpses_are_one_thing_that_the_robot_drives_to(ring):
    guide = guide_of(glimpsed(ring, (ON_DESK, look(mug=0.12)), ((3.6, 3.4, 0.85), look(mug=0.119))))
    answer = guide.query("go to the white mug in the kitchen")
    target = answer.candidates[0].target
    assert (answer.status, target.label, target.center, target.region) == ("ok", "mug", ON_DESK, "kitchen_1")
    assert [each.target.id for each in guide.matches("mug")] == [target.id]
    drive = run_errand(guide, "go to the mug", START)
    assert drive.status == "arrived"
    assert np.linalg.norm(drive.trajectory[-1, :2] - ON_DESK[:2]) < 1
    assert guide.query("go to the piano").status == "not_found"


def test_a_glimpse_is_no_rival_of_a_whole_object(ring):
    answer = guide_of(glimpsed(ring, (IN_BEDROOM, look(fridge=0.3)))).query("go to the fridge")
    assert (answer.status, answer.candidates[0].target.id) == ("ok", "fridge_1")


def test_the_robot_asks_before_it_goes_to_a_faint_one(ring):
    guide = guide_of(glimpsed(ring, (ON_DESK, look(mug=0.075))))
    asked = guide.plan("go to the mug", START)
    assert asked.status == "ambiguous" and not asked.legs
    assert guide.plan("yes", START, context=Context(question=asked.question)).target.center == ON_DESK


def test_a_name_that_is_taught_for_one_marks_its_spot(ring):
    guide = guide_of(glimpsed(ring, (ON_DESK, look(mug=0.12))))
    taught = guide.with_notes(guide.plan("call the mug Bertha", START).lesson.change(guide.notes))
    assert np.linalg.norm(taught.plan("go to Bertha", START).path[-1, :2] - ON_DESK[:2]) < 1


def test_what_a_person_deleted_does_not_come_back(ring):
    scene = glimpsed(ring, (ON_DESK, look(mug=0.12)), (IN_BEDROOM, look(bottle=0.12)))
    deleted = scene.objects[0].model_copy(update={"id": "mug_1", "label": "mug", "center": (3.3, 3.5, 0.8)})
    guide = guide_of(replace(scene, edits=(Edit(before=(deleted,)),)))
    assert [guide.query(f"go to the {noun}").status for noun in ("mug", "bottle")] == ["not_found", "ok"]


def test_they_are_stored_and_move_with_the_map(ring, tmp_path):
    scene = moved_map(glimpsed(ring, (IN_BEDROOM, look(mug=0.12))), Pose2D(1.0, 0.0, np.pi / 2))
    save_map(scene, tmp_path / "map")
    target = guide_of(load_map(tmp_path / "map")).query("go to the mug").candidates[0].target
    assert (*target.center, target.yaw) == pytest.approx((0.5, 7.5, 0.85, np.pi / 2), abs=1e-3)
    assert target.region == "bedroom_1"


@pytest.mark.parametrize(("color", "status"), [("beige", "ok"), ("green", "not_found")])
def test_a_colour_that_the_light_hides_may_show_in_the_look(ring, color, status):
    scene = glimpsed(ring, (ON_DESK, look(bed=0.08)))
    scene.embeddings.objects[3] += look(beige=0.05)
    objects = tuple(item.model_copy(update={"color": (110, 20, 20)}) for item in scene.objects)
    answer = guide_of(replace(scene, objects=objects)).query(f"go to the {color} bed")
    assert (answer.status, answer.candidates[0].target.id) == (status, "bed_1")
