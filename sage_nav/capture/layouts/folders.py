"""A folder for colour and one for depth, with poses in a list or a file each. ScanNet's export is one."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from sage_nav.capture.layouts import files
from sage_nav.capture.shots import NO_DEPTH, Pinhole, Recording
from sage_nav.capture.tables import read_intrinsics, read_pose
from sage_nav.errors import BadInput
from sage_nav.geometry import Array

COLOR_FOLDERS = ("images", "color", "colour", "rgb", "image")
_POSE_LISTS = ("poses.txt", "pose.txt", "traj.txt", "poses.csv", "trajectory.txt", "groundtruth.txt")
_POSE_FOLDERS = ("pose", "poses")


def find_poses(folder: Path) -> Path | None:
    return files.find(folder, *_POSE_LISTS, *_POSE_FOLDERS)


def read_folders(folder: Path, intrinsics: Pinhole | None) -> Recording:
    color_folder, depth_folder = files.find(folder, *COLOR_FOLDERS), files.find(folder, *files.DEPTH_FOLDERS)
    if not (color_folder and depth_folder):
        raise BadInput(f"{folder} has no folder of depth images (depth, depths): {NO_DEPTH}")
    colors = files.numbered(files.images_in(color_folder))
    depths = files.partners(colors, files.numbered(files.images_in(depth_folder)), "depth image")
    of_depth = _scannet_intrinsics(folder, "depth")
    of_color = intrinsics or _scannet_intrinsics(folder, "color") or files.stated_intrinsics(folder)
    if not (pinhole := of_color or of_depth):
        raise files.no_intrinsics(folder)
    shots = files.one_camera_shots(list(colors.values()), depths, pinhole, of_depth if of_color else None)
    poses = find_poses(folder)
    return Recording(shots, read_frame_poses(poses, colors) if poses else None)


def _scannet_intrinsics(folder: Path, camera: str) -> Pinhole | None:
    home = files.find(folder, "intrinsic", "intrinsics") or folder
    path = files.find(home, f"intrinsic_{camera}.txt", f"intrinsics_{camera}.txt")
    return read_intrinsics(path) if path else None


def read_frame_poses(path: Path, colors: files.Numbered) -> Array:
    if not path.is_dir():
        return files.poses_for(colors, path)
    pose_files = files.partners(colors, files.numbered(path.glob("[!.]*.[tT][xX][tT]")), "pose")
    return np.array([read_pose(pose_file) for pose_file in pose_files])
