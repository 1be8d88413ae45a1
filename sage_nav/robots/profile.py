from __future__ import annotations

import math
from pathlib import Path

from pydantic import Field

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, Intrinsics, Pose2D, camera_pose
from sage_nav.userfiles import StrictModel, read_model

_PROFILES = Path(__file__).parent / "profiles"


class CameraMount(StrictModel):
    forward_m: float = 0.1
    height_m: float = Field(0.45, gt=0)
    pitch_rad: float = 0.0  # positive looks up
    horizontal_fov_rad: float = Field(1.5, gt=0, lt=math.pi)
    width: int = Field(320, gt=0, le=8192)
    height: int = Field(240, gt=0, le=8192)

    @property
    def intrinsics(self) -> Intrinsics:
        return Intrinsics.from_fov(self.width, self.height, self.horizontal_fov_rad)

    def map_from_camera(self, map_from_base: Pose2D, floor_z: float = 0.0) -> Array:
        x, y = map_from_base.apply((self.forward_m, 0.0))
        return camera_pose((x, y, floor_z + self.height_m), map_from_base.yaw, self.pitch_rad)


class ScannerMount(StrictModel):
    """A planar scanner over the base's centre that sees all round."""

    height_m: float = Field(0.2, gt=0)
    beams: int = Field(360, ge=8, le=8192)
    max_range_m: float = Field(10.0, gt=0)


class RobotProfile(StrictModel):
    name: str
    radius_m: float = Field(gt=0, le=5)  # of the circle that holds the footprint
    height_m: float = Field(gt=0, le=5)
    max_step_m: float = Field(0.04, ge=0)  # the highest edge that it rolls or steps over
    # It stays out from under anything lower, such as tables: depth cameras miss their thin legs and bars.
    min_overhead_m: float = Field(0.9, ge=0)
    max_speed_mps: float = Field(0.5, gt=0)
    max_turn_rate_radps: float = Field(0.8, gt=0)
    max_acceleration_mps2: float = Field(1.0, gt=0)
    camera: CameraMount = CameraMount()
    scanner: ScannerMount = ScannerMount()
    base_frame: str = "base_link"
    odom_frame: str = "odom"

    def bare(self) -> RobotProfile:
        """The body alone, without the caution about what is overhead."""
        return self.model_copy(update={"min_overhead_m": 0.0})


def robot_names() -> list[str]:
    return sorted(path.stem for path in _PROFILES.glob("*.yaml"))


def load_robot(name_or_file: str = "diff_drive") -> RobotProfile:
    """A profile that ships with the package, or the user's own YAML file."""
    if name_or_file.lower() in robot_names():
        return read_model(RobotProfile, _PROFILES / f"{name_or_file.lower()}.yaml")
    if Path(name_or_file).is_file():
        return read_model(RobotProfile, Path(name_or_file))
    raise BadInput(
        f"unknown robot {name_or_file!r}: give a profile file or one of {', '.join(robot_names())}"
    )
