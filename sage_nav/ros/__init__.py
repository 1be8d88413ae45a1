"""Thin ROS 2 nodes. Each `*_node` module is a program, and `bringup` chooses which of them start."""
