"""The map and the Navigator's status, as ROS messages."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

import shapely
from geometry_msgs.msg import Point, Vector3
from nav_msgs.msg import MapMetaData, OccupancyGrid
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from sage_nav.geometry import Array, GridFrame, Pose2D
from sage_nav.msg import NavigationStatus
from sage_nav.robots import RobotProfile
from sage_nav.ros import messages
from sage_nav.ros.node import MAP_FRAME
from sage_nav.scene import FloorGrid, Region, SceneMap, SceneObject

if TYPE_CHECKING:
    from sage_nav.navigator import Status

_OBJECT_COLOR = ColorRGBA(r=0.9, g=0.45, b=0.1, a=1.0)
_REGION_COLOR = ColorRGBA(r=0.15, g=0.45, b=0.85, a=1.0)
_LINE_M = 0.02


def navigation_status(status: Status, map_id: str, now_s: float) -> NavigationStatus:
    message = NavigationStatus(
        header=messages.header(MAP_FRAME, now_s),
        state=status.state.value,
        code=status.code.value,
        message=status.message,
        errand=status.errand,
        distance_left_m=float(status.distance_left_m),
        map_id=map_id,
    )
    if status.target is not None:
        message.target_id, message.target_label = status.target.id, status.target.label
        message.target_position = _center(status.target)
    return message


def occupancy_grid(grid: FloorGrid, robot: RobotProfile, now_s: float) -> OccupancyGrid:
    return grid_message(grid.frame, grid.cells(robot), now_s)


def grid_message(frame: GridFrame, cells: Array, now_s: float) -> OccupancyGrid:
    """`cells` [rows, cols] is int8."""
    origin = messages.pose(Pose2D(frame.origin_x, frame.origin_y))
    return OccupancyGrid(
        header=messages.header(MAP_FRAME, now_s),
        info=MapMetaData(resolution=frame.resolution_m, width=frame.cols, height=frame.rows, origin=origin),
        data=array("b", cells.tobytes()),
    )


def markers(scene: SceneMap) -> MarkerArray:
    """The outline and the name of each region and object."""
    drawn = [Marker(action=Marker.DELETEALL)]
    for index, region in enumerate(scene.regions):
        drawn += _outline_and_name("regions", index, region, list(region.polygon), _REGION_COLOR, 0.35)
    for index, item in enumerate(scene.objects):
        drawn += _outline_and_name("objects", index, item, item.outline().tolist(), _OBJECT_COLOR, 0.15)
    return MarkerArray(markers=drawn)


def _outline_and_name(
    group: str,
    index: int,
    thing: SceneObject | Region,
    corners: list[tuple[float, float]],
    color: ColorRGBA,
    text_m: float,
) -> list[Marker]:
    shared = {"header": messages.header(MAP_FRAME), "id": index, "color": color}
    ring = [messages.point(x, y) for x, y in [*corners, corners[0]]]
    outline = Marker(ns=group, type=Marker.LINE_STRIP, scale=Vector3(x=_LINE_M), points=ring, **shared)
    name = Marker(ns=f"{group}/names", type=Marker.TEXT_VIEW_FACING, scale=Vector3(z=text_m), **shared)
    name.text, name.pose.position = thing.label, _center(thing)
    return [outline, name]


def _center(thing: SceneObject | Region) -> Point:
    if isinstance(thing, SceneObject):
        return messages.point(*thing.center)
    inside = shapely.Polygon(thing.polygon).representative_point()
    return messages.point(inside.x, inside.y)
