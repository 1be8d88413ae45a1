import dataclasses

import numpy as np

from sage_nav.scene import SceneMap, SceneObject
from sage_nav.scene.pictures.picture import Route, draw_map
from sage_nav.splats import sh_from_colors


def test_the_ceiling_is_cut_away_and_north_is_up(scene):
    layer = scene.gaussians
    means = np.concatenate([layer.means * (1, 1, 0), layer.means * (1, 1, 0) + (0, 0, 2.5)])
    colors = np.where(means[:, 2:] > 2, (0, 0, 1), np.where(means[:, 1:2] > 1.5, (1, 0, 0), (0, 1, 0)))
    both = dataclasses.replace(layer.take(np.arange(1400) % 700), means=means, sh=sh_from_colors(colors))
    pixels = np.asarray(draw_map(dataclasses.replace(scene, read_gaussians=lambda: both)))
    red, green, blue = (np.argwhere((pixels == color).all(axis=2)) for color in np.eye(3) * 255)
    assert len(red) > 10_000 and len(green) > 10_000 and len(blue) == 0
    assert red[:, 0].mean() < green[:, 0].mean()


def test_any_map_gives_a_picture_of_modest_size():
    far_apart = tuple(SceneObject(id=str(x), label="cup " * 50, center=(x, 0, 0)) for x in (0, 5e6))
    for scene in (SceneMap(), SceneMap(far_apart)):
        assert max(draw_map(scene, [Route(np.zeros((1, 3)), "stay\nhere " * 99)]).size) < 1600
