"""Without a GPU, the CUDA renderer runs through gsplat's own Python, over stand-ins for its kernels."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from gsplat.cuda import _torch_impl as plain
from gsplat.cuda import _wrapper

from sage_nav.geometry import Intrinsics, Pose2D, camera_pose
from sage_nav.splats import cuda, make_renderer
from sage_nav.splats.layers import LayeredRenderer
from sage_nav.splats.moving import joined_gaussians, moved_gaussians

LENS = Intrinsics.from_fov(20, 12, 1.2)
POSES = np.array([camera_pose((0.3 * turn, 0, 0), turn, 0.1) for turn in range(5)])


def project(means, _, quats, scales, opacities, poses, lenses, width, height, blur, near, far, *rest):
    covariances, _ = plain._quat_scale_to_covar_preci(quats, scales, compute_preci=False)
    return plain._fully_fused_projection(means, covariances, poses, lenses, width, height, blur, near, far)


def sort(means2d, radii, depths, _, __, count, tile_px, across, down, *rest):
    """One list for each image, as if it were one tile."""
    cameras, rows = (radii > 0).all(dim=-1).nonzero().T
    order = (cameras * 1e3 + depths[cameras, rows].double()).argsort()
    return None, cameras[order], (cameras * means2d.shape[1] + rows)[order]


def offsets(cameras, count, across, down):
    return torch.searchsorted(cameras, torch.arange(count))[:, None, None].expand(count, down, across)


def layers(means2d, conics, opacities, width, height, _, starts, flat_ids):
    """For each image, its Gaussians' flat ids [K] and their alphas [pixels, K]."""
    y, x = (torch.tensor(np.indices((height, width)), dtype=torch.float32).reshape(2, -1, 1) + 0.5).unbind()
    for ids in flat_ids.tensor_split(starts[1:, 0, 0].tolist()):
        (u, v), (xx, xy, yy) = means2d.flatten(0, 1)[ids].T, conics.flatten(0, 1)[ids].T
        power = (xx * (x - u) ** 2 + yy * (y - v) ** 2) / 2 + xy * (x - u) * (y - v)
        alphas = opacities.flatten()[ids] * torch.exp(-power)
        yield ids, alphas * (alphas >= 1 / 255)


def blend(means2d, conics, colors, opacities, _, __, width, height, *lists):
    images = []
    for ids, alphas in layers(means2d, conics, opacities, width, height, *lists):
        weights = alphas * (1 - alphas).cumprod(1) / (1 - alphas)
        images.append(torch.cat([weights @ colors.flatten(0, 1)[ids], weights.sum(1, keepdim=True)], 1))
    images = torch.stack(images).unflatten(1, (height, width))
    return images[..., :-1], images[..., -1:], torch.empty(0)


def indices(_, __, light, means2d, conics, opacities, width, height, *lists):
    rows, pixels = [], []
    for image, (ids, alphas) in enumerate(layers(means2d, conics, opacities, width, height, *lists)):
        pixel, rank = (
            ((alphas > 0) & (light[image].reshape(-1, 1) * (1 - alphas).cumprod(1) > 1e-4)).nonzero().T
        )
        rows.append(ids[rank] % means2d.shape[1])
        pixels.append(pixel + image * width * height)
    return torch.cat(rows), torch.cat(pixels)


KERNELS = {
    "CameraModelType.PINHOLE": None,
    "projection_ewa_3dgs_fused_fwd": project,
    "spherical_harmonics_fwd": lambda degree, directions, sh, _: plain._spherical_harmonics(
        degree, directions, sh
    ),
    "intersect_tile": sort,
    "intersect_offset": offsets,
    "rasterize_to_pixels_3dgs_fwd": blend,
    "rasterize_to_indices_3dgs": indices,
}


@pytest.fixture(params=["stand-in", "cuda"])
def gpu_renderer(request, monkeypatch):
    if request.param == "stand-in":
        monkeypatch.setattr(_wrapper, "_make_lazy_cuda_func", KERNELS.__getitem__)
        monkeypatch.setattr(_wrapper, "_make_lazy_cuda_obj", KERNELS.__getitem__)
        monkeypatch.setattr(torch.cuda, "current_stream", lambda: SimpleNamespace(synchronize=lambda: None))
        monkeypatch.setattr(cuda, "_load_kernels", lambda: None)
        monkeypatch.setattr(cuda, "_DEVICE", "cpu")
    elif not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")
    return cuda.CudaRenderer


def assert_alike(image, wanted, share):
    for name, pixels in vars(wanted).items():
        if pixels is not None:
            assert np.isclose(getattr(image, name), pixels, atol=0.03).mean() >= share, name


@pytest.mark.parametrize(("degree", "features"), [(0, False), (2, False), (0, True)])
def test_a_batch_shows_what_the_cpu_draws_one_by_one(
    gpu_renderer, random_gaussians, monkeypatch, degree, features
):
    gaussians, extras = random_gaussians(1500, degree), {"features": features, "object_ids": True}
    monkeypatch.setattr(cuda, "_BATCH_BYTES", 3_600_000)  # two or three views
    renderer, cpu = gpu_renderer(gaussians), make_renderer(gaussians, "cpu")
    images = [*renderer.render_batch(POSES, LENS, **extras), renderer.render(POSES[1], LENS, **extras)]
    for image, pose in zip(images, [*POSES, POSES[1]], strict=True):
        assert_alike(image, cpu.render(pose, LENS, **extras), 0.98)
    assert (images[0].object_ids > 0).mean() > 0.1 and renderer.render_batch([], LENS) == []


def test_a_batch_leaves_room_for_the_lists_that_object_ids_need():
    pixels, layers_a_pixel, bytes_each = 320 * 240, 30, 100
    views = cuda._views_at_once(50_000, pixels, features=False, object_ids=True)
    assert 1 < views < 2**30 / (pixels * layers_a_pixel * bytes_each)


def test_a_layer_shows_as_its_gaussians_would_in_their_new_place(random_gaussians):
    def sheet(x, half_m, id_):
        cloud = random_gaussians(4000, 1, seed=id_ + 1)
        means = cloud.means * np.float32([0, half_m / 3, half_m / 3]) + np.float32([x, 0, 0])
        sizes = np.full((4000, 3), half_m / 25, np.float32)
        return replace(
            cloud, means=means, scales_m=sizes, sh=cloud.sh[:1].repeat(4000, 0), object_ids=np.full(4000, id_)
        )

    wall, near, hidden = sheet(4, 4, -1), sheet(2, 0.4, 0), sheet(3, 0.4, 1)
    moves, lens = {0: Pose2D(0, -0.2, 0.4).matrix(), 1: Pose2D(2, -1).matrix()}, LENS.resized(80, 48)
    layered = LayeredRenderer(joined_gaussians(wall, near, hidden), [0, 1])
    images = layered.render(POSES[[0, 0]], lens, [moves, {}], object_ids=True)
    truths = [
        (wall, moved_gaussians(near, moves[0]), moved_gaussians(hidden, moves[1])),
        (wall, near, hidden),
    ]
    for image, parts in zip(images, truths, strict=True):
        wanted = make_renderer(joined_gaussians(*parts)).render(POSES[0], lens, object_ids=True)
        assert_alike(image, replace(wanted, depth_m=None), 0.99)
        assert np.isclose(image.depth_m, wanted.depth_m, atol=0.03).mean() > 0.9  # but for blended rims
        assert (image.object_ids == 0).mean() > 0.1 and 1 not in image.object_ids
