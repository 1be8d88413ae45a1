"""Sheets, walls and fragments, on flat patches whose looks are given."""

from types import SimpleNamespace

import numpy as np
import pytest

from sage_nav.geometry import Frame, Intrinsics, camera_pose
from sage_nav.geometry.groups import unit
from sage_nav.grounding.classes import Classes
from sage_nav.language import vocabulary
from sage_nav.mapping.surface.surfels import Surfels
from sage_nav.mapping.things.clustering import Rule, agglomerate, find_contacts
from sage_nav.mapping.things.fragments import absorb_fragments
from sage_nav.mapping.things.pieces import Pieces
from sage_nav.mapping.things.segments import segment
from sage_nav.mapping.things.sheets import blends_in, find_sheets
from sage_nav.mapping.things.structure import find_structure

LABELS = [entry.label for entry in vocabulary().objects]
AXES = np.eye(len(LABELS) + 1, dtype=np.float32)
CLASSES = Classes(vocabulary().objects, lambda labels: AXES[: len(labels)])
GROUND = SimpleNamespace(heights_m=lambda points: points[:, 2], roughness_m=0.03)
UP, WEST = (0, 0, 1), (-1, 0, 0)


def look(**logits):
    row = sum(logit / 100 * AXES[LABELS.index(label.replace("_", " "))] for label, logit in logits.items())
    return row + np.sqrt(1 - row @ row) * AXES[-1]


def surfels_of(patches, noise=0.0):
    """Each patch is (low corner, high corner, normal), and has its index as its instance."""
    grids = [
        np.stack(np.meshgrid(*(np.arange(a, b + 1e-6, 0.02) for a, b in zip(low, high, strict=True))), -1)
        for low, high, _ in patches
    ]
    points = np.concatenate([grid.reshape(-1, 3) for grid in grids])
    numbers = np.repeat(range(len(patches)), [grid.size // 3 for grid in grids])
    normals, rng = np.array([patch[2] for patch in patches], float)[numbers], np.random.default_rng(0)
    points += normals * rng.normal(0, 0.01 * noise, (len(points), 1))
    normals = unit(normals + rng.normal(0, 0.8 * noise, normals.shape))
    floats = (np.float32(part) for part in (points, normals, np.full_like(points, 0.8)))
    return Surfels(*floats, numbers.astype(np.int32))


def cut(patches):
    """The segments, and the patch of each."""
    segments = segment(surfels_of(patches), GROUND)
    patch_of_segment = np.empty(len(segments), int)
    patch_of_segment[segments.of_node] = segments.nodes.instances
    return segments, patch_of_segment


def pieces_of(patches, looks, in_wall=False):
    segments, of_segment = cut(patches)
    pieces = Pieces(segments, CLASSES, np.full(len(segments), in_wall), of_segment, np.array(looks))
    return pieces, find_contacts(segments, np.ones(len(segments), bool))


@pytest.mark.parametrize("noise", [0, 1])
def test_a_corner_is_two_sheets_however_noisy_the_sensor(noise):
    corner = surfels_of(
        [((2, 0, 0.2), (2, 1.5, 1.7), WEST), ((0.5, 1.5, 0.2), (2, 1.5, 1.7), (0, -1, 0))], noise
    )
    nameless = Surfels(corner.points, corner.normals, corner.colors, np.full(len(corner), -1, np.int32))
    segments = segment(nameless, GROUND)
    sheets = find_sheets(segments)[segments.of_surfel]
    first, second = (sheets[corner.instances == side] for side in (0, 1))
    assert 0 <= np.median(first) != np.median(second) >= 0
    assert np.mean(first == np.median(first)) > 0.85 and np.mean(second == np.median(second)) > 0.85


def test_a_plain_front_with_air_above_it_is_no_wall_and_a_wall_is_no_backpack():
    segments, patch = cut([((3, -1.5, 0.1), (3, 1.5, 2.5), WEST), ((2.4, -0.5, 0.1), (2.4, 0.5, 1.9), WEST)])
    lens = Intrinsics.from_fov(160, 160, np.pi / 2)
    across_m, down_m = np.moveaxis(2.4 * lens.rays()[..., :2], -1, 0)
    depth_m = np.where((np.abs(across_m) < 0.5) & (1.2 - down_m < 1.9), 2.4, 3.0).astype(np.float32)
    frame = Frame(np.zeros((160, 160, 3), np.uint8), depth_m, lens, camera_pose(np.array([0, 0, 1.2]), 0, 0))
    looks = np.array([look(wall=7, wardrobe=9, backpack=14), look(wall=7, wardrobe=9)])
    _, is_wall = find_structure(segments, looks[patch], CLASSES, [frame])
    assert (is_wall == (patch == 0)).all()


@pytest.mark.parametrize(("in_wall", "label"), [(True, "poster"), (False, "guitar")])
def test_a_guitar_that_is_flush_with_a_wall_is_a_picture_of_one(in_wall, label):
    pieces, _ = pieces_of([((2, 0, 1), (2, 0.6, 1.8), WEST)], [look(guitar=13, poster=10)], in_wall)
    assert LABELS[CLASSES.best_things(pieces.logits(whole=True))[0][0]] == label
    assert pieces.is_depicted().tolist() == [in_wall]


def test_a_flake_of_a_wall_blends_in_but_not_a_red_switch_or_a_white_box_before_it():
    wall, flake = ((2, 0, 0.5), (2, 1.5, 1.5), WEST), ((1.95, 0.2, 1), (1.95, 0.35, 1.15), WEST)
    switch, box = ((1.95, 1, 1), (1.95, 1.15, 1.15), WEST), ((1.7, 0.6, 1), (1.7, 0.75, 1.15), WEST)
    segments, patch = cut([wall, flake, switch, box])
    segments.colors[patch == 2] += (0, 1, 0)
    assert (blends_in(segments, patch == 0) == (patch <= 1)).all()
    assert not blends_in(segments, patch < 0).any()


def test_a_doubtful_scrap_joins_the_thing_that_it_hangs_in_but_not_the_one_it_stands_on():
    top, shelf = ((0, 0, 0.74), (1.2, 0.8, 0.74), UP), ((0, 0, 0.3), (1.2, 0.8, 0.3), UP)
    apron, on_the_shelf = ((0, 0.2, 0.6), (0, 0.5, 0.72), WEST), ((0.5, 0.3, 0.32), (0.5, 0.44, 0.46), WEST)
    scrap = look(stereo=9, radio=9, toaster=9, book=8)
    pieces, contacts = pieces_of([top, shelf, apron, on_the_shelf], [look(table=14)] * 2 + [scrap] * 2)
    table, hanging, standing = absorb_fragments(pieces.joined(np.array([0, 0, 1, 2])), contacts)
    assert table == hanging != standing


@pytest.mark.parametrize(("width_m", "objects"), [(0.2, 1), (0.48, 2)])
def test_a_gap_is_bridged_within_one_chair_but_not_between_two(width_m, objects):
    backs = [((1, y, 0.4), (1, y + width_m, 0.9), WEST) for y in (0, width_m + 0.14)]
    pieces, contacts = pieces_of(backs, [look(chair=14), look(office_chair=14, chair=13)])
    assert len(set(agglomerate(pieces, contacts, Rule(0.4, 0.5, 0)))) == objects


@pytest.mark.parametrize(("x", "is_leg"), [(1.02, True), (0.85, False)])
def test_a_post_joins_the_seat_that_it_carries_whatever_it_looks_like(x, is_leg):
    seat, post = ((1, 0, 0.45), (1.45, 0.45, 0.45), UP), ((x, 0.02, 0.06), (x, 0.08, 0.38), WEST)
    pieces, contacts = pieces_of([seat, post], [look(chair=16), look(side_table=16)])
    assert (len(set(absorb_fragments(pieces, contacts))) == 1) == is_leg
