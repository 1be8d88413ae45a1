"""Robot profiles: shape, limits, sensors and topics. A new robot is one YAML file."""

from sage_nav.robots.profile import CameraMount, RobotProfile, ScannerMount, load_robot, robot_names

__all__ = ["CameraMount", "RobotProfile", "ScannerMount", "load_robot", "robot_names"]
