"""HOSG-Nav's planner (section 3.4.3 of the paper), as a baseline for the arrival benchmark.

A* on the region graph gives the point of entry to the target's region. From the nearest object there that
traversable edges join to the target, A* over that region's objects gives the waypoints. They are object
centres, which no robot can stand on, and the paper leaves the rest to a low-level controller. Here that is
our own grid planner: it takes the robot to within its stand-off of each waypoint in turn, and skips one that
it cannot reach. Parsing, retrieval and the follower are ours too, so only the global route differs.
"""

import math
from contextlib import suppress

import networkx as nx
import numpy as np

from sage_nav.errors import Unreachable
from sage_nav.geometry import Array, Pose2D
from sage_nav.navigator import Guide
from sage_nav.planning import Planner, Target
from sage_nav.robots import RobotProfile
from sage_nav.scene import SceneMap, SceneObject


class HosgPlanner(Planner):
    def __init__(self, scene: SceneMap, robot: RobotProfile, floor: int = 0) -> None:
        super().__init__(scene, robot, floor)
        self._graph = scene.graph
        self._things = {thing.id: thing for thing in scene.objects if thing.floor == floor}
        self._centers = {name: thing.center[:2] for name, thing in self._things.items()}
        self._centers |= {region.id: np.mean(region.polygon, axis=0).tolist() for region in scene.regions}

    def plan(self, start: Pose2D, target: Target) -> Array:
        legs = []
        for waypoint in self._waypoints(start, target) if isinstance(target, SceneObject) else []:
            with suppress(Unreachable):
                legs.append(super().plan(start, waypoint))
                start = Pose2D(*legs[-1][-1].tolist())
        return np.vstack([*(leg[:-1] for leg in legs), super().plan(start, target)])

    def _waypoints(self, start: Pose2D, target: SceneObject) -> list[SceneObject]:
        """The objects to pass before the target."""
        entry = self._entry(start, target)
        local = self._graph.subgraph(name for name, t in self._things.items() if t.region == target.region)
        joined = sorted(nx.node_connected_component(local, target.id))
        first = min(joined, key=lambda name: math.dist(self._centers[name], entry))
        return [self._things[name] for name in self._a_star(local, first, target.id)[:-1]]

    def _entry(self, start: Pose2D, target: SceneObject) -> tuple[float, float]:
        """The last passage of the coarse route; the start, if there is none."""
        here = min(self._things.values(), key=lambda thing: math.dist(thing.center[:2], start[:2])).region
        regions = nx.restricted_view(self._graph, self._things, [])
        if here and target.region and here != target.region and nx.has_path(regions, here, target.region):
            return regions.edges[self._a_star(regions, here, target.region)[-2:]]["via"]
        return start.x, start.y

    def _a_star(self, graph: nx.Graph, source: str, goal: str) -> list[str]:
        centers = self._centers
        return nx.astar_path(graph, source, goal, lambda a, b: math.dist(centers[a], centers[b]), "length_m")


class HosgGuide(Guide):
    planner_class = HosgPlanner
