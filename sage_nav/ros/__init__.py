"""Thin ROS 2 nodes. Each `*_node` module is a program; only `bringup` imports without ROS."""
