"""Corners are followed over pictures whose true motion is known."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from scipy import ndimage

from sage_nav.capture.lens import Lens
from sage_nav.capture.video.breaks import find_breaks
from sage_nav.capture.video.loops import trusted_pairs
from sage_nav.capture.video.matching import Matches
from sage_nav.capture.video.stills import Still
from sage_nav.capture.video.tracking import Corners, Tracker
from sage_nav.geometry import Intrinsics, camera_pose, invert, transform_points

CAMERA = Intrinsics.from_fov(320, 240, 1.2)
SIZE = np.array(CAMERA[4:])


def followed(wall, motions):
    """How far each corner that lasts ends from where it should."""
    tracker = Tracker()
    first, *_, last = (tracker.follow(cv2.warpAffine(wall, motion, CAMERA[4:])) for motion in motions)
    then, now = first.shared_with(last).T
    on_wall = cv2.transform(first.places[None, then] * SIZE - 0.5, cv2.invertAffineTransform(motions[0]))
    return np.linalg.norm(cv2.transform(on_wall, motions[-1])[0] - (last.places[now] * SIZE - 0.5), axis=1)


def noise(seed):
    return 128 + 200 * ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(500, 700)), 2.5)


def test_corners_do_not_drift_through_a_pan_a_roll_and_a_zoom():
    motions = [
        cv2.getRotationMatrix2D((300, 200), k, 1 + 0.02 * k) - [[0, 0, 90 + 9 * k], [0, 0, 90]]
        for k in range(10)
    ]
    misses_px = followed(noise(0).astype(np.uint8), motions)
    assert len(misses_px) > 40 and np.percentile(misses_px, 95) < 0.3


def test_no_corner_slips_to_its_twin_on_a_striped_wall():
    wall = noise(1)
    wall[:220] = 100 + 60 * (np.arange(700) % 16 < 8)
    wall[150:220] = 220
    # The stripes are nearer than the rest, and pass by 11 pixels more in each picture.
    tracker, starts = Tracker(), {}
    for k in range(4):
        picture = np.vstack([wall[90:220, 14 * k : 14 * k + 320], wall[220:330, 3 * k : 3 * k + 320]])
        corners = tracker.follow(picture.astype(np.uint8))
        for id_, (x, y) in zip(corners.ids, corners.places * SIZE, strict=True):
            on_wall = x + k * (14 if y < 100 else 3)
            assert 100 < y < 145 or on_wall == pytest.approx(starts.setdefault(id_, on_wall), abs=1)
    assert len(starts) > 30


def matches_of(pixels, pairs):
    """Each still has the same features, in the same order."""
    count, no = len(pixels[0]), np.zeros(len(pairs), bool)
    features = np.tile(np.arange(count)[:, None], (len(pairs), 2))
    counts = np.full(len(pixels), count), np.full(len(pairs), count)
    return Matches(np.vstack(pixels), counts[0], np.reshape(pairs, (-1, 2)), features, counts[1], no, no, no)


def test_a_panorama_that_a_look_alike_pulled_aside_is_a_break():
    points = np.random.default_rng(0).uniform((2, -0.5, 0), (4, 1.3, 2), (80, 3))
    poses = np.array([camera_pose((0, 0.3 * k, 1), 0, 0) for k in range(4)])
    stills = [Still(str(k), Path(), 0, k, Lens(CAMERA), "known", face=0) for k in range(4)]
    pixels = [CAMERA.project(transform_points(invert(pose), points)) for pose in poses]
    matches, lenses = matches_of(pixels, [(0, 1), (1, 2), (2, 3)]), np.tile([*CAMERA[:4], 0], (4, 1))
    assert find_breaks(stills, matches, poses, lenses) == []
    poses[2:, 0, 3] += 0.4
    assert find_breaks(stills, matches, poses, lenses) == [1]


def test_a_jump_in_size_is_a_break():
    rng = np.random.default_rng(0)
    points = rng.uniform((2, -0.5, 0.5), (4, 1.3, 1.5), (80, 3))
    poses = np.array([camera_pose((0, 0.12 * k, 1), 0, 0) for k in range(8)])
    stills = []
    for frame, pose in enumerate(poses):
        pixels = CAMERA.project(transform_points(invert(pose), points)) + rng.normal(0, 0.2, (80, 2))
        corners = Corners(np.arange(80), (pixels + 0.5) / SIZE, np.zeros(80))
        stills.append(Still(str(frame), Path(), 0, frame, Lens(CAMERA), "known", corners=corners))
    matches = matches_of([np.zeros((0, 2))] * 8, [])
    lenses = np.tile([*CAMERA[:4], 0], (8, 1))
    assert find_breaks(stills, matches, poses, lenses) == []
    poses[5:, 1, 3] = poses[4, 1, 3] + 2 * (poses[5:, 1, 3] - poses[4, 1, 3])
    assert find_breaks(stills, matches, poses, lenses) == [4]


def test_a_panorama_trusts_its_neighbour_and_its_two_best_partners():
    stills = [Still(str(k), Path(), 0, k, Lens(CAMERA), "known", face=0) for k in range(7)]
    matches = matches_of([np.zeros((0, 2))] * 7, [(0, 1), (0, 2), (0, 4), (0, 6)])
    matches = matches._replace(match_counts=np.array([20, 90, 30, 80]), is_solid=np.ones(4, bool))
    assert trusted_pairs(stills, matches).tolist() == [True, True, False, True]
