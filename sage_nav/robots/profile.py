"""What the stack knows of a robot, and the YAML files that say it."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import shapely
from pydantic import Field, model_validator

from sage_nav.errors import BadInput
from sage_nav.robots.mounts import CameraMount, LidarMount, ScannerMount, Topic
from sage_nav.userfiles import StrictModel, read_document, validate

_PROFILES = Path(__file__).parent / "profiles"
_SIMULATED = "sim:"
_BASE_WIRING = {"drive", "stamped_commands", "odometry_topic", "state_topic", "remote_topic", "base_height_m"}
_CAMERA_WIRING = {"mount_from", "distortion_model", "distortion", "topic", "info_topic", "depth_info_topic"}
_Corners = tuple[tuple[float, float], ...]


class RobotProfile(StrictModel):
    name: str
    radius_m: float = Field(gt=0, le=5)  # kept clear either side of a path; all there is to a round robot
    footprint: _Corners | None = Field(None, min_length=3, max_length=64)  # x, y in the base frame
    height_m: float = Field(gt=0, le=5)
    max_step_m: float = Field(0.04, ge=0)  # the highest edge that it rolls or steps over
    # It stays out from under anything lower, such as tables: depth cameras miss their thin legs and bars.
    min_overhead_m: float = Field(0.9, ge=0)
    climbs_stairs: bool = False

    max_speed_mps: float = Field(0.5, gt=0)  # the limits in force
    max_turn_rate_radps: float = Field(0.8, gt=0)
    max_acceleration_mps2: float = Field(1.0, gt=0)
    top_speed_mps: float | None = Field(None, gt=0)  # those of the hardware, where they are known
    top_turn_rate_radps: float | None = Field(None, gt=0)

    drive: Literal["twist", "go2", "go2_webrtc", "g1", "h1"] = "twist"  # all but twist go through the bridge
    command_topic: Topic = "cmd_vel"
    stamped_commands: bool = False  # TwistStamped in place of Twist
    odometry_topic: Topic = "odom"
    state_topic: Topic | None = None  # a Unitree's SportModeState, from which the bridge makes the odometry
    remote_topic: Topic | None = None  # a Unitree's WirelessController
    base_frame: str = "base_link"
    odom_frame: str = "odom"
    base_height_m: float = Field(0.0, ge=0)  # of the base frame over the floor

    obstacle_source: Literal["scan", "cloud", "depth"] = "scan"
    scanner: ScannerMount = ScannerMount()
    lidar: LidarMount = LidarMount()
    camera: CameraMount = CameraMount()

    @model_validator(mode="after")
    def _check_shape(self) -> RobotProfile:
        if self.footprint is None:
            return self
        if not (self.outline.is_valid and shapely.contains_xy(self.outline, 0, 0)):
            raise ValueError("footprint must go once round the base frame's origin, corner by corner")
        if self.swing_radius_m > 5:
            raise ValueError("footprint reaches more than 5 m from the origin; is it in metres?")
        if self.radius_m < (half_width_m := max(abs(y) for _, y in self.footprint)):
            raise ValueError(f"radius_m is less than the footprint's half width, {half_width_m:g} m")
        return self

    @model_validator(mode="after")
    def _check_limits(self) -> RobotProfile:
        for limit in ("speed_mps", "turn_rate_radps"):
            if (top := getattr(self, f"top_{limit}")) and getattr(self, f"max_{limit}") > top:
                raise ValueError(f"max_{limit} is more than the hardware's top_{limit}, {top:g}")
        return self

    @model_validator(mode="after")
    def _check_wiring(self) -> RobotProfile:
        if self.obstacle_source == "depth" and self.camera.depth_topic is None:
            raise ValueError("obstacle_source is depth, but camera.depth_topic is null")
        if self.camera.source == "videohub" and not self.camera.topic.endswith("/compressed"):
            raise ValueError("videohub gives JPEG images, so camera.topic must end in /compressed")
        if self.drive != "twist" and self.stamped_commands:
            raise ValueError("the Unitree bridge takes plain Twists, so stamped_commands must be false")
        if self.drive == "go2_webrtc" and self.command_topic.lstrip("/") == "cmd_vel":
            raise ValueError("the bridge writes to go2_ros2_sdk on cmd_vel, so command_topic must differ")
        return self

    @property
    def outline(self) -> shapely.Polygon:
        """The body from above, in the base frame."""
        return _outline(self.footprint, self.radius_m)

    @property
    def swing_radius_m(self) -> float:
        """What the body sweeps when it turns on the spot."""
        return float(np.linalg.norm(self.footprint, axis=1).max()) if self.footprint else self.radius_m

    @property
    def scan_height_m(self) -> float:
        """Its scans show what has a surface this low: clouds and depth are flattened up to its own height."""
        return self.scanner.height_m if self.obstacle_source == "scan" else self.height_m

    @property
    def obstacle_topic(self) -> str:
        topics = {"scan": self.scanner.topic, "cloud": self.lidar.topic, "depth": self.camera.depth_topic}
        return str(topics[self.obstacle_source])

    def bare(self) -> RobotProfile:
        """The body alone, without the caution about what is overhead."""
        return self.model_copy(update={"min_overhead_m": 0.0})

    def simulated(self) -> RobotProfile:
        """The same body and sensors, wired as the built-in simulator is: no real driver's topic is left."""
        # A camera or a depth that the robot lacks stays away.
        camera = {"depth_topic"} if self.camera.depth_topic else set()
        camera |= {"source"} if self.camera.source != "none" else set()
        wiring: dict[str, Any] = dict.fromkeys(_BASE_WIRING, True)
        wiring |= {"scanner": {"topic"}, "lidar": {"topic", "mount_from"}, "camera": camera | _CAMERA_WIRING}
        keys = self.model_dump(exclude=wiring)
        return RobotProfile(**keys | {"command_topic": "sim/cmd_vel"})


def robot_names() -> list[str]:
    return sorted(path.stem for path in _PROFILES.glob("*.yaml"))


def load_robot(name_or_file: str = "diff_drive") -> RobotProfile:
    """A profile that ships with the package, or the user's own YAML file; after `sim:`, as simulated."""
    if name_or_file.startswith(_SIMULATED):
        return load_robot(name_or_file.removeprefix(_SIMULATED)).simulated()
    path = _shipped(name_or_file) or Path(name_or_file)
    if not path.is_file():
        raise BadInput(
            f"unknown robot {name_or_file!r}: give a profile file or one of {', '.join(robot_names())}"
        )
    return validate(RobotProfile, _read_keys(path), path)


def _shipped(name: str) -> Path | None:
    return _PROFILES / f"{name.lower()}.yaml" if name.lower() in robot_names() else None


def _read_keys(path: Path) -> Any:
    """A file's own keys, over those of the shipped profile that it is `based_on`."""
    keys = read_document(path) or {}
    if not isinstance(keys, dict) or "based_on" not in keys:
        return keys
    if (base := _shipped(name := str(keys.pop("based_on")))) is None:
        raise BadInput(f"{path}: based_on: {name!r} is not one of {', '.join(robot_names())}")
    inherited = _read_keys(base)
    return inherited | {
        key: inherited[key] | value
        if isinstance(inherited.get(key), dict) and isinstance(value, dict)
        else value
        for key, value in keys.items()
    }


@lru_cache(maxsize=16)
def _outline(footprint: _Corners | None, radius_m: float) -> shapely.Polygon:
    outline = shapely.Polygon(footprint) if footprint else shapely.Point(0, 0).buffer(radius_m)
    shapely.prepare(outline)
    return outline
