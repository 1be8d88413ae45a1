import numpy as np

from sage_nav.mapping.surface.depth import without_grain


def scene_m():
    """A slanted wall about 3 m away, with a hole in the readings and a pole 15 cm before it."""
    depth_m = 1 / (0.3 + 0.0004 * np.arange(160) + 0.0002 * np.arange(120)[:, None])
    depth_m[:, 70] -= 0.15
    depth_m[20:40, 20:40] = 0
    return depth_m.astype(np.float32)


def test_noise_is_evened_out_and_thin_things_stay():
    truth_m = scene_m()
    noisy_m = truth_m + 0.0015 * truth_m**2 * np.random.default_rng(0).standard_normal(
        truth_m.shape, np.float32
    )
    errors_m = without_grain(noisy_m) - truth_m
    assert errors_m.std() < 0.35 * (noisy_m - truth_m).std()
    assert abs(errors_m[:, 70].mean()) < 0.005 and not errors_m[truth_m == 0].any()


def test_exact_depth_and_empty_images_stay_as_they_are():
    assert np.abs(without_grain(scene_m()) - scene_m()).max() < 1e-5
    assert not without_grain(np.zeros((48, 64), np.float32)).any()
