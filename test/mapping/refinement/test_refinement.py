"""Joint optimisation, on exact views of a striped wall with a board in front of it."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.utils._pytree import tree_leaves

from sage_nav.geometry import Frame, Intrinsics, camera_pose
from sage_nav.mapping.checkpoints import Checkpoints
from sage_nav.mapping.quality import score_gaussians
from sage_nav.mapping.refinement import losses, refine, rounds, targets
from sage_nav.mapping.refinement.losses import shifted
from sage_nav.mapping.refinement.schedule import ON_CPU, ON_GPU
from sage_nav.mapping.surface.discs import make_gaussians
from sage_nav.mapping.surface.fusion import fuse
from sage_nav.splats import make_renderer

CAMERA = Intrinsics.from_fov(96, 72, 0.9)
WALL_X, BOARD_X = 1.5, 1.1
DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
]


def view(y, z, yaw):
    """The top of the wall gives no depth."""
    pose = camera_pose((0, y, z), yaw)
    rays = CAMERA.rays() @ pose[:3, :3].T
    on_board = (np.abs(pose[1:3, 3] + rays[..., 1:] * BOARD_X / rays[..., :1]) < 0.15).all(axis=2)
    depth_m = np.where(on_board, BOARD_X, WALL_X) / rays[..., 0]
    points = pose[:3, 3] + rays * depth_m[..., None]
    rgb = np.where(
        on_board[..., None], (0.9, 0.1, 0.1), 0.5 + 0.3 * np.sin(points[..., [1, 2, 1]] * (45, 30, 9))
    )
    return Frame((255 * rgb).astype(np.uint8), (depth_m * (points[..., 2] < 0.35)).astype("f"), CAMERA, pose)


FRAMES = [view(y, z, -0.3 * y) for y in np.linspace(-0.3, 0.3, 4) for z in (-0.1, 0.0, 0.1)]
HELD_OUT = [view(0.02, 0.04, 0.0), view(-0.17, -0.03, 0.04)]


@pytest.fixture(scope="module")
def fused():
    surfels = fuse(FRAMES, 0.0)
    on_board = (surfels.points[:, 0] < 1.3).astype(int)
    return make_gaussians(surfels, on_board - 1, np.eye(2, 32), on_board)


@pytest.fixture(scope="module")
def refined(fused):
    return refine(fused, FRAMES, "cpu")


def check_better_and_unharmed(refined, fused):
    new, old = (score_gaussians(gaussians, HELD_OUT, "cpu") for gaussians in (refined, fused))
    assert new["psnr"] > max(old["psnr"] + 6, 24) and new["depth_l1"] < old["depth_l1"]
    truth = HELD_OUT[0]
    seen = make_renderer(refined, "cpu").render(
        truth.world_from_camera, CAMERA, features=True, object_ids=True
    )
    read, on_board = truth.depth_m > 0, truth.depth_m < 1.3
    assert np.mean((seen.object_ids == 0)[read] == on_board[read]) > 0.98
    assert np.mean((seen.features.argmax(axis=2) == on_board)[read]) > 0.98
    measured = refined.means[refined.means[:, 2] < 0.3, 0]
    assert np.mean(np.minimum(abs(measured - WALL_X), abs(measured - BOARD_X)) < 0.002) > 0.9


def test_new_views_get_sharper_and_whole_and_keep_their_depth_and_objects(refined, fused):
    check_better_and_unharmed(refined, fused)


@pytest.mark.parametrize("device", DEVICES)
def test_the_gpu_s_schedule(fused, device):
    if device == "cuda":
        pytest.importorskip("gsplat")
    schedule = replace(ON_GPU, device=device, visits=(1, 2, 5))
    refined = rounds.optimise(fused, FRAMES, schedule, Checkpoints())
    check_better_and_unharmed(refined, fused)
    assert refined.sh_degree == 1 and refined.sh[:, 1:].any()


@pytest.mark.parametrize("last_step", [5, 45])
def test_an_interrupted_run_resumes_to_the_same_result(fused, refined, tmp_path, last_step):
    def stop(stage, done, total):
        if stage == "refining" and done == last_step:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        refine(fused, FRAMES, "cpu", Checkpoints(tmp_path), stop)
    steps = []
    resumed = refine(fused, FRAMES, "cpu", Checkpoints(tmp_path), lambda *step: steps.append(step))
    first = next(done for stage, done, _ in steps if stage == "refining")
    assert first == (1 if last_step == 5 else 1 + len(FRAMES) * sum(ON_CPU.visits[:2]))
    for name, array in vars(refined).items():
        assert np.array_equal(vars(resumed)[name], array)


@pytest.mark.parametrize("spoilt", ["sh", "means", "scales_m", None])
def test_a_worse_result_is_not_kept(fused, refined, monkeypatch, caplog, spoilt):
    def optimise(*_):
        if spoilt is None:
            raise RuntimeError("CUDA out of memory")
        factor = {"sh": -3, "means": 1.03, "scales_m": np.nan}[spoilt]
        return replace(refined, **{spoilt: vars(refined)[spoilt] * np.float32(factor)})

    monkeypatch.setattr(rounds, "optimise", optimise)
    assert refine(fused, FRAMES, "cpu") is fused
    assert "not optimised" in caplog.text


def test_one_frame_s_exposure_and_pose_are_outvoted(fused):
    pose = FRAMES[5].world_from_camera.copy()
    pose[1, 3] += 0.02
    odd = replace(FRAMES[5], rgb=FRAMES[5].rgb // 2, world_from_camera=pose)
    assert score_gaussians(refine(fused, [*FRAMES, odd], "cpu"), HELD_OUT, "cpu")["psnr"] > 23


def test_a_shift_turns_about_the_camera():
    points, eye = torch.tensor([[1.0, 2, 3], [2, 2, 3]]), torch.tensor([1.0, 2, 3])
    moved = shifted(points, torch.tensor([0, 0, 0.01, 0, 0, 0.5]), eye)
    assert moved.numpy() == pytest.approx(np.array([[1, 2, 3.5], [2, 2.01, 3.5]]))


class OnGpu(torch.Tensor):
    """Host memory under a GPU's rules: it mixes with no plain tensor, and NumPy cannot read it."""

    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        if func in (torch.Tensor.numpy, torch.Tensor.__array__):
            raise TypeError("a tensor on the GPU was read as an array")
        if func is not torch.Tensor.__getitem__:  # which takes indices from the host
            for value in tree_leaves((args, kwargs)):
                assert not (type(value) is torch.Tensor and value.dim()), f"{func.__name__} mixes devices"
        result = super().__torch_function__(func, types, args, kwargs)
        if func == torch.Tensor.grad.__get__ and result is not None:
            return result.as_subclass(cls)
        return result.as_subclass(torch.Tensor) if func is torch.Tensor.cpu else result


def test_the_gpu_s_schedule_keeps_its_tensors_on_one_device(fused, monkeypatch):
    def made_on(make):
        return lambda *args, device=None: make(*args).as_subclass(OnGpu if device else torch.Tensor)

    def rasterize(shapes, values, *view):
        assert all(isinstance(tensor, OnGpu) for tensor in (*shapes, values))
        drawn = on_host(shapes._make(tensor.cpu() for tensor in shapes), values.cpu(), *view)
        return [image.as_subclass(OnGpu) for image in drawn]

    on_host, to = losses.rasterize, torch.Tensor.to
    monkeypatch.setattr(losses, "rasterize", rasterize)
    monkeypatch.setattr(targets, "make_renderer", lambda gaussians, _: make_renderer(gaussians, "cpu"))
    monkeypatch.setattr(
        torch.Tensor, "to", lambda t, where: t.as_subclass(OnGpu) if where == "cuda" else to(t, where)
    )
    for name in "arange", "eye":
        monkeypatch.setattr(torch, name, made_on(getattr(torch, name)))
    refined = rounds.optimise(fused, FRAMES[:3], replace(ON_GPU, visits=(1, 1)), Checkpoints())
    assert len(refined) > len(fused) and refined.sh[:, 1:].any()
