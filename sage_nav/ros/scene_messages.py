"""The map and the Navigator's status, as ROS messages."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import shapely
from geometry_msgs.msg import Point, Vector3
from nav_msgs.msg import MapMetaData, OccupancyGrid
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from sage_nav.geometry import Array, GridFrame, Pose2D
from sage_nav.msg import NavigationStatus
from sage_nav.ros import messages
from sage_nav.ros.node import MAP_FRAME
from sage_nav.scene import Region, SceneMap, SceneObject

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
    polygons = [region.polygon for region in scene.regions]
    outlines = [item.outline().tolist() for item in scene.objects]
    return MarkerArray(
        markers=[
            Marker(action=Marker.DELETEALL),
            *_outlines_and_names("regions", scene.regions, polygons, _REGION_COLOR, 0.35),
            *_outlines_and_names("objects", scene.objects, outlines, _OBJECT_COLOR, 0.15),
        ]
    )


def _outlines_and_names(
    group: str,
    things: Sequence[SceneObject | Region],
    outlines: Sequence[Sequence[Sequence[float]]],
    color: ColorRGBA,
    text_m: float,
) -> Iterator[Marker]:
    """All outlines are one marker, as each marker is slow to make and to draw."""
    shared, size = {"header": messages.header(MAP_FRAME), "color": color}, Vector3(z=text_m)
    rings = ([messages.point(x, y) for x, y in corners] for corners in outlines)
    if ends := [end for ring in rings for side in pairwise([*ring, ring[0]]) for end in side]:
        yield Marker(ns=group, type=Marker.LINE_LIST, scale=Vector3(x=_LINE_M), points=ends, **shared)
    for index, thing in enumerate(things):
        name = Marker(ns=f"{group}/names", id=index, type=Marker.TEXT_VIEW_FACING, scale=size, **shared)
        name.text, name.pose.position = thing.label, _center(thing)
        yield name


def _center(thing: SceneObject | Region) -> Point:
    if isinstance(thing, SceneObject):
        return messages.point(*thing.center)
    inside = shapely.Polygon(thing.polygon).representative_point()
    return messages.point(inside.x, inside.y)
