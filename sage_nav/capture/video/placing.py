"""The poses and lenses of stills, by COLMAP's structure from motion."""

from __future__ import annotations

import itertools
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sage_nav.capture.lens import Lens
from sage_nav.capture.video.breaks import find_breaks
from sage_nav.capture.video.loops import close_loops, trusted_pairs
from sage_nav.capture.video.matching import Matches
from sage_nav.capture.video.panoramas import PANORAMA_FROM_FACE
from sage_nav.capture.video.stills import Still
from sage_nav.errors import require
from sage_nav.geometry import Array, Intrinsics, invert

_FEWEST_POINTS = 15  # that hold a frame in its place
_ENOUGH_PLACED = 0.95
_STILLS_FOR_CENTER = 60  # fewer do not tell a lens's centre from a tilt
_CORNER_TO_CENTER_PX = 0.5  # COLMAP counts from the first pixel's corner


class Placement(NamedTuple):
    """In a frame and a unit of its own, unless the stills came with poses."""

    world_from_camera: Array  # [N, 4, 4] NaN for a still that was not placed
    lenses: Array  # [N, 5] fx, fy, cx, cy, k1
    points: Array  # [P, 3]
    sightings: Array  # [S, 2] a still, and a point that it shows

    @property
    def placed(self) -> Array:
        return np.flatnonzero(np.isfinite(self.world_from_camera).all(axis=(1, 2)))

    def lens(self, index: int, still: Still) -> Lens:
        fx, fy, cx, cy, k1 = self.lenses[index].tolist()
        return Lens(Intrinsics(fx, fy, cx, cy, *still.lens.intrinsics[4:]), (k1,))


def place_stills(stills: Sequence[Still], matches: Matches) -> Placement:
    """The largest group that holds together. Poses that the source gives are kept, and only get points."""
    colmap = require("pycolmap", "video")
    colmap.logging.minloglevel = colmap.logging.Level.FATAL.value
    colmap.set_random_seed(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        database = folder / "database.db"
        with colmap.Database.open(database) as tables, colmap.DatabaseTransaction(tables):
            _write_cameras(colmap, tables, stills)
            for index, pixels in enumerate(matches.pixels_by_still()):
                tables.write_keypoints(index + 1, pixels + np.float32(_CORNER_TO_CENTER_PX))
        if stills[0].world_from_camera is not None:
            _add_matches(colmap, database, matches, np.ones_like(matches.is_far))
            return _read_model(_triangulate(colmap, database, folder, stills), stills, 0)
        return _reconstruct(colmap, database, stills, matches)


def _write_cameras(colmap: Any, tables: Any, stills: Sequence[Still]) -> None:
    """Stills of one stream and lens share a camera, and the faces of a panorama are a rig."""
    cameras: dict[object, int] = {}
    rigs: dict[tuple[int, ...], int] = {}
    by_instant = sorted(range(len(stills)), key=lambda i: (stills[i].stream, stills[i].frame))
    for _, group in itertools.groupby(by_instant, lambda i: (stills[i].stream, stills[i].frame)):
        images = []
        for index in group:
            still = stills[index]
            if (key := (still.stream, still.lens, still.face)) not in cameras:
                cameras[key] = tables.write_camera(_camera(colmap, still))
            images.append(colmap.Image(name=still.path.name, camera_id=cameras[key], image_id=index + 1))
            tables.write_image(images[-1], use_image_id=True)
        if (members := tuple(image.camera_id for image in images)) not in rigs:
            rigs[members] = tables.write_rig(_rig(colmap, images))
        frame = colmap.Frame(rig_id=rigs[members])
        for image in images:
            frame.add_data_id(image.data_id)
        tables.write_frame(frame)


def _camera(colmap: Any, still: Still) -> Any:
    fx, fy, cx, cy, width, height = still.lens.intrinsics
    center = [cx + _CORNER_TO_CENTER_PX, cy + _CORNER_TO_CENTER_PX]
    model, params = (
        ("PINHOLE", [fx, fy, *center]) if still.focal == "known" else ("SIMPLE_RADIAL", [fx, *center, 0])
    )
    return colmap.Camera(
        model=model,
        width=width,
        height=height,
        params=params,
        has_prior_focal_length=still.focal != "guessed",
    )


def _rig(colmap: Any, images: Sequence[Any]) -> Any:
    rig = colmap.Rig()
    rig.add_ref_sensor(images[0].data_id.sensor_id)
    for image, panorama_from_face in zip(images[1:], PANORAMA_FROM_FACE[1:], strict=False):
        face_from_first = colmap.Rotation3d(panorama_from_face.T @ PANORAMA_FROM_FACE[0])
        rig.add_sensor(image.data_id.sensor_id, colmap.Rigid3d(face_from_first, np.zeros(3)))
    return rig


def _add_matches(colmap: Any, database: Path, matches: Matches, is_chosen: Array) -> None:
    with colmap.Database.open(database) as tables, colmap.DatabaseTransaction(tables):
        for a, b, features in itertools.compress(matches.by_pair(), is_chosen):
            tables.write_matches(a + 1, b + 1, features)
    options = colmap.TwoViewGeometryOptions()
    options.ransac.max_error, options.ransac.random_seed = 2.5, 0
    options.ransac.min_num_trials, options.ransac.max_num_trials = 20, 100  # the outliers are gone already
    colmap.geometric_verification(database, two_view_geometry_options=options)


def _reconstruct(colmap: Any, database: Path, stills: Sequence[Still], matches: Matches) -> Placement:
    """By the first mapper that places nearly all with no break, or else by the better."""
    _add_matches(colmap, database, matches, trusted_pairs(stills, matches))
    if any(still.focal == "guessed" for still in stills):
        colmap.calibrate_view_graph(database, colmap.ViewGraphCalibrationOptions(random_seed=0))
    tried = []
    for mapper in (_grown, _laid_out):
        models = mapper(colmap, database, stills)
        model = max(
            models.values(), key=lambda model: model.num_reg_frames(), default=colmap.Reconstruction()
        )
        if model.num_reg_frames():
            close_loops(model, matches, colmap)
            _adjust(colmap, model, stills)
        found = _read_model(model, stills, _FEWEST_POINTS)
        is_broken = bool(find_breaks(stills, matches, found.world_from_camera, found.lenses))
        tried.append((len(found.placed) / len(stills) - is_broken, found))
        if tried[-1][0] >= _ENOUGH_PLACED:
            break
    return max(tried, key=lambda each: each[0])[1]


def _grown(colmap: Any, database: Path, _: Sequence[Still]) -> dict[int, Any]:
    """By the incremental mapper. It is the more exact, but stops where a frame has no firm hold."""
    options = colmap.IncrementalPipelineOptions(
        random_seed=0,
        extract_colors=False,
        min_model_size=3,
        structure_less_registration_fallback=False,
        ba_refine_sensor_from_rig=False,
        ba_refine_extra_params=False,
        ba_local_max_refinements=1,
        ba_local_max_num_iterations=12,
        ba_global_max_refinements=1,
        ba_global_max_num_iterations=15,
        ba_global_frames_ratio=1.5,
        ba_global_points_ratio=1.5,
    )
    with colmap.Database.open(database) as tables:
        cameras = tables.read_all_cameras()
    options.constant_cameras = {camera.camera_id for camera in cameras if camera.model_name == "PINHOLE"}
    options.mapper.init_min_tri_angle, options.mapper.abs_pose_max_error = 8, 6
    options.mapper.abs_pose_min_num_inliers = 20
    return colmap.incremental_mapping(database, database.parent, database.parent, options)


def _laid_out(colmap: Any, database: Path, stills: Sequence[Still]) -> dict[int, Any]:
    """By the global mapper, which bridges weak holds."""
    options = colmap.GlobalPipelineOptions(random_seed=0)
    options.mapper.refine_sensor_from_rig = False
    options.mapper.track_required_tracks_per_view = 150
    options.mapper.ba_num_iterations = 2
    options.mapper.skip_retriangulation = True  # slow, and it adds points but no accuracy
    options.mapper.bundle_adjustment.refine_focal_length = any(still.focal != "known" for still in stills)
    options.mapper.bundle_adjustment.ceres.solver_options.max_num_iterations = 30
    return colmap.global_mapping(database, database.parent, database.parent, options)


def _adjust(colmap: Any, model: Any, stills: Sequence[Still]) -> None:
    """Bundle adjustment: first so that loops are pulled shut, then so that stray sightings have no say."""
    unknown = Counter((still.stream, still.lens) for still in stills if still.focal != "known")
    options = colmap.BundleAdjustmentOptions(
        refine_principal_point=min(unknown.values(), default=0) >= _STILLS_FOR_CENTER,
        refine_sensor_from_rig=False,
        print_summary=False,
    )
    options.ceres.solver_options.max_num_iterations = 50
    parts = colmap.BundleAdjustmentConfig()
    parts.fix_gauge(colmap.BundleAdjustmentGauge.TWO_CAMS_FROM_WORLD)
    for image_id in model.reg_image_ids():
        parts.add_image(image_id)
        if stills[image_id - 1].focal == "known":
            parts.set_constant_cam_intrinsics(model.image(image_id).camera_id)
    for loss, scale_px, worst_px in ("SOFT_L1", 1.0, 4.0), ("CAUCHY", 0.5, 3.0):
        options.ceres.loss_function_type, options.ceres.loss_function_scale = loss, scale_px
        colmap.create_default_bundle_adjuster(options, parts, model).solve()
        colmap.ObservationManager(model).filter_all_points3D(worst_px, 1.5)


def _triangulate(colmap: Any, database: Path, folder: Path, stills: Sequence[Still]) -> Any:
    model = colmap.Reconstruction()
    with colmap.Database.open(database) as tables:
        for camera in tables.read_all_cameras():
            model.add_camera_with_trivial_rig(camera)
        for image in tables.read_all_images():
            pose = stills[image.image_id - 1].world_from_camera
            if pose is not None and np.isfinite(pose).all():
                model.add_image_with_trivial_frame(image, colmap.Rigid3d(invert(pose)[:3]))
    options = colmap.IncrementalPipelineOptions(extract_colors=False, ba_global_max_refinements=1)
    return colmap.triangulate_points(model, database, folder, folder, options=options)


def _read_model(model: Any, stills: Sequence[Still], fewest_points: int) -> Placement:
    poses, lenses = np.full((len(stills), 4, 4), np.nan), np.zeros((len(stills), 5))
    for frame in model.frames.values():
        images = [model.image(data.id) for data in frame.data_ids]
        if not frame.has_pose() or sum(image.num_points3D for image in images) < fewest_points:
            continue
        for image in images:
            camera = image.camera
            if camera.has_bogus_params(0.15, 10, 1):
                continue
            center = np.array([camera.principal_point_x, camera.principal_point_y]) - _CORNER_TO_CENTER_PX
            k1 = camera.params[camera.extra_params_idxs()].sum()
            lenses[image.image_id - 1] = camera.focal_length_x, camera.focal_length_y, *center, k1
            poses[image.image_id - 1] = np.vstack([image.cam_from_world().inverse().matrix(), (0, 0, 0, 1)])
    points = list(model.points3D.values())
    sightings = [(seen.image_id - 1, n) for n, point in enumerate(points) for seen in point.track.elements]
    return Placement(
        poses,
        lenses,
        np.reshape([point.xyz for point in points], (-1, 3)),
        np.array(sightings, int).reshape(-1, 2),
    )
