"""How well objects are found and named from pixels, in worlds whose truth is known.

    SAGE_NAV_DATA=... python -m benchmarks.semantics [--houses SEED...] [--no-aws] [--maps DIR] [--quick]

Each world is recorded through depth noise and pose drift (noisy_capture.py) and built with `--no-refine`; its
names only word and score the questions. Recordings and maps are kept in `--maps` and reused. Tuning used the
AWS house and house 10.

The truth is a point for each 3 cm of surface that the camera faced. A point takes the object of the nearest
Gaussian within 10 cm; a Gaussian in no object is floor, ceiling or wall by its height alone.

- `miou`, `f_miou`, `macc`: over all classes present, structure included. As in HOV-SG, an object takes the
  nearest of those classes to its embedding. For `miou_own_labels` it keeps the label that the map gave it
  from the whole vocabulary, which must be the class, another name for it or a kind of it.
- `whole`: the share of true things that one object overlaps by more than half (IoU). `sure_and_whole`: the
  share of objects with a confidence of 0.5 or more that so overlap a true thing.
- `first`, `in_ten`: "go to the NAME" for each name present. A candidate is right if its centre is within
  0.25 m of the box of a thing of that name. `absent_refused`: the same for those of ABSENT that are absent.
- `arrival`: the episodes and rules of arrival.py, on this map.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from benchmarks import arrival
from benchmarks.noisy_capture import CAMERA, NOISY_MAPS, noisy_map, recording_of, true_poses
from sage_nav.geometry import Array, transform_points
from sage_nav.geometry.groups import voxel_groups
from sage_nav.language import is_structure, label_from_name, vocabulary
from sage_nav.navigator import Guide
from sage_nav.robots import load_robot
from sage_nav.scene import SceneMap, SceneObject
from sage_nav.semantics import Encoder
from sage_nav.settings import Settings
from sage_nav.worlds import RayCaster

ABSENT = (
    *("aquarium", "backpack", "bathtub", "bicycle", "christmas tree", "crib", "dartboard", "dog"),
    *("fire extinguisher", "fireplace", "guitar", "ironing board", "kettle", "ladder", "laptop", "microwave"),
    *("piano", "pool table", "printer", "sewing machine", "skateboard", "stroller", "suitcase", "teddy bear"),
    *("toaster", "toilet", "treadmill", "umbrella", "vacuum cleaner", "washing machine", "wheelchair"),
)
EPISODES, QUICK_EPISODES = 60, 10
_SPACING_M, _NEAR_M, _BOX_SLACK_M = 0.03, 0.1, 0.25
_SHELL = ("floor", "ceiling", "wall")


class Truth(NamedTuple):
    points: Array  # [N, 3] in the map's frame
    instances: Array  # [N]
    names: list[tuple[str, ...]]  # of each instance; the first is its class

    def boxes_of(self, name: str) -> list[tuple[Array, Array]]:
        """A coffee table is a table, but a table is no coffee table."""
        fits = [k for k, own in enumerate(self.names) if any(f" {n}".endswith(f" {name}") for n in own)]
        return [(p.min(axis=0), p.max(axis=0)) for k in fits if len(p := self.points[self.instances == k])]

    @property
    def classes(self) -> list[str]:
        return sorted({self.names[k][0] for k in np.unique(self.instances)})


def truth_of(site: arrival.Site, folder: Path, map_from_world: Array) -> Truth:
    caster, camera = RayCaster(site.world), CAMERA.resized(120, 90)
    points, instances = [], []
    for pose in true_poses(folder):
        frame = caster.render(pose, camera)
        seen = frame.depth_m > 0
        points.append(
            transform_points(map_from_world @ pose, camera.rays()[seen] * frame.depth_m[seen, None])
        )
        instances.append(frame.instance_ids[seen].astype(int))
    points, instances = np.concatenate(points), np.concatenate(instances)
    kept = np.unique(voxel_groups(points, _SPACING_M, instances), return_index=True)[1]
    things = {thing.instance: thing.names for thing in site.things}
    names = [things.get(each.name, (label_from_name(each.name),)) for each in site.world.instances]
    return Truth(points[kept], instances[kept], names)


def objects_at(truth: Truth, means: Array, object_ids: Array) -> Array:
    """[N] each point's object; -1 for none, and -2 where the map has nothing."""
    nearest = KDTree(means, balanced_tree=False).query(truth.points, distance_upper_bound=_NEAR_M)[1]
    return np.append(object_ids, -2)[nearest]


def class_scores(truth: Truth, found: Array, class_of_object: list[int]) -> dict[str, float]:
    """`class_of_object` indexes `truth.classes`, with -1 for none of them."""
    number = {name: k for k, name in enumerate(truth.classes)}
    true = np.array([number.get(names[0], -1) for names in truth.names])[truth.instances]
    z = truth.points[:, 2]
    floor, ceiling, wall = (number.get(name, -1) for name in _SHELL)
    shell = np.select([z < _NEAR_M, z > np.percentile(z, 99) - _NEAR_M], [floor, ceiling], wall)
    guess = np.where(found == -1, shell, np.array([*class_of_object, -1, -1])[found])
    hits, sizes, guessed = (
        np.bincount(each + 1, minlength=len(number) + 1)[1:] for each in (true[true == guess], true, guess)
    )
    iou = hits / (sizes + guessed - hits)
    return {"miou": iou.mean(), "f_miou": iou @ sizes / sizes.sum(), "macc": (hits / sizes).mean()}


def class_of_label(label: str, classes: list[str]) -> int:
    known = vocabulary()
    meant = [entry.label if (entry := known.object_named(name)) else name for name in classes]
    own = known.object_named(label)
    return next((meant.index(word) for word in (own.label, *own.kinds) if word in meant), -1)


def overlaps(truth: Truth, found: Array, count: int) -> Array:
    """[T, K] the IoU of each instance with each object."""
    shared = np.zeros((len(truth.names), count + 1))
    np.add.at(shared, (truth.instances, np.maximum(found, -1)), 1)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return (shared / np.maximum(either, 1))[:, :-1]


def segmentation_scores(truth: Truth, found: Array, scene: SceneMap) -> dict[str, float]:
    classes = truth.classes
    nearest = (scene.embeddings.objects @ Encoder(scene.embeddings.encoder).embed_texts(classes).T).argmax(1)
    own = [class_of_label(item.label, classes) for item in scene.objects]
    things = [k for k in np.unique(truth.instances) if not is_structure(truth.names[k][0])]
    matched = overlaps(truth, found, len(scene.objects))[things] > 0.5
    return class_scores(truth, found, nearest.tolist()) | {
        "miou_own_labels": class_scores(truth, found, own)["miou"],
        "whole": matched.any(axis=1).mean(),
        "sure_and_whole": matched.any(axis=0)[[item.confidence >= 0.5 for item in scene.objects]].mean(),
        "classes": len(classes),
        "things": len(things),
        "objects": len(scene.objects),
    }


def is_in(target: object, boxes: list[tuple[Array, Array]]) -> bool:
    return isinstance(target, SceneObject) and any(
        np.linalg.norm(np.clip(target.center, low, high) - target.center) < _BOX_SLACK_M
        for low, high in boxes
    )


def retrieval_scores(truth: Truth, guide: Guide) -> dict[str, float]:
    names = [name for name in truth.classes if not is_structure(name)]
    answers = [guide.query(f"go to the {name}") for name in names]
    right = [
        [is_in(candidate.target, boxes) for candidate in answer.candidates]
        for answer, boxes in zip(answers, map(truth.boxes_of, names), strict=True)
    ]
    absent = [guide.query(f"go to the {name}") for name in ABSENT if not truth.boxes_of(name)]
    return {
        "first": np.mean([any(row[:1]) for row in right]),
        "in_ten": np.mean([any(row) for row in right]),
        "present_refused": np.mean([answer.status == "not_found" for answer in answers]),
        "absent_refused": np.mean([answer.status == "not_found" for answer in absent]),
    }


def score_site(site: arrival.Site, maps: Path, episodes: int) -> None:
    scene = noisy_map(site.world, maps / site.name)
    truth = truth_of(site, recording_of(maps / site.name), scene.map_from_source)
    found = objects_at(truth, scene.gaussians.means, scene.gaussians.object_ids)
    scores = segmentation_scores(truth, found, scene)
    scores |= retrieval_scores(truth, Guide(scene, load_robot(), Settings()))
    arrival.report(world=site.name, **{name: round(float(value), 3) for name, value in scores.items()})
    outcomes = list(arrival.run_site(site, scene, load_robot(), episodes, 0, "sage"))
    arrival.report(world=site.name, arrival=arrival.summary(outcomes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--houses", type=int, nargs="*", default=[100, 101], metavar="SEED")
    parser.add_argument("--no-aws", action="store_true")
    parser.add_argument("--maps", type=Path, default=NOISY_MAPS)
    parser.add_argument("--quick", action="store_true", help=f"one house, and {QUICK_EPISODES} episodes")
    options = parser.parse_args()
    episodes = QUICK_EPISODES if options.quick else EPISODES
    for seed in options.houses[: 1 if options.quick else None]:
        score_site(arrival.house_site(seed), options.maps, episodes)
    if not (options.quick or options.no_aws):
        score_site(arrival.aws_site(ignore_names=True), options.maps, episodes)


if __name__ == "__main__":
    main()
