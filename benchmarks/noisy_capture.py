"""A mesh world as a hand-held RGB-D camera with a drifting tracker would record it.

    python -m benchmarks.noisy_capture SEED|WORLD FOLDER

The views are those of `place_cameras`, put in the order of a walk. Depth has a Kinect's error, which grows
with the square of range (Nguyen, Izadi and Lovell, 2012), and is lost at grazing angles and out of range.
Colour has a change of exposure and sensor noise. The recorded poses wander from the true ones and are pulled
back, as a tracker's are by loop closures. The folder is a capture that `sage-nav build` reads, in the world's
own frame; it holds no names.
"""

import argparse
import json
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.signal import lfilter
from scipy.spatial.transform import Rotation

from sage_nav.capture import Capture, read_capture
from sage_nav.geometry import Array, Frame, Intrinsics
from sage_nav.mapping.build import build_map
from sage_nav.scene import SceneMap, load_map, save_map
from sage_nav.settings import Settings
from sage_nav.worlds import RayCaster, World, generate_house, place_cameras, read_world

CAMERA = Intrinsics.from_fov(480, 360, np.radians(80))
NOISY_MAPS = Path("build/benchmark_maps/noisy")
_RANGE_M = (0.3, 6.0)
_GRAZING_SLOPE = 8.0  # of depth across the view: 83 degrees from head-on
_DRIFT_FRAMES = 40  # over which an error of pose lasts


@dataclass(frozen=True)
class Noise:
    """Standard deviations. Those of the pose are for each axis."""

    depth: float = 1.0  # times a Kinect's: 2 mm at 1 m, 14 mm at 3 m
    drift_m: float = 0.01
    drift_deg: float = 0.25
    exposure: float = 0.08


def noisy_capture(
    world: World,
    folder: Path,
    noise: Noise | None = None,
    camera: Intrinsics = CAMERA,
    seed: int = 0,
    poses: Array | None = None,
) -> Capture:
    """Records into the folder, unless it holds a recording already. `poses` replace the walk."""
    if not (folder / "poses.txt").exists():
        poses = _as_a_walk(np.array(place_cameras(world, camera))) if poses is None else poses
        _record(world, poses, folder, noise or Noise(), camera, np.random.default_rng(seed))
    return read_capture(folder)


def noisy_map(world: World, folder: Path) -> SceneMap:
    """As `build --no-refine` makes it. The recording lies beside it, and both are reused."""
    if not folder.exists():
        capture, began_s = noisy_capture(world, recording_of(folder)), time.process_time()
        save_map(build_map(capture, Settings(), refined=False), folder)
        built = {"map": folder.name, "frames": len(capture), "cpu_s": round(time.process_time() - began_s)}
        print(json.dumps(built), flush=True)
    return load_map(folder)


def recording_of(map_folder: Path) -> Path:
    return map_folder.with_name(f"{map_folder.name}_capture")


def true_poses(folder: Path) -> Array:
    """[N, 4, 4] world_from_camera without the drift."""
    return np.load(folder / "truth.npy")


def _record(
    world: World, poses: Array, folder: Path, noise: Noise, camera: Intrinsics, rng: np.random.Generator
) -> None:
    caster = RayCaster(world)
    for part in ("images", "depth"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number, pose in enumerate(poses):
        frame = caster.render(pose, camera)
        Image.fromarray(_sensed_color(frame, noise, rng)).save(folder / f"images/{number:05}.jpg", quality=92)
        depth_mm = np.rint(1000 * _sensed_depth_m(frame, noise, rng)).astype(np.uint16)
        Image.fromarray(depth_mm).save(folder / f"depth/{number:05}.png", compress_level=1)
    np.save(folder / "truth.npy", poses)
    np.savetxt(folder / "K.txt", camera.matrix())
    np.savetxt(folder / "poses.txt", _drifted(poses, noise, rng).reshape(-1, 16))


def _as_a_walk(poses: Array) -> Array:
    """Each view is followed by the most similar one that is left."""
    places = np.hstack([poses[:, :3, 3], poses[:, :3, 2]])
    order, left = [0], list(range(1, len(poses)))
    while left:
        order.append(left.pop(np.linalg.norm(places[left] - places[order[-1]], axis=1).argmin()))
    return poses[order]


def _drifted(poses: Array, noise: Noise, rng: np.random.Generator) -> Array:
    kept = np.exp(-1 / _DRIFT_FRAMES)
    errors = lfilter([np.sqrt(1 - kept**2)], [1, -kept], rng.normal(size=(len(poses), 6)), axis=0)
    turns = Rotation.from_rotvec(noise.drift_deg * errors[:, 3:], degrees=True).as_matrix()
    drifted = poses.copy()
    drifted[:, :3, :3] = turns @ poses[:, :3, :3]
    drifted[:, :3, 3] += noise.drift_m * errors[:, :3]
    return drifted


def _sensed_depth_m(frame: Frame, noise: Noise, rng: np.random.Generator) -> Array:
    depth_m = frame.depth_m
    # Neighbouring pixels share their error, as those within one window of a stereo matcher do.
    error = 3 * ndimage.uniform_filter(rng.standard_normal(depth_m.shape, np.float32), 3)
    slope = np.hypot(*np.gradient(depth_m)) * frame.intrinsics.fx / np.maximum(depth_m, _RANGE_M[0])
    read = (depth_m > _RANGE_M[0]) & (depth_m < _RANGE_M[1]) & (slope < _GRAZING_SLOPE)
    return read * (depth_m + noise.depth * (0.0012 + 0.0019 * (depth_m - 0.4) ** 2) * error)


def _sensed_color(frame: Frame, noise: Noise, rng: np.random.Generator) -> Array:
    grain = 2 * rng.standard_normal((*frame.depth_m.shape, 1), np.float32)
    return np.clip(frame.rgb * np.float32(rng.lognormal(0, noise.exposure)) + grain, 0, 255).astype(np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("world", help="the seed of a generated house, or a mesh world")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    is_seed = options.world.isdigit()
    world = generate_house(int(options.world)).world if is_seed else read_world(Path(options.world))
    noisy_capture(world, options.folder)


if __name__ == "__main__":
    main()
