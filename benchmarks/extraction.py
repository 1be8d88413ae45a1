"""Masks, removal and time of `extract`, against mesh worlds rendered with and without each object.

    python -m benchmarks.extraction SEED|WORLD [--map MAP] [--quick] [--timings] [--work FOLDER]

Without --map, the world is imported with its names ignored, so objects come from pixels. Three streams at
three heights circle the three rooms that hold most objects, with the noise and drift of `noisy_capture`. Two
are perspective, with depth; the third is panoramic, without. The objects are the loose things that those show
most (no fitted kitchen or plumbing), each chosen by a click in the frame that shows it largest.

- A frame shows an object if 100 pixels do. It is found there if its mask has an IoU of a half or more.
- IoU and boundary IoU (Cheng and others, 2021: a band of 2% of the diagonal) are means over the frames that
  show an object, with 0 for no mask, and then over objects. `iou_by_area` pools an object's frames instead.
- PSNR is over the same frames, at their true poses: the map against the world, and the map without the
  object's Gaussians against the world without the object. `inside` is within the object's true mask.
- --timings runs only the command, without a capture, on objects from the smallest to the largest.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import shapely
from PIL import Image
from scipy import ndimage
from scipy.linalg import block_diag

from benchmarks.filming import panorama, sensed
from benchmarks.noisy_capture import CAMERA, noisy_capture, true_poses
from sage_nav.capture.video.panoramas import PANORAMA_FROM_FACE, cut_faces
from sage_nav.errors import BadInput
from sage_nav.geometry import camera_pose
from sage_nav.mapping.sources.building_parts import is_building
from sage_nav.mapping.sources.from_world import map_from_world
from sage_nav.scene import load_map, save_map
from sage_nav.semantics.masks import Segmenter
from sage_nav.settings import Settings
from sage_nav.splats import make_renderer
from sage_nav.twin.clicking import clicked_object
from sage_nav.twin.extraction import Footage, extract_object
from sage_nav.worlds import RayCaster, World, generate_house, read_world

HEIGHTS_M, PANORAMA_HEIGHT_M, ROOMS = (0.8, 1.25), 1.7, 3
SHOWN_PX, FEWEST_FRAMES, LONGEST_M = 100, 3, 2.5
FIXED = ("door", "window", "curtain", "carpet", "rug")
FITTED = ("kitchen", "sink", "stove", "oven", "hood", "basin", "shower", "bath", "toilet", "radiator")


def stream_poses(scene, height_m, count, phase):
    """Round the free floor of each of the rooms that hold most objects, looking across it."""
    grid, poses = scene.floors[0], []
    clear = ndimage.minimum_filter(grid.clear_m, round(0.5 / grid.frame.resolution_m)) > PANORAMA_HEIGHT_M
    free = grid.frame.center_of(np.argwhere(clear))
    for room in sorted(scene.regions, key=lambda room: -sum(i.region == room.id for i in scene.objects))[
        :ROOMS
    ]:
        places = free[shapely.contains_xy(shapely.Polygon(room.polygon), free)] @ (1, 1j)
        middle = np.mean([complex(*item.center[:2]) for item in scene.objects if item.region == room.id])
        for out in np.exp(1j * math.tau * (np.arange(count) + phase) / count):
            place = places[np.abs(places - middle - out).argmin()]
            poses.append(((place.real, place.imag, height_m), np.angle(-out)))
    return poses


def record(world, scene, folder, count):
    """Two perspective streams with depth, and then the views that `build` cuts from a panoramic one."""
    poses = [
        camera_pose(*pose, -0.25 * height_m)
        for stream, height_m in enumerate(HEIGHTS_M)
        for pose in stream_poses(scene, height_m, count, stream / 3)
    ]
    rigs = [camera_pose(*pose, 0) for pose in stream_poses(scene, PANORAMA_HEIGHT_M, count // 2, 2 / 3)]
    faces = [rig @ block_diag(face, 1) for rig in rigs for face in PANORAMA_FROM_FACE]
    frames = noisy_capture(world, folder, poses=np.array(poses + faces))
    caster, rng = RayCaster(world), np.random.default_rng(0)
    pictures = (face for rig in rigs for face in cut_faces(sensed(panorama(caster, rig), rng), CAMERA))
    for shot, rgb in zip(frames.shots[len(poses) :], pictures, strict=True):
        Image.fromarray(rgb).save(shot.color, quality=92)
        Image.fromarray(np.zeros(rgb.shape[:2], np.uint16)).save(shot.depth)
    return frames


def loose_things(world, truths):
    """Rows of the world's instances, the most often shown first."""
    counts = {
        row: sum((truth.instance_ids == row).sum() >= SHOWN_PX for truth in truths)
        for row, thing in enumerate(world.instances)
        if not is_building(thing) and not any(word in thing.name.lower() for word in FIXED + FITTED)
        if np.ptp(thing.bounds, axis=0).max() <= LONGEST_M
    }
    return sorted((row for row in counts if counts[row] >= FEWEST_FRAMES), key=lambda row: -counts[row])


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


def band(mask):
    width_px = round(0.02 * math.hypot(*mask.shape))
    return mask & ~ndimage.minimum_filter(mask, 2 * width_px + 1, mode="constant")


def psnr(gaussians, truths, masks):
    """Over whole frames, and inside the masks."""
    renderer, scores = make_renderer(gaussians), []
    for truth, mask in zip(truths, masks, strict=True):
        squares = (renderer.render(truth.world_from_camera, CAMERA).rgb - truth.rgb / 255) ** 2
        scores.append([-10 * np.log10(each.mean() + 1e-10) for each in (squares, squares[mask])])
    return np.mean(scores, axis=0)


def without(found):
    gaussians = found.scene.gaussians
    return gaussians.take(gaussians.object_ids != found.scene.objects.index(found.item))


def score_object(scene, world, row, truths, footage):
    masks = {
        n: mask for n, truth in enumerate(truths) if (mask := truth.instance_ids == row).sum() >= SHOWN_PX
    }
    largest = max(masks, key=lambda n: masks[n].sum())
    y, x = np.unravel_index(ndimage.distance_transform_edt(masks[largest]).argmax(), masks[largest].shape)
    scores = {"name": world.instances[row].name, "shown": len(masks)}
    try:
        scene, item = clicked_object(scene, (largest, x, y), *footage, "auto")
        filmed = extract_object(scene, item, Settings(), footage=footage)
        plain = extract_object(scene, item, Settings())
    except BadInput as error:
        return scores | {"refused": str(error), "found": 0, "iou": 0.0, "boundary_iou": 0.0}
    ours = {outline.index: outline.mask for outline in filmed.outlines}
    pairs = [(mask, ours.get(n, np.zeros_like(mask))) for n, mask in masks.items()]
    scores |= {
        "as": item.id,
        "found": sum(int(iou(*pair) >= 0.5) for pair in pairs),
        "iou": np.mean([iou(*pair) for pair in pairs]),
        "boundary_iou": np.mean([iou(band(a), band(b)) for a, b in pairs]),
        "iou_by_area": sum((a & b).sum() for a, b in pairs) / sum((a | b).sum() for a, b in pairs),
        "false_frames": sum(int(not (truths[n].instance_ids == row).any()) for n in ours),
        "not_prompted": sum(outline.source != "prompted" for outline in filmed.outlines),
    }
    caster = RayCaster(World(world.instances[:row] + world.instances[row + 1 :]))
    bare = [caster.render(truths[n].world_from_camera, CAMERA) for n in masks]
    for name, gaussians, views in (
        ("own", scene.gaussians, [truths[n] for n in masks]),
        ("removed", without(plain), bare),
        ("removed_with_capture", without(filmed), bare),
    ):
        scores[f"psnr_{name}"], scores[f"inside_{name}"] = psnr(gaussians, views, masks.values())
    return scores


def time_commands(map_name, work):
    objects = sorted(load_map(map_name).objects, key=lambda item: np.prod(item.size))
    for item in objects[len(objects) // 4 :: len(objects) // 4] + objects[-1:]:
        command = [sys.executable, "-m", "sage_nav.cli", "extract", map_name, item.id, "-o", work / "timed"]
        started_s = time.perf_counter()
        answer = json.loads(subprocess.run([*command, "--json"], stdout=subprocess.PIPE).stdout)
        report({"object": item.id, "status": answer["status"], "wall_s": time.perf_counter() - started_s})


def report(fields):
    print(
        json.dumps(
            {k: round(float(v), 3) if isinstance(v, float | np.floating) else v for k, v in fields.items()}
        ),
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("world", help="the seed of a generated house, or a mesh world")
    parser.add_argument("--map", help="a map of that world, in its frame")
    parser.add_argument("--work", type=Path, default=None, help="keeps the frames")
    parser.add_argument("--quick", action="store_true", help="half the frames, and 5 objects in place of 20")
    parser.add_argument("--timings", action="store_true")
    options = parser.parse_args()
    work = options.work or Path(tempfile.mkdtemp())
    if options.timings and options.map:
        return time_commands(options.map, work)
    world = generate_house(int(options.world)).world if options.world.isdigit() else read_world(options.world)
    if not options.map:
        save_map(map_from_world(world, Settings(), ignore_names=True), work / "map")
    if options.timings:
        return time_commands(str(work / "map"), work)
    scene, (frame_count, object_count) = (
        load_map(options.map or work / "map"),
        (4, 5) if options.quick else (8, 20),
    )

    frames = record(world, scene, work / "capture", frame_count)
    caster, footage = RayCaster(world), Footage(frames, Segmenter(Settings().segmenter))
    truths = [caster.render(pose, CAMERA) for pose in true_poses(work / "capture")]
    rows = []
    for row in loose_things(world, truths)[:object_count]:
        rows.append(score_object(scene, world, row, truths, footage))
        report(rows[-1])
    means = [name for name in max(rows, key=len) if "iou" in name or name.startswith(("psnr", "inside"))]
    found = sum(row["found"] for row in rows) / sum(row["shown"] for row in rows)
    report(
        {"objects": len(rows), "found": found} | {k: np.mean([r[k] for r in rows if k in r]) for k in means}
    )


if __name__ == "__main__":
    main()
