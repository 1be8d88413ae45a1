"""The stage, read back by usd-core and judged by the validators."""

import json
import math
import resource

import numpy as np
import pytest
from pxr import Gf, Usd, UsdGeom, UsdPhysics, UsdSemantics, UsdValidation, UsdVol
from scipy.spatial.transform import Rotation
from usd_validation_nvidia import ValidationEngine

from sage_nav.cli import main
from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D, transform_points
from sage_nav.robots import load_robot
from sage_nav.scene import SceneMap, SceneObject, save_map
from sage_nav.twin.usd import write_stage
from sage_nav.twin.usd.robot import add_robot


def world_from(prim):
    return np.array(UsdGeom.XformCache().GetLocalToWorldTransform(prim)).T


def colliders(prim):
    return [each for each in Usd.PrimRange(prim) if each.HasAPI(UsdPhysics.CollisionAPI)]


def corners(prim):
    meshes = map(UsdGeom.Mesh, colliders(prim))
    return np.vstack(
        [transform_points(world_from(m.GetPrim()), np.array(m.GetPointsAttr().Get())) for m in meshes]
    )


def labels(stage):
    labelled = (prim for prim in stage.Traverse() if prim.HasAPI(UsdSemantics.LabelsAPI))
    return {
        p.GetAttribute("sage:id").Get(): list(p.GetAttribute("semantics:labels:class").Get())
        for p in labelled
    }


def test_both_validators_find_nothing(written):
    assert not [issue.message for issue in ValidationEngine().validate(str(written)).issues()]
    context = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators())
    assert not [error.GetMessage() for error in context.Validate(Usd.Stage.Open(str(written)))]


def test_metres_z_up_and_a_labelled_prim_for_each_thing(written):
    stage = Usd.Stage.Open(str(written))
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", 1.0)
    assert labels(stage) == {"sofa_1": ["sofa"], "crate_1": ["crate"], "door_1": ["door"], "hall_1": ["hall"]}
    sofa = stage.GetPrimAtPath("/World/Objects/sofa_1")
    assert world_from(sofa)[:3, 3] == pytest.approx((7.0, 3.0, 0.4))
    reach_x = 0.7 * math.cos(0.3) + 0.5 * math.sin(0.3)
    assert corners(sofa).max(axis=0)[[0, 2]] == pytest.approx((7.0 + reach_x, 0.8), abs=0.005)
    assert not sofa.HasAPI(UsdPhysics.RigidBodyAPI)


def test_gaussians_are_seen_and_colliders_are_not(written):
    stage = Usd.Stage.Open(str(written))
    fields = [prim for prim in stage.Traverse() if prim.IsA(UsdVol.ParticleField3DGaussianSplat)]
    assert {UsdGeom.Imageable(prim).ComputeVisibility() for prim in fields} == {"inherited"}
    hulls = colliders(stage.GetDefaultPrim())
    assert {UsdGeom.Imageable(prim).ComputeVisibility() for prim in hulls} == {"invisible"}
    (crate,), (floor, *_) = (
        colliders(stage.GetPrimAtPath(f"/World/{name}")) for name in ("Objects/crate_1", "Building/floor")
    )
    assert [each.GetAttribute("physics:approximation").Get() for each in (crate, floor)] == [
        "convexHull",
        "none",
    ]


@pytest.mark.parametrize(
    ("parent", "owners"), [("", (-1, 0)), ("/Objects/crate_1", (1,)), ("/Objects/door_1", (2,))]
)
def test_each_gaussian_is_where_the_map_has_it_under_what_carries_it(flat, written, parent, owners):
    stage, own = Usd.Stage.Open(str(written)), flat.gaussians.take(np.isin(flat.gaussians.object_ids, owners))
    field = UsdVol.ParticleField3DGaussianSplat.Get(stage, f"/World{parent}/Gaussians")
    assert world_from(field.GetPrim()) == pytest.approx(np.eye(4))
    assert np.array_equal(field.GetPositionsAttr().Get(), own.means)
    assert np.array_equal(field.GetScalesAttr().Get(), own.scales_m)
    assert np.array_equal(field.GetOpacitiesAttr().Get(), own.opacities)
    assert np.array_equal([(q.real, *q.imaginary) for q in field.GetOrientationsAttr().Get()], own.quats_wxyz)
    assert field.GetRadianceSphericalHarmonicsDegreeAttr().Get() == 2
    assert np.array_equal(field.GetRadianceSphericalHarmonicsCoefficientsAttr().Get()[9:18], own.sh[1])


def test_an_asset_is_a_rigid_body_with_the_inertia_of_its_box(written):
    stage = Usd.Stage.Open(str(written))
    mass = UsdPhysics.MassAPI.Get(stage, "/World/Objects/crate_1")
    axes = np.array(Gf.Matrix3d(Gf.Quatd(mass.GetPrincipalAxesAttr().Get()))).T
    inertia = axes @ np.diag(mass.GetDiagonalInertiaAttr().Get()) @ axes.T
    assert mass.GetPrim().HasAPI(UsdPhysics.RigidBodyAPI) and mass.GetMassAttr().Get() == 6.0
    assert inertia == pytest.approx(6 / 12 * np.diag([0.16 + 0.09, 0.36 + 0.09, 0.36 + 0.16]), abs=1e-5)
    assert 0.0001 < corners(mass.GetPrim())[:, 2].min() < 0.001  # PhysX flings what touches exactly


def test_a_door_hinges_at_its_jamb(written):
    stage = Usd.Stage.Open(str(written))
    hinge = UsdPhysics.RevoluteJoint.Get(stage, "/World/Objects/door_1/Hinge")
    pivot = transform_points(
        world_from(hinge.GetPrim().GetParent()), np.array(hinge.GetLocalPos1Attr().Get())
    )
    assert pivot == pytest.approx(hinge.GetLocalPos0Attr().Get(), abs=1e-5)
    assert pivot[0] == pytest.approx(4.0) and abs(pivot[1] - 1.95) == pytest.approx(0.44, abs=1e-5)
    assert -180 < hinge.GetLowerLimitAttr().Get() < -80 and 80 < hinge.GetUpperLimitAttr().Get() < 180


def test_any_id_gets_a_prim_and_with_no_gaussians_the_colliders_show(tmp_path):
    ids = ["chair 1", "chair_1", "chair-1", "1", "2", "椅子", "桌子", "../up", 'say "hi"']
    objects = tuple(
        SceneObject(id=id_, label=id_, center=(n, 0, 0.5), size=(1, 1, 1)) for n, id_ in enumerate(ids)
    )
    write_stage(SceneMap(objects), tmp_path / "labels.usda")
    stage = Usd.Stage.Open(str(tmp_path / "labels.usda"))
    assert labels(stage) == {id_: [id_] for id_ in ids}
    hulls = colliders(stage.GetPrimAtPath("/World/Objects"))
    assert [UsdGeom.Imageable(prim).ComputeVisibility() for prim in hulls] == ["inherited"] * len(ids)


def test_the_robot_s_camera_sees_what_its_profile_says(written):
    robot, start = load_robot("g1").simulated(), Pose2D(1.0, 2.0, 0.7)
    add_robot(written, "/World/Robot", robot, start)
    stage = Usd.Stage.Open(str(written))
    frustum = UsdGeom.Camera.Get(stage, "/World/Robot/Camera").GetCamera().frustum
    point = transform_points(robot.camera.map_from_camera(start), np.array([0.3, -0.2, 2.0]))
    x, y, _ = (frustum.ComputeViewMatrix() * frustum.ComputeProjectionMatrix()).Transform(Gf.Vec3d(*point))
    pixel = (x + 1) * robot.camera.width / 2 - 0.5, (1 - y) * robot.camera.height / 2 - 0.5
    assert pixel == pytest.approx(robot.camera.intrinsics.project(np.array([0.3, -0.2, 2.0])), abs=0.01)
    in_base = (corners(stage.GetPrimAtPath("/World/Robot")) - (1, 2, 0)) @ Rotation.from_euler(
        "z", 0.7
    ).as_matrix()
    assert in_base.max(axis=0) == pytest.approx((0.25, 0.26, 1.35), abs=1e-5)


@pytest.mark.parametrize("name", ["a.usda", "a.usdz"])
def test_a_file_that_is_cut_short_is_an_error(fixed_flat, tmp_path, name):
    """With no room for the last byte. Python ignores the signal that the limit sends."""
    write_stage(fixed_flat, path := tmp_path / name)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size - 1, limits[1]))
    try:
        with pytest.raises(BadInput, match="disk full"):
            write_stage(fixed_flat, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_the_command_writes_every_encoding_and_replaces_nothing_unasked(flat, tmp_path, capsys):
    def export(name, *more):
        main(
            ["export", str(tmp_path / "map"), "--format", "usd", "-o", str(tmp_path / name), "--json", *more]
        )
        return json.loads(capsys.readouterr().out)

    save_map(flat, tmp_path / "map")
    for name, file in [("a.usda",) * 2, ("a.USD",) * 2, ("a.usdz",) * 2, ("folder", "folder/scene.usd")]:
        assert export(name)["files"] == [str(tmp_path / file)]
        assert "crate_1" in labels(Usd.Stage.Open(str(tmp_path / file)))
    assert "another format" in export("a.ply")["message"]
    assert "only with" in export("a.ply", "--format", "ply", "--movable", "sofa")["message"]
    assert "no object" in export("b.usd", "--movable", "piano")["message"]
    assert "--force" in export("folder", "--movable", "sofa")["message"]
    stage = Usd.Stage.Open(export("folder", "--movable", "sofa", "--force")["files"][0])
    assert stage.GetPrimAtPath("/World/Objects/sofa_1").HasAPI(UsdPhysics.RigidBodyAPI)
