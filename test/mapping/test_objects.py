"""The whole pipeline on a room of boxes, with an encoder that knows things by their colour."""

import numpy as np
import pytest
import trimesh

from sage_nav.grounding import Grounder
from sage_nav.grounding.appearance import Appearance
from sage_nav.language import Description, vocabulary
from sage_nav.mapping.sources import from_world
from sage_nav.mapping.things import objects
from sage_nav.semantics import Patches
from sage_nav.settings import Settings
from sage_nav.worlds import Instance, Surface, World

COLORS = {
    "wall": (1, 1, 1),
    "floor": (0, 0, 1),
    "sofa": (1, 0, 0),
    "table": (0, 1, 0),
    "cardboard box": (1, 1, 0),
    "nightstand": (1, 0, 1),
    "picture": (0, 1, 1),
    "mug": (1, 0.5, 0),
}
SHELL = [
    ("floor", (0, 0, -0.1), (4, 3.5, 0)),
    ("wall", (-0.1, 0, 0), (0, 3.5, 2.2)),
    ("wall", (4, 0, 0), (4.1, 3.5, 2.2)),
    ("wall", (0, -0.1, 0), (4, 0, 2.2)),
    ("wall", (0, 3.5, 0), (4, 3.6, 2.2)),
]
THINGS = [
    ("sofa", (0.3, 0.0, 0), (2.1, 0.8, 0.8)),
    ("table", (2.3, 2.0, 0), (3.5, 2.8, 0.7)),
    ("cardboard box", (2.7, 2.2, 0.7), (3.1, 2.6, 1.0)),
    ("mug", (3.3, 2.1, 0.7), (3.4, 2.2, 0.82)),
    ("picture", (1.0, 3.49, 1.2), (1.6, 3.5, 1.7)),
    ("nightstand", (0.0, 3.0, 0), (0.5, 3.5, 0.5)),
    ("nightstand", (3.5, 0.0, 0), (4.0, 0.5, 0.5)),
]


class ColorEncoder:
    """Each phrase has its own axis. As with a real model, a true match has a cosine of about 0.14."""

    def __init__(self, name, device):
        self.name, self.phrases = name, vocabulary().phrases()
        self.size = len(self.phrases) + 1

    def load(self):
        pass

    def embed_texts(self, phrases):
        return np.eye(self.size, dtype=np.float32)[[self.phrases.index(phrase) for phrase in phrases]]

    def embed_patches(self, images):
        return [self._patches(image) for image in images]

    def _patches(self, image):
        at = ((np.arange(14) + 0.5) * len(image) / 14).astype(int)
        pixels = image[np.ix_(at, at)].reshape(-1, 3) + 1.0
        hues = pixels / pixels.max(axis=1, keepdims=True)
        nearest = np.linalg.norm(hues[:, None] - list(COLORS.values()), axis=2).argmin(axis=1)
        return Patches(np.ones((196, 1)), np.eye(len(COLORS))[nearest, None])

    def pool(self, patches, masks):
        shares = masks @ patches.values[:, 0]
        pooled = 0.14 * shares / shares.max(axis=1, keepdims=True) @ self.embed_texts(list(COLORS))
        pooled[:, -1] = np.sqrt(1 - (pooled**2).sum(axis=1))
        return pooled


def mapped(boxes, monkeypatch, **options):
    monkeypatch.setattr(from_world, "Encoder", ColorEncoder)
    instances = []
    for number, (label, low, high) in enumerate(boxes):
        mesh = trimesh.creation.box(bounds=(low, high))
        surface = Surface(mesh.vertices, mesh.faces, np.array(COLORS[label], float))
        instances.append(Instance(f"{label.replace(' ', '_')}_{number}", (surface,)))
    return from_world.map_from_world(World(tuple(instances)), Settings(), **options)


@pytest.mark.parametrize("ignore_names", [False, True])
def test_each_thing_is_one_object_and_structure_is_none(monkeypatch, ignore_names):
    scene = mapped(SHELL + THINGS, monkeypatch, ignore_names=ignore_names)
    assert sorted(item.label for item in scene.objects) == sorted(label for label, *_ in THINGS)
    assert all((item.confidence is not None) == ignore_names for item in scene.objects)
    gaussians = scene.gaussians
    for label, low, high in THINGS:
        center = np.mean([low, high], axis=0)
        number = np.linalg.norm([item.center - center for item in scene.objects], axis=1).argmin()
        item = scene.objects[number]
        assert (item.label, item.center) == (label, pytest.approx(center, abs=0.06))
        assert sorted(item.size[:2]) == pytest.approx(sorted(np.subtract(high, low)[:2]), abs=0.1)
        own = gaussians.means[gaussians.object_ids == number]
        assert len(own) > 50 and (np.abs(own - center) < np.subtract(high, low) / 2 + 0.1).all()
        assert gaussians.features.shape[1] == 32
    assert next(item for item in scene.objects if item.label == "sofa").attributes == ("red",)

    looks = Appearance(scene, Settings())
    assert [scene.objects[k].label for k in np.flatnonzero(looks.match("couch") > 0.5)] == ["sofa"]
    assert looks.match("piano").max() < 0.5
    grid = scene.floors[0]
    assert grid.wall[tuple(grid.frame.cell_of([(-0.01, 2), (0.01, 2)]).T)].any()
    assert not grid.wall[tuple(grid.frame.cell_of([(1.2, 0.79), (2.31, 2.4)]).T)].any()


def test_a_thing_that_is_lost_in_its_neighbour_is_still_found_where_it_is(monkeypatch):
    monkeypatch.setattr(objects, "absorb_fragments", lambda pieces, _: np.zeros(len(pieces), int))
    scene = mapped([*SHELL, THINGS[1], THINGS[3]], monkeypatch, ignore_names=True)
    assert [item.label for item in scene.objects] == ["table"]
    grounder = Grounder(scene, Settings())
    found = grounder.ground(Description(object="mug"))
    assert found.ties == 1
    assert found.candidates[0].target.center == pytest.approx((3.35, 2.15, 0.76), abs=0.06)
    assert grounder.ground(Description(object="piano")).status == "not_found"


@pytest.mark.parametrize("ignore_names", [False, True])
def test_an_empty_room_has_no_objects(monkeypatch, ignore_names):
    scene = mapped(SHELL, monkeypatch, ignore_names=ignore_names)
    assert (len(scene.objects), len(scene.regions)) == (0, 1)
    assert scene.embeddings.objects.shape[0] == 0
