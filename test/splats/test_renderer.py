"""Every back end against one plain torch reference, and against cases that can be worked out by hand."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.spatial.transform import Rotation
from scipy.special import factorial, lpmv

from sage_nav.errors import BadInput, MissingDependency
from sage_nav.geometry import Intrinsics, camera_pose
from sage_nav.splats import Gaussians, Rendering, backends, make_renderer, read_splats, sh_from_colors
from sage_nav.splats.cpu import culling
from sage_nav.splats.cpu import renderer as cpu
from sage_nav.splats.cpu.projection import project

CAMERA = Intrinsics(70.0, 62.0, 31.2, 27.9, 75, 50)  # off centre, and no whole number of tiles


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda":
        if not torch.cuda.is_available():
            pytest.skip("no GPU")
        pytest.importorskip("gsplat")
    return request.param


def harmonics(directions, degree):
    """[N, (degree + 1)^2] real spherical harmonics, from their definition."""
    x, y, z = (directions / np.linalg.norm(directions, axis=1, keepdims=True)).T
    columns = []
    for n in range(degree + 1):
        for m in range(-n, n + 1):
            norm = (2 if m else 1) * (2 * n + 1) / (4 * np.pi) * factorial(n - abs(m)) / factorial(n + abs(m))
            wave = (np.sin if m < 0 else np.cos)(abs(m) * np.arctan2(y, x))
            columns.append(np.sqrt(norm) * lpmv(abs(m), n, z) * wave)
    return np.column_stack(columns)


def reference(gaussians, map_from_camera, camera):
    """Every Gaussian at every pixel, in float64: no culling, no tiles, no early stop."""

    def tensor(array):
        return torch.tensor(np.asarray(array, np.float64))

    rotation, offsets = map_from_camera[:3, :3], gaussians.means - map_from_camera[:3, 3]
    depths = offsets @ rotation[:, 2]
    order = np.argsort(depths)[np.sort(depths) > 0.05]
    g, offsets = gaussians.take(order), offsets[order]
    points = tensor(offsets @ rotation)
    axes = tensor(
        rotation.T @ Rotation.from_quat(g.quats_wxyz[:, [1, 2, 3, 0]]).as_matrix() * g.scales_m[:, None]
    )

    focal, center, size = tensor(camera).reshape(3, 2)
    centers = focal * points[:, :2] / points[:, 2:] + center
    held = centers.clamp(-0.15 * size - 0.5, 1.15 * size - 0.5)
    jacobians = (
        torch.cat([focal.diag().expand(len(g), 2, 2), (center - held)[..., None]], 2) / points[:, 2:, None]
    )
    covariances = (jacobians @ axes) @ (jacobians @ axes).mT + 0.3 * torch.eye(2)

    pixels = torch.cartesian_prod(torch.arange(camera.height), torch.arange(camera.width)).flip(1)
    deltas = pixels - centers[:, None]
    alphas = tensor(g.opacities).clamp(max=0.99)[:, None] * torch.exp(
        -0.5 * (deltas @ covariances.inverse() * deltas).sum(2)
    )
    alphas[alphas < 1 / 255] = 0
    light = torch.cumprod(1 - alphas, 0)
    weights = (alphas * light / (1 - alphas)).T.reshape(camera.height, camera.width, -1)

    colors = (0.5 + (tensor(harmonics(offsets, g.sh_degree))[..., None] * tensor(g.sh)).sum(1)).clamp(min=0)
    alpha = weights.sum(2)
    return Rendering(
        rgb=(weights @ colors).clamp(max=1).numpy(),
        depth_m=torch.where(alpha >= 0.5, weights @ points[:, 2] / alpha, 0).numpy(),
        alpha=alpha.numpy(),
        features=(weights @ tensor(g.features)).numpy(),
        object_ids=np.append(g.object_ids, -1)[(light > 0.5).sum(0)].reshape(alpha.shape),
    )


def assert_matches_reference(gaussians, pose, device, camera=CAMERA):
    """Back ends stop early at an almost dark pixel, and rounding decides the few that sit on a threshold."""
    got = make_renderer(gaussians, device).render(pose, camera, features=True, object_ids=True)
    expected = reference(gaussians, pose, camera)
    assert expected.alpha.mean() > 0.05
    for name in ("rgb", "alpha", "features"):
        errors = np.abs(getattr(got, name) - getattr(expected, name))
        assert errors.max() < 0.015, name
        assert errors.mean() < 0.001, name
    clear = np.abs(expected.alpha - 0.5) > 0.005
    np.testing.assert_allclose(got.depth_m[clear], expected.depth_m[clear], rtol=0.01, atol=0.02)
    assert (got.object_ids == expected.object_ids).mean() > 0.998


def balls(means, scale_m, opacity=1.0, **extras):
    count = len(means)
    return Gaussians(
        np.array(means, np.float32),
        np.tile(np.float32([1, 0, 0, 0]), (count, 1)),
        np.full((count, 3), scale_m, np.float32),
        np.full(count, opacity, np.float32),
        sh_from_colors(np.tile([1.0, 0.5, 0.0], (count, 1))),
        **extras,
    )


@pytest.mark.parametrize("seed", range(8))
def test_random_clouds_match_the_reference(random_gaussians, device, seed):
    rng = np.random.default_rng(seed)
    pose = np.eye(4)
    pose[:3] = np.column_stack([Rotation.from_rotvec(rng.normal(size=3)).as_matrix(), rng.uniform(-1, 1, 3)])
    assert_matches_reference(random_gaussians(1500, degree=seed % 4, seed=seed), pose, device)


def test_a_large_image_matches_the_reference(random_gaussians, device):
    cloud = random_gaussians(40)
    cloud = replace(cloud, scales_m=6 * cloud.scales_m)
    assert_matches_reference(cloud, camera_pose([-4, 0, 0], 0.0), device, CAMERA.resized(401, 283))


def test_a_trained_splat_matches_the_reference(random_gaussians, data_dir, device):
    trained = read_splats(data_dir / "splat_formats/gaussian_splatting_web/pc_short.ply")
    extras = random_gaussians(len(trained))
    trained = replace(trained, features=extras.features, object_ids=extras.object_ids)
    prominent = np.argmax(np.sort(trained.scales_m)[:, 1] * trained.opacities)
    back_m = 6 * trained.scales_m[prominent].max()
    assert_matches_reference(trained, camera_pose(trained.means[prominent] - (back_m, 0, 0), 0.0), device)


def test_a_gaussian_beside_the_view_still_reaches_into_it(random_gaussians, device):
    extras = random_gaussians(1)
    for mean in ([-1.3, 0, 2], [1.6, 0, 2], [0, -1.3, 2], [0, 1.1, 2]):
        ball = balls([mean], 0.5, features=extras.features, object_ids=extras.object_ids)
        assert_matches_reference(ball, np.eye(4), device)


def test_a_point_lands_where_opencv_puts_it(device):
    point = np.array([0.31, -0.22, 2.0])
    view = make_renderer(balls([point], 0.06), device).render(np.eye(4), CAMERA)
    centroid = (np.indices(view.alpha.shape) * view.alpha).sum(axis=(1, 2)) / view.alpha.sum()
    np.testing.assert_allclose(centroid[::-1], CAMERA.project(point), atol=0.01)
    np.testing.assert_allclose(view.depth_m[view.alpha >= 0.5], 2.0, rtol=1e-5)
    assert not view.depth_m[view.alpha < 0.5].any()
    np.testing.assert_allclose(view.rgb, view.alpha[..., None] * [1.0, 0.5, 0.0], atol=1e-5)
    assert view.features is None and view.object_ids is None


def test_object_ids_are_never_blended(device):
    pair = balls([[-0.2, 0, 2], [0.2, 0, 2.1]], 0.3, opacity=0.8, object_ids=np.int32([10, 20]))
    ids = make_renderer(pair, device).render(np.eye(4), CAMERA, object_ids=True).object_ids
    assert ids.dtype == np.int32
    assert set(np.unique(ids)) == {-1, 10, 20}
    assert (ids[28, 24], ids[28, 44]) == (10, 20)


@pytest.mark.parametrize("count", [0, 5])
def test_an_empty_view_is_blank(random_gaussians, device, count):
    renderer = make_renderer(random_gaussians(count, degree=1), device)
    view = renderer.render(camera_pose([50, 0, 0], 0.0), CAMERA, features=True, object_ids=True)
    assert view.rgb.shape == (50, 75, 3) and view.features.shape == (50, 75, 32)
    assert not (view.rgb.any() or view.alpha.any() or view.depth_m.any() or view.features.any())
    assert (view.object_ids == -1).all()


def test_slabs_and_threads_do_not_change_the_image(random_gaussians, monkeypatch):
    renderer = make_renderer(random_gaussians(40_000, degree=1), "cpu")
    poses = [camera_pose([0, 0, 0], yaw, 0.3) for yaw in range(3)] + [camera_pose([-6, 3, 0], 0.0)]

    def render(first_slab_chunks, threads):
        monkeypatch.setattr(culling, "FIRST_SLAB_CHUNKS", first_slab_chunks)
        monkeypatch.setattr(cpu, "THREADS", threads)
        return [vars(renderer.render(pose, CAMERA, features=True, object_ids=True)) for pose in poses]

    np.testing.assert_equal(render(1, 5), render(10**6, 1))


def test_what_is_beside_the_view_or_behind_a_wall_is_not_projected(monkeypatch):
    wall = np.mgrid[-1:1:0.02, -1:1:0.02, 1:1.1:0.05].reshape(3, -1).T
    rest = np.random.default_rng(0).uniform((-20, -20, 3), (20, 20, 20), (300_000, 3))
    counts = []
    monkeypatch.setattr(culling, "FIRST_SLAB_CHUNKS", 16)
    monkeypatch.setattr(cpu, "project", lambda *args: counts.append(len(args[1]) * 64) or project(*args))
    view = make_renderer(balls(np.vstack([wall, rest]), 0.02), "cpu").render(np.eye(4), CAMERA)
    np.testing.assert_allclose(view.depth_m, 1.0, atol=0.01)
    assert sum(counts) < 40_000


def test_extreme_shapes_give_finite_images(random_gaussians, device):
    cloud = random_gaussians(2000, degree=3)
    scales_m = np.random.default_rng(0).choice([0, 1e-8, 0.01, 1e4], (2000, 3), p=[0.3, 0.3, 0.39, 0.01])
    renderer = make_renderer(replace(cloud, scales_m=scales_m.astype(np.float32)), device)
    view = renderer.render(camera_pose(cloud.means[0], 1.0), CAMERA, features=True, object_ids=True)
    assert all(np.isfinite(image).all() for image in vars(view).values())
    assert view.alpha.min() >= 0 and view.alpha.max() <= 1
    assert set(np.unique(view.object_ids)) <= set(cloud.object_ids)


def test_threads_may_share_a_renderer(random_gaussians, device):
    renderer = make_renderer(random_gaussians(3000), device)
    poses = [camera_pose([0, 0, 0], yaw) for yaw in np.linspace(0, 6, 24)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda pose: renderer.render(pose, CAMERA), poses))
    for pose, view in zip(poses, together, strict=True):
        np.testing.assert_array_equal(view.rgb, renderer.render(pose, CAMERA).rgb)


@pytest.mark.parametrize(
    ("pose", "camera", "options", "cause"),
    [
        (np.full((4, 4), np.nan), CAMERA, {}, "finite"),
        (np.eye(3), CAMERA, {}, "4x4"),
        (np.diag([2, 2, 2, 1]), CAMERA, {}, "not rigid"),
        (np.diag([1, 1, -1, 1]), CAMERA, {}, "not rigid"),
        (np.eye(4), CAMERA._replace(width=10**6), {}, "pixels a side"),
        (np.eye(4), CAMERA._replace(fx=0.0), {}, "focal"),
        (np.eye(4), CAMERA, {"features": True}, "features"),
        (np.eye(4), CAMERA, {"object_ids": True}, "object ids"),
    ],
)
def test_bad_requests_name_their_cause(pose, camera, options, cause):
    with pytest.raises(BadInput, match=cause):
        make_renderer(balls([[0, 0, 1]], 0.1), "cpu").render(pose, camera, **options)


@pytest.mark.parametrize(("driver", "cause"), [(False, "NVIDIA driver"), (True, "gsplat")])
def test_without_cuda_auto_uses_the_cpu_and_cuda_says_why_not(monkeypatch, driver, cause):
    monkeypatch.setattr(backends, "_has_nvidia_driver", lambda: driver)
    monkeypatch.setitem(sys.modules, "gsplat", None)
    assert make_renderer(balls([[0, 0, 1]], 0.1)).device == "cpu"
    with pytest.raises(MissingDependency, match=cause):
        make_renderer(balls([[0, 0, 1]], 0.1), "cuda")


@pytest.mark.parametrize("device", ["cuda"], indirect=True)
def test_auto_prefers_the_gpu(device):
    assert make_renderer(balls([[0, 0, 1]], 0.1)).device == device


def test_heavy_imports_wait_until_they_are_needed():
    script = """
import sys, numpy as np
from sage_nav.splats import Gaussians, backends
assert not {"numba", "gsply", "torch"} & set(sys.modules)
backends._has_nvidia_driver = lambda: False
backends.make_renderer(Gaussians(*(np.ones((1, *shape)) for shape in [(3,), (4,), (3,), (), (1, 3)])))
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
