"""The viewer's link to a live robot. The test's own node plays the navigator."""

import numpy as np
import pytest
import rclpy
from nav_msgs.msg import Path
from sage_nav.msg import NavigationStatus
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from sage_nav.api import Site
from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.ros import messages, qos
from sage_nav.ros.remote import RemoteRobot


@pytest.fixture
def site(hall_map):
    return Site(hall_map)


@pytest.fixture
def remote(rig, site, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", str(rig.context.get_domain_id()))
    yield RemoteRobot(site.robot, "")
    rclpy.shutdown()


def test_it_shows_the_robot_and_sends_only_to_a_navigator_on_the_same_map(rig, site, remote):
    node, heard = rig.node, rig.record(String, "sage_nav/instruction", qos.reliable())
    tf = node.create_publisher(TFMessage, "tf", qos.reliable())
    status = node.create_publisher(NavigationStatus, "sage_nav/status", qos.latched())
    path = node.create_publisher(Path, "sage_nav/path", qos.latched())

    def wait(condition):
        def after_a_moment():
            now_s = node.get_clock().now().nanoseconds / 1e9
            links = [("map", "odom", Pose2D(1.0, 0.0, np.pi / 2)), ("odom", "base_link", Pose2D(2.0, 0.0))]
            stamped = [messages.planar_transform(messages.header(a, now_s), b, at) for a, b, at in links]
            tf.publish(TFMessage(transforms=stamped))
            remote.advance()
            return condition()

        return rig.wait(after_a_moment)

    assert "No navigator" in remote.message
    with pytest.raises(BadInput, match="no navigator"):
        remote.send("go to the bed", site)
    status.publish(NavigationStatus(message="Ready.", map_id="another"))
    path.publish(messages.path("map", np.array([[1.0, 2.0, 0.0], [3.0, 2.0, 0.0]])))
    wait(lambda: remote.message == "Ready." and remote.path is not None)
    assert wait(lambda: remote.pose) == pytest.approx((1.0, 2.0, np.pi / 2))
    assert remote.path[:, 0].tolist() == [1.0, 3.0]

    wait(lambda: remote.stop() or heard)
    with pytest.raises(BadInput, match="another map"):
        remote.send("go to the bed", site)
    status.publish(NavigationStatus(message="Ready again.", map_id=site.scene.map_id))
    wait(lambda: remote.message == "Ready again.")
    remote.send("go to the sofa", site)
    wait(lambda: heard[-1].data != "stop")
    assert {message.data for message in heard} == {"stop", "go to the sofa"}
