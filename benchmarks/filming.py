"""A generated house as someone who walks through it would film it.

    python -m benchmarks.filming SEED FOLDER [--kind phone|panoramas] [--rooms N]

The walk keeps 35 cm from everything, and tours the largest room and those nearest to it. The camera bobs and
sways. A phone (960x540, 70 degrees across, a frame every 6 cm) is 1.5 m high, looks 25 degrees down and pans
to both sides. As docs/video.md asks, it turns away from walls that would fill the picture, and turns as it
moves, at up to 50 degrees a second. Where it looks does not depend on furniture or texture.
Panoramas (1536x768) come as three streams from 1.7, 1.3 and 0.9 m, whose frames are not in step. Frames have
changes of exposure and sensor noise, but no motion blur or rolling shutter, and are stored as H.264. Beside
each video are its true poses, and beside them all the world.
"""

import argparse
from pathlib import Path

import av
import cv2
import networkx as nx
import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from sage_nav.geometry import Intrinsics, camera_pose, resample
from sage_nav.worlds import RayCaster, generate_house
from sage_nav.worlds.interior import SPACING_M, find_interior

RATE_HZ = 10
HEIGHTS_M = {"phone": (1.5,), "panoramas": (1.7, 1.3, 0.9)}
_STEPS_M = {"phone": 0.06, "panoramas": 0.8}
_GAZE_STEP_M, _GAZE_STEP_RAD, _NEAREST_WALL_M = 0.06, np.radians(5), 1.8
_PHONE = Intrinsics.from_fov(960, 540, np.radians(70))
_CUBE_FACE, _PANORAMA_PX = Intrinsics.from_fov(448, 448, np.radians(92)), 1536
_CUBE = [
    camera_pose((0, 0, 0), *np.radians(way))
    for way in [(0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, -90)]
]


def film(seed: int, folder: Path, kind: str, rooms: int) -> list[Path]:
    """The videos, which are recorded unless the folder holds them already."""
    videos = [folder / f"{kind}_{number}.mp4" for number in range(len(HEIGHTS_M[kind]))]
    if videos[-1].with_suffix(".npy").exists():
        return videos
    folder.mkdir(parents=True, exist_ok=True)
    house, rng = generate_house(seed), np.random.default_rng(seed)
    house.save(folder / "world.glb")
    caster = RayCaster(house.world)
    walk = _walk(house, caster, rooms, rng)
    yaws = _gaze(walk, caster)
    for number, (video, height_m) in enumerate(zip(videos, HEIGHTS_M[kind], strict=True)):
        stride = round(_STEPS_M[kind] / 0.02)
        poses = _poses(walk, yaws, house.world.ground_z + height_m, kind)
        poses = poses[number * stride // len(videos) :: stride]
        pictures = (caster.render(p, _PHONE).rgb if kind == "phone" else panorama(caster, p) for p in poses)
        write_video(video, (sensed(picture, rng) for picture in pictures))
        np.save(video.with_suffix(".npy"), poses)
    return videos


def write_video(path: Path, pictures) -> None:
    with av.open(path, "w") as video:
        track = video.add_stream("libx264", RATE_HZ, {"crf": "18", "preset": "veryfast"})
        for number, rgb in enumerate(pictures):
            if not number:
                track.height, track.width = rgb.shape[:2]
            video.mux(track.encode(av.VideoFrame.from_ndarray(rgb, "rgb24")))
        video.mux(track.encode())


def _walk(house, caster, rooms, rng):
    """[N, 2] about 2 cm apart."""
    points = house.world.sample_surfaces(0.08, rng)[0]
    heights_m = points[:, 2] - house.world.ground_z
    spots = find_interior(caster)[:, :2]
    clear_m = KDTree(points[(heights_m > 0.1) & (heights_m < 1.8), :2]).query(spots)[0]
    spots, clear_m = spots[clear_m > 0.33], clear_m[clear_m > 0.33]
    graph = nx.Graph()
    for a, b in KDTree(spots).query_pairs(1.5 * SPACING_M):
        graph.add_edge(a, b, weight=np.linalg.norm(spots[a] - spots[b]) / min(clear_m[a], 0.7))
    reachable = np.array(sorted(max(nx.connected_components(graph), key=len)))
    outlines = sorted((shapely.Polygon(room.polygon) for room in house.rooms), key=lambda room: -room.area)
    toured = shapely.union_all(sorted(outlines, key=lambda room: room.centroid.distance(outlines[0]))[:rooms])
    inside = reachable[shapely.contains_xy(toured, *spots[reachable].T)]
    stops = [inside[0]]
    while (apart_m := KDTree(spots[stops]).query(spots[inside])[0]).max() > 1.8:
        stops.append(inside[apart_m.argmax()])
    tour = [stops.pop(0)]
    while stops:
        tour += nx.multi_source_dijkstra(graph, set(stops), tour[-1])[1][-2::-1]
        stops.remove(tour[-1])
    tour += nx.shortest_path(graph, tour[-1], tour[0], "weight")[1:]
    return ndimage.gaussian_filter1d(resample(spots[tour], 0.02), 10, axis=0)


def _gaze(walk, caster):
    """[N] yaws: ahead and to both sides in turn, as far as near walls and an easy rate of turn allow."""
    every = round(_GAZE_STEP_M / 0.02)
    spots, ahead = walk[::every], np.gradient(walk, axis=0)[::every]
    wanted = np.arctan2(ahead[:, 1], ahead[:, 0]) + 0.5 * np.sin(1.3 * _GAZE_STEP_M * np.arange(len(spots)))
    yaws = np.arange(0, 2 * np.pi, _GAZE_STEP_RAD)
    eyes = np.insert(spots, 2, caster.world.ground_z + HEIGHTS_M["phone"][0], axis=1)
    ranges_m = caster.cast(eyes[:, None], np.column_stack([np.cos(yaws), np.sin(yaws), 0 * yaws]))
    in_view_m = ndimage.uniform_filter1d(ranges_m.clip(max=3), 13, axis=1, mode="wrap")
    costs = 1 - np.cos(yaws - wanted[:, None]) + 6 * (_NEAREST_WALL_M - in_view_m).clip(0)
    for step in range(1, len(costs)):
        costs[step] += ndimage.minimum_filter1d(costs[step - 1], 3, mode="wrap")
    chosen = [costs[-1].argmin()]
    for before in costs[-2::-1]:
        chosen.append(min(chosen[-1] + np.array([0, -1, 1]), key=lambda way: before[way % len(yaws)]))
    turns = np.interp(np.arange(len(walk)) / every, np.arange(len(spots)), chosen[::-1])
    return ndimage.gaussian_filter1d(_GAZE_STEP_RAD * turns, 10)


def _poses(walk, yaws, z, kind):
    along_m = 0.02 * np.arange(len(walk))
    pitches = (np.radians(-25) if kind == "phone" else 0) + 0.05 * np.sin(along_m * 2.1)
    heights_m = z + 0.025 * np.sin(along_m * 9)
    return np.array(
        [camera_pose((*xy, h), *way) for xy, h, *way in zip(walk, heights_m, yaws, pitches, strict=True)]
    )


def panorama(caster, world_from_camera):
    """Resampled from the six faces of a cube."""
    rows, cols = (np.indices((_PANORAMA_PX // 2, _PANORAMA_PX), np.float32) + 0.5) * (
        2 * np.pi / _PANORAMA_PX
    )
    rays = np.dstack([-np.sin(rows) * np.sin(cols), -np.cos(rows), -np.sin(rows) * np.cos(cols)])
    faces = np.array(_CUBE, np.float32)[:, :3, :3]
    nearest = (rays @ faces[:, :, 2].T).argmax(axis=2)
    pixels = np.zeros((*nearest.shape, 2), np.float32)
    for number, face in enumerate(faces):
        own = nearest == number
        pixels[own] = _CUBE_FACE.project(rays[own] @ face) + np.array([0, number * _CUBE_FACE.height])
    strip = np.vstack([caster.render(world_from_camera @ face, _CUBE_FACE).rgb for face in _CUBE])
    return cv2.remap(strip, pixels, None, cv2.INTER_LINEAR)


def sensed(rgb, rng):
    grain = 1.5 * rng.standard_normal((*rgb.shape[:2], 1), np.float32)
    return np.clip(rgb * np.float32(rng.lognormal(0, 0.04)) + grain, 0, 255).astype(np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("seed", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kind", choices=HEIGHTS_M, default="phone")
    parser.add_argument("--rooms", type=int, default=2)
    film(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
