"""Gives Nav2's keep-out filter the zones that paths avoid, so that it cuts no corner through one."""

from __future__ import annotations

import numpy as np
import shapely
from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid

from sage_nav.geometry import GridFrame
from sage_nav.planning import cells_under
from sage_nav.ros import qos, scene_messages, topics
from sage_nav.ros.node import SageNode
from sage_nav.scene import FREE, OCCUPIED


class KeepOutMask:
    def __init__(self, node: SageNode, frame: GridFrame) -> None:
        self._node, self._frame = node, frame
        self._zones: shapely.Geometry | None = None
        self._mask = node.create_publisher(OccupancyGrid, "sage_nav/keep_out", qos.latched())
        node.create_publisher(CostmapFilterInfo, topics.KEEP_OUT_INFO, qos.latched()).publish(
            CostmapFilterInfo(type=0, filter_mask_topic=self._mask.topic_name, base=0.0, multiplier=1.0)
        )

    def show(self, zones: shapely.Geometry) -> None:
        if zones is not self._zones:
            self._zones = zones
            cells = np.where(cells_under(self._frame, zones), np.int8(OCCUPIED), np.int8(FREE))
            self._mask.publish(scene_messages.grid_message(self._frame, cells, self._node.now_s()))
