"""The object under a click in one frame. It need not be one that the map lists."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from sage_nav.capture import Capture
from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.mapping.changes.aligning import labels_of
from sage_nav.mapping.changes.carrying import carried_over
from sage_nav.mapping.sources.labelling import add_labels
from sage_nav.mapping.surface.sightlines import PointIndex
from sage_nav.mapping.things.boxes import color_fields, shape_fields
from sage_nav.scene import Labels, SceneMap, SceneObject, new_ids
from sage_nav.semantics.masks import Segmenter
from sage_nav.settings import Device
from sage_nav.splats import make_renderer
from sage_nav.twin.spot import gaussians_of, movable_rows, object_rows
from sage_nav.twin.tsdf import SAME_DEPTH_M, sight

_LABEL = "object"
_OVER_M = 0.1
_LARGEST_SHARE = 0.5  # of a frame
_APART_SHARE = 0.25  # of a listed object: if SAM 2 sees no larger thing at the click, the map has joined two


def clicked_object(
    scene: SceneMap, click: tuple[int, int, int], frames: Capture, segmenter: Segmenter, device: Device
) -> tuple[SceneMap, SceneObject]:
    """`click` is a frame's number, a column and a row. Where the map lists nothing, it gains an object."""
    (index, column, row), lens = click, frames.intrinsics
    if not (0 <= index < len(frames) and 0 <= column < lens.width and 0 <= row < lens.height):
        raise BadInput(
            f"the click is outside the capture, which has frames 0 to {len(frames) - 1} "
            f"of {lens.width}x{lens.height} pixels"
        )
    frame, gaussians = frames[index], gaussians_of(scene)
    drawn = make_renderer(gaussians, device).render(frame.world_from_camera, lens, object_ids=True)
    assert drawn.object_ids is not None
    owner = int(drawn.object_ids[row, column])
    if owner >= 0 and (scene.objects[owner].confidence is None or owner in movable_rows(scene)):
        return scene, scene.objects[owner]

    proposals = segmenter.propose(segmenter.look(frame.rgb), np.array([[column, row]]))
    masks, outline = proposals.logits > 0, drawn.object_ids == owner
    if owner >= 0 and (masks & outline).sum(axis=(1, 2)).max() > _APART_SHARE * outline.sum():
        return scene, scene.objects[owner]
    mask = masks[proposals.scores.argmax()]
    rows, pixels, ahead_m = sight(PointIndex(gaussians.means), replace(frame, depth_m=drawn.depth_m))
    is_free = np.isin(object_rows(gaussians)[rows], (-1, owner))
    rows = rows[mask[pixels] & (np.abs(ahead_m) < SAME_DEPTH_M) & is_free]
    if owner >= 0 and not _stands_out(
        gaussians.means[rows], gaussians.means[object_rows(gaussians) == owner]
    ):
        return scene, scene.objects[owner]
    if not len(rows) or mask.mean() > _LARGEST_SHARE:
        raise BadInput("the click is on no object: click on its middle, in a frame that shows it whole")
    looks = shape_fields(gaussians.means[rows].astype(float)) | color_fields(gaussians.base_colors[rows])
    scene, item = with_object(scene, SceneObject(id="", label=_LABEL, **looks))
    object_rows(gaussians)[rows] = scene.objects.index(item)
    return replace(scene, read_gaussians=lambda: gaussians), item


def _stands_out(part: Array, whole: Array) -> bool:
    """A carton on a counter has none of the whole above it, unlike the handle of a fridge."""
    if not len(part):
        return False
    is_near = np.linalg.norm(whole[:, :2] - part[:, :2].mean(axis=0), axis=1) < _OVER_M
    return bool((is_near & (whole[:, 2] > part[:, 2].max() + SAME_DEPTH_M)).sum() < 0.2 * len(part))


def with_object(scene: SceneMap, item: SceneObject) -> tuple[SceneMap, SceneObject]:
    """The map with one more object, and that object with its new id, floor and region.

    Unlike a labels file, it never takes the place of a namesake beside it.
    """
    [id_] = new_ids([item.label], labels_of(scene).ids())
    new = add_labels(scene, Labels((item.model_copy(update={"id": id_}),)), replacing=False)
    return carried_over(scene, new, {}), new.objects[-1]
