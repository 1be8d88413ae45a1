import numpy as np
import pytest

from sage_nav.splats import FEATURE_SIZE, Gaussians, sh_from_colors


@pytest.fixture(scope="session")
def random_gaussians():
    """Makes a seeded cloud all around the origin, with needles, discs, blobs, and faint and solid ones."""

    def make(count, degree=0, seed=0):
        rng = np.random.default_rng(seed)
        quats = rng.normal(size=(count, 4))
        higher = rng.normal(0, 0.3, (count, (degree + 1) ** 2 - 1, 3))
        return Gaussians(
            means=rng.uniform(-3, 3, (count, 3)).astype(np.float32),
            quats_wxyz=(quats / np.linalg.norm(quats, axis=1, keepdims=True)).astype(np.float32),
            scales_m=np.exp(rng.uniform(np.log(0.004), np.log(0.3), (count, 3))).astype(np.float32),
            opacities=rng.uniform(-0.05, 1.3, count).clip(0, 1).astype(np.float32),
            sh=np.hstack([sh_from_colors(rng.random((count, 3))), higher]).astype(np.float32),
            features=rng.uniform(-1, 1, (count, FEATURE_SIZE)).astype(np.float16),
            object_ids=rng.choice([-1, 0, 7, 1000, 123_456], count).astype(np.int32),
        )

    return make
