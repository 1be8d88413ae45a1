"""Language-driven navigation, on a robot or in a simulator. sage_nav.ros.bringup holds the rules."""

import os

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from sage_nav.ros.bringup import ARGUMENTS, choose_nodes


def start_nodes(context: LaunchContext) -> list[Action]:
    bringup = choose_nodes(context.launch_configurations, os.environ)
    nodes = [
        Node(
            package="sage_nav",
            executable=node.executable,
            name=f"sage_{node.executable}",
            namespace=bringup.namespace,
            parameters=[*bringup.params_files, node.parameters],
            additional_env=bringup.environment,
            output="screen",
            on_exit=Shutdown(reason=f"the {node.executable} ended"),
        )
        for node in bringup.nodes
    ]
    return [LogInfo(msg=bringup.notice), *nodes]


def generate_launch_description() -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value="", description=text) for name, text in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start_nodes)])
